"""What else a roll may have meant, if its label holds a score or ends in a number."""

import re

from bot.core.character import AnyCharacter
from bot.core.context import Context
from bot.services import dice_reading, roll_words
from bot.services.game import table_game
from rules.names import MAX_TYPED, exact
from rules.refusal import Refusal

_LABELLED = re.compile(
    r"(?P<dice>\d*d[\d%]+) (?P<adds>(?:plus|add|with) )?"
    r"(?P<label>[^\W\d][^-+#;\d]*?)(?: (?P<number>\d{1,3}))?",
    re.IGNORECASE,
)
_SUM_TIMES = re.compile(r"(\d*d\d+[-+]\d+) x ?([2-9])( \D*|)", re.IGNORECASE)  # not just the bonus
_PLAIN_DICE = re.compile(r"([2-9])d(\d\d?)( [a-z ]+|)", re.IGNORECASE)
_A_D4 = re.compile("guidance|bless(?:ed)?|bane", re.IGNORECASE)


def readings(ctx: Context, typed: str, character: AnyCharacter) -> list[str]:
    """Lines for /roll. Dice with a bonus of their own need none, nor does `1d6 sneak attack`."""
    if ctx.request.loose and (times := _SUM_TIMES.fullmatch(typed[:MAX_TYPED])):
        return [times.expand(way) for way in (r"(\1) * \2\3", r"\2#\1\3")]
    if not (found := _LABELLED.fullmatch(typed[:MAX_TYPED])):
        return []
    dice, label, number = found["dice"], found["label"], found["number"]
    try:
        if dice_reading.read(ctx, typed, character).rolls[0].comparison:
            return []
    except Refusal:
        return []
    score = roll_words.score_leading(ctx, label, character)
    percentile = dice.lower().removeprefix("1") in ("d100", "d%")
    if number and (score or label.lower() in ("bonus", "penalty") or (percentile and number[1:])):
        ways = [f"{dice} {sign} {number} {label}" for sign in ("+", "-", "<=", ">=")]
        return [label, *ways] if score else ways
    if not score and dice.lower() in ("d20", "1d20") and _A_D4.fullmatch(label):
        return [f"{dice} {'-' if 'bane' in label.lower() else '+'} 1d4 {label}"]
    if score and found["adds"] and score in character.sheet.current_scores():
        return [f"{dice} + @{score}", label]
    if exact(score or "", dice_reading.saved_rolls(ctx, character)):
        return []
    usual = roll_words.after_usual_dice(ctx, typed, character)[0]
    return [label] if score and (usual or dice.lower() in ("d20", "1d20")) else []


def as_a_pool(ctx: Context, typed: str) -> str | None:
    """`2d6` as `2d`, where the table keeps the best of such dice or counts their successes."""
    found = _PLAIN_DICE.fullmatch(typed[:MAX_TYPED])
    pool = found and ctx.table and table_game(ctx).pool(ctx, int(found[1]))
    if found and pool and re.match(rf"\d+d{found[2]}[^\d ]", pool):
        return f"{found[1]}d{found[3]}"
    return None
