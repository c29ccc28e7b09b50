"""Running, and the traits Fast and Wings: how far a character goes in a round."""

from rules.refusal import Impossible
from rules.simple3d6.scores import Term, Trait
from rules.simple3d6.sheet import Sheet3d6

CLIMBING_COST = 2


class Gait(Term):
    STAND = "stand"
    WALK = "walk"
    RUN = "run"
    FLY = "fly"
    FLY_HARD = "fly hard"

    @property
    def takes_action(self) -> bool:
        """Running: the action buys a second move, on foot or in the air."""
        return self in (Gait.RUN, Gait.FLY_HARD)

    @property
    def airborne(self) -> bool:
        return self in (Gait.FLY, Gait.FLY_HARD)


def pace(sheet: Sheet3d6, gait: Gait) -> int:
    """Spaces in a round. Fast triples a run, but does nothing for flight."""
    run = 3 if Trait.FAST in sheet.traits else 2
    times = {Gait.STAND: 0, Gait.WALK: 1, Gait.RUN: run, Gait.FLY: 2, Gait.FLY_HARD: 4}
    return sheet.speed * times[gait]


def forward(spaces: int, climb: int) -> int:
    """Wings: each space climbed costs two, and each space dived (a negative climb) adds one."""
    left = spaces - CLIMBING_COST * climb if climb > 0 else spaces - climb
    if left < 0:
        raise Impossible(f"That is too steep: the most in a round is {spaces // CLIMBING_COST}.")
    return left
