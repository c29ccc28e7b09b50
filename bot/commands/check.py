"""/check: a roll against a skill or an ability, by the rules of the character's game."""

from bot.core import roster
from bot.core.command import Command, command
from bot.core.context import Context
from bot.core.reply import Reply
from bot.services.hooks import Checking
from storage.journal import Kind


@command("check", needs="check")
class Check(Checking, Command):
    """Roll a skill or ability, and see the working and the chance."""

    def run(self, ctx: Context) -> Reply:
        who = roster.controlled(ctx, self.who)
        if isinstance(checked := self.roll(ctx, who), Reply):
            return checked
        reply, brief, event = checked
        return ctx.announce(
            reply, kind=Kind.ROLL, who=who, audience=self.visibility, brief=brief, events=[event]
        )
