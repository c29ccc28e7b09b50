"""/npc random: a stranger rolled up with dice (SIMGENS §2.1)."""

import re
from collections.abc import Mapping
from functools import partial
from typing import Annotated, Any

from bot.commands.npc.making import (
    Gear,
    Model,
    Offstage,
    add_npcs,
    added_reply,
    carrying,
    model_named,
    sheet_like,
)
from bot.core import roster
from bot.core.command import Access, Command, command
from bot.core.context import Context
from bot.core.options import Offered, Option
from bot.core.reply import Button, Reply, Tone
from bot.core.text import md
from bot.services import new_names, random_tables
from bot.services.characters import numbered
from bot.services.game import table_game
from rules.dice.intervals import draw, read_intervals
from rules.names import MAX_NAME, Name, exact
from rules.new_names import CHARACTER
from rules.refusal import Refusal
from storage.journal import Kind

_SEXES = (("man", "Men's names"), ("woman", "Women's names"))  # on a d2, in this order
_AGES = "18-70"
_LOOKS = (
    "tall and stooped, short and quick, broad in the shoulder, thin as a rake, scarred on one"
    " cheek, overdressed, shabby but clean, red in the face, heavy-eyed, missing a front tooth,"
    " never quite still, soft-spoken"
)
_RANGE = re.compile(r"([0-9]{1,6})(?:-([0-9]{1,6}))?")
_UP_TO = re.compile(r"(?<=[0-9]) *(?:[-–—−]|to|\.\.) *(?=[0-9])", re.IGNORECASE)
_SEPARATORS = frozenset(",;|\n")


def _saved(ctx: Context, _typed: str, _given: Mapping[str, Any]) -> Offered:
    return random_tables.saved(ctx)


@command(
    "npc random",
    access=Access.GM,
    private=True,
    examples=["/npc random", '/npc random Innkeeper age:40-65 looks:"jolly 3, sour 1"'],
)
class RandomNpc(Command):
    """Roll up a stranger: man or woman, age, looks and scores."""

    name: Annotated[Name | None, Option("Its name", bare="draw one from the setting")] = None
    age: Annotated[
        str | None,
        Option("A range such as 20-45, a list, or a random table", _saved, open_ended=True),
    ] = None
    looks: Annotated[
        str | None, Option("A list to draw from, or a random table", _saved, open_ended=True)
    ] = None
    template: Model = None
    gear: Gear = ""
    offstage: Offstage = False

    def run(self, ctx: Context) -> Reply:
        new_names.vet(ctx, self.name or "", CHARACTER, players=False)
        sex, names = _SEXES[ctx.dice.roll(2) - 1]
        age = _age(ctx, _drawn(ctx, self.age, "Ages", _AGES))
        description = f"{sex}, {age}, {_drawn(ctx, self.looks, 'Looks', _LOOKS)}"
        name = self.name or _drawn(ctx, None, names, "") or _drawn(ctx, None, "Names", "Stranger")
        sheets = table_game(ctx).sheets
        model = self.template and model_named(ctx, self.template)
        if model:
            sheet = sheet_like(ctx, model, "", self.gear)
        else:
            sheet = carrying(ctx, self.gear, partial(sheets.npc, ctx, sheets.random_scores(ctx)))
        free = numbered(ctx, name[:MAX_NAME], 1)
        [npc] = add_npcs(ctx, free, sheet, description, offstage=self.offstage)
        reply = added_reply(ctx, [npc], model)
        others = [button for button in reply.buttons if button.tone is not Tone.MAIN]
        introduce = Introduce(who=npc.ref, description=description)
        reply.buttons = [Button("Introduce", introduce, Tone.MAIN), *others]
        return reply


def _drawn(ctx: Context, typed: str | None, usual_table: str, otherwise: str) -> str:
    """One outcome of the list or table that was typed, or else of the table's usual one."""
    tables = random_tables.saved(ctx)
    name = exact(typed or usual_table, tables)
    outcomes = tables[name].outcomes if name else typed or otherwise
    outcomes = _UP_TO.sub("-", outcomes)  # or the end of “60 to 80” would be read as a weight
    if _SEPARATORS.isdisjoint(outcomes):
        return outcomes
    _face, drawn = draw(read_intervals(outcomes), ctx.dice)
    return drawn.outcome


def _age(ctx: Context, outcome: str) -> str:
    """A range is rolled evenly. Anything else, such as `ancient`, stands as it is."""
    years = _RANGE.fullmatch(outcome)
    if years is None:
        return outcome
    youngest, oldest = int(years[1]), int(years[2] or years[1])
    if oldest < youngest:
        raise Refusal(f"Put the lower age first: {oldest}-{youngest}.")
    extra = ctx.dice.roll(oldest - youngest + 1) - 1 if oldest > youngest else 0
    return f"aged {youngest + extra}"


@command("npc-introduce", access=Access.GM, typed=False)
class Introduce(Command):
    """Tell the table what it sees of an NPC."""

    who: str
    description: str

    def run(self, ctx: Context) -> Reply:
        npc = roster.controlled(ctx, self.who)
        met = md("You meet **{}**: {}.", npc, self.description)
        return ctx.announce(met, kind=Kind.NARRATION)
