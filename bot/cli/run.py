"""`tablescribe run` and `doctor`, the commands that log in to Discord."""

import sys
from contextlib import suppress
from pathlib import Path

import typer

from bot.cli.shared import ConfigFile, DatabaseFile
from bot.core.setup_errors import SetupError, TokenRejected, Unreachable

PORTAL_STEPS = """\
Tablescribe needs a bot account on Discord, which takes two minutes to make:

  1. Open https://discord.com/developers/applications and press New Application.
  2. On its Bot page, switch on Message Content Intent and save. This lets transcripts
     hold chat as well as rolls.
  3. On the same page, press Reset Token and copy the token.
"""
_COLOURS = {"ok": "green", "warning": "yellow", "problem": "red"}


def run(config: ConfigFile = None, db: DatabaseFile = None) -> None:
    """Connect to Discord. With no token in DISCORD_TOKEN or the config file, it asks."""
    from bot.config import load, locate, token_source

    settings = load(config, db)
    if not settings.token:
        _ask_for_token(locate(config))
        settings = load(config, db)

    from bot import app
    from bot.discord_ui.launch.serving import serve
    from bot.hosting import logs, runtime

    logs.start(settings.log_level, settings.token.get_secret_value())
    app.load()
    try:
        runtime.run(serve(settings))
    except TokenRejected:
        raise TokenRejected(token_source(config)) from None


def _ask_for_token(path: Path) -> None:
    """Save a token unless Discord rejects it. The portal shows one only once."""
    import asyncio

    from bot.config import TOKEN_VARIABLE, clean_token, save_token

    typer.echo(PORTAL_STEPS)
    if not sys.stdin.isatty():
        raise SetupError(f"There is no token. Set {TOKEN_VARIABLE}, or `token` in {path}.")
    try:
        token = clean_token(typer.prompt("Paste the token (it will not show)", hide_input=True))
    except ValueError as error:
        raise SetupError(f"That is not a token: {error}.") from None

    from bot.discord_ui.launch.login import look_up

    with suppress(Unreachable):
        asyncio.run(look_up(token))
    save_token(path, token)
    typer.echo(f"Saved in {path}, which only you can read.")


def doctor(config: ConfigFile = None, db: DatabaseFile = None) -> None:
    """Check the config, token, intent, database, backups and disk, and say how to fix each."""
    from bot.discord_ui.launch.login import look_up
    from bot.hosting.application import Verdict
    from bot.hosting.doctor import examine

    healthy = True
    for finding in examine(config, db, look_up):
        verdict = typer.style(f"{finding.verdict:<8}", _COLOURS[finding.verdict])
        typer.echo(f"{verdict}{finding.subject:<10}{finding.text}")
        healthy &= finding.verdict is not Verdict.PROBLEM
    if not healthy:
        raise typer.Exit(1)
