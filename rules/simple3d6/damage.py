"""Damage: the dice that a score or a weapon gives."""

import re
from dataclasses import dataclass
from typing import Self

from rules.dice.source import Dice

_PRINTED = re.compile(r"([1-9]\d?)d6?([+-]\d{1,3})?")


@dataclass(frozen=True, slots=True)
class DamageDice:
    """`count` six-sided dice and a `bonus`, all multiplied by `times` for a doubled power."""

    count: int
    bonus: int = 0
    times: int = 1

    @classmethod
    def from_score(cls, score: int) -> Self:
        """The book's table for Strength 5 to 15, carried on in both directions."""
        count = (score + 1) // 3
        return cls(count, score - 3 * count)

    @classmethod
    def read(cls, printed: str) -> Self:
        found = _PRINTED.fullmatch("".join(printed.lower().replace("−", "-").split()))
        if found is None:
            raise ValueError("write damage as six-sided dice, such as 3d6 or 4d6+4")
        return cls(int(found[1]), int(found[2] or 0))

    def __str__(self) -> str:
        dice = f"{self.count}d6{self.bonus:+}".removesuffix("+0") if self.count else f"{self.bonus}"
        return dice if self.times == 1 else f"({dice})×{self.times}"

    def roll(self, dice: Dice) -> "DamageRoll":
        return DamageRoll(self, tuple(dice.pool(self.count, 6)) if self.count else ())


@dataclass(frozen=True, slots=True)
class DamageRoll:
    dice: DamageDice
    faces: tuple[int, ...]

    @property
    def total(self) -> int:
        return max(sum(self.faces) + self.dice.bonus, 0) * self.dice.times
