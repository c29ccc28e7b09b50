"""What a setting adds to the book or replaces in it."""

from typing import Annotated, Self, TypeVar

from pydantic import AfterValidator, Field, model_validator

from rules.names import Name, Named, exact, fold, listed
from rules.sheet import MAX_MONEY, HasSpells, Record, Spellbook, derived
from rules.simple3d6.gear import Armour, Weapon
from rules.simple3d6.powers import Power
from rules.simple3d6.scores import (
    CHARACTERISTICS,
    HUMAN_BASE,
    OPTIONAL_CHARACTERISTICS,
    SKILLS,
    Trait,
)

MAX_EXTRA_CHARACTERISTICS = 8
MAX_ENTRIES = 500

Value = TypeVar("Value")
Base = Annotated[int, Field(ge=1, le=100)]


def one_of(name: str, characteristics: tuple[str, ...] = CHARACTERISTICS) -> str:
    if (found := exact(name, characteristics)) is None:
        raise ValueError(f"{name} is not a characteristic: use {listed(characteristics, 'or')}")
    return found


def overlaid(book: dict[str, Value], setting: dict[str, Value]) -> dict[str, Value]:
    """The book's entries and the setting's. One that replaces another keeps the book's name."""
    spelling = {fold(name): name for name in book}
    return Named(book | {spelling.get(fold(name), name): it for name, it in setting.items()})


class Race(Record):
    """Characteristics: racial bases. `base` serves for each one that `bases` leaves out."""

    base: Base = HUMAN_BASE
    bases: dict[Annotated[str, AfterValidator(one_of)], Base] = Field(default={})
    traits: tuple[Trait, ...] = ()

    def all_bases(self) -> dict[str, int]:
        return dict.fromkeys(CHARACTERISTICS, self.base) | self.bases


class Content(HasSpells):
    """`characteristics` are extra ones, rolled on 3d6. `skills` maps each to its characteristic."""

    characteristics: tuple[Name, ...] = Field(default=(), max_length=MAX_EXTRA_CHARACTERISTICS)
    races: dict[Name, Race] = Field(default={}, max_length=MAX_ENTRIES)
    skills: dict[Name, Name] = Field(default={}, max_length=MAX_ENTRIES)
    weapons: dict[Name, Weapon] = Field(default={}, max_length=MAX_ENTRIES)
    armour: dict[Name, Armour] = Field(default={}, max_length=MAX_ENTRIES)
    prices: dict[Name, Annotated[int, Field(ge=0, le=MAX_MONEY)]] = Field(
        default={}, max_length=MAX_ENTRIES
    )
    spells: dict[Name, Power] = Field(default={}, max_length=MAX_ENTRIES)
    powers: dict[Name, Power] = Field(default={}, max_length=MAX_ENTRIES)

    @model_validator(mode="after")
    def _names_are_known(self) -> Self:
        known = self.all_characteristics()
        for skill, characteristic in self.skills.items():
            one_of(characteristic, known)
            if exact(skill, known):
                raise ValueError(f"{skill} is a characteristic, so it cannot be a skill too")
        for name in self.characteristics:
            if exact(name, SKILLS):
                raise ValueError(f"{name} is a skill, so it cannot be a characteristic too")
        for name, power in (self.spells | self.powers).items():
            one_of(power.characteristic, known)
            if power.skill and not exact(power.skill, self.all_skills()):
                raise ValueError(f"{name} changes {power.skill}, which is not a skill")
        return self

    @property
    def spellbook(self) -> Spellbook:
        return Spellbook(self.spells, self.powers)

    @derived
    def all_characteristics(self) -> tuple[str, ...]:
        book = dict.fromkeys(CHARACTERISTICS + OPTIONAL_CHARACTERISTICS)
        return tuple(overlaid(book, dict.fromkeys(self.characteristics)))

    @derived
    def all_skills(self) -> dict[str, str]:
        known = self.all_characteristics()
        return overlaid(SKILLS, {name: one_of(base, known) for name, base in self.skills.items()})

    @derived
    def all_races(self) -> dict[str, Race]:
        return overlaid({"Human": Race()}, self.races)
