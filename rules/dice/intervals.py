"""Random intervals and positions (SIMGENS §2.1): each outcome covers some faces of one die."""

import re
from dataclasses import dataclass
from fractions import Fraction
from math import lcm
from typing import Annotated

from pydantic import AfterValidator

from rules.dice.limits import MAX_SIDES
from rules.dice.outcome_list import read_outcomes
from rules.dice.scanner import Scanner, notation
from rules.dice.source import Dice
from rules.names import Name
from rules.refusal import Refusal
from rules.sheet import Record

MAX_DIMENSIONS = 3

_UNIT = r"(?!x|(?:by|to|and)\b)[^\W0-9_]{1,20}?(?=x[ ]?\d|\b) | ['’]"
_AXIS = notation(
    rf"""(?: (?P<between>between[ ]) | from[ ] )?
    (?: (?P<low>-?\d{{1,9}}) (?:[ ]?(?:{_UNIT}))?? [ ]? (?(between)and|(?:-|\.\.\.?|…|to)) [ ]? )?
    (?P<high>-?\d{{1,9}}) (?: [ ]? (?P<unit>{_UNIT}) \.? )?"""
)
_BY = notation(r"[ ]?(?:[x*]|by)[ ]?|,[ ]|[ ]")
_HOW = "Give up to three sizes or ranges in whole numbers, such as 20, 10 x 8 or 5-30 feet."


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


@dataclass(frozen=True, slots=True)
class Axis:
    places: range
    unit: str


def read_space(typed: str) -> tuple[Axis, ...]:
    """The axes of a space such as `10 x 8` or `5-30 feet`. A size counts from 1."""
    scanner = Scanner(typed)
    axes: list[Axis] = []
    while not axes or not scanner.finished:
        start = scanner.position
        found = (not axes or scanner.take(_BY)) and scanner.take(_AXIS)
        if not isinstance(found, re.Match) or len(axes) == MAX_DIMENSIONS:
            raise scanner.fault(_HOW, start, len(scanner.text))
        places = range(int(found["low"] or 1), int(found["high"]) + 1)
        if not 1 <= len(places) <= MAX_SIDES:
            message = f"Each side needs 1 to {MAX_SIDES:,} places, with the lower number first."
            raise scanner.fault(message, *found.span())
        axes.append(Axis(places, scanner.text[slice(*found.span("unit"))]))
    return tuple(axes)


def position(space: tuple[Axis, ...], dice: Dice) -> tuple[int, ...]:
    return tuple(axis.places[dice.roll(len(axis.places)) - 1] for axis in space)
