"""Finding gear by what people call it, among the book's rows and a setting's."""

import re
from collections import defaultdict
from collections.abc import Iterable

from rules.names import Named, exact, fold, pick
from rules.refusal import forbid
from rules.sheet import derived
from rules.simple3d6.armoury import NATURAL_WEAPONS, OTHER_BODY_PARTS, UNARMED_BLOWS, book_gear
from rules.simple3d6.content import Content, overlaid
from rules.simple3d6.gear import Armour, Gear, Size, Technology, price_at

_ALSO_CALLED = {
    "mail": "Steel Mail",
    "chainmail": "Steel Mail",
    "poleaxe": "Poll Axe",
    "pollaxe": "Poll Axe",
    "plate": "Steel Plate",
    "platemail": "Steel Plate",
    "forcefield": "Personal Force Field",
    "powered(x2)": "Powered",
    "power": "Powered",
    "knives": "Knife",
    "punch": "Fist",
    "bite": "Teeth",
    "claw": "Claws",
    "talons": "Claws",
    "unarmed": "Fist",
    "handgun": "Auto Pistol",
    "bulletproof": "Kevlar",
}
# House rule: what to take or offer for a typed name that no list has. A stored list is left alone.
SYNONYMS = {
    name: words.split(", ")
    for name, words in {
        "Assault Rifle": "gun, rifle, shotgun, carbine, ak47, m16, winchester, repeater",
        "Auto Pistol": "gun, pistol, revolver, sidearm, glock, 9mm, derringer, colt, six-shooter",
        "Blunderbuss": "gun, shotgun",
        "Club": "nightstick, baton, baseball bat, quarterstaff, blackjack, sap, cosh",
        "Kevlar": "body armour, ballistic vest, flak jacket",
        "Laser Pistol": "gun, pistol",
        "Laser Rifle": "gun, rifle",
        "Mag Pistol": "gun, pistol",
        "Mag Rifle": "gun, rifle",
        "Musket": "gun, rifle",
        "Rocket Pistol": "gun, pistol",
        "Rocket Rifle": "gun, rifle",
        "SMG": "gun, submachine gun, uzi, tommy gun",
    }.items()
}
_SUIT = re.compile(r"(?<=.)armor$|(?<=kevlar|tproof|eather)(?:vest|jacket|jerkin)$")

# The book has no prices. These are ours, in coins, for a table whose setting has none either.
_OUR_GOODS = {"Backpack": 2, "Bedroll": 1, "Lantern": 2, "Rations": 1, "Rope": 1, "Torch": 1}
_OUR_WEAPONS = {Size.SMALL: 3, Size.MEDIUM: 10, Size.LARGE: 16}
_OUR_ARMOUR = 24


@derived
def all_gear(content: Content) -> dict[str, Gear]:
    weapons = {name: Gear(name=name, weapon=weapon) for name, weapon in content.weapons.items()}
    armour = {name: Gear(name=name, armour=suit) for name, suit in content.armour.items()}
    return overlaid(book_gear(), weapons | armour) if weapons or armour else book_gear()


def on_offer(content: Content, level: Technology) -> list[str]:
    """What can be had at this level: the setting's own gear, then the book's, newest first."""
    own = _own_names(content)
    bodily = UNARMED_BLOWS + NATURAL_WEAPONS
    book = [gear for gear in book_gear().values() if gear.name not in bodily]
    book.sort(key=lambda gear: -_rank(gear))
    return [*own, *(g.name for g in book if _rank(g) <= level.rank and not exact(g.name, own))]


@derived
def _own_names(content: Content) -> Named[object]:
    return Named({**content.weapons, **content.armour})


@derived
def _by_calling(content: Content) -> dict[str, list[Gear]]:
    called = defaultdict(list)
    for gear in all_gear(content).values():
        for calling in _callings(gear):
            called[calling].append(gear)
    return called


@derived
def common_names(content: Content) -> dict[str, str]:
    """Every name by its folded form, also without any level: Ancient Sword, and Sword."""
    gear = all_gear(content)
    bare = [name.removeprefix(f"{g.figures.technology} ") for name, g in gear.items() if g.figures]
    return {fold(name): name for name in (*gear, *bare)}


