"""How health reads everywhere."""

from math import ceil
from typing import Any

from bot.core.audience import hidden, veiled
from bot.core.character import AnyCharacter
from bot.core.reply import Reply
from bot.core.text import Text, bold, join, md
from rules.sheet import Sheet, Status

_BAR_LENGTH = 10


def health_word(sheet: Sheet[Any]) -> str:
    """All that players learn of a hidden NPC's health."""
    if sheet.status is not Status.OK:
        return sheet.condition
    if not sheet.wounds:
        return "unhurt"
    return "badly hurt" if 2 * sheet.wounds >= sheet.max_health else "hurt"


def health(character: AnyCharacter, *, bar: bool = True) -> Text:
    """`▰▰▰▰▰▱▱▱▱▱ 3/6`, with the status if it is not well; for a hidden NPC, a word."""
    sheet = character.sheet
    left = sheet.max_health - sheet.wounds
    filled = ceil(_BAR_LENGTH * max(left, 0) / max(sheet.max_health, 1))
    drawn = "▰" * filled + "▱" * (_BAR_LENGTH - filled) if bar else None
    status = None if sheet.status is Status.OK else bold(sheet.condition)
    figures = join(" ", [drawn, md("{}/{}", left, sheet.max_health), status])
    return veiled(character, figures, status or health_word(sheet))


def fall(before: AnyCharacter, after: AnyCharacter) -> str:
    """The state that a wound has put someone in, if it is a new one."""
    return after.sheet.condition if after.sheet.status is not before.sheet.status else ""


def with_health_data(reply: Reply, character: AnyCharacter) -> Reply:
    reply.data["status"] = character.sheet.status.value
    (reply.gm_data if hidden(character) else reply.data)["wounds"] = character.sheet.wounds
    return reply
