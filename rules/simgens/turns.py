"""Where a turn of combat stands, and what comes of it (§5.4)."""

from dataclasses import dataclass
from fractions import Fraction

from pydantic import Field

from rules.sheet import Record
from rules.simgens.attack import Exchange
from rules.simgens.declarations import Beat, Declaration
from rules.simgens.defence import Defence
from rules.simgens.grabs import Struggle
from rules.simgens.magic import Cast
from rules.simgens.sheet import SimgensSheet


class Turn(Record):
    number: int = 1
    declared: dict[int, Declaration] = Field(default_factory=dict)  # and long actions under way
    previous: dict[int, Declaration] = Field(default_factory=dict)
    stances: dict[int, Defence] = Field(default_factory=dict)  # each stands until it is changed
    called: bool = False  # declaring is over, and only defenders are awaited
    surprised: tuple[int, ...] = ()  # these do nothing this turn (§5.3)
    unaware: bool = False  # and do not defend either
    engaged: tuple[tuple[int, int], ...] = ()  # pairs who have already closed


@dataclass(frozen=True, slots=True)
class Thwarted:
    reason: str


@dataclass(frozen=True, slots=True)
class Event:
    """A `Beat` as the `result` is a move or a deed, which needs no dice."""

    at: Fraction
    who: int
    declared: Declaration
    result: Exchange | Cast | Struggle | Beat | Thwarted


@dataclass(frozen=True, slots=True)
class Played:
    events: list[Event]
    sheets: dict[int, SimgensSheet]
    following: Turn
