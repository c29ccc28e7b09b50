"""Names for look-alikes: Guard 1, Guard 2 and so on."""

import re
from collections.abc import Iterable

from bot.core import roster
from bot.core.character import Character
from bot.core.context import Context
from rules.names import MAX_NAME, fold

_ROOM_FOR_NUMBER = 6


def in_band(name: str, names: Iterable[str]) -> list[str]:
    """Those of `names` that are `name`, with or without a number after it."""
    band = re.compile(rf"{re.escape(fold(name))}(?: [0-9]{{1,4}})?")
    return [other for other in names if band.fullmatch(fold(other))]


def numbered(ctx: Context, name: str, count: int) -> list[str]:
    """`count` free names. The first of its kind, if it comes alone, needs no number."""
    here = (c.name for c in ctx.every(Character) if not c.is_npc or roster.is_present(ctx, c))
    stem = name[: MAX_NAME - _ROOM_FOR_NUMBER].rstrip()
    names = list(here)
    taken = {*in_band(name, names), *in_band(stem, names)}
    if count == 1 and not taken:
        return [name]
    suffixes = (fold(other).removeprefix(fold(stem)).strip() for other in taken)
    last = max((int(suffix) if suffix.isdecimal() else 1 for suffix in suffixes), default=0)
    return [f"{stem} {number}" for number in range(last + 1, last + 1 + count)]
