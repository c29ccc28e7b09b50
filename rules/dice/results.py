"""What came of a roll, down to each die."""

from dataclasses import dataclass

from rules.dice.tree import Pool, Roll


class Die:
    """One die of a pool that has modifiers."""

    __slots__ = ("exploded", "kept", "parts", "replaced", "value")

    def __init__(self, value: int) -> None:
        self.value = value
        self.kept = True
        self.exploded = False
        self.replaced: list[int] = []  # earlier values, lost to a reroll, a floor or a cap
        self.parts: list[int] = []  # the faces that a compound explosion added together

    def replace(self, value: int) -> None:
        self.replaced.append(self.value)
        self.value = value
        self.parts = []


@dataclass(slots=True)
class RolledPool:
    """`faces` are as first drawn. `dice` says what became of them, if the pool has modifiers."""

    pool: Pool
    faces: list[int]
    dice: list[Die] | None = None


@dataclass(slots=True)
class Rolled:
    """One repeat of a roll. `against` and `margin` are set for a comparison."""

    roll: Roll
    pools: list[RolledPool]
    total: int
    against: int | None = None
    margin: int | None = None

    @property
    def success(self) -> bool:
        return self.margin is not None and self.margin >= 0
