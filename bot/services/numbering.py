"""Names for look-alikes: Guard 1, Guard 2 and so on."""

import re
from collections import defaultdict
from collections.abc import Iterable

from bot.core import roster
from bot.core.context import Context
from bot.core.tags import Tag
from rules.names import MAX_NAME, fold

_ROOM_FOR_NUMBER = 6
_NUMBER = re.compile(r" [0-9]{1,4}$")


def in_band(name: str, names: Iterable[str]) -> list[str]:
    """Those of `names` that are `name`, with or without a number after it."""
    wanted = fold(name)
    return [other for other in names if wanted in _answers_to(fold(other))]


def bands(characters: Iterable[Tag]) -> dict[str, list[Tag]]:
    """Who each folded name stands for: `guard` is Guard, Guard 1, Guard 2 and so on."""
    found = defaultdict(list)
    for character in characters:
        for name in _answers_to(character.folded):
            found[name].append(character)
    return dict(found)


def _answers_to(folded: str) -> set[str]:
    return {folded, _NUMBER.sub("", folded)}


def numbered(ctx: Context, name: str, count: int) -> list[str]:
    """`count` free names. The first of its kind, if it comes alone, needs no number."""
    stem = name[: MAX_NAME - _ROOM_FOR_NUMBER].rstrip()
    in_use = bands(roster.names_in_use(ctx))
    taken = [*in_use.get(fold(name), ()), *in_use.get(fold(stem), ())]
    if count == 1 and not taken:
        return [name]
    suffixes = (other.folded.removeprefix(fold(stem)).strip() for other in taken)
    last = max((int(suffix) if suffix.isdecimal() else 1 for suffix in suffixes), default=0)
    return [f"{stem} {number}" for number in range(last + 1, last + 1 + count)]
