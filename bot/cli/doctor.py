"""`tablescribe doctor`."""

import typer

from bot.cli.options import ConfigFile, DatabaseFile

_COLOURS = {"ok": "green", "warning": "yellow", "problem": "red"}


def doctor(config: ConfigFile = None, db: DatabaseFile = None) -> None:
    """Check the config, token, intent, database, backups and disk, and say how to fix each."""
    from bot.discord_ui.launch.login import look_up
    from bot.hosting.checkup import Verdict, examine

    healthy = True
    for finding in examine(config, db, look_up):
        verdict = typer.style(f"{finding.verdict:<8}", _COLOURS[finding.verdict])
        typer.echo(f"{verdict}{finding.subject:<10}{finding.text}")
        healthy &= finding.verdict is not Verdict.PROBLEM
    if not healthy:
        raise typer.Exit(1)
