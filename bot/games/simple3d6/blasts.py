"""One tap from the GM for all the NPCs in a blast."""

from bot.core.character import Character
from bot.core.command import Access, Command, command
from bot.core.context import Context
from bot.core.reply import Pressed, Reply
from bot.games.simple3d6 import blows
from bot.services import fights
from rules.refusal import Refusal
from rules.simple3d6.defence import Defence


@command(blows.ANSWER_FOR_NPCS, access=Access.GM, typed=False)
class AnswerForNpcs(Command):
    """Give every NPC in a blast the same defence, or with none given, ask for each."""

    action: int
    defense: Defence | None = None

    def run(self, ctx: Context) -> Reply:
        attacks = [
            attack
            for attack in fights.pending_attacks(ctx)
            if attack.action == self.action
            and (defender := ctx.get(Character, attack.defender))
            and defender.is_npc
        ]
        if not attacks:
            raise Refusal(fights.NO_LONGER_PENDING)
        if self.defense is None:
            reply = attacks[0].prompt(ctx)
            reply.then = [attack.prompt(ctx) for attack in attacks[1:]]
        else:
            for attack in attacks:
                ctx.delete(attack)
            reply = blows.resume(ctx, attacks, self.defense)
        reply.pressed = Pressed.RETIRE
        return reply
