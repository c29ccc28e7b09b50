"""What a line of dice notation means, once it has been read."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

Sign: TypeAlias = Literal["<", "<=", "=", ">=", ">"]


@dataclass(frozen=True, slots=True)
class Condition:
    """A test of one die, such as the `<3` of `2d6ro<3`."""

    sign: Sign
    number: int

    def holds(self, value: int) -> bool:
        if value == self.number:
            return "=" in self.sign
        return ("<" if value < self.number else ">") in self.sign

    def count_in(self, faces: range) -> int:
        """How many of `faces` meet it, without visiting a million of them."""
        below = min(max(self.number - faces.start, 0), len(faces))
        equal = self.number in faces
        above = len(faces) - below - equal
        return below * ("<" in self.sign) + equal * ("=" in self.sign) + above * (">" in self.sign)


@dataclass(frozen=True, slots=True)
class Select:
    """Keep, or drop, the `count` highest or lowest dice."""

    keep: bool
    highest: bool
    count: int

    def left_of(self, size: int) -> int:
        return min(self.count, size) if self.keep else max(size - self.count, 0)

    def survivors(self, size: int) -> slice:
        """Which of `size` dice remain, when they are sorted from low to high."""
        kept = self.left_of(size)
        return slice(size - kept, size) if self.keep == self.highest else slice(0, kept)


@dataclass(frozen=True, slots=True)
class Explode:
    """Roll another die for each that matches. A `compound` explosion adds into the same die."""

    when: Condition
    compound: bool


@dataclass(frozen=True, slots=True)
class Reroll:
    when: Condition
    once: bool


@dataclass(frozen=True, slots=True)
class Clamp:
    """A floor under each die, or a cap on it."""

    floor: bool
    limit: int

    def applied_to(self, value: int) -> int:
        return max(value, self.limit) if self.floor else min(value, self.limit)


PoolModifier: TypeAlias = Select | Explode | Reroll | Clamp


@dataclass(frozen=True, slots=True)
class Pool:
    """Dice of one kind. It is worth their sum or, with `counting`, how many of them match."""

    count: int
    faces: range
    modifiers: tuple[PoolModifier, ...] = ()
    counting: Condition | None = None

    @property
    def fate(self) -> bool:
        return self.faces.start < 0

    def worth(self, value: int) -> int:
        """What one kept die adds to the total."""
        return int(self.counting.holds(value)) if self.counting else value


@dataclass(frozen=True, slots=True)
class Score:
    """A value from the roller's sheet."""

    name: str
    value: int


@dataclass(frozen=True, slots=True)
class Negative:
    term: "Term"


@dataclass(frozen=True, slots=True)
class Tagged:
    term: "Term"
    tag: str


@dataclass(frozen=True, slots=True)
class Chain:
    """Terms of equal precedence, worked from left to right: all `+` and `-`, or `*` and `/`."""

    first: "Term"
    rest: tuple[tuple[str, "Term"], ...]

    @property
    def is_sum(self) -> bool:
        return self.rest[0][0] in "+-"


Term: TypeAlias = int | Pool | Score | Negative | Tagged | Chain


@dataclass(frozen=True, slots=True)
class Comparison:
    """What a total is measured against. `vs` is a contest, in which the left side wins ties."""

    sign: Sign | Literal["vs"]
    against: Term

    def margin(self, lead: int) -> int:
        """The margin when the left side is `lead` above the right. 0 or more is a success."""
        if self.sign == "=":
            return -abs(lead)
        return (-lead if "<" in self.sign else lead) - (self.sign in ("<", ">"))


@dataclass(frozen=True, slots=True)
class Roll:
    """One expression, to be rolled `repeats` times."""

    term: Term
    comparison: Comparison | None = None
    repeats: int = 1
    label: str = ""

    def leaves(self) -> list[int | Pool | Score]:
        return leaves_of(self.term) + (
            leaves_of(self.comparison.against) if self.comparison else []
        )


def leaves_of(term: Term) -> list[int | Pool | Score]:
    """The numbers, pools and scores of a term, from left to right."""
    if isinstance(term, (int, Pool, Score)):
        return [term]
    if not isinstance(term, Chain):
        return leaves_of(term.term)
    leaves = leaves_of(term.first)
    for _operator, part in term.rest:
        leaves += leaves_of(part)
    return leaves


def pools_in(term: Term) -> list[Pool]:
    return [leaf for leaf in leaves_of(term) if isinstance(leaf, Pool)]
