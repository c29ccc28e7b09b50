"""Magic and Powers: casting a spell or using an innate power, and what it leaves behind."""

from collections.abc import Iterator

from rules.names import exact
from rules.sheet import Modifier
from rules.simple3d6.checks import Attempt, forbid
from rules.simple3d6.damage import DamageDice
from rules.simple3d6.defence import Blow
from rules.simple3d6.powers import Effect, Impact, Power
from rules.simple3d6.rounds import Turn, no_action, unable
from rules.simple3d6.sheet import Sheet3d6

TOUCH = 1


def known(sheet: Sheet3d6) -> dict[str, Power]:
    return sheet.spells | sheet.powers


def reach(sheet: Sheet3d6, power: Power) -> int:
    """Powers: spaces, as a multiple of the power's characteristic."""
    return max(power.range * sheet.score(power.characteristic), TOUCH)


def lacking(sheet: Sheet3d6, name: str, power: Power, *, innate: bool) -> Iterator[str]:
    needed = power.characteristic if innate else "Magic"
    if not exact(needed, sheet.characteristics):
        yield (
            f"{name} takes {needed}, which this character lacks. Once the GM turns it on with "
            "/table rule, /character edit rolls it."
        )


def casting(sheet: Sheet3d6, name: str) -> Attempt | None:
    """A spell is cast on Magic less its level. An innate power is paid for, and needs no roll."""
    if name not in sheet.spells:
        return None
    magic = Attempt(name, (Modifier("Magic", sheet.score("Magic")),))
    return magic.modified(Modifier("level", -sheet.spells[name].cost))


def invoke(
    sheet: Sheet3d6, turn: Turn, name: str, targets: int, distance: int, *, force: bool = False
) -> tuple[Sheet3d6, Turn]:
    """Spend the action, and a spell's level in magic points whether or not it then works."""
    forbid(_obstacles(sheet, turn, name, targets, distance), force)
    spent = min(sheet.spells[name].cost, sheet.magic_points) if name in sheet.spells else 0
    return sheet.but(magic_spent=sheet.magic_spent + spent), turn.but(acted=True)


def _obstacles(
    sheet: Sheet3d6, turn: Turn, name: str, targets: int, distance: int
) -> Iterator[str]:
    power = known(sheet)[name]
    yield from unable(sheet)
    yield from no_action(turn)
    yield from lacking(sheet, name, power, innate=name in sheet.powers)
    if name in sheet.spells and power.cost > sheet.magic_points:
        yield (
            f"{name} costs {power.cost} in magic points, with {sheet.magic_points} left. "
            "They return when the GM calls a rest."
        )
    if distance > reach(sheet, power):
        limit = f"reaches {reach(sheet, power)} spaces" if power.range else "works by touch"
        yield f"{name} {limit}. Move closer."
    if targets > power.area**2:
        yield f"{name} has room for {power.area**2} in its area, not {targets}."


def potency(sheet: Sheet3d6, power: Power) -> DamageDice:
    """Optional Characteristics: Magic, or the power's own score, is read as Strength is."""
    dice = DamageDice.from_score(sheet.score(power.characteristic))
    return DamageDice(dice.count, dice.bonus, power.times)


def blow(sheet: Sheet3d6, name: str, power: Power) -> Blow:
    """A touch is parried like any melee attack. Anything else is dodged."""
    return Blow(name=name, dice=potency(sheet, power), melee=not power.range, area=power.area)


def lingering(caster: Sheet3d6, name: str, power: Power) -> Effect | None:
    """What stays on a target. A magical defence absorbs as much as the characteristic."""
    if not power.rounds:
        return None
    ward = caster.score(power.characteristic) if power.impact is Impact.ARMOUR else 0
    bonus = power.bonus * power.times if power.skill else 0
    return Effect(
        name=name, rounds=power.rounds, armour=ward * power.times, skill=power.skill, bonus=bonus
    )


def affect(target: Sheet3d6, effect: Effect) -> Sheet3d6:
    """Using a power again renews it, and does not stack."""
    return target.but(effects=(*dispel(target, effect.name).effects, effect))


def dispel(sheet: Sheet3d6, name: str) -> Sheet3d6:
    return sheet.but(effects=tuple(effect for effect in sheet.effects if effect.name != name))


def after_rounds(sheet: Sheet3d6, rounds: int) -> Sheet3d6:
    """The round in which a power was used does not count against its duration."""
    lasting = [e.but(rounds=e.rounds - rounds) for e in sheet.effects if e.rounds >= rounds]
    return sheet.but(effects=tuple(lasting))


def rested(sheet: Sheet3d6) -> Sheet3d6:
    """By house rule, a rest brings back every magic point."""
    return sheet.but(magic_spent=0)
