"""What every SIMGENS command starts from: this table's rules, and the characters at it."""

from typing import TypeAlias

from bot.core import roster
from bot.core.character import Character
from bot.core.context import Context
from bot.core.tags import Tag
from bot.services.here import Here
from rules.simgens.content import Content
from rules.simgens.defence import holds
from rules.simgens.sheet import SimgensSheet
from rules.simgens.switches import Switches

GAME = "simgens"

Person: TypeAlias = Character[SimgensSheet]
here = Here(SimgensSheet, Switches, Content)


def holder_of(ctx: Context, victim: Person) -> Tag | None:
    present = roster.present(ctx) if victim.sheet.held_by else ()
    return next((each for each in present if holds(each.id, each.name, victim.sheet)), None)
