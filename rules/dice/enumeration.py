"""Exact chances, found by running a rule once for every way that its dice can fall."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from fractions import Fraction
from math import prod
from typing import TypeVar

from rules.dice.source import Dice

Outcome = TypeVar("Outcome", bound=Hashable)


class _Odometer(Dice):
    """Replays one sequence of faces, and steps through them all like a mileage counter."""

    def __init__(self) -> None:
        self.faces: list[int] = []
        self.sides: list[int] = []
        self._drawn = 0

    def roll(self, sides: int) -> int:
        if self._drawn == len(self.faces):
            self.faces.append(1)
            self.sides.append(sides)
        self._drawn += 1
        return self.faces[self._drawn - 1]

    def advance(self) -> bool:
        self._drawn = 0
        while self.faces and self.faces[-1] == self.sides[-1]:
            self.faces.pop()
            self.sides.pop()
        if self.faces:
            self.faces[-1] += 1
        return bool(self.faces)


def outcomes(rule: Callable[[Dice], Outcome]) -> dict[Outcome, Fraction]:
    """The chance of each result of `rule`, which must stop after a bounded number of dice."""
    dice = _Odometer()
    ways: Counter[tuple[Outcome, int]] = Counter()
    while True:
        ways[rule(dice), prod(dice.sides)] += 1
        if not dice.advance():
            break
    chances: dict[Outcome, Fraction] = defaultdict(Fraction)
    for (outcome, out_of), count in ways.items():
        chances[outcome] += Fraction(count, out_of)
    return dict(chances)


def chance(rule: Callable[[Dice], bool]) -> Fraction:
    """How likely `rule` is to return true."""
    return outcomes(rule).get(True, Fraction(0))
