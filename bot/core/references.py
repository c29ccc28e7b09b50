"""References: a name, or someone's own words, tied to an id inside stored text.

A reference is an opening mark, an id, the markdown that is shown, and a closing mark. The marks and
the id's digits are control characters. So nobody can type one, the search index passes over them,
and JSON stores them as they are. Users and characters share one space of ids: a user's is a
Discord snowflake, and a character's a small number.
"""

import re
from collections.abc import Container
from functools import lru_cache
from typing import Protocol

NOBODY = "Someone"  # stands for a name that has been erased

_NAME, _WORDS, _END = "\x9d", "\x9e", "\x9c"
_DIGITS = "".join(map(chr, range(0x90, 0x9A)))
_HIDE, _SHOW = str.maketrans("0123456789", _DIGITS), str.maketrans(_DIGITS, "0123456789")
_MARKS = re.compile("[\x90-\x9e]+")
_REFERENCE = re.compile(f"([{_NAME}{_WORDS}])([{_DIGITS}]+)[^\x90-\x9e]*{_END}")


class Named(Protocol):
    """A character or a user."""

    @property
    def id(self) -> int: ...

    @property
    def name(self) -> str: ...


def name_of(owner: int, shown: str) -> str:
    return f"{_NAME}{digits(owner)}{shown}{_END}"


def words_of(owner: int, shown: str) -> str:
    return f"{_WORDS}{digits(owner)}{shown}{_END}"


def unclaimed(shown: str) -> str:
    """Words whose writer is not known yet, as in a roll that is parsed once for everyone."""
    return f"{_WORDS}{shown}{_END}"


def claimed(stored: str, owner: int) -> str:
    return stored.replace(_WORDS, _WORDS + digits(owner))


@lru_cache(maxsize=4096)
def digits(owner: int) -> str:
    """What every reference to `owner` contains."""
    return str(owner).translate(_HIDE)


def unmarked(stored: str) -> str:
    """Text as people read it."""
    return _MARKS.sub("", stored)


def names_anyone(stored: str) -> bool:
    return _NAME in stored


def erased(stored: str, owners: Container[int]) -> str:
    """Text, or JSON, without the names and words of these users and characters."""

    def replaced(found: re.Match[str]) -> str:
        if int(found[2].translate(_SHOW)) not in owners:
            return found[0]
        return name_of(0, NOBODY) if found[1] == _NAME else "…"

    return _REFERENCE.sub(replaced, stored)
