"""/random: SIMGENS's random intervals (§2.1), for a table of either game."""

import re
from collections.abc import Mapping
from typing import Annotated, Any

from bot.commands.dice.layout import fitted, menu_list
from bot.core.command import Access, Command, Visibility, command
from bot.core.context import Context
from bot.core.options import Bounds, Option
from bot.core.refusals import Ways
from bot.core.reply import Blank, Button, Form, Reply, menus_of
from bot.core.text import Text, bold, clipped, dotted, gm_only, lines, md, percent, small
from bot.services import random_tables
from bot.services.dice_working import number
from rules.dice.intervals import (
    Axis,
    Interval,
    RandomTable,
    SavedTable,
    draw,
    position,
    read_intervals,
    read_space,
)
from rules.dice.outcome_list import MAX_LIST_LENGTH, is_a_list
from rules.names import Name, exact, pick
from rules.new_names import SECRECY
from rules.refusal import Refusal
from storage.journal import Audience, Kind

_LIST_ROOM = 1_100
_LAST_TWO = re.compile(r", (?!and )([^,\n\"]{1,40}?) and ([^,\n\"]{1,40})$")


def _table_names(ctx: Context, _typed: str, _given: Mapping[str, Any]) -> list[str]:
    return list(random_tables.saved(ctx))


@command("random draw", examples=["/random draw fight 60, warn 35, surrender 5"])
class DrawOutcome(Command):
    """Pick one of several outcomes, evenly or by weight."""

    outcomes: Annotated[
        str,
        Option(
            "Such as: fight 60, warn 35, surrender 5. Or a saved table",
            _table_names,
            open_ended=True,
            bounds=Bounds(longest=MAX_LIST_LENGTH),
        ),
    ]
    visibility: Visibility = Audience.PUBLIC

    def run(self, ctx: Context) -> Reply:
        table = self._saved_table(ctx)
        if ctx.request.loose and not table:
            self._ask_about_doubts()
        intervals = read_intervals(table.outcomes if table else self.outcomes)
        face, drawn = draw(intervals, ctx.dice)
        name = bold(ctx.actor)
        brief = md("{} · {}**{}**", name, f"{table.name}: " if table else "", drawn.outcome)
        rolled = md("{} ({})", drawn.dice, face)
        worked = lines(dotted(brief, rolled), _odds(intervals, drawn))
        reply = Reply(gm_only(worked, brief) if table else worked, data={"outcome": drawn.outcome})
        (reply.gm_data if table else reply.data)["chance"] = str(drawn.chance)
        reply.buttons = [Button("Draw again", self)]
        return ctx.announce(reply, kind=Kind.ROLL, audience=self.visibility, brief=brief)

    def _ask_about_doubts(self) -> None:
        first, _, rest = self.outcomes.partition(" ")
        if first.lower().rstrip(":") in SECRECY and self.visibility is Audience.PUBLIC:
            ways = {"Draw in secret": self.but(outcomes=rest, visibility=Audience.SECRET)}
            raise Ways(f"Is “{first}” part of an outcome?", ways | {"Draw in the open": self})
        if last := _LAST_TWO.search(self.outcomes):
            apart = f"{self.outcomes[: last.start()]}, {last[1]}, {last[2]}"
            ways = {"Two outcomes": self.but(outcomes=apart), "One outcome": self}
            raise Ways(f"Is “{last[1]} and {last[2]}” one outcome, or two?", ways)

    def _saved_table(self, ctx: Context) -> SavedTable | None:
        tables = random_tables.saved(ctx)
        if exact(self.outcomes, tables) is None and is_a_list(self.outcomes):
            return None
        commas = "Put commas between outcomes, as in fight 60, warn 35, surrender 5."
        if not tables:
            raise Refusal(f"{commas} Only a GM can draw from a saved table.")
        return tables[pick(self.outcomes, tables, "random table", commas)]


