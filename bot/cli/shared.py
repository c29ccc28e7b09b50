"""What the host's commands share: the options that find the bot's files, and a tidy stop."""

import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Annotated

import typer

ConfigFile = Annotated[
    Path | None,
    typer.Option("--config", help="The config file. By default config.toml here, or your own."),
]
DatabaseFile = Annotated[
    Path | None, typer.Option("--db", help="The bot's database, in place of the config's.")
]


@contextmanager
def tidy_on_sigterm() -> Iterator[None]:
    """Unwind as Ctrl-C does, so that a half-written scratch file is deleted."""
    with ExitStack() as stack:
        with suppress(ValueError):  # only the main thread has signals
            before = signal.signal(signal.SIGTERM, lambda number, _frame: sys.exit(128 + number))
            stack.callback(signal.signal, signal.SIGTERM, before)
        yield