def look_up(typed: str, content: Content, level: Technology) -> Gear | None:
    """The weapon or armour that `typed` names in full, if any.

    A bare name that several levels share, such as Spear, is the newest that the setting has.
    """
    gear = all_gear(content)
    own = exact(typed, _own_names(content))
    if own and (name := exact(own, gear)):
        return gear[name]
    fitting = [
        each for calling in _meanings(typed) for each in _by_calling(content).get(calling, ())
    ]
    known = [each for each in fitting if _rank(each) <= level.rank]
    return max(known, key=_rank) if known else min(fitting, key=_rank, default=None)


def answering_to(typed: str, gear: Iterable[Gear]) -> list[Gear]:
    """Gear called this, with or without its level or material: `steel sword`, `longbow`."""
    meanings = _meanings(typed)
    return [each for each in gear if not _callings(each).isdisjoint(meanings)]


def _meanings(typed: str) -> tuple[str, str]:
    wanted = _joined(typed)
    wanted = _SUIT.sub("", wanted)
    return wanted, _joined(_ALSO_CALLED.get(wanted, wanted))


def choose(typed: str, gear: list[Gear], what: str, hint: str = "") -> Gear:
    """One of these few things, by its name, another of its callings, or a beginning."""
    names = [each.name for each in gear]
    called = answering_to(typed, gear)
    if len(called) == 1 and not exact(typed, names):
        return called[0]
    return gear[names.index(pick(typed, names, what, hint, SYNONYMS))]


def listed_price(gear: Gear, content: Content) -> int | None:
    """The book has no prices, so there is one only if the setting gives it."""
    name = exact(gear.name, content.prices)
    named = [name] if name else [each for each in content.prices if answering_to(each, [gear])]
    return content.prices[named[0]] if named else None


def goods_on_offer(content: Content) -> list[str]:
    """What has a price, besides weapons and armour."""
    priced = content.prices or _OUR_GOODS
    return [name for name in priced if not look_up(name, content, Technology.TRANSCENDENT)]


def our_price(gear: Gear, content: Content) -> int | None:
    """House rule: by size, doubled for fixed damage or power, and a third for the oldest gear."""
    if content.prices or is_bodily(gear):
        return None
    if gear.weapon:
        price = _OUR_WEAPONS[gear.weapon.size] * (2 if gear.weapon.damage else 1)
    elif gear.armour and gear.armour == _as_listed(gear, content):
        price = _OUR_ARMOUR * (2 if gear.armour.powered else 1)
    else:
        return _OUR_GOODS.get(gear.name)
    return price if _rank(gear) > Technology.PRIMITIVE.rank else price // 3


def _as_listed(gear: Gear, content: Content) -> Armour | None:
    """A suit made to order, as `steel mail 30` is, differs from this."""
    return all_gear(content).get(gear.name, Gear(name=gear.name)).armour


def is_bodily(gear: Gear) -> bool:
    parts = UNARMED_BLOWS + NATURAL_WEAPONS + OTHER_BODY_PARTS
    return gear.weapon is not None and bool(exact(gear.name, parts))


def as_sold(gear: Gear, level: Technology, *, force: bool = False) -> Gear:
    """Technology: gear of the next level is transitional. Anything later is not to be had."""
    figures = gear.figures
    if figures is None or figures.technology.rank <= level.rank:
        return gear
    if figures.technology.rank > level.rank + 1 and not figures.transitional:
        forbid(
            [f"{gear.name} is {figures.technology} technology, and this table is {level}."], force
        )
    early = figures.but(transitional=True)
    return gear.but(weapon=early) if gear.weapon else gear.but(armour=early)


def asking_price(gear: Gear, price: int, level: Technology) -> int:
    """Technology: the usual price, halved or doubled for a weapon or armour of another age."""
    figures = gear.figures
    if figures is None:
        return price
    return price_at(price, figures.technology, level, transitional=figures.transitional)


def _rank(gear: Gear) -> int:
    return gear.figures.technology.rank if gear.figures else 0


def _joined(name: str) -> str:
    return fold(name).replace(" ", "").replace("-", "")


def _callings(gear: Gear) -> set[str]:
    name = _joined(gear.name)
    if gear.figures is None:
        return {name}
    level = _joined(gear.figures.technology)
    bare = name.removeprefix(level).removesuffix("armor")
    material = _joined(gear.weapon.material or "") if gear.weapon else ""
    return {name, bare, level + bare, material + bare}
