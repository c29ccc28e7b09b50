"""An evenly likely position in one to three dimensions (SIMGENS §2.1)."""

import re
from dataclasses import dataclass

from rules.dice.limits import MAX_SIDES
from rules.dice.scanner import Scanner, notation
from rules.dice.source import Dice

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
