"""Reading secret rolls, and revealing or voiding one."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Annotated, Any

from pydantic import Field

from bot.commands.gm.entry_pages import (
    Entries,
    Page,
    as_seen,
    choices,
    label_of,
    page_of,
    plain,
    table_address,
)
from bot.core.audience import EVERYONE, view
from bot.core.command import Access, Command, command
from bot.core.context import Context
from bot.core.events import Ref
from bot.core.options import Offered, Option
from bot.core.references import NOBODY
from bot.core.reply import Menu, Reply, Suggestion
from bot.core.text import Text, dotted, lines, md
from rules.names import fold
from rules.refusal import Refusal
from storage import rulings
from storage.journal import VOID, Audience, Entry, Kind

SEARCHED_ROLLS = 100
_ID = re.compile(r"#([0-9]{1,19})(?:\.([0-9]{1,4}))?")


@command("gm secrets", access=Access.GM, private=True, examples=["/gm secrets"])
class Secrets(Command):
    """Read this table's secret and blind rolls, newest first."""

    page: Page = 0

    async def run(self, ctx: Context) -> Reply:
        rolls, reply = await page_of(ctx, self, Kind.ROLL, self.page)
        if rolls:
            reply.menus = [
                Menu("Reveal to the table", choices(ctx, rolls, lambda n: Reveal(roll=n))),
                Menu("Void", choices(ctx, rolls, lambda n: Void(roll=n))),
            ]
        return reply


async def _matching(ctx: Context, typed: str | None, *, hidden: bool) -> Entries:
    """The roll that a menu named by its id, or the recent ones that hold every typed word."""
    database = ctx.host.database
    if typed and (named := _ID.fullmatch(typed)):
        return await rulings.roll(database, table_address(ctx), named[1], named[2])
    rolls = await rulings.latest(
        database, table_address(ctx), Kind.ROLL, SEARCHED_ROLLS, hidden=hidden
    )
    words = fold(typed or "").split()
    return {
        number: rolls[number]
        for number, seen in as_seen(ctx, rolls).items()
        if all(word in fold(f"{seen.user_name} {plain(seen)}") for word in words)
    }


async def _suggest(ctx: Context, typed: str, _given: Mapping[str, Any], *, hidden: bool) -> Offered:
    rolls = as_seen(ctx, await _matching(ctx, typed, hidden=hidden))
    return [Suggestion(label_of(roll), f"#{n}") for n, roll in rolls.items()]


def _which(ctx: Context, rolls: Entries, verb: str, call: Callable[[str], Command]) -> Reply:
    if not rolls:
        raise Refusal(f"I can find no such roll to {verb} among this table's recent ones.")
    menu = Menu("Newest first", choices(ctx, rolls, call))
    return Reply(md("Which roll do you want to {}?", verb), menus=[menu], private=True)


def _roller(roll: Entry) -> Ref:
    return Ref(roll.user or 0, roll.user_name or NOBODY)


def _quoted(roll: Entry) -> Text:
    """The roll as the table may hear of it. Hidden NPC numbers stay hidden."""
    shown = view(EVERYONE, roll._replace(audience=Audience.PUBLIC))
    return Text(shown.text if shown else "", roll.gm_text or roll.text)


@command("gm reveal", access=Access.GM, examples=["/gm reveal"])
class Reveal(Command):
    """Show the table a secret or blind roll, with the dice as they fell."""

    roll: Annotated[
        str | None, Option("Which roll", partial(_suggest, hidden=True), bare="list them")
    ] = None

    @classmethod
    def answers_privately(cls, given: Mapping[str, Any]) -> bool:
        return not given.get("roll")

    async def run(self, ctx: Context) -> Reply:
        rolls = await _matching(ctx, self.roll, hidden=True)
        if self.roll is None or len(rolls) != 1:
            return _which(ctx, rolls, "reveal", lambda n: Reveal(roll=n))
        [roll] = rolls.values()
        if roll.audience == Audience.PUBLIC:
            raise Refusal("The table can see that roll already.")
        ctx.write(rulings.make_public(roll))
        how = f"void {roll.audience}" if roll.void else roll.audience
        news = md("{} reveals a {} roll by {}:", ctx.actor, how, _roller(roll))
        return ctx.announce(lines(news, _quoted(roll)), kind=Kind.NOTICE)


@command("gm void", access=Access.GM, examples=["/gm void"])
class Void(Command):
    """Mark a roll as not counting. The transcript keeps it, struck out."""

    roll: Annotated[
        str | None, Option("Which roll", partial(_suggest, hidden=False), bare="list them")
    ] = None
    reason: Annotated[str | None, Option("Why"), Field(max_length=200)] = None
    restore: Annotated[bool, Option("Let a void roll count again")] = False

    @classmethod
    def answers_privately(cls, given: Mapping[str, Any]) -> bool:
        return True  # the roll may be a secret one

    async def run(self, ctx: Context) -> Reply:
        found = await _matching(ctx, self.roll, hidden=False)
        rolls = {
            number: roll
            for number, roll in found.items()
            if roll.void == (VOID if self.restore else 0)
        }
        if self.roll and found and not rolls:
            raise Refusal(f"That roll {'is not void' if self.restore else 'is void or undone'}.")
        if self.roll is None or len(rolls) != 1:
            verb = "restore" if self.restore else "void"
            return _which(ctx, rolls, verb, lambda n: self.but(roll=n))
        [roll] = rolls.values()
        ctx.write(rulings.mark_void(roll, not self.restore))
        verb = "restores" if self.restore else "voids"
        news = dotted(md("{} {} a roll by {}", ctx.actor, verb, _roller(roll)), self.reason)
        audience = Audience.PUBLIC if roll.audience == Audience.PUBLIC else Audience.BLIND
        return ctx.announce(lines(news, _quoted(roll)), kind=Kind.NOTICE, audience=audience)
