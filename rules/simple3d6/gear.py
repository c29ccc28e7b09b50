"""Damage, Technology, and Weapons and Armour: the figures of a thing that is carried."""

import re
from dataclasses import dataclass
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from rules.dice.source import Dice
from rules.names import Name
from rules.sheet import Item, Record
from rules.simple3d6.scores import Score, Term

_PRINTED = re.compile(r"([1-9]\d?)d6?([+-]\d{1,3})?")
MAX_SPACES = 1_000_000
MAX_AREA = 100
HANDS = 2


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


class Technology(Term):
    NATURAL = "Natural"
    PRIMITIVE = "Primitive"
    ANCIENT = "Ancient"
    MEDIEVAL = "Medieval"
    AGE_OF_REASON = "Age of Reason"
    MODERN = "Modern"
    ADVANCED = "Advanced"
    MASTER = "Master"
    TRANSCENDENT = "Transcendent"

    @property
    def rank(self) -> int:
        return _RANKS[self]


_RANKS = {level: rank for rank, level in enumerate(Technology)}


def protection_against(protection: int, armour: Technology, weapon: Technology) -> int:
    """Halved by a newer weapon and doubled against an older one, however wide the gap."""
    if weapon.rank > armour.rank:
        return protection // 2
    return protection * 2 if weapon.rank < armour.rank else protection


def price_at(price: int, made: Technology, setting: Technology, *, transitional: bool) -> int:
    """Transitional gear costs double and older gear half, rounded up so that nothing is free."""
    if transitional:
        return price * 2
    return -(-price // 2) if made.rank < setting.rank else price


class Size(Term):
    SMALL = "Small"
    MEDIUM = "Medium"
    LARGE = "Large"


PrintedDice = Annotated[str, AfterValidator(lambda printed: str(DamageDice.read(printed)))]


class Weapon(Record):
    """Distances are in spaces. A weapon that only shoots has no `reach`."""

    technology: Technology = Technology.MEDIEVAL
    size: Size = Size.MEDIUM
    material: Name | None = None
    reach: int = Field(default=1, ge=0, le=100)
    range: int = Field(default=0, ge=0, le=MAX_SPACES)
    range_per_strength: int = Field(default=0, ge=0, le=1000)
    damage: PrintedDice | None = None
    area: int = Field(default=1, ge=1, le=MAX_AREA)
    rate_of_fire: int = Field(default=0, ge=0, le=10_000)
    heavy: bool = False
    light: bool = False
    blunt: bool = False
    slow_loading: bool = False
    transitional: bool = False

    @model_validator(mode="before")
    @classmethod
    def _shooters_have_no_reach(cls, figures: object) -> object:
        """Unless a reach is given, only a weapon thrown by hand also serves in melee."""
        if isinstance(figures, dict) and (
            figures.get("range") or figures.get("range_per_strength") not in (None, 0, 1)
        ):
            return {"reach": 0} | figures
        return figures

    @model_validator(mode="after")
    def _can_strike(self) -> Self:
        if not (self.reach or self.range or self.range_per_strength):
            raise ValueError("a weapon needs a reach or a range")
        return self

    @property
    def hands(self) -> int:
        return HANDS if self.size is Size.LARGE else 1

    @property
    def used_up(self) -> bool:
        """Whether it is thrown and bursts, as a grenade does."""
        return self.area > 1 and self.range_per_strength == 1

    def longest_range(self, strength: int) -> int:
        return self.range or self.range_per_strength * strength

    def damage_dice(self, strength: int) -> DamageDice:
        """Printed dice are final. Otherwise each die is −1 if Small or Light, and +1 if Heavy."""
        if self.damage:
            return DamageDice.read(self.damage)
        dice = DamageDice.from_score(strength)
        per_die = self.heavy - (self.light or self.size is Size.SMALL)
        return DamageDice(dice.count, dice.bonus + per_die * dice.count)


class Armour(Record):
    """With no `rating`, a suit is as heavy as its wearer can bear: equal to their Strength."""

    technology: Technology = Technology.MEDIEVAL
    rating: Score | None = None
    powered: bool = False
    transitional: bool = False

    def weight(self, strength: int) -> int:
        return strength if self.rating is None else self.rating

    def protection(self, strength: int) -> int:
        return self.weight(strength) * (2 if self.powered else 1)


class Gear(Item):
    weapon: Weapon | None = None
    armour: Armour | None = None

    @property
    def figures(self) -> Weapon | Armour | None:
        return self.weapon or self.armour
