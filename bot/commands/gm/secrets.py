"""Reading secret rolls, revealing or voiding one, and keeping notes."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Annotated, Any

from pydantic import Field

from bot.core.audience import EVERYONE, view
from bot.core.command import Access, Call, Command, command
from bot.core.context import Context
from bot.core.options import Offered, Option, Suggestion
from bot.core.reply import MENU_LENGTH, Button, Card, Menu, Pressed, Reply
from bot.core.text import Text, counted, dotted, join, lines, markdown, md, small, text
from rules.names import fold
from rules.refusal import Refusal
from storage import rulings
from storage.journal import Audience, Entry, Kind

PAGE = 8
SEARCHED_ROLLS = 100
MAX_NOTE = 2000
_LONGEST_LABEL = 100
_ID = re.compile(r"#([0-9]{1,15})")
_MARKUP = re.compile(r"\\(.)|[*_~`]|^-# ", re.MULTILINE)

Page = Annotated[int, Field(ge=0, le=100_000)]
Entries = dict[int, Entry]


def _here(ctx: Context) -> tuple[int, int, int]:
    table = ctx.open_table()
    return ctx.server, table.channel, table.id


def _as_seen(ctx: Context, entries: Entries) -> Entries:
    viewer = ctx.viewer
    return {number: seen for number, entry in entries.items() if (seen := view(viewer, entry))}


def _age(ctx: Context, entry: Entry) -> str:
    minutes = (ctx.request.now - entry.at) // 60_000
    for unit, length in (("day", 1440), ("hour", 60), ("minute", 1)):
        if minutes >= length:
            return f"{counted(minutes // length, unit)} ago"
    return "just now"


def _plain(entry: Entry) -> str:
    return _MARKUP.sub(r"\1", entry.text)


def _label(entry: Entry) -> str:
    return _plain(entry).partition("\n")[0][:_LONGEST_LABEL]


def _choices(ctx: Context, rolls: Entries, call: Callable[[str], Command]) -> list[Button]:
    return [
        Button(_label(roll), call(f"#{number}"), note=_age(ctx, roll))
        for number, roll in list(_as_seen(ctx, rolls).items())[:MENU_LENGTH]
    ]


async def _page(ctx: Context, name: str, kind: Kind, page: int) -> tuple[Entries, Reply]:
    """One page of what the players have not seen, with buttons that call `name` for the others."""
    found = await rulings.latest(
        ctx.host.database, _here(ctx), kind, PAGE + 1, skip=page * PAGE, hidden=True
    )
    entries = dict(list(found.items())[:PAGE])
    shown = []
    for entry in _as_seen(ctx, entries).values():
        how = entry.audience if kind is Kind.ROLL else None
        byline = dotted(entry.user_name, how, _age(ctx, entry), "void" if entry.void else None)
        shown.append(lines(markdown(entry.text), small(byline)))
    turns = (("Newer", page - 1, page > 0), ("Older", page + 1, len(found) > PAGE))
    return entries, Reply(
        card=Card(
            "Secret rolls" if kind is Kind.ROLL else "Notes", join("\n\n", shown or ["None."])
        ),
        buttons=[Button(label, Call(name, {"page": to})) for label, to, there in turns if there],
        private=True,
        pressed=Pressed.REPLACE,
    )


@command("gm secrets", access=Access.GM, private=True, examples=["/gm secrets"])
class Secrets(Command):
    """Read this table's secret and blind rolls, newest first."""

    page: Page = 0

    async def run(self, ctx: Context) -> Reply:
        rolls, reply = await _page(ctx, "gm secrets", Kind.ROLL, self.page)
        if rolls:
            reply.menus = [
                Menu("Reveal to the table", _choices(ctx, rolls, lambda n: Reveal(roll=n))),
                Menu("Void", _choices(ctx, rolls, lambda n: Void(roll=n))),
            ]
        return reply


@command("gm note", access=Access.GM, private=True, examples=["/gm note The abbot is lying"])
class Note(Command):
    """Write a note that only the GM's edition of the transcript holds, or read your notes."""

    text: Annotated[
        str | None, Option("The note; leave it out to read them"), Field(max_length=MAX_NOTE)
    ] = None
    page: Page = 0

    async def run(self, ctx: Context) -> Reply:
        if self.text is None:
            _notes, reply = await _page(ctx, "gm note", Kind.NOTE, self.page)
            return reply
        ctx.record(text(self.text), kind=Kind.NOTE, audience=Audience.BLIND)
        noted = lines(md("Noted: {}", self.text), small("The players cannot see this."))
        return Reply(noted, private=True, buttons=[Button("All notes", Note())])


