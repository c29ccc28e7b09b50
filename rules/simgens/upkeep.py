"""Damage, wear and repair of arms (§4.2)."""

from dataclasses import dataclass

from rules.dice.source import Dice
from rules.simgens.competency import Competency
from rules.simgens.opposed import Opposed, opposed_roll
from rules.simgens.sheet import SimgensSheet

BREAKAGE_DIFFICULTY = 5
WEAR_PERCENT = 10


@dataclass(frozen=True, slots=True)
class Strain:
    """The item is damaged if the roll fails."""

    item: str
    roll: Opposed


@dataclass(frozen=True, slots=True)
class Wear:
    item: str
    percent: int
    face: int

    @property
    def needs_repair(self) -> bool:
        return self.face <= self.percent


def strain(item: str, competency: Competency, ones: int, dice: Dice) -> tuple[Strain, ...]:
    """A roll for each 1, until one fails. Using the owner's competency is a house rule."""
    strains: list[Strain] = []
    while len(strains) < ones and all(earlier.roll.success for earlier in strains):
        strains.append(Strain(item, opposed_roll(competency.value, BREAKAGE_DIFFICULTY, dice)))
    return tuple(strains)


def wear_out(sheet: SimgensSheet, dice: Dice) -> tuple[SimgensSheet, list[Wear]]:
    """After an adventure, each item used in it has 10% more chance of needing repair."""
    results = []
    for item in sheet.items:
        if item.used and not item.broken:
            adventures = min(item.adventures + 1, 100 // WEAR_PERCENT)
            results.append(wear := Wear(item.name, adventures * WEAR_PERCENT, dice.roll(100)))
            sheet = sheet.with_item_changed(
                item.name, used=False, adventures=adventures, broken=wear.needs_repair
            )
    return sheet, results


def repair(sheet: SimgensSheet, item: str) -> SimgensSheet:
    return sheet.with_item_changed(item, broken=False, used=False, adventures=0)
