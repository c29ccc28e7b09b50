"""The circumstances of an attack, and reading them as they are typed (§5.5-5.6)."""

import re
from fractions import Fraction
from typing import Any

from pydantic import Field

from rules.names import Name, fold, pick
from rules.refusal import Refusal
from rules.score_line import read_list
from rules.sheet import Record
from rules.simgens.arms import Arm
from rules.simgens.competency import skill_title

FLAGS = {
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
BANDS = ("short", "medium", "long")


class Circumstances(Record):
    distance: float | None = Field(default=None, ge=0)  # in the weapon's own unit
    cover: int = Field(default=0, ge=0, le=999)
    foes: int = Field(default=1, ge=1, le=999)
    modifier: int = Field(default=0, ge=-999, le=999)
    like: Name | None = None  # the familiar weapon whose skill stands in, at half
    unfamiliar: bool = False
    unaware: bool = False
    rear: bool = False
    rush: bool = False
    grab: bool = False
    hard: bool = False
    parry: bool = False  # on winning a duel, the attacker does no harm

    @property
    def undefended(self) -> bool:
        return self.unaware or self.rear


def read_circumstances(
    arm: Arm, distance: str | None, flags: str | None, **numbers: int
) -> Circumstances:
    chosen: dict[str, Any] = dict(numbers)
    for flag in read_list(flags or ""):
        if fold(flag).startswith("like "):
            chosen["like"] = skill_title(flag.partition(" ")[2])
        else:
            chosen[FLAGS[pick(flag, FLAGS, "circumstance")]] = True
    return Circumstances(distance=_distance(distance, arm) if distance else None, **chosen)


def _distance(typed: str, arm: Arm) -> float:
    """In the weapon's own unit, which a bare number is taken to be in."""
    found, unit = _DISTANCE.fullmatch(fold(typed)), arm.figures.range_unit
    if found and (not found[2] or found[2] in _FEET_IN):
        return float(Fraction(found[1]) * _FEET_IN[found[2] or unit] / _FEET_IN[unit])
    if fold(typed) not in BANDS:
        raise Refusal(
            f"Give the range as a distance, such as 30 {unit}, or as short, medium or long."
        )
    middle = (BANDS.index(fold(typed)) + 0.5) / len(BANDS)
    return round((arm.figures.range or 1) * middle, 1)
