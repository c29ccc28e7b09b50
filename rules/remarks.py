"""What a reader has to say of how it took someone's words, for the reply to show.

Readers lie many calls below a command, so remarks are gathered in passing, as warnings are.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple


class Remark(NamedTuple):
    words: str
    about: str = ""  # the remark is left out unless the reply holds these words


_GATHERED: ContextVar[list[Remark] | None] = ContextVar("remarks", default=None)


def remark(words: str, about: str = "") -> None:
    """Say this under the reply, as plain text. It is not recorded."""
    if (gathered := _GATHERED.get()) is not None:
        gathered.append(Remark(words, about))


def read_as(typed: str, meant: str) -> None:
    """Say that a name was matched loosely, if the reply goes on to use that name."""
    remark(f"Read “{typed}” as {meant}.", meant)


def passed_over(words: str) -> None:
    """Say that these words, if there are any, were taken for story."""
    if words := words.strip(" ,"):
        remark(f"“{words}” changes nothing.")


@contextmanager
def gathering() -> Iterator[list[Remark]]:
    """The remarks made within. Inside another gathering, they all go to that one."""
    gathered: list[Remark] = []
    outer = _GATHERED.get()
    token = _GATHERED.set(gathered if outer is None else outer)
    try:
        yield gathered
    finally:
        _GATHERED.reset(token)
