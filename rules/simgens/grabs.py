"""Being held, and breaking free (§6.3)."""

from dataclasses import dataclass

from rules.dice.source import Dice
from rules.refusal import Impossible
from rules.sheet import Status
from rules.simgens.abilities import STRENGTH
from rules.simgens.opposed import Opposed, opposed_roll
from rules.simgens.sheet import Fighter
from rules.simgens.switches import Switches


@dataclass(frozen=True, slots=True)
class Struggle:
    """With no `roll`, the holder was in no state to hold on."""

    victim: Fighter
    holder: Fighter | None
    roll: Opposed | None

    @property
    def free(self) -> bool:
        return self.roll is None or self.roll.success


def require_free(fighter: Fighter) -> None:
    if holder := fighter.sheet.held_by:
        raise Impossible(f"{fighter.name} is held by {holder}. Break free with /fight escape.")


def struggle(victim: Fighter, holder: Fighter | None, switches: Switches, dice: Dice) -> Struggle:
    """Strength against Strength. That the grip is the holder's Strength is a house rule."""
    if holder is None or holder.sheet.status_under(switches) is not Status.OK:
        return Struggle(victim, holder, None)
    strength, grip = (side.sheet.current(STRENGTH, switches) for side in (victim, holder))
    return Struggle(victim, holder, opposed_roll(strength, grip, dice))
