"""The opposed roll, which settles every action (§3.4)."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Literal, TypeVar

from rules.dice.enumeration import chance
from rules.dice.source import Dice
from rules.simgens.switches import Switches

SIDES = 10
SPECTACULAR = 10

Who = TypeVar("Who")


@dataclass(frozen=True, slots=True)
class Opposed:
    die: int
    competency: int
    opposing_die: int
    difficulty: int

    @property
    def total(self) -> int:
        return self.die + self.competency

    @property
    def opposing_total(self) -> int:
        return self.opposing_die + self.difficulty

    @property
    def margin(self) -> int:
        return self.total - self.opposing_total

    @property
    def success(self) -> bool:
        return self.margin >= 0

    @property
    def very_bad(self) -> bool:
        return self.die == 1 and not self.success


@dataclass(frozen=True, slots=True)
class Verdict:
    """A check's outcome under a table's optional rules."""

    outcome: Literal["success", "draw", "failure"]
    degree: Literal["bare", "spectacular"] | None = None
    extreme: Literal["very good", "very bad"] | None = None


def opposed_roll(competency: int, difficulty: int, dice: Dice, kept: int | None = None) -> Opposed:
    """The attempt die is drawn first, unless one is `kept` from an earlier roll (§5.5)."""
    return Opposed(kept or dice.roll(SIDES), competency, dice.roll(SIDES), difficulty)


def judge(roll: Opposed, switches: Switches) -> Verdict:
    if switches.draws and roll.margin == 0:
        return Verdict("draw")
    degree: Literal["bare", "spectacular"] | None = None
    if switches.degrees and not 1 < abs(roll.margin) < SPECTACULAR:
        degree = "bare" if abs(roll.margin) <= 1 else "spectacular"
    if roll.success:
        very_good = switches.extremes and roll.die == SIDES
        return Verdict("success", degree, "very good" if very_good else None)
    return Verdict("failure", degree, "very bad" if switches.extremes and roll.very_bad else None)


@lru_cache(maxsize=1024)
def success_chance(competency: int, difficulty: int, draws: bool = False) -> Fraction:
    switches = Switches(draws=draws)
    return chance(
        lambda dice: (
            judge(opposed_roll(competency, difficulty, dice), switches).outcome == "success"
        )
    )


def quickest_first(scores: Mapping[Who, int], dice: Dice) -> list[Who]:
    """Who acts first, when it matters (§5.4). That needs an answer, so ties roll again."""
    if len(scores) < 2:
        return list(scores)
    totals = {who: dice.roll(SIDES) + score for who, score in scores.items()}
    return [
        who
        for total in sorted(set(totals.values()), reverse=True)
        for who in quickest_first({w: s for w, s in scores.items() if totals[w] == total}, dice)
    ]
