"""Whom gear is for, when that is typed with it: `rope for Mira`, `Mira gets a sword`."""

import re

from bot.core import roster
from bot.core.context import Context
from bot.services import characters, gear
from bot.services.game import game_for
from rules.gear_lists import PLAIN
from rules.names import find, starting_with
from rules.refusal import MissingOption

_FOR_WHOM = re.compile(r"(.+) (?:to|for) (.+)", re.IGNORECASE)
_A_THING = re.compile(
    r"(?:gets?|gains?|finds?|buys?|has|wields|wears|carries) |(?=(?:an?|the|some) )", re.IGNORECASE
)


def for_whom(ctx: Context, typed: str, own: str) -> dict[str, str] | None:
    """Its `item` and `who` options. For another's character, `own` labels the way to go on."""
    if (found := _FOR_WHOM.fullmatch(typed)) and characters.are_people(ctx, found[2]):
        item, who = found.groups()
    elif led := characters.led_by_people(ctx, typed):
        (who, item), names = led, gear.on_sale(ctx, game_for(ctx, {}))
        if opening := _A_THING.match(item):
            item = item[opening.end() :]
        elif who.islower() or find(typed, names) or not (find(item, names) or _must_be(ctx, who)):
            return None  # `wolf pelt` is not for the Wolf
    else:
        return None
    who = re.sub(r"(?i)^every(?:one|body)\b", "party", who)
    if all(roster.controls(ctx, each) for each in characters.meant(ctx, who)):
        return {"item": item, "who": who}
    ways = {own.format(item): item, f"Keep “{typed}”": typed + PLAIN}
    raise MissingOption(
        "It goes to your own character, and /gear give hands it over.", "item", ways
    )


def _must_be(ctx: Context, who: str) -> bool:
    """A GM who plays nobody has to name someone, and a player's character is the likely one."""
    pcs = [pc.name for pc in roster.party_tags(ctx)]
    return ctx.is_gm and not roster.active_tag(ctx) and bool(starting_with(who, pcs))
