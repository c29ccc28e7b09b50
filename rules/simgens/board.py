"""Where a turn of combat stands, and what comes of it (§5.4)."""

from pydantic import Field

from rules.sheet import Record
from rules.simgens.declarations import Declaration
from rules.simgens.defence import Defence


class Turn(Record):
    number: int = 1
    declared: dict[int, Declaration] = Field(default_factory=dict)  # and long actions under way
    previous: dict[int, Declaration] = Field(default_factory=dict)
    stances: dict[int, Defence] = Field(default_factory=dict)  # each stands until it is changed
    called: bool = False  # declaring is over, and only defenders are awaited
    surprised: tuple[int, ...] = ()  # these do nothing this turn (§5.3)
    unaware: bool = False  # and do not defend either
    engaged: tuple[tuple[int, int], ...] = ()  # pairs who have already closed
