"""`tablescribe backup`, `restore` and `move`."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.shared import ConfigFile, DatabaseFile, tidy_on_sigterm
from bot.core.setup_errors import SetupError


def backup(
    to: Annotated[
        Path | None,
        typer.Argument(help="A folder, or a new .db file. By default, with the others."),
    ] = None,
    config: ConfigFile = None,
    db: DatabaseFile = None,
) -> None:
    """Copy the database, even while the bot runs, and print where the copy is."""
    from bot.config import load
    from storage.backups import Backups, Reason, copy

    settings = load(config, db)
    with tidy_on_sigterm():
        if to is None or to.is_dir() or not to.suffix:
            to = Backups(settings.database, to or settings.backups.folder).take(Reason.MANUAL)
        else:
            copy(settings.database, to)
    typer.echo(to)


def restore(
    backup: Annotated[Path | None, typer.Argument(help="Leave it out to list them.")] = None,
    config: ConfigFile = None,
    db: DatabaseFile = None,
) -> None:
    """Replace the database with a backup, keeping the old one. Stop the bot first."""
    from bot import app
    from bot.config import load
    from bot.hosting import restoring
    from storage.backups import Backups

    settings = load(config, db)
    backups = Backups(settings.database, settings.backups.folder)
    if backup is None:
        if not (listed := backups.listed()):
            raise SetupError(f"There are no backups of {backups.database} in {backups.folder}.")
        typer.echo("\n".join(map(str, listed)))
        raise SetupError("Nothing was restored. Name one of these: tablescribe restore FILE")
    if not backup.exists() and (backups.folder / backup).exists():
        backup = backups.folder / backup
    app.load()
    kept, followed = restoring.restore(backups, backup)
    typer.echo(f"Restored {backups.database} from {backup}.")
    if kept:
        typer.echo(f"The database that it replaced is kept as {kept}.")
    if followed == backups.database:
        typer.echo("Opt-outs, erasures, deletions, pauses and closed tables still hold.")
    else:
        typer.echo(
            f"Nothing later than {followed or backup} could be read in full, so opt-outs, erasures"
            " and deletions made since then may have been undone. Tell your players."
        )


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
