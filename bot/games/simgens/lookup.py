"""What every SIMGENS command starts from: this table's rules, and the characters at it."""

from typing import Annotated, TypeAlias

from bot.core import roster
from bot.core.audience import veiled
from bot.core.character import Character
from bot.core.context import Context
from bot.core.options import Option
from bot.core.text import Text, md
from bot.services import name_options
from bot.services.characters import named
from bot.services.here import Here
from rules.refusal import Refusal
from rules.simgens.content import Content
from rules.simgens.sheet import Fighter, SimgensSheet
from rules.simgens.switches import Switches

GAME = "simgens"

Person: TypeAlias = Character[SimgensSheet]
Party = Annotated[str | None, Option("Who; the whole party if left out", name_options.several)]
here = Here(SimgensSheet, Switches, Content)


def party(ctx: Context, names: str | None) -> list[Person]:
    """Those named, or else every player's character; away from a table, the user's own."""
    if ctx.table is None or (ctx.visit and not names):
        return [here.acting(ctx, names)]
    chosen = named(ctx, names) if names else roster.party(ctx)
    if not chosen:
        raise Refusal("No player has a character here yet. Say who with the “who” option.")
    return chosen


def fighter(person: Person) -> Fighter:
    return Fighter(person.name, person.sheet, person.id)


def about(person: Person, figures: Text) -> Text:
    """One person's line in a list. A hidden NPC's is for the GM alone."""
    return veiled(person, md("**{}** {}", person, figures))
