"""/time: rests, and time that passes outside a fight."""

from collections.abc import Iterable
from typing import Annotated

from pydantic import Field

from bot.core import roster
from bot.core.command import Access, Command, command
from bot.core.context import Context
from bot.core.options import Option
from bot.core.reply import Reply
from bot.core.text import Text, counted, lines, md
from bot.games.simple3d6.lookup import GAME, Person, here
from bot.games.simple3d6.turns import pass_rounds
from bot.services import name_options
from bot.services.approval import ask_gm, needs_approval
from rules.refusal import Refusal
from rules.simple3d6 import magic
from rules.simple3d6.powers import MAX_ROUNDS

ROUNDS_A_MINUTE = 10
REST_HOURS = 8

Span = Annotated[int, Field(ge=0, le=MAX_ROUNDS)]


def _elapse(ctx: Context, characters: Iterable[Person], rounds: int) -> list[Text]:
    """What wears off. An NPC's effects end too, unannounced, as it may be far from the party."""
    ended = [(each.is_npc, pass_rounds(ctx, each, rounds)) for each in characters]
    return [line for is_npc, news in ended if not is_npc for line in news]


@command("time rest", game=GAME, examples=["/time rest"])
class Rest(Command):
    """Rest, which brings back magic points (a house rule). At a table, the GM approves."""

    who: Annotated[
        str | None, Option("Who rests; everyone if left out", name_options.controllable)
    ] = None

    def run(self, ctx: Context) -> Reply:
        alone = here.acting(ctx, self.who) if self.who or ctx.visit or not ctx.table else None
        if needs_approval(ctx):
            wish = md("**{}** would like a rest.", alone or ctx.actor)
            return ask_gm(ctx, wish, Rest(who=alone.ref if alone else None))
        resting = [alone] if alone else roster.affected(ctx)
        rested = (here.store(ctx, each, magic.rested(each.sheet)) for each in resting)
        ended = _elapse(ctx, rested, REST_HOURS * 60 * ROUNDS_A_MINUTE)
        news = md("**{}** rests, and magic points return.", alone or "Everyone")
        return ctx.announce(lines(news, *ended))


@command("time pass", game=GAME, access=Access.GM, examples=["/time pass minutes:5"])
class PassTime(Command):
    """Let time pass, so that spells and powers run out."""

    minutes: Annotated[Span, Option("How many minutes")] = 0
    hours: Annotated[Span, Option("How many hours")] = 0
    rounds: Annotated[Span, Option("How many rounds of six seconds")] = 0

    def run(self, ctx: Context) -> Reply:
        rounds = (60 * self.hours + self.minutes) * ROUNDS_A_MINUTE + self.rounds
        if not rounds:
            raise Refusal("Say how long, in hours, minutes or rounds.")
        spans = {"hour": self.hours, "minute": self.minutes, "round": self.rounds}
        span = ", ".join(counted(amount, unit) for unit, amount in spans.items() if amount)
        ended = _elapse(ctx, roster.affected(ctx), rounds)
        return ctx.announce(lines(md("Time passes: {}.", span), *ended))
