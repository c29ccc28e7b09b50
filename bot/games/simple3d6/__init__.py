"""Simple 3d6 at the table. `here` gives its characters, switches and setting in its own types."""

from typing import TypeAlias

from bot.core.character import Character
from bot.core.context import Context
from bot.services.here import Here
from rules.simple3d6.content import Content
from rules.simple3d6.sheet import Sheet3d6
from rules.simple3d6.switches import Switches

GAME = "3d6"

Person: TypeAlias = Character[Sheet3d6]

here = Here(Sheet3d6, Switches, Content)


def in_play(ctx: Context, character: Person) -> Person:
    """After a roll at a table, a new character's points can no longer be moved about."""
    return here.store(ctx, character, character.sheet.in_play()) if ctx.table else character
