"""Random intervals (SIMGENS §2.1): each outcome covers as many faces of a die as its weight."""

from dataclasses import dataclass
from fractions import Fraction
from math import lcm
from typing import Annotated

from pydantic import AfterValidator

from rules.dice.limits import MAX_SIDES
from rules.dice.outcome_list import read_outcomes
from rules.dice.source import Dice
from rules.names import Name
from rules.refusal import Refusal
from rules.sheet import Record


@dataclass(frozen=True, slots=True)
class Interval:
    """An outcome, and the faces that give it."""

    outcome: str
    faces: range


def draw(intervals: tuple[Interval, ...], dice: Dice) -> tuple[int, Interval]:
    """The face that comes up, and the interval that it falls in."""
    face = dice.roll(intervals[-1].faces[-1])
    return face, next(interval for interval in intervals if face in interval.faces)


def chance_of(interval: Interval, intervals: tuple[Interval, ...]) -> Fraction:
    return Fraction(len(interval.faces), intervals[-1].faces[-1])


def read_intervals(typed: str) -> tuple[Interval, ...]:
    """The outcomes of a list such as `fight 60, warn 35, surrender 5`.

    Weights need not add up to 100. With none, the outcomes are equally likely.
    """
    outcomes = read_outcomes(typed)
    scale = lcm(*(weight.denominator for _, weight in outcomes))
    intervals, first = [], 1
    for outcome, weight in outcomes:
        intervals.append(Interval(outcome, range(first, first + int(weight * scale))))
        first = intervals[-1].faces.stop
    if first - 1 > MAX_SIDES:
        raise Refusal(f"Those weights need a die of over {MAX_SIDES:,} sides. Use rounder ones.")
    return tuple(intervals)


def _readable(outcomes: str) -> str:
    try:
        read_intervals(outcomes)
    except Refusal as refusal:
        raise ValueError(str(refusal)) from None
    return outcomes


class RandomTable(Record):
    """Outcomes that a GM has written down ahead of play, just as `read_intervals` takes them."""

    name: Name
    outcomes: Annotated[str, AfterValidator(_readable)]
