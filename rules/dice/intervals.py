"""Random intervals (SIMGENS §2.1): each outcome covers as many faces of a die as its weight."""

import re
from dataclasses import dataclass
from fractions import Fraction
from math import lcm
from typing import Annotated

from pydantic import AfterValidator

from rules.dice.limits import MAX_SIDES
from rules.dice.scanner import one_line, plain_form
from rules.dice.source import Dice
from rules.names import Name, fold
from rules.refusal import Misspelt, Refusal
from rules.sheet import Record

MAX_OUTCOMES = 100
MAX_OUTCOME_LENGTH = 200
MAX_LIST_LENGTH = 4_000

_EXAMPLE = "fight 60, warn 35, surrender 5"
_ITEM = re.compile(r"""(?:["“][^"“”\n]*["”]|\([^()\n]*\)|[^,;|\n、])+""")
_BULLET = re.compile(r" *(?:[-*•] )?")
_QUOTED = re.compile(r"""["“]([^"“”]*)["”]""")
_NUMBER = r"(?P<weight>[0-9]{1,9}(?:\.[0-9]{1,4})?|\.[0-9]{1,4}) ?(?P<percent>%)?"
_BEFORE_WEIGHT = r"(?: ?[:=] ?| - | | ?\(|(?<=[^\W\d])(?=[0-9.]{1,14}%))"
_WEIGHT_LAST = re.compile(rf"(?P<name>.+?){_BEFORE_WEIGHT}(?P<minus>-)?{_NUMBER}\)?\.?")
_WEIGHT_FIRST = re.compile(rf"(?P<minus>-)?{_NUMBER}(?: ?[:=] ?| - | )(?P<name>.+)")


@dataclass(frozen=True, slots=True)
class Interval:
    """An outcome, and the faces that give it."""

    outcome: str
    faces: range


@dataclass(frozen=True, slots=True)
class _Item:
    name: str
    weight: Fraction | None
    percent: bool
    span: tuple[int, int]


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
    if len(typed) > MAX_LIST_LENGTH:
        raise Refusal(f"A list of outcomes can be at most {MAX_LIST_LENGTH:,} characters long.")
    text = "\n".join(map(one_line, typed.splitlines()))
    items = _items(text)
    weights = _weights(items, text)
    scale = lcm(*(weight.denominator for weight in weights))
    if sum(weights) * scale > MAX_SIDES:
        raise Refusal(f"Those weights need a die of over {MAX_SIDES:,} sides. Use rounder ones.")
    intervals, first = [], 1
    for item, weight in zip(items, weights, strict=True):
        intervals.append(Interval(item.name, range(first, first + int(weight * scale))))
        first = intervals[-1].faces.stop
    return tuple(intervals)


def _items(text: str) -> list[_Item]:
    plain = plain_form(text)
    spans = [
        (bullet.end(), found.start() + len(found[0].rstrip()))
        for found in _ITEM.finditer(plain)
        if (bullet := _BULLET.match(found.string, found.start())) and bullet.end() < found.end()
    ]
    if not 2 <= len(spans) <= MAX_OUTCOMES:
        raise Refusal(f"Give 2 to {MAX_OUTCOMES} outcomes with commas between, as in {_EXAMPLE}.")
    first = [_WEIGHT_FIRST.fullmatch(plain, *span) for span in spans]
    # The numbers in “2 goblins, 3 orcs” are not weights; those in “60 fight, 40 flee” are.
    hundred = all(first) and sum(Fraction(found["weight"]) for found in first if found) == 100
    items = []
    for span, leading in zip(spans, first, strict=True):
        weighted = _WEIGHT_LAST.fullmatch(plain, *span)
        if leading and (leading["percent"] or (hundred and not weighted)):
            weighted = leading
        items.append(_item(text, span, weighted))
    return items


def _item(text: str, span: tuple[int, int], weighted: re.Match[str] | None) -> _Item:
    name = text[slice(*(weighted.span("name") if weighted else span))]
    if quoted := _QUOTED.fullmatch(name):
        name = quoted[1].strip()
    if not 0 < len(name) <= MAX_OUTCOME_LENGTH:
        raise Misspelt(f"An outcome needs 1 to {MAX_OUTCOME_LENGTH} characters.", text, *span)
    if weighted is None:
        return _Item(name, None, False, span)
    weight = Fraction(weighted["weight"])
    if weighted["minus"] or not weight:
        raise Misspelt("A weight must be above 0. Leave out what cannot happen.", text, *span)
    return _Item(name, weight, bool(weighted["percent"]), span)


def _weights(items: list[_Item], text: str) -> list[Fraction]:
    given = [item.weight for item in items if item.weight]
    bare = [item for item in items if not item.weight]
    if not given:
        return [Fraction(1)] * len(items)
    quote = 'If a number is part of an outcome, put the outcome in quotes: "Room 1", "Room 2".'
    seen = set()
    for item in items:
        if fold(item.name) in seen:
            raise Misspelt(f"“{item.name}” is given twice. {quote}", text, *item.span)
        seen.add(fold(item.name))
    rest = 100 - sum(given, Fraction(0))
    takes_the_rest = (
        len(bare) == 1
        and rest > 0
        and all(item.percent for item in items if item.weight)
        and not bare[0].name.endswith("%")
    )
    if bare and not takes_the_rest:
        raise Misspelt(f"Give every outcome a weight, or none. {quote}", text, *bare[0].span)
    return [item.weight or rest for item in items]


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
