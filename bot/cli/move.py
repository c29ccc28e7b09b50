"""`tablescribe move`."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.options import ConfigFile, DatabaseFile
from bot.core.setup_errors import SetupError


def move(
    to: Annotated[Path, typer.Option(help="The database to move them to. It may be new.")],
    servers: Annotated[list[int] | None, typer.Argument(help="Servers' ids.")] = None,
    shard: Annotated[
        tuple[int, int] | None,
        typer.Option(metavar="ID COUNT", help="Every server of this shard, as in --shard 1 2."),
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Overwrite what --to has for these servers.")
    ] = False,
    config: ConfigFile = None,
    db: DatabaseFile = None,
) -> None:
    """Move servers' data to another database. Stop both bots first."""
    import asyncio

    from bot.config import load
    from bot.hosting.moving import Shard, move_servers

    if bool(servers) == bool(shard):
        raise SetupError("Say what to move: either servers' ids, or --shard ID COUNT.")
    if shard and not 0 <= shard[0] < shard[1]:
        raise SetupError("A shard's id is below the count and starts at 0, as in --shard 1 2.")
    wanted = Shard(*shard) if shard else set(servers or ())
    moved = asyncio.run(move_servers(load(config, db), to, wanted, replace=replace))
    typer.echo(f"Moved {len(moved)} server{'' if len(moved) == 1 else 's'} to {to}.")
