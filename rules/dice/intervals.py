"""Random intervals and positions (SIMGENS §2.1): each outcome covers some faces of one die."""

import re
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate, pairwise
from math import lcm
from typing import Annotated

from rules.dice.echo import formula
from rules.dice.limits import MAX_SIDES
from rules.dice.odds import distribution, is_trivial
from rules.dice.outcome_list import read_outcomes, read_table
from rules.dice.parser import parse
from rules.dice.rolling import roll_all
from rules.dice.scanner import Scanner, notation
from rules.dice.source import Dice
from rules.names import Name
from rules.refusal import Refusal
from rules.sheet import Record, readable_by

MAX_DIMENSIONS = 3

_UNIT = r"(?!x|(?:by|to|and|of|on)\b|in[ ](?:an?[ ])?\d)[^\W0-9_]{1,20}?(?=x[ ]?\d|\b) | ['’]"
_AXIS = notation(
    rf"""(?: (?P<between>between[ ]) | from[ ] )?
    (?: (?P<low>-?\d{{1,9}}) (?:[ ]?(?:{_UNIT}))?? [ ]? (?(between)and|(?:-|\.\.\.?|…|to)) [ ]? )?
    (?P<high>-?\d{{1,9}}) (?: [ ]? (?P<unit>{_UNIT}) \.? )?"""
)
_BY = notation(r"[ ]?(?:[x*]|by)[ ]?|,[ ]|[ ]")
_HOW = "Give up to three sizes or ranges in whole numbers, such as 20, 10 x 8 or 5-30 feet."


@dataclass(frozen=True, slots=True)
class Interval:
    """An outcome, and the faces of one die that give it, or the totals of a table's `dice`."""

    outcome: str
    faces: range
    chance: Fraction
    dice: str


def draw(intervals: tuple[Interval, ...], dice: Dice) -> tuple[int, Interval]:
    """What comes up, and the interval that it falls in."""
    [rolled] = roll_all(parse(intervals[0].dice), dice)
    return rolled.total, next(each for each in intervals if rolled.total in each.faces)


def read_intervals(typed: str) -> tuple[Interval, ...]:
    """The outcomes of a book's table, or of a list such as `fight 60, warn 35, surrender 5`.

    Weights need not add up to 100. With none, the outcomes are equally likely.
    """
    dice, rows = read_table(typed)
    if not rows:
        return _on_one_die(read_outcomes(typed))
    sizes = [len(faces) for _, faces in rows]
    in_order = [faces.start for _, faces in rows] == [*accumulate(sizes[:-1], initial=1)]
    if in_order and all(sizes) and dice.removeprefix("1") == f"d{sum(sizes)}":
        return _on_one_die([(outcome, Fraction(len(faces))) for outcome, faces in rows])
    return _as_printed(dice, rows)


def _as_printed(dice: str, rows: list[tuple[str, range]]) -> tuple[Interval, ...]:
    try:
        [roll] = parse("d6*10 + d6" if dice == "d66" else dice)
    except Refusal as refusal:
        raise Refusal(f"This table is rolled with {dice}. {refusal}") from None
    if not is_trivial(roll):
        raise Refusal(f"{dice} is too much to roll for a table. Give weights instead.")
    ways = distribution(roll.term)
    for total in sorted(ways):
        if (count := sum(total in faces for _, faces in rows)) != 1:
            fault = "more than one row" if count else "no row"
            raise Refusal(f"On {dice}, {total} has {fault}. Give each number one outcome.")
    intervals = []
    for outcome, faces in rows:
        chance = Fraction(sum(ways[total] for total in ways if total in faces), sum(ways.values()))
        if not chance:
            raise Refusal(f"{dice} never comes to {faces.start}. Check the table's dice.")
        intervals.append(Interval(outcome, faces, chance, formula(roll)))
    return tuple(intervals)


def _on_one_die(outcomes: list[tuple[str, Fraction]]) -> tuple[Interval, ...]:
    scale = lcm(*(weight.denominator for _, weight in outcomes))
    ends = [*accumulate((int(weight * scale) for _, weight in outcomes), initial=1)]
    if (sides := ends[-1] - 1) > MAX_SIDES:
        raise Refusal(f"Those weights need a die of over {MAX_SIDES:,} sides. Use rounder ones.")
    return tuple(
        Interval(outcome, range(start, end), Fraction(end - start, sides), f"1d{sides}")
        for (outcome, _), (start, end) in zip(outcomes, pairwise(ends), strict=True)
    )


class SavedTable(Record):
    """Outcomes that a GM has written down ahead of play.

    They are not read until they are drawn from, so that one which is no longer taken still loads.
    """

    name: Name
    outcomes: str


class RandomTable(SavedTable):
    """One that is about to be saved."""

    outcomes: Annotated[str, readable_by(read_intervals)]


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
