"""Moving servers between databases, for a bot that is spread over several processes."""

import logging
from pathlib import Path
from typing import NamedTuple

from bot.config import Config
from bot.hosting.errors import SetupError
from storage import files, servers
from storage.database import Database, open_database
from storage.sweeping import sweep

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
    """Copy, commit, and only then delete: a move that is cut short leaves two copies, not none."""
    _check_paths(config.database, to)
    async with open_database(config.database, config.backups.folder) as source:
        stored = await servers.stored(source)
        if isinstance(wanted, Shard):
            wanted = {server for server in stored if shard_of(server, wanted.of) == wanted.id}
        if unknown := wanted - stored:
            raise SetupError(
                f"{source.path} has nothing for server {min(unknown)}. To find a server's id,"
                " switch on Developer Mode in Discord and choose Copy Server ID."
            )
        async with open_database(to) as target:
            if not replace and (clashing := wanted & await servers.stored(target)):
                raise SetupError(
                    f"{to} already has data for server {min(clashing)}, so nothing was moved."
                    " Add --replace to overwrite it."
                )
            servers.copy(source, target, wanted)
        for server in wanted:
            await servers.purge(source, server)
        await sweep(source)
    return wanted


def _check_paths(source: Path, target: Path) -> None:
    with files.explained(f"open the database {source}"):
        files.require(source)
    if target.exists() and target.samefile(source):
        raise SetupError(f"{target} is the database that they are in. Name another with --to.")
