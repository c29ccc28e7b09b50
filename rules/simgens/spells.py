"""What a spell is, and what level its effect deserves (§3.7)."""

from typing import Literal

from pydantic import Field

from rules.names import Name
from rules.sheet import Record

HIGHEST_LEVEL = 10
MAX_EFFECT = 200


class Spell(Record):
    """The book has no formula for what a spell does, so its figures are the GM's."""

    level: int = Field(ge=1, le=999)
    effect: str = Field(default="", max_length=MAX_EFFECT)
    seconds: float = Field(default=3, ge=0.5, le=3600)
    skill: Name = "Magic"
    save: Name | None = None  # the ability that a victim saves with
    on_save: Literal["cancel", "halve"] = "cancel"
    damage: int = Field(default=0, ge=0, le=999)
    heals: int = Field(default=0, ge=0, le=999)
    sharpens: int = Field(default=0, ge=0, le=99)  # added to a weapon's damage for a while

    @property
    def helps(self) -> bool:
        """Whether it is for the caster, if nobody else is named."""
        return bool(self.heals or self.sharpens) and not self.damage


def price(*, disables: int = 0, kills: int = 0, wards: int = 0, save: bool = False) -> int:
    """A spell's level (§3.7). It may pass 10, since a cap would make further victims free."""
    return max(disables + 2 * kills + wards - save, 1)
