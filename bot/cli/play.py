"""`tablescribe play`."""

import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

import typer
from platformdirs import user_data_path

from bot.core.setup_errors import SetupError


def play(
    script: Annotated[Path | None, typer.Argument(help="A script, or - for stdin.")] = None,
    db: Annotated[Path | None, typer.Option(help="The database; not the bot's by default.")] = None,
    out: Annotated[Path, typer.Option(help="Where exported files go.")] = Path(),
    as_json: Annotated[bool, typer.Option("--json", help="A JSON line per command.")] = False,
) -> None:
    """Play in the terminal, with no Discord: at a prompt, or from a script."""
    import asyncio

    from bot.terminal.play import play as run

    lines: Iterable[str] | None = None
    if script and script != Path("-"):
        lines = _read(script)
    elif script or not sys.stdin.isatty():
        lines = _decoded(sys.stdin.buffer, "the input")
    if out != Path():  # playing in a read-only folder is fine until something is exported
        _check_writable(out)
    database = db or user_data_path("tablescribe") / "play.db"
    try:
        accepted = asyncio.run(run(lines, database, out, as_json=as_json))
    except BrokenPipeError:
        raise  # whoever was reading has had enough, and typer ends quietly
    except OSError as error:
        raise SetupError(
            f"Cannot write {error.filename or 'the output'}: {error.strerror}."
        ) from None
    if not accepted:
        raise typer.Exit(1)


def _read(script: Path) -> list[str]:
    """The whole script, so that none of it runs if any of it is unreadable."""
    try:
        return list(_decoded(script.read_bytes().splitlines(), str(script)))
    except OSError as error:
        raise SetupError(f"Cannot read the script {script}: {error.strerror}.") from None


def _decoded(lines: Iterable[bytes], name: str) -> Iterator[str]:
    for number, line in enumerate(lines, 1):
        try:
            yield line.decode("utf-8-sig")
        except UnicodeDecodeError:
            raise SetupError(f"Line {number} of {name} is not UTF-8. Save it as UTF-8.") from None


def _check_writable(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        why = "it is not a folder" if folder.is_file() else error.strerror
        raise SetupError(f"Cannot write files to {folder}: {why}. Choose another --out.") from None
