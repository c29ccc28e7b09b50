"""/damage and /heal."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Field

from bot.core import roster
from bot.core.audience import veiled
from bot.core.character import AnyCharacter
from bot.core.command import Command, command
from bot.core.context import Context
from bot.core.events import Event, Healed, Hurt
from bot.core.options import Option
from bot.core.reply import Reply
from bot.core.seating import Someone
from bot.core.text import Text, dotted, md
from bot.services import name_options
from bot.services.approval import require_approval
from bot.services.fights import fight_here
from bot.services.results import health, with_health_data
from rules.refusal import Refusal
from rules.sheet import MAX_WOUNDS
from storage.journal import Audience


@command("damage", examples=["/damage who:Guard amount:3"])
class Damage(Command):
    """Wound a character. Armour is not taken off."""

    who: name_options.Controlled
    amount: Annotated[int, Option("How much damage"), Field(ge=1, le=MAX_WOUNDS)]

    def run(self, ctx: Context) -> Reply:
        character = roster.controlled(ctx, self.who)
        hurt = character.but(sheet=character.sheet.hurt(self.amount))
        news = md("**{}** takes **{}** damage", hurt, self.amount)
        return _changed(ctx, hurt, news, Hurt(hurt, hurt.sheet.fall_since(character.sheet)))


def _is_companion(ctx: Context, character: Someone) -> bool:
    """Whether this is a player's character at the open table."""
    return ctx.table is not None and not character.is_npc and roster.is_present(ctx, character)


def _patients(ctx: Context, _typed: str, _given: Mapping[str, Any]) -> list[str]:
    near = roster.at_hand(ctx).items()
    return [name for name, c in near if roster.controls(ctx, c) or _is_companion(ctx, c)]


@command("heal", examples=["/heal who:Guard amount:2"])
class Heal(Command):
    """Take wounds off a character. In a fight, or for another player's, the GM approves."""

    who: Annotated[str, Option("Which character", _patients)]
    amount: Annotated[int, Option("How much to heal"), Field(ge=1, le=MAX_WOUNDS)]

    def run(self, ctx: Context) -> Reply:
        character = roster.find(ctx, self.who)
        if not _is_companion(ctx, character):
            character = roster.controlled(ctx, character.ref)
        if not character.sheet.wounds:
            raise Refusal(f"{character.name} has no wounds to heal.")
        own_affair = character.owner == ctx.actor.id and not (ctx.visit or fight_here(ctx))
        if not own_affair:
            wish = md("{} would heal **{}** by **{}**.", ctx.actor, character, self.amount)
            require_approval(ctx, wish, who=character.ref)
        healed = character.but(sheet=character.sheet.healed(self.amount))
        amount = character.sheet.wounds - healed.sheet.wounds
        news = veiled(healed, md("heals **{}**", amount), "is healed")
        return _changed(ctx, healed, md("**{}** {}", healed, news), Healed(healed))


def _changed(ctx: Context, character: AnyCharacter, what: Text, event: Event) -> Reply:
    reply = with_health_data(Reply(dotted(what, health(ctx.save(character)))), character)
    audience = Audience.BLIND if character.offstage else Audience.PUBLIC
    return ctx.announce(reply, who=character, brief=what, audience=audience, events=[event])
