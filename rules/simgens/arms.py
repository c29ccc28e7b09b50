"""A weapon in someone's hands: competency, range, damage, and wear (§3.5, §4.2, §5.6)."""

from dataclasses import dataclass
from fractions import Fraction
from math import ceil

from rules.dice.source import Dice
from rules.names import exact, fold, own_up, pick
from rules.refusal import Impossible, Unclear
from rules.score_line import read_things
from rules.sheet import Modifier
from rules.simgens.abilities import COORDINATION, STRENGTH
from rules.simgens.competency import Competency, Unable, of_skill
from rules.simgens.content import Content
from rules.simgens.equipment import Gear, Weapon
from rules.simgens.opposed import Opposed, opposed_roll
from rules.simgens.presets import FIST
from rules.simgens.sheet import Fighter, SimgensSheet
from rules.simgens.switches import Switches

_RANGE_BANDS = (Modifier("short range", 0), Modifier("medium range", 2), Modifier("long range", 4))
BREAKAGE_DIFFICULTY = 5
WEAR_PERCENT = 10


@dataclass(frozen=True, slots=True)
class Arm:
    name: str
    figures: Weapon
    sharpened: int = 0

    @property
    def bonus(self) -> int:
        return self.figures.bonus + self.sharpened

    def in_melee(self, distance: float | None) -> bool:
        return self.figures.strikes and not (self.figures.thrown and distance)


BARE_HANDS = Arm("Fist", FIST)
_UNARMED = ("bare hands", "punch", "kick", "unarmed")


def _arm(item: Gear) -> Arm | None:
    return Arm(item.name, item.weapon, item.sharpened) if item.weapon else None


def weapon_in_hand(sheet: SimgensSheet, *, melee: bool | None = None) -> Arm:
    """The first weapon held that is fit for the purpose, or else a fist."""
    held = [arm for item in sheet.items if item.ready and (arm := _arm(item))]
    if melee is None:
        return held[0] if held else BARE_HANDS
    fit = (a for a in held if (a.figures.strikes if melee else a.figures.range is not None))
    return next(fit, BARE_HANDS if melee or not held else held[0])


def find_weapon(
    sheet: SimgensSheet, owner: str, typed: str, content: Content, *, forced: bool = False
) -> Arm:
    """A weapon carried, or a fist. When `forced`, a broken or merely listed one will do."""
    carried = {item.name: item for item in sheet.items if item.weapon}
    if exact(typed, _UNARMED) and not exact(typed, carried):
        return BARE_HANDS
    if not exact(typed, carried) and len(several := read_things(typed, lambda _name: False)) > 1:
        raise Unclear("An attack is made with one weapon. Which?", typed, several)
    named = exact(typed, carried) or any(fold(it).endswith(f" {fold(typed)}") for it in carried)
    listed = None if named else content.listed_as(typed)
    figures = content.all_goods().get(listed or "")
    if listed and isinstance(figures, Weapon):
        alike = (n for n, it in carried.items() if it.weapon and listed in (n, it.weapon.skill))
        if listed == BARE_HANDS.name or not (meant := next(alike, "")):
            if listed != BARE_HANDS.name and not forced:
                raise Unable(owner, f"has no {listed.lower()}.")
            return Arm(own_up(typed, listed), figures)
        typed = own_up(typed, meant)
    hint = "Give it figures with /gear add, as in club (as sword)."
    name = pick(typed, [*carried, BARE_HANDS.name], "weapon", hint)
    if name not in carried:
        return BARE_HANDS
    if carried[name].broken and not forced:
        raise Unable(owner, f"has a damaged {name}. Mend it with /gear repair.")
    return _arm(carried[name]) or BARE_HANDS


def chosen_arm(
    fighter: Fighter, weapon: str | None, content: Content, *, ranged: bool, forced: bool
) -> Arm:
    if weapon:
        return find_weapon(fighter.sheet, fighter.name, weapon, content, forced=forced)
    return weapon_in_hand(fighter.sheet, melee=False if ranged else None)


def weapon_competency(
    sheet: SimgensSheet, arm: Arm, switches: Switches, *, melee: bool = True
) -> Competency:
    """Strength goes with a striking weapon and Coordination with a missile (§3.5)."""
    skill = sheet.skill_name(arm.name) or arm.figures.skill or arm.name
    thrown = arm.figures.thrown and not melee
    return of_skill(sheet, skill, STRENGTH if melee else COORDINATION, switches, insist=thrown)


def range_band(arm: Arm, distance: float, *, forced: bool = False) -> Modifier:
    """What distance adds to the difficulty of the blow, by thirds of the range (§5.6)."""
    reach, unit = arm.figures.range, arm.figures.range_unit
    if reach is not None and distance <= reach:
        return _RANGE_BANDS[max(ceil(round(3 * distance / reach, 5)), 1) - 1]
    if forced:
        return _RANGE_BANDS[-1]
    if reach is None:
        raise Impossible(
            f"A {arm.name.lower()} is not a missile. Name one in “weapon”, or leave the range out."
        )
    raise Impossible(
        f"Out of range: {distance:g} {unit}, and a {arm.name.lower()} carries {reach}."
    )


@dataclass(frozen=True, slots=True)
class Damage:
    margin: int
    arm: Arm
    armour: int
    glanced: bool = False  # a soft blow on metal (§5.7)

    @property
    def before_armour(self) -> int:
        """§5.6, or the amount assigned to a siege weapon (§5.9)."""
        weapon = self.arm.figures
        rolled = ceil(Fraction(max(self.margin, 1) * weapon.deadliness, 10))
        return max((rolled if weapon.damage is None else weapon.damage) + self.arm.bonus, 0)

    @property
    def dealt(self) -> int:
        return 0 if self.glanced else max(self.before_armour - self.armour, 0)


def damage_to(victim: SimgensSheet, arm: Arm, margin: int, *, hard: bool = False) -> Damage:
    """`hard` lets a soft blow count against metal."""
    armour = worn.armour if (worn := victim.worn_armour) else None
    glanced = bool(armour and armour.metal and arm.figures.soft and not (hard or arm.bonus))
    return Damage(margin, arm, armour.absorbs if armour else 0, glanced)


def _slot(item: Gear) -> str | None:
    """What a thing displaces when it is taken up. Claws and hide displace nothing."""
    if item.figures.natural:
        return None
    if item.figures.shield:
        return "shield"
    return "hand" if item.weapon else "body" if item.armour else None


def equip(sheet: SimgensSheet, item: Gear) -> SimgensSheet:
    """It goes first on the list, which makes a weapon the one that is used unless told."""
    others = (
        other.but(equipped=False) if _slot(item) and _slot(other) == _slot(item) else other
        for other in sheet.items
        if other.name != item.name
    )
    return sheet.but(items=(item.but(equipped=True), *others))


def as_acquired(sheet: SimgensSheet, item: Gear) -> Gear:
    """A first weapon, shield or suit of armour is put to use at once."""
    taken = {_slot(other) for other in sheet.items if other.ready}
    return item.but(equipped=item.figures.natural or _slot(item) not in (None, *taken))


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
