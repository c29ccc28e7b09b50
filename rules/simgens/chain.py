"""The rolls of one attack, on bare numbers: cover, then the defence, then the blow (§5.5)."""

from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, partial
from typing import Literal

from rules.dice.enumeration import outcomes
from rules.dice.source import Dice
from rules.simgens.opposed import Opposed, opposed_roll

Stage = Literal["cover", "evade", "shield", "duel", "blow", "counter"]


@dataclass(frozen=True, slots=True)
class Step:
    stage: Stage
    competency: int
    difficulty: int


@dataclass(frozen=True, slots=True)
class Chain:
    """The attacker's `steps`. A defender who wins a duel goes on to the `counter`, if any."""

    steps: tuple[Step, ...]
    counter: Step | None = None
    reuse_die: bool = False


def _take(
    step: Step, kept: int | None, reuse_die: bool, dice: Dice
) -> tuple[Opposed, bool, int | None]:
    """One roll, whether it gets through, and the die kept for the next."""
    roll = opposed_roll(step.competency, step.difficulty, dice, kept)
    if step.stage == "duel":  # neither side is the one attempting, so a tie favours neither
        return roll, roll.margin > 0, roll.die
    return roll, roll.success, roll.die if reuse_die else None


def roll_chain(chain: Chain, dice: Dice) -> dict[Stage, Opposed]:
    """Each roll made, in order. The attack hits if it ends in a successful blow."""
    rolls: dict[Stage, Opposed] = {}
    kept = None
    for step in chain.steps:
        roll, through, kept = _take(step, kept, chain.reuse_die, dice)
        rolls[step.stage] = roll
        if step.stage == "duel" and roll.margin < 0 and chain.counter:
            rolls["counter"] = _take(chain.counter, roll.opposing_die, False, dice)[0]
        if not through:
            break
    return rolls


@lru_cache(maxsize=1024)
def hit_chance(chain: Chain) -> Fraction:
    """Enumerated a step at a time, since three steps together fall a million ways."""
    reaching: dict[int | None, Fraction] = {None: Fraction(1)}
    for step in chain.steps:
        passing: dict[int | None, Fraction] = defaultdict(Fraction)
        for kept, so_far in reaching.items():
            for (through, die), share in outcomes(partial(_passes, step, kept, chain)).items():
                if through:
                    passing[die] += so_far * share
        reaching = passing
    return sum(reaching.values(), Fraction(0))


def _passes(step: Step, kept: int | None, chain: Chain, dice: Dice) -> tuple[bool, int | None]:
    return _take(step, kept, chain.reuse_die, dice)[1:]