async def _matching(ctx: Context, typed: str | None, *, hidden: bool) -> Entries:
    """The roll that a menu named by its id, or the recent ones that hold every typed word."""
    database = ctx.host.database
    if typed and (named := _ID.fullmatch(typed)):
        return await rulings.roll(database, _here(ctx), int(named[1]))
    rolls = await rulings.latest(database, _here(ctx), Kind.ROLL, SEARCHED_ROLLS, hidden=hidden)
    words = fold(typed or "").split()
    return {
        number: rolls[number]
        for number, seen in _as_seen(ctx, rolls).items()
        if all(word in fold(f"{seen.user_name} {_plain(seen)}") for word in words)
    }


async def _suggest(ctx: Context, typed: str, _given: Mapping[str, Any], *, hidden: bool) -> Offered:
    rolls = _as_seen(ctx, await _matching(ctx, typed, hidden=hidden))
    return [Suggestion(_label(roll), f"#{n}") for n, roll in rolls.items()]


def _which(ctx: Context, rolls: Entries, verb: str, call: Callable[[str], Command]) -> Reply:
    if not rolls:
        raise Refusal(f"I can find no such roll to {verb} among this table's recent ones.")
    menu = Menu("Newest first", _choices(ctx, rolls, call))
    return Reply(md("Which roll do you want to {}?", verb), menus=[menu], private=True)


def _quoted(roll: Entry) -> Text:
    """The roll as the table may hear of it. Hidden NPC numbers stay hidden."""
    shown = view(EVERYONE, roll._replace(audience=Audience.PUBLIC))
    return Text(shown.text if shown else "", roll.gm_text or roll.text)


@command("gm reveal", access=Access.GM, examples=["/gm reveal"])
class Reveal(Command):
    """Show the table a secret or blind roll, with the dice as they fell."""

    roll: Annotated[
        str | None, Option("Which roll; leave it out for a list", partial(_suggest, hidden=True))
    ] = None

    @classmethod
    def answers_privately(cls, given: Mapping[str, Any]) -> bool:
        return not given.get("roll")

    async def run(self, ctx: Context) -> Reply:
        rolls = await _matching(ctx, self.roll, hidden=True)
        if self.roll is None or len(rolls) != 1:
            return _which(ctx, rolls, "reveal", lambda n: Reveal(roll=n))
        [(number, roll)] = rolls.items()
        if roll.audience == Audience.PUBLIC:
            raise Refusal("The table can see that roll already.")
        ctx.write(rulings.make_public(number))
        how = f"void {roll.audience}" if roll.void else roll.audience
        news = md("{} reveals a {} roll by {}:", ctx.actor.name, how, roll.user_name)
        return ctx.announce(lines(news, _quoted(roll)), kind=Kind.NOTICE)


@command("gm void", access=Access.GM, examples=["/gm void"])
class Void(Command):
    """Mark a roll as not counting. The transcript keeps it, struck out."""

    roll: Annotated[
        str | None, Option("Which roll; leave it out for a list", partial(_suggest, hidden=False))
    ] = None
    reason: Annotated[str | None, Option("Why"), Field(max_length=200)] = None
    restore: Annotated[bool, Option("Let a void roll count again")] = False

    @classmethod
    def answers_privately(cls, given: Mapping[str, Any]) -> bool:
        return True  # the roll may be a secret one

    async def run(self, ctx: Context) -> Reply:
        found = await _matching(ctx, self.roll, hidden=False)
        rolls = {number: roll for number, roll in found.items() if bool(roll.void) == self.restore}
        if self.roll and found and not rolls:
            raise Refusal(f"That roll {'is not void' if self.restore else 'is void already'}.")
        if self.roll is None or len(rolls) != 1:
            verb = "restore" if self.restore else "void"
            return _which(ctx, rolls, verb, lambda n: self.model_copy(update={"roll": n}))
        [(number, roll)] = rolls.items()
        ctx.write(rulings.mark_void(number, not self.restore))
        verb = "restores" if self.restore else "voids"
        news = dotted(md("{} {} a roll by {}", ctx.actor.name, verb, roll.user_name), self.reason)
        audience = Audience.PUBLIC if roll.audience == Audience.PUBLIC else Audience.BLIND
        return ctx.announce(lines(news, _quoted(roll)), kind=Kind.NOTICE, audience=audience)
