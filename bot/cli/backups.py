"""`tablescribe backup` and `tablescribe restore`."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.options import ConfigFile, DatabaseFile
from bot.cli.signals import tidy_on_sigterm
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