@command("random position", examples=["/random position 10 x 8", "/random position 5-30 feet"])
class DrawPosition(Command):
    """Pick a spot on a line, a grid or in a volume, each as likely as any other."""

    space: Annotated[str, Option("Up to three sizes or ranges: 20, 10 x 8, or 5-30 feet")]
    visibility: Visibility = Audience.PUBLIC

    def run(self, ctx: Context) -> Reply:
        space = read_space(self.space)
        spot = position(space, ctx.dice)
        where = ", ".join(
            f"{number(place)} {axis.unit}".strip() for place, axis in zip(spot, space, strict=True)
        )
        brief = md("**{}** · Position: **{}**", ctx.actor, where)
        within = md("within {}", " × ".join(map(_extent, space)))
        reply = Reply(dotted(brief, within), data={"position": list(spot)})
        reply.buttons = [Button("Draw again", self)]
        return ctx.announce(reply, kind=Kind.ROLL, audience=self.visibility, brief=brief)


@command(
    "random save",
    access=Access.GM,
    private=True,
    examples=['/random save name:Weather outcomes:"clear 5, rain 3, storm 1"'],
)
class SaveTable(Command):
    """Write down a list of outcomes to draw from later, or edit one."""

    name: Annotated[Name, Option("What to call it", _table_names, open_ended=True)]
    outcomes: Annotated[
        str | None,
        Option(
            "Leave this out to write them in a larger box", bounds=Bounds(longest=MAX_LIST_LENGTH)
        ),
    ] = None

    def run(self, ctx: Context) -> Reply:
        if self.outcomes is None:
            return Reply(form=self._form(ctx), private=True)
        intervals = read_intervals(self.outcomes)
        random_tables.add(ctx, [RandomTable(name=self.name, outcomes=self.outcomes)])
        said = md("Saved the random table **{}**.", self.name)
        button = Button("Draw from it", DrawOutcome(outcomes=self.name))
        reply = Reply(lines(said, _odds(intervals)), buttons=[button])
        return ctx.announce(reply, audience=Audience.BLIND, brief=said)

    def _form(self, ctx: Context) -> Form:
        tables = random_tables.saved(ctx)
        known = exact(self.name, tables)
        blank = Blank(
            "outcomes",
            "One outcome a line, with any weight after it",
            tables[known].outcomes if known else "",
            hint="fight 60\nwarn 35\nsurrender 5",
            long=True,
        )
        if known or "," not in self.name:
            return Form("Random table", self, [blank])
        name, _, blank.value = self.name.partition(" ")  # the outcomes were typed straight on
        return Form("Random table", self, [Blank("name", "Its name", name.rstrip(":")), blank])


@command("random remove", access=Access.GM, private=True, examples=["/random remove Weather"])
class RemoveTable(Command):
    """Delete a saved random table. /undo brings it back."""

    name: Annotated[str, Option("Which one", _table_names)]

    def run(self, ctx: Context) -> Reply:
        name = pick(self.name, random_tables.saved(ctx), "random table", "/random list shows them.")
        random_tables.remove(ctx, name)
        return ctx.announce(md("Removed the random table **{}**.", name), audience=Audience.BLIND)


@command("random list", access=Access.GM, private=True, examples=["/random list"])
class ListTables(Command):
    """See this table's saved random tables, and draw from one with a tap."""

    def run(self, ctx: Context) -> Reply:
        tables = random_tables.saved(ctx)
        if not tables:
            return Reply(md("No random tables yet. Write one with /random save."), private=True)
        gists = {
            name: clipped(", ".join(table.outcomes.splitlines()), 60)
            for name, table in tables.items()
        }
        rows = [md("**{}** · {}", name, gist) for name, gist in gists.items()]
        choices = [Button(name, DrawOutcome(outcomes=name), note=gists[name]) for name in tables]
        return Reply(menu_list(rows), private=True, menus=menus_of("Draw from…", choices))


def _odds(intervals: tuple[Interval, ...], drawn: Interval | None = None) -> Text:
    """Each outcome's faces and chance, in small print."""
    even = len({interval.chance for interval in intervals}) == 1
    rows = []
    for interval in intervals:
        first, last = interval.faces[0], interval.faces[-1]
        faces = str(first) if first == last else f"{first}–{last}"
        outcome = clipped(interval.outcome, 40)
        odds = "" if even else f"{percent(interval.chance)} "
        rows.append(md("{} {}({})", bold(outcome) if interval is drawn else outcome, odds, faces))
    shown, more = fitted(rows, _LIST_ROOM)
    each = f"{percent(intervals[0].chance)} each" if even else None
    return small(dotted(*shown, f"and {more} more" if more else None, each))


def _extent(axis: Axis) -> str:
    return f"{number(axis.places[0])} to {number(axis.places[-1])}"
