"""/character hand-over: giving a character to another player."""

from typing import Annotated

from bot.commands.character.files import kept_by_user
from bot.core import roster, seating
from bot.core.command import Command, command
from bot.core.context import Context
from bot.core.options import Option
from bot.core.reply import Reply
from bot.core.request import Member
from bot.core.text import lines, md, small
from bot.services import name_options
from rules.refusal import Refusal
from storage.journal import Kind


@command("character hand-over", examples=["/character hand-over to:sam who:Guard"])
class HandOverCharacter(Command):
    """Give your character, or as GM an NPC, to another player for good."""

    to: Annotated[Member, Option("Their new player")]
    who: name_options.Who = None

    def run(self, ctx: Context) -> Reply:
        character = roster.find(ctx, self.who)
        # Someone has to be able to rehome the character of a player who has left.
        if character.is_npc or not ctx.actor.manages_server:
            character = kept_by_user(ctx, self.who, "hand over")
        if character.owner == self.to.id:
            raise Refusal(f"{character.name} is {self.to.name}'s already.")
        was_here = roster.is_present(ctx, character)
        roster.free_name(ctx, character.name, character.id)
        # Only an owner can choose to pass notes on, and an NPC's are the GM's secrets.
        notes = character.notes if character.owner == ctx.actor.id else ""
        given = ctx.save(
            character.but(owner=self.to.id, table=None, opened=False, offstage=False, notes=notes)
        )
        if was_here:
            seating.sit(ctx, given, activate=False, player=self.to)
        news = md("{} hands **{}** over to {}.", ctx.actor, given, self.to)
        reply = ctx.announce(news, kind=Kind.NOTICE, who=given)
        reply.pings = [self.to.id]
        if character.is_npc and character.notes:
            left = md("Your notes did not go with it. They said:\n{}", character.notes)
            reply.then = [Reply(left, private=True)]
        elif character.notes != notes:
            reply.text = lines(reply.text, small("The last player's private notes are cleared."))
        return reply
