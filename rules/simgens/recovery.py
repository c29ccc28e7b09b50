"""Hunger, fatigue, rest, Medicine and death (§5.1, §5.7-5.8)."""

from typing import Literal

from rules.dice.source import Dice
from rules.refusal import Refusal
from rules.sheet import Status
from rules.simgens.magic import new_day
from rules.simgens.sheet import Fighter, SimgensSheet

DAYS_PER_WOUND = 2
MEDICINE_DIFFICULTY = 5  # house rule, as is what a success achieves

Fate = Literal["dead", "stable", "alive", "released"]


def go_without(sheet: SimgensSheet, half_days: int, dice: Dice) -> tuple[SimgensSheet, list[int]]:
    """d3 - 1 for each half-day without food or rest. Returns what each one cost."""
    losses = [face - 1 for face in dice.pool(half_days, 3)]
    return sheet.but(hardship=sheet.hardship + sum(losses)), losses


def rest(sheet: SimgensSheet, days: int) -> SimgensSheet:
    """Food and a night's sleep, then `days` of complete rest. An odd day is remembered."""
    sheet = new_day(sheet).but(hardship=0)
    if sheet.status in (Status.DYING, Status.DEAD) or not sheet.wounds:
        return sheet
    if sheet.tended:
        return sheet.healed(days)
    healed, odd = divmod(days + sheet.rested_a_day, DAYS_PER_WOUND)
    return sheet.but(rested_a_day=bool(odd)).healed(healed)


def days_to_heal(sheet: SimgensSheet) -> int:
    if sheet.tended:
        return sheet.wounds
    return max(sheet.wounds * DAYS_PER_WOUND - sheet.rested_a_day, 0)


def require_treatable(patient: Fighter) -> None:
    """§5.8. One treatment serves until the next wound, unless the patient is dying."""
    status = patient.sheet.status
    if status is Status.DEAD or not patient.sheet.wounds:
        raise Refusal(f"{patient.name} is {'dead' if status is Status.DEAD else 'unhurt'}.")
    if patient.sheet.tended and status is not Status.DYING:
        raise Refusal(f"{patient.name} has been treated already, and needs only /time rest.")


def treated(patient: SimgensSheet) -> SimgensSheet:
    """Medicine saves the dying, and doubles anyone else's rate of healing."""
    if patient.status is Status.DYING:
        return patient.but(stable=True)
    return patient.but(tended=True)


def ruled(person: Fighter, fate: Fate) -> SimgensSheet:
    """Dying has no countdown, so the GM says how it ends (§5.7), as for a hold (§6.3)."""
    sheet = person.sheet
    applies, changed = {
        "dead": (sheet.status is not Status.DEAD, sheet.but(dead=True)),
        "stable": (sheet.status is Status.DYING, sheet.but(stable=True)),
        "alive": (sheet.dead, sheet.but(dead=False, stable=True)),
        "released": (sheet.held_by is not None, sheet.but(held_by=None)),
    }[fate]
    if not applies:
        raise Refusal(f"That would change nothing for {person.name}.")
    return changed
