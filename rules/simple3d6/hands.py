"""Weapons and Armour: what a character wears, holds and can strike with."""

from rules.names import exact
from rules.remarks import remark
from rules.simple3d6.armoury import NATURAL_WEAPONS, UNARMED_BLOWS, book_gear
from rules.simple3d6.gear import HANDS, Gear, Weapon
from rules.simple3d6.scores import Trait
from rules.simple3d6.sheet import Sheet3d6


def _hands_for(name: str, weapon: Weapon) -> int:
    return 0 if exact(name, UNARMED_BLOWS + NATURAL_WEAPONS) else weapon.hands


def held(sheet: Sheet3d6) -> list[Gear]:
    """The weapons in hand, a pair of daggers counting twice. Teeth and claws take no hand."""
    weapons, free = [], HANDS
    for item in sheet.items:
        if item.equipped and item.weapon and (hands := _hands_for(item.name, item.weapon)):
            taken = min(item.quantity, free // hands)
            weapons += [item] * taken
            free -= taken * hands
    return weapons


def natural_weapons(sheet: Sheet3d6) -> list[Gear]:
    listed = [item for item in sheet.items if item.weapon and exact(item.name, NATURAL_WEAPONS)]
    if listed or Trait.NATURAL_WEAPONS not in sheet.traits:
        return listed
    return [book_gear()[name] for name in NATURAL_WEAPONS]


def parrying_weapons(sheet: Sheet3d6) -> int:
    """Natural Weapons: such a creature always counts as armed."""
    return max(len(held(sheet)), 1 if natural_weapons(sheet) else 0)


def usable(sheet: Sheet3d6) -> list[Gear]:
    """Everything to attack with, likeliest first. Nobody draws a grenade without saying so."""
    carried = [item for item in sheet.items if item.weapon]
    packed = [item for item in carried if item.weapon and item.weapon.area == 1]
    bare = [book_gear()[name] for name in UNARMED_BLOWS]
    weapons: dict[str, Gear] = {}
    for item in (*held(sheet), *natural_weapons(sheet), *packed, *bare, *carried):
        weapons.setdefault(item.name, item)
    return list(weapons.values())


def equip(sheet: Sheet3d6, name: str) -> Sheet3d6:
    """Take up a weapon or put on armour, putting away whatever no longer fits.

    There is room for one suit, and by house rule a Large weapon fills both hands.
    """
    chosen = next((item for item in sheet.items if item.name == name), None)
    if chosen is None:
        return sheet
    free = HANDS - (_hands_for(name, chosen.weapon) if chosen.weapon else 0)
    items = []
    for item in sheet.items:
        stays = item.equipped and not (item.armour and chosen.armour)
        if stays and item.weapon and chosen.weapon and item is not chosen:
            hands = _hands_for(item.name, item.weapon)
            stays = hands <= free
            free -= hands if stays else 0
        items.append(item.but(equipped=stays or item is chosen))
    return sheet.but(items=tuple(items))


def as_acquired(sheet: Sheet3d6, item: Gear) -> Gear:
    """A first weapon or suit of armour is put to use at once. A grenade stays on the belt."""
    first_weapon = item.weapon is not None and item.weapon.area == 1 and not held(sheet)
    return item.but(equipped=first_weapon or (item.armour is not None and not sheet.worn))


def drawn(sheet: Sheet3d6, gear: Gear) -> Sheet3d6:
    """The book charges nothing to draw a weapon, so attacking with one takes it in hand."""
    if gear in held(sheet):
        return sheet
    if held(sheet) and gear in sheet.items and gear.weapon and not gear.weapon.area:
        remark(f"The {gear.name} is now in hand, so /attack uses it first.", gear.name)
    return in_main_hand(equip(sheet, gear.name), gear.name)


def in_main_hand(sheet: Sheet3d6, name: str) -> Sheet3d6:
    """Of two weapons held, an attack that names neither is made with the first."""
    first = sorted(sheet.items, key=lambda item: item.name != name)
    return sheet.but(items=tuple(first))


def use_up(sheet: Sheet3d6, name: str) -> Sheet3d6:
    items = [i.but(quantity=i.quantity - 1) if i.name == name else i for i in sheet.items]
    return sheet.but(items=tuple(item for item in items if item.quantity))


def disarm(sheet: Sheet3d6) -> tuple[Sheet3d6, str | None]:
    """Knock the first weapon out of the character's hand, and name it."""
    lost = next((item.name for item in held(sheet)), None)
    return put_down(sheet, lost), lost


def put_down(sheet: Sheet3d6, name: str | None) -> Sheet3d6:
    items = [item.but(equipped=False) if item.name == name else item for item in sheet.items]
    return sheet.but(items=tuple(items))
