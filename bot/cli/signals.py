"""Stopping a command that is writing a file."""

import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress


@contextmanager
def tidy_on_sigterm() -> Iterator[None]:
    """Unwind as Ctrl-C does, so that a half-written scratch file is deleted."""
    with ExitStack() as stack:
        with suppress(ValueError):  # only the main thread has signals
            before = signal.signal(signal.SIGTERM, lambda number, _frame: sys.exit(128 + number))
            stack.callback(signal.signal, signal.SIGTERM, before)
        yield
