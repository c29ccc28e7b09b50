"""Hunger, fatigue, rest and Medicine (§5.1, §5.8)."""

from rules.dice.source import Dice
from rules.sheet import Status
from rules.simgens.magic import new_day
from rules.simgens.sheet import SimgensSheet

DAYS_PER_WOUND = 2
MEDICINE_DIFFICULTY = 5  # house rule, as is what a success achieves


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


def treated(patient: SimgensSheet) -> SimgensSheet:
    """Medicine saves the dying, and doubles anyone else's rate of healing."""
    if patient.status is Status.DYING:
        return patient.but(stable=True)
    return patient.but(tended=True)
