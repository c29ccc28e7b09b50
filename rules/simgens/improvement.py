"""Improving scores after an adventure (§3.6)."""

from collections.abc import Iterator

from rules.dice.source import Dice
from rules.simgens.abilities import HUMAN_BEST, tier_bonus
from rules.simgens.opposed import Opposed, opposed_roll
from rules.simgens.sheet import SimgensSheet
from rules.simgens.switches import Switches


def improvement_roll(score: int, switches: Switches, dice: Dice) -> Opposed:
    if switches.super_improvement:
        score -= tier_bonus(score)
    return opposed_roll(HUMAN_BEST - score, score, dice)


def own_score(sheet: SimgensSheet, name: str) -> int:
    """A score as written, whatever the character's wounds."""
    return sheet.abilities[name] if name in sheet.abilities else sheet.skills[name].score


def obstacles(
    sheet: SimgensSheet, names: list[str], switches: Switches, *, trained: bool
) -> Iterator[str]:
    """Each score has one try in each adventure, and at some tables that takes a trainer (§3.6)."""
    if switches.training and not trained:
        yield "At this table improving takes a trainer. Give their fee, even if 0."
    for name in names:
        if name in sheet.improvement_tried:
            yield f"{name} has had its try. It gets another after /improve adventure."


def improve(
    sheet: SimgensSheet, name: str, switches: Switches, dice: Dice
) -> tuple[SimgensSheet, Opposed]:
    score = own_score(sheet, name)
    roll = improvement_roll(score, switches, dice)
    tried = tuple(dict.fromkeys((*sheet.improvement_tried, name)))
    return sheet.with_score(name, score + roll.success).but(improvement_tried=tried), roll


def close_adventure(sheet: SimgensSheet, award: int) -> SimgensSheet:
    """Every score may be tried again, and `award` points go towards new skills."""
    return sheet.but(
        creating=False, improvement_tried=(), new_skill_points=sheet.new_skill_points + award
    )
