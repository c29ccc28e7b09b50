"""`tablescribe play`."""

import asyncio
import io
import sys
from pathlib import Path
from typing import Annotated

import typer
from platformdirs import user_data_path


def play(
    script: Annotated[Path | None, typer.Argument(help="A script, or - for stdin.")] = None,
    db: Annotated[Path | None, typer.Option(help="The database; not the bot's by default.")] = None,
    out: Annotated[Path, typer.Option(help="Where exported files go.")] = Path(),
    as_json: Annotated[bool, typer.Option("--json", help="A JSON line per command.")] = False,
) -> None:
    """Play in the terminal, with no Discord: at a prompt, or from a script."""
    from bot.terminal.play import play as run

    database = db or user_data_path("tablescribe") / "play.db"
    lines: io.TextIOBase | None
    if script and script != Path("-"):
        lines = io.StringIO(script.read_text("utf-8-sig"))
    elif script or not sys.stdin.isatty():
        lines = io.TextIOWrapper(sys.stdin.buffer, "utf-8-sig")
    else:
        lines = None
    if not asyncio.run(run(lines, database, out, as_json=as_json)):
        raise typer.Exit(1)
