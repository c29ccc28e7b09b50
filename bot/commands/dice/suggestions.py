"""Autocomplete for dice: what has been typed, then saved rolls, then recent ones."""

from collections.abc import Mapping
from typing import Any

import orjson

from bot.commands.dice import reading, saved_rolls
from bot.commands.dice.fitting import clipped
from bot.core.audience import view
from bot.core.context import Context
from bot.core.options import Offered, Suggestion
from bot.core.request import NO_SERVER
from rules.names import fold, starting_with
from storage import rolls

LONGEST_CHOICE = 100  # Discord's limit
MOST_RECENT = 10
EXAMPLES = ("3d6", "d10 + 5", "4d6kh3", "3d6 <= 12", "d10+5 vs d10+3")


async def dice(ctx: Context, typed: str, given: Mapping[str, Any]) -> Offered:
    if len(typed) > LONGEST_CHOICE:
        return []
    character = reading.given_roller(ctx, given)
    saved = saved_rolls.available(ctx, character)
    offers = [
        Suggestion(clipped(f"{name}{saved_rolls.NOTE}{saved[name]}", LONGEST_CHOICE), name)
        for name in starting_with(typed, saved)
    ]
    wanted = _squeezed(typed)
    earlier = await _recent(ctx) or [reading.standard_roll(ctx, character), *EXAMPLES]
    lines = [line for line in earlier if wanted in _squeezed(line) != wanted][:MOST_RECENT]
    # Enter takes the first choice, so that must never be some other roll than the one typed.
    if typed and (not offers or any(map(str.isdigit, typed))):
        offers = [Suggestion(typed, typed), *(offer for offer in offers if offer.value != typed)]
    return offers + [Suggestion(line, line) for line in dict.fromkeys(lines)]


async def _recent(ctx: Context) -> list[str]:
    if ctx.server == NO_SERVER:
        return []
    entries = await rolls.latest_by(ctx.host.database, ctx.server, ctx.channel, ctx.actor.id)
    viewer = ctx.viewer
    seen = (view(viewer, entry) for entry in entries)
    lines = (orjson.loads(entry.data).get("notation") for entry in seen if entry and entry.data)
    return [line for line in dict.fromkeys(lines) if line and len(line) <= LONGEST_CHOICE]


def _squeezed(line: str) -> str:
    return fold(line).replace(" ", "").replace("−", "-")
