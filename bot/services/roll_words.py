"""The people and scores that are named among the words of a roll."""

import re
from contextlib import suppress

from bot.core.call import Action, as_call
from bot.core.character import AnyCharacter
from bot.core.context import Context
from bot.core.rehearsal import rehearse
from bot.services import dice_reading
from bot.services.characters import are_people, led_by_people
from bot.services.game import GAMES
from rules.check_line import Test
from rules.names import MAX_TYPED, find
from rules.refusal import Refusal
from rules.roll_terms import LAST_TERMS
from rules.short_forms import named_in

# Any number but a DC may be the score itself, copied from the sheet.
OWN_NUMBER = re.compile(r"(?<!dc )(?<!dc)(?<!\d)\d", re.IGNORECASE)
_SECRETLY = re.compile(r",? (?:secret(?:ly)?|in secret|blind)$", re.IGNORECASE)
_TO_ROLL = re.compile(r"^(?:to )?(?:roll|make)s? (?:an? )?", re.IGNORECASE)
_WHOSE = re.compile(r"(.+?)(?: for| from|,(?=.* only$)) (.+?)(?: only)?", re.IGNORECASE)
_AFTER_DICE = re.compile(
    r"1?(\S*?)( ?\+ ?| (?:for |with |plus )?+)(?!damage|dmg|harm|healing|hp\b)([^\W\d][^#;]*)",
    re.IGNORECASE,
)


def split_who(ctx: Context, typed: str) -> tuple[str, str] | None:
    """`Rusk wis save` or `Perception for the bandits`, as who rolls and what."""
    if len(typed) > MAX_TYPED or " " not in typed:
        return None
    if (last := _WHOSE.fullmatch(typed)) and are_people(ctx, last[2]):
        return last[2], last[1]
    if (terms := LAST_TERMS.search(typed) or _SECRETLY.search(typed)) and " for " in (
        line := typed[: terms.start()]
    ):
        what, _, who = line.rpartition(" for ")
        if are_people(ctx, who):
            return who, what + terms[0]
    led = led_by_people(ctx, typed)
    return (led[0].rstrip(","), _TO_ROLL.sub("", led[1])) if led else None


def opposing_score(ctx: Context, against: str, is_score: Test) -> dict[str, str]:
    """The options in `Guard Sneak` or `Guard's Sneak`."""
    led = led_by_people(ctx, re.sub("['’]s ", " ", against))
    return {"against": led[0], "against_what": led[1]} if led and is_score(led[1]) else {}


def score_leading(ctx: Context, typed: str, character: AnyCharacter) -> str | None:
    """The words at the start that name something for this character to check."""
    sheets, words = GAMES[character.system].sheets, typed[:MAX_TYPED].replace(",", "").split()
    names = sheets.checks(ctx, character.sheet)
    if found := named_in(typed, names):
        return found[0]
    return find(words[0], names, sheets.synonyms) if words else None


def after_usual_dice(ctx: Context, typed: str, character: AnyCharacter | None) -> tuple[str, bool]:
    """The words after the game's own dice, as in `3d6 sneak`, and whether a + joins them."""
    found = _AFTER_DICE.fullmatch(typed) if len(typed) <= MAX_TYPED else None
    usual = found and dice_reading.standard_roll(ctx, character).lower().removeprefix("1")
    return (found[3], "+" in found[2]) if found and found[1].lower() in (usual, "") else ("", False)


def works(ctx: Context, action: Action) -> bool:
    with suppress(Refusal):
        return bool((reply := rehearse(as_call(action), ctx.afresh())) and reply.ok)
    return False
