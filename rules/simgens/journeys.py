"""The day's clock, travel and pursuit (§5.1-5.3)."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from math import ceil
from typing import Literal

from pydantic import Field

from rules.dice.source import Dice
from rules.sheet import Record
from rules.simgens.competency import of_ability
from rules.simgens.opposed import Opposed, opposed_roll
from rules.simgens.sheet import SimgensSheet
from rules.simgens.switches import Switches

MINUTES_PER_DAY = 24 * 60
WALKING_MPH = 4
TROTTING_MPH = 9
KILOMETRES_PER_MILE = Fraction(8, 5)
MOVING_SHARE = Fraction(3, 4)  # one hour in four is spent resting

PartOfDay = Literal["morning", "afternoon", "evening", "night"]
PARTS_OF_DAY: dict[PartOfDay, int] = {"morning": 6, "afternoon": 12, "evening": 18, "night": 22}
_DAWN = PARTS_OF_DAY["morning"] * 60


class Clock(Record):
    """A day runs from one morning to the next, so that a night is not split in two."""

    minutes: int = Field(default=0, ge=0)  # since the first morning

    @property
    def day(self) -> int:
        return self.minutes // MINUTES_PER_DAY + 1

    @property
    def time(self) -> tuple[int, int]:
        return divmod((self.minutes + _DAWN) % MINUTES_PER_DAY, 60)

    @property
    def part(self) -> PartOfDay:
        begun = [part for part, hour in PARTS_OF_DAY.items() if hour <= self.time[0]]
        return begun[-1] if begun else "night"

    def after(self, minutes: int) -> "Clock":
        return Clock(minutes=self.minutes + minutes)

    def until(self, part: PartOfDay) -> "Clock":
        wait = (PARTS_OF_DAY[part] * 60 - _DAWN - self.minutes) % MINUTES_PER_DAY
        return self.after(wait or MINUTES_PER_DAY)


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
