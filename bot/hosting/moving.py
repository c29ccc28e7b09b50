"""Moving servers between databases, for a bot that is spread over several processes."""

import logging
from pathlib import Path
from typing import NamedTuple

from bot.config import Config
from bot.core.setup_errors import SetupError
from storage import files, servers, transfer
from storage.backups import Backups, Reason
from storage.database import Database, open_database
from storage.erasure import sweep

log = logging.getLogger(__name__)


class Shard(NamedTuple):
    id: int
    of: int


def shard_of(server: int, shard_count: int) -> int:
    """Discord's rule."""
    return (server >> 22) % shard_count


async def warn_of_strays(database: Database, config: Config) -> None:
    """Their tables would otherwise find themselves empty, with nothing to tell the host why."""
    if config.shard_count and config.shard_ids:
        shards = {shard_of(server, config.shard_count) for server in await servers.stored(database)}
        for shard in sorted(shards - set(config.shard_ids)):
            log.warning(
                "This database holds servers of another process's shard. Stop both, and run:"
                " tablescribe move --db %s --to ITS_DATABASE --shard %d %d",
                *(database.path, shard, config.shard_count),
            )


async def move_servers(
    config: Config, to: Path, wanted: set[int] | Shard, *, replace: bool
) -> set[int]:
    """Copy in one commit, and delete in another. Cut short, it is finished by running it again."""
    _check_paths(config.database, to)
    async with open_database(config.database, config.backups.folder) as source:
        here = await servers.stored(source)
        if not files.has_content(to):
            _chosen(wanted, here, source)  # so that a mistake makes no file
        async with open_database(to) as target:
            there = await servers.stored(target)
            copied = await transfer.arrivals(target)
            arrived = copied.keys() if isinstance(wanted, Shard) else there
            chosen = _chosen(wanted, here | arrived, source)
            digests = {server: transfer.digest(source, server) for server in chosen & here}
            due = dict(digests.items() - copied.items())
            overwritten = due.keys() & there
            if clashing := [s for s in overwritten if transfer.digest(target, s) != copied.get(s)]:
                if not replace:
                    raise SetupError(await _clash(source, target, min(clashing)))
                Backups(to).take(Reason.MOVE)
            transfer.copy(source, target, due)
            transfer.delete(source, chosen)
            await sweep(source)
            await target.writer.commit([transfer.finished(server) for server in chosen])
    return chosen


def _chosen(wanted: set[int] | Shard, known: set[int], source: Database) -> set[int]:
    if isinstance(wanted, Shard):
        return {server for server in known if shard_of(server, wanted.of) == wanted.id}
    if unknown := wanted - known:
        raise SetupError(
            f"{source.path} has nothing for server {min(unknown)}. To find a server's id,"
            " switch on Developer Mode in Discord and choose Copy Server ID."
        )
    return wanted


async def _clash(source: Database, target: Database, server: int) -> str:
    return (
        f"{target.path} already has other data for server {server}, so nothing was moved."
        f" It has {await transfer.count_entries(target, server):,} of its transcripts' entries,"
        f" and {source.path} has {await transfer.count_entries(source, server):,}."
        " Add --replace to back it up and overwrite it."
    )


def _check_paths(source: Path, target: Path) -> None:
    with files.explained(f"open the database {source}"):
        files.require(source)
    if target.exists() and target.samefile(source):
        raise SetupError(f"{target} is the database that they are in. Name another with --to.")
