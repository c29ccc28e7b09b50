"""Travel and pursuit (§5.1-5.3)."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from math import ceil
from typing import Literal

from rules.clock import MINUTES_PER_DAY
from rules.dice.source import Dice
from rules.simgens.competency import of_ability
from rules.simgens.opposed import Opposed, opposed_roll
from rules.simgens.sheet import SimgensSheet
from rules.simgens.switches import Switches

WALKING_MPH = 4
TROTTING_MPH = 9
KILOMETRES_PER_MILE = Fraction(8, 5)
MOVING_SHARE = Fraction(3, 4)  # one hour in four is spent resting


def walking_mph(party: Iterable[SimgensSheet], switches: Switches) -> Fraction:
    """A party keeps the pace of its slowest or most burdened member (§5.2)."""
    slowest = max((sheet.seconds_per_square(switches) for sheet in party), default=Fraction(1))
    return WALKING_MPH / slowest


def long_haul(speed: Fraction, terrain_percent: int = 100) -> Fraction:
    """The average speed over a long way, rests included."""
    return speed * MOVING_SHARE * terrain_percent / 100


def minutes_for(distance: Fraction, pace: Fraction, hours_a_day: int = 24) -> int:
    """From setting out to arriving, with the nights between."""
    days, last_stretch = divmod(ceil(distance / pace * 60) - 1, hours_a_day * 60)
    return days * MINUTES_PER_DAY + last_stretch + 1


@dataclass(frozen=True, slots=True)
class Chase:
    """`roll` is the pursuer's against the quarry's, made only when they are equally fast."""

    outcome: Literal["caught", "escaped", "level"]
    roll: Opposed | None = None


def chase(
    pursuer: SimgensSheet, quarry: SimgensSheet, ability: str, switches: Switches, dice: Dice
) -> Chase:
    """The faster wins; between equals, whoever loses a contest tires first (§5.3)."""
    lead = quarry.seconds_per_square(switches) - pursuer.seconds_per_square(switches)
    if lead:
        return Chase("caught" if lead > 0 else "escaped")
    levels = [of_ability(sheet, ability, switches).value for sheet in (pursuer, quarry)]
    roll = opposed_roll(levels[0], levels[1], dice)
    return Chase("level" if not roll.margin else "caught" if roll.success else "escaped", roll)
