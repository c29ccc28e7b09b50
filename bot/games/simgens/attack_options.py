"""The options that describe an attack, shared by /attack and /fight declare."""

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Annotated, Any

from pydantic import Field

from bot.core.context import Context
from bot.core.options import Offered, Option
from bot.games.simgens.lookup import Person, here
from bot.services import name_options
from rules.names import fold, pick
from rules.refusal import Refusal
from rules.score_line import read_list
from rules.simgens.arms import BARE_HANDS, Arm, find_weapon, weapon_in_hand
from rules.simgens.attack import Circumstances
from rules.simgens.competency import skill_title
from rules.simgens.defence import Defence

_FLAGS = {
    "from behind": "rear",
    "rear": "rear",
    "unaware": "unaware",
    "against a rush": "rush",
    "unfamiliar weapon": "unfamiliar",
    "grab": "grab",
    "parry only": "parry",
    "hard blow": "hard",
}
_DISTANCE = re.compile(r"([0-9]{1,6}(?:\.[0-9]{1,2})?) ?([a-z]*)")
_FEET_IN = {
    **dict.fromkeys(("ft", "foot", "feet"), Fraction(1)),
    **dict.fromkeys(("yd", "yds", "yard", "yards"), Fraction(3)),
    **dict.fromkeys(("m", "metre", "metres", "meter", "meters"), Fraction(10, 3)),  # as in §5.1
    **dict.fromkeys(("square", "squares"), Fraction(5)),
}
_BANDS = ("short", "medium", "long")
_OTHER_DEFENCES = {"dodge": Defence.EVADE, "block": Defence.SHIELD, "take it": Defence.NONE}


def _weapons(ctx: Context, _typed: str, given: Mapping[str, Any]) -> Offered:
    sheet = here.acting(ctx, name_options.given_character(ctx, given).ref).sheet
    return [*(item.name for item in sheet.items if item.weapon), BARE_HANDS.name]


def _flags(_ctx: Context, typed: str, _given: Mapping[str, Any]) -> Offered:
    return name_options.list_suggestions(typed, [*(f for f in _FLAGS if f != "rear"), "like Sword"])


def defences(_ctx: Context, _typed: str, _given: Mapping[str, Any]) -> Offered:
    return [defence.value for defence in Defence]


WeaponName = Annotated[str | None, Option("With what; the weapon in hand if left out", _weapons)]
Range = Annotated[
    str | None,
    Option("How far away the target is", lambda _ctx, _typed, _given: _BANDS, open_ended=True),
]
Cover = Annotated[int, Option("Cover or concealment, from 1 to 10"), Field(ge=0, le=99)]
Flags = Annotated[
    str | None, Option("Anything that applies, such as from behind; pick from the list", _flags)
]


def read_defence(typed: str) -> Defence:
    known = {defence.value: defence for defence in Defence}
    return _OTHER_DEFENCES.get(fold(typed)) or known[pick(typed, known, "defence")]


def read_arm(ctx: Context, person: Person, weapon: str | None, ranged: bool, forced: bool) -> Arm:
    if weapon:
        return find_weapon(person.sheet, person.name, weapon, here.content(ctx), forced=forced)
    return weapon_in_hand(person.sheet, melee=False if ranged else None)


def read_circumstances(
    arm: Arm, distance: str | None, flags: str | None, **numbers: int
) -> Circumstances:
    chosen: dict[str, Any] = dict(numbers)
    for flag in read_list(flags or ""):
        if fold(flag).startswith("like "):
            chosen["like"] = skill_title(flag.partition(" ")[2])
        else:
            chosen[_FLAGS[pick(flag, _FLAGS, "circumstance")]] = True
    return Circumstances(distance=_distance(distance, arm) if distance else None, **chosen)


def _distance(typed: str, arm: Arm) -> float:
    """In the weapon's own unit, which a bare number is taken to be in."""
    found, unit = _DISTANCE.fullmatch(fold(typed)), arm.figures.range_unit
    if found and (not found[2] or found[2] in _FEET_IN):
        return float(Fraction(found[1]) * _FEET_IN[found[2] or unit] / _FEET_IN[unit])
    if fold(typed) not in _BANDS:
        raise Refusal(
            f"Give the range as a distance, such as 30 {unit}, or as short, medium or long."
        )
    middle = (_BANDS.index(fold(typed)) + 0.5) / len(_BANDS)
    return round((arm.figures.range or 1) * middle, 1)
