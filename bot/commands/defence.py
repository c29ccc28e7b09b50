"""/fight defend, and the buttons under an attack that awaits its answer."""

from collections.abc import Mapping
from typing import Annotated, Any

from bot.core import roster
from bot.core.character import Character
from bot.core.command import Access, Command, command
from bot.core.context import Context
from bot.core.options import Offered, Option
from bot.core.reply import Pressed, Reply
from bot.core.text import md
from bot.services import exchanges, name_options
from bot.services.fights import NO_LONGER_PENDING, PendingAttack, made_with, pending_attacks
from bot.services.game import GAMES
from rules.names import pick
from rules.refusal import Refusal


def _awaiting(ctx: Context, who: str | None) -> PendingAttack:
    """The oldest attack on `who`, or on anyone whom this user can answer for."""
    only = roster.controlled(ctx, who).id if who else None
    for attack in pending_attacks(ctx):
        defender = ctx.get(Character, attack.defender)
        if defender and roster.controls(ctx, defender) and only in (None, defender.id):
            return attack
    raise Refusal("No attack is waiting for your answer.")


def _pending(ctx: Context, attack_id: int) -> PendingAttack:
    return exchanges.still_open(ctx, PendingAttack, attack_id, otherwise=NO_LONGER_PENDING)


def _defences(ctx: Context, _typed: str, given: Mapping[str, Any]) -> Offered:
    return _awaiting(ctx, given.get("who")).defences


@command("fight defend", access=Access.TABLE, examples=["/fight defend defense:none"])
class Defend(Command):
    """Answer an attack, as its buttons do."""

    defense: Annotated[str, Option("How you defend", _defences)]
    who: name_options.Who = None
    attack: int | None = None

    def run(self, ctx: Context) -> Reply:
        attack = _awaiting(ctx, self.who) if self.attack is None else _pending(ctx, self.attack)
        defender = roster.by_id(ctx, attack.defender)
        if not roster.controls(ctx, defender):
            answers = "the GM" if defender.is_npc else f"{defender.name}'s player or the GM"
            raise Refusal(f"Only {answers} can answer that attack.")
        ctx.delete(attack)
        choice = pick(self.defense, attack.defences, "defence")
        reply = GAMES[defender.system].fights.defend(ctx, attack, choice)
        if reply.pressed is Pressed.KEEP:
            reply.pressed = Pressed.RETIRE
        return reply


@command("call-off", access=Access.GM, typed=False)
class CallOff(Command):
    """Drop an attack that has not been answered, for all of its targets."""

    attack: int

    def run(self, ctx: Context) -> Reply:
        attack = _pending(ctx, self.attack)
        for each in (attack, *made_with(ctx, attack)):
            ctx.delete(each)
        return ctx.announce(Reply(md("The GM calls off the attack."), pressed=Pressed.RETIRE))
