"""Rolls written into chat: `I swing [[d10+5]]`."""

import re

from bot.commands.dice.roll import roll_and_record
from bot.core.context import Context
from bot.core.reply import Reply
from bot.core.text import lines, md, small
from rules.refusal import Refusal

MOST_ROLLS = 5

_CODE_OR_ROLL = re.compile(
    r"```.*?```|`[^`]*`|\\.|\[\[((?:[^\[\]\n]|\[[^\[\]\n]*\])+)\]\]", re.DOTALL
)
_MEANT_AS_DICE = re.compile(r"(?<![a-z])d[\d%f]", re.IGNORECASE)


def roll_inline(ctx: Context, words: str) -> Reply:
    """One reply for every roll in `words`. Other things in double brackets are left alone."""
    if "[[" not in words:
        return Reply()
    written = [dice.strip() for dice in _CODE_OR_ROLL.findall(words)]
    wanted = [dice for dice in written if dice and not dice.isdigit()]
    rolls = [reply for dice in wanted[:MOST_ROLLS] if (reply := _attempt(ctx, dice))]
    if not rolls:
        return Reply()
    excess = md("Only the first {} rolls in a message are made.", MOST_ROLLS)
    return Reply(
        lines(*(roll.text for roll in rolls), small(excess) if wanted[MOST_ROLLS:] else None),
        then=[Reply(card=roll.card) for roll in rolls if roll.card],
        data={"totals": [total for roll in rolls for total in roll.data.get("totals", ())]},
    )


def _attempt(ctx: Context, dice: str) -> Reply | None:
    try:
        return roll_and_record(ctx, dice)
    except Refusal as refusal:
        meant = _MEANT_AS_DICE.search(dice)
        return Reply(small(md("Not rolled: {}", str(refusal)))) if meant else None
