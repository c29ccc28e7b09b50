"""The ways to meet an attack and what each is worth (§5.5), and being held (§6.3)."""

import re
from dataclasses import dataclass
from enum import StrEnum

from rules.conditions import HELD, is_fighting, stops_defending
from rules.dice.source import Dice
from rules.names import fold, pick
from rules.refusal import Refusal
from rules.sheet import Status
from rules.simgens.abilities import COORDINATION, SHIELD_SKILL, STRENGTH
from rules.simgens.arms import Arm, weapon_in_hand
from rules.simgens.competency import Competency, Unable, of_ability, of_skill
from rules.simgens.conditions import USUAL_GRIP, in_combat
from rules.simgens.equipment import speed_class
from rules.simgens.opposed import Opposed, opposed_roll
from rules.simgens.sheet import Fighter, SimgensSheet
from rules.simgens.switches import Switches

PENALTY_PER_FOE = 2


class Defence(StrEnum):
    DUEL = "duel"
    PARRY = "parry"  # a duel in which the defender, on winning, only turns the blow aside
    EVADE = "evade"
    SHIELD = "shield"
    NONE = "none"

    @property
    def crosses_weapons(self) -> bool:
        return self in (Defence.DUEL, Defence.PARRY)


def can_defend(sheet: SimgensSheet, switches: Switches) -> bool:
    return sheet.status_under(switches) is Status.OK and not (sheet.held or stops_defending(sheet))


def require_shield(defender: Fighter, defence: Defence | None) -> None:
    if defence is Defence.SHIELD and defender.sheet.shield is None:
        raise Refusal(f"{defender.name} has no shield in hand. Choose another defence.")


def read_defence(typed: str) -> Defence:
    also = {"dodge": Defence.EVADE, "block": Defence.SHIELD, "take it": Defence.NONE}
    word = re.sub(r"^(?:i )?(?:(?:block )?with (?:my |the )?(?=shield$))?", "", fold(typed))
    return also.get(word) or Defence(pick(word, Defence, "defence"))


def foe_limit(sheet: SimgensSheet, switches: Switches) -> int:
    """As many foes as leave Coordination at 1 or more. A foe being duelled is not one of them."""
    return (sheet.current(COORDINATION, switches) + 1) // PENALTY_PER_FOE


def evenly_matched(one: SimgensSheet, arm: Arm, other: SimgensSheet, other_arm: Arm) -> bool:
    """Whether two striking weapons are alike enough in speed for a duel."""
    speed = speed_class(one.seconds_for(arm.figures.seconds))
    return speed == speed_class(other.seconds_for(other_arm.figures.seconds))


def open_defences(
    attacker: SimgensSheet, arm: Arm, melee: bool, defender: SimgensSheet, switches: Switches
) -> list[Defence]:
    """What an aware defender may choose, the usual choice first."""
    if not can_defend(defender, switches):
        return [Defence.NONE]
    duels = melee and evenly_matched(attacker, arm, defender, weapon_in_hand(defender, melee=True))
    return [
        *([Defence.SHIELD] if defender.shield else []),
        *([Defence.DUEL, Defence.PARRY] if duels else []),
        Defence.EVADE,
        Defence.NONE,
    ]


def fending_off(
    sheet: SimgensSheet, defence: Defence, foes: int, switches: Switches
) -> Competency | None:
    """What evasion or a shield is worth against `foes` at once; None for any other defence."""
    if defence is Defence.SHIELD:
        level = of_skill(sheet, SHIELD_SKILL, COORDINATION, switches).as_named_skill(switches)
    elif defence is Defence.EVADE:
        level = of_ability(sheet, COORDINATION, switches)
    else:
        return None
    foes = max(min(foes, foe_limit(sheet, switches)), 1)
    return in_combat(level, sheet).plus("several foes", -PENALTY_PER_FOE * (foes - 1))


@dataclass(frozen=True, slots=True)
class Struggle:
    """With no `roll`, the holder was in no state to hold on. Bonds have no `holder`."""

    victim: Fighter
    holder: Fighter | None
    roll: Opposed | None

    @property
    def free(self) -> bool:
        return self.roll is None or self.roll.success


def require_free(fighter: Fighter) -> None:
    if fighter.sheet.held:
        raise Unable(fighter.name, "is held fast. Break free with /fight escape.")


def holds(holder_id: int, holder_name: str, victim: SimgensSheet) -> bool:
    return victim.held_by in (holder_id, holder_name)


def struggle(victim: Fighter, holder: Fighter | None, switches: Switches, dice: Dice) -> Struggle:
    """Strength against Strength. That the grip is the holder's Strength is a house rule."""
    strength, bonds = victim.sheet.current(STRENGTH, switches), victim.sheet.conditions.get(HELD)
    if bonds and victim.sheet.held_by is None:
        return Struggle(victim, None, opposed_roll(strength, bonds.level or USUAL_GRIP, dice))
    if holder is None or not is_fighting(holder.sheet):
        return Struggle(victim, holder, None)
    grip = holder.sheet.current(STRENGTH, switches)
    return Struggle(victim, holder, opposed_roll(strength, grip, dice))
