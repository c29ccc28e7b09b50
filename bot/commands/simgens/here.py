"""What every SIMGENS command starts from: this table's rules, and the characters at it."""

from typing import Annotated, TypeAlias

from bot.commands import naming
from bot.commands.fight import named
from bot.core import house, roster
from bot.core.audience import veiled
from bot.core.character import Character
from bot.core.context import Context
from bot.core.options import Option
from bot.core.text import Text, bold, join, md
from rules.refusal import Refusal
from rules.simgens.content import Content
from rules.simgens.sheet import Fighter, SimgensSheet
from rules.simgens.switches import Switches

GAME = "simgens"

Person: TypeAlias = Character[SimgensSheet]
Party = Annotated[str | None, Option("Who; the whole party if left out", naming.several)]


def switches(ctx: Context) -> Switches:
    return house.switches(ctx, Switches)


def content(ctx: Context) -> Content:
    return house.content(ctx, Content)


def acting(ctx: Context, who: str | None) -> Person:
    return roster.acting(ctx, who, SimgensSheet)


def target(ctx: Context, who: str) -> Person:
    return roster.target(ctx, who, SimgensSheet)


def by_id(ctx: Context, character_id: int) -> Person:
    return roster.playing(roster.by_id(ctx, character_id), SimgensSheet)


def party(ctx: Context, names: str | None) -> list[Person]:
    """Those named, or else every player's character; away from a table, the user's own."""
    if ctx.table is None:
        return [acting(ctx, names)]
    chosen = named(ctx, names) if names else roster.party(ctx)
    if not chosen:
        raise Refusal("No player has a character here yet. Say who with the “who” option.")
    return chosen


def fighter(person: Person) -> Fighter:
    return Fighter(person.name, person.sheet, person.id)


def store(ctx: Context, person: Person, sheet: SimgensSheet) -> Person:
    changed = person.but(sheet=sheet)
    return changed if sheet == person.sheet else ctx.save(changed)


def names_of(people: list[Person]) -> Text:
    return join(", ", [bold(person.name) for person in people])


def about(person: Person, figures: Text) -> Text:
    """One person's line in a list. A hidden NPC's is for the GM alone."""
    return veiled(person, md("**{}** {}", person.name, figures))
