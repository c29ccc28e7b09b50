"""What else a turn can be spent on: moving, mounting, and readying a weapon."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Field

from bot.core.audience import veiled
from bot.core.command import Access, Command, Force, command
from bot.core.context import Context
from bot.core.events import Event, Moved, Movement
from bot.core.options import Offered, Option
from bot.core.reply import Reply
from bot.core.text import Text, counted, dotted, md
from bot.games.simple3d6 import GAME, Person, here, turns
from bot.games.simple3d6.turns import turn_buttons
from bot.services import name_options
from rules.names import pick
from rules.refusal import Refusal, forbid
from rules.simple3d6.gear import MAX_SPACES
from rules.simple3d6.rounds import Gait, forward, move, pace, ready, unable

_VERBS = {
    Gait.STAND: "stands still",
    Gait.WALK: "moves",
    Gait.RUN: "runs",
    Gait.FLY: "flies",
    Gait.FLY_HARD: "flies hard",
}


def _report(ctx: Context, character: Person, news: Text, *events: Event) -> Reply:
    reply = Reply(news, buttons=turn_buttons(ctx, character))
    return ctx.announce(reply, who=character, events=events)


@command("fight move", game=GAME, examples=["/fight move run"])
class Move(Command):
    """Walk, run or fly. Someone who moves fast is harder to shoot."""

    how: Annotated[Gait, Option("Running and flying hard take the action too", bare="walk")] = (
        Gait.WALK
    )
    climb: Annotated[
        int,
        Option("Spaces climbed in flight; minus for a dive"),
        Field(ge=-MAX_SPACES, le=MAX_SPACES),
    ] = 0
    who: name_options.Who = None
    force: Force = False

    def run(self, ctx: Context) -> Reply:
        character = here.fighter(ctx, self.who)
        if self.climb and not self.how.airborne:
            raise Refusal("Climbing and diving are for flight. On a wall, use /check climb.")
        forbid(turns.out_of_turn(ctx, character), self.force)
        turn = move(character.sheet, turns.turn_of(ctx, character), self.how, force=self.force)
        spaces = forward(pace(character.sheet, self.how), self.climb)
        turns.keep_turn(ctx, character, turn)
        height = f"{'climbing' if self.climb > 0 else 'diving'} {abs(self.climb)}"
        news = dotted(
            md("**{}** {}", character, _VERBS[self.how]),
            height if self.climb else None,
            veiled(character, md("up to {}", counted(spaces, "space"))) if spaces else None,
        )
        if self.how is Gait.STAND:
            return _report(ctx, character, news)
        how: Movement = "fly" if self.how.airborne else "run" if self.how is Gait.RUN else "walk"
        return _report(ctx, character, news, Moved(character, how))


@command("fight mount", game=GAME, examples=["/fight mount"])
class Mount(Command):
    """Mount or dismount. In the saddle, Fight and Shoot are held to Ride."""

    who: name_options.Who = None

    def run(self, ctx: Context) -> Reply:
        character = here.fighter(ctx, self.who)
        mounts = not character.sheet.mounted
        if mounts:
            forbid(unable(character.sheet), force=ctx.is_gm)
        character = here.store(ctx, character, character.sheet.but(mounted=mounts))
        news = md("**{}** {}.", character, "mounts up" if mounts else "dismounts")
        return _report(ctx, character, news, Moved(character, "mount" if mounts else "dismount"))


def _unready(ctx: Context, _typed: str, given: Mapping[str, Any]) -> Offered:
    return turns.turn_of(ctx, here.fighter(ctx, given.get("who"))).unready


@command("fight ready", game=GAME, access=Access.TABLE, examples=["/fight ready"])
class Ready(Command):
    """Spend the action on readying a heavy weapon, or on reloading."""

    weapon: Annotated[str | None, Option("Which weapon", _unready, bare="whichever needs it")] = (
        None
    )
    who: name_options.Who = None
    force: Force = False

    def run(self, ctx: Context) -> Reply:
        character = here.fighter(ctx, self.who)
        turn = turns.turn_of(ctx, character)
        if not turn.unready:
            raise Refusal(f"{character.name} has nothing that needs readying.")
        name = (
            pick(self.weapon, turn.unready, "unready weapon") if self.weapon else min(turn.unready)
        )
        forbid(turns.out_of_turn(ctx, character), self.force)
        turn = ready(character.sheet, turn, name, force=self.force)
        turns.keep_turn(ctx, character, turn)
        if left := turn.unready.get(name):
            more = counted(left, "more action")
            return _report(ctx, character, md("**{}** loads the {}: {}.", character, name, more))
        return _report(ctx, character, md("**{}** readies the {}.", character, name))
