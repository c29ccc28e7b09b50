"""The book's weapons, armour and goods, at the low end of each range it gives (§4.2, §5.6).

Where the book gives no figure the filler is ours; docs/simgens.md marks each one.
"""

from rules.names import Named
from rules.simgens.equipment import Armour, Goods, Weapon

FIST = Weapon(
    seconds=1.5, difficulty=1, deadliness=1, reach=0, skill="Fist", soft=True, natural=True
)
_CLAWS = Weapon(seconds=1.5, difficulty=1, deadliness=3, reach=0, natural=True)

WEAPONS = {
    "Fist": FIST,
    "Mailed fist": Weapon(seconds=1.5, difficulty=1, deadliness=2, reach=0, skill="Fist"),
    "Dagger": Weapon(
        seconds=1.5, difficulty=1, deadliness=3, reach=0, range=100, thrown=True, worth=1
    ),
    "Sword": Weapon(seconds=3, difficulty=3, deadliness=4),
    "Pole arm": Weapon(seconds=6, difficulty=3, against_rush=1, deadliness=6, reach=3),
    "Sling": Weapon(seconds=1.5, difficulty=1, deadliness=2, range=100, worth=1),
    "Bow": Weapon(seconds=1.5, difficulty=5, deadliness=3, range=100),
    "Crossbow": Weapon(seconds=3, difficulty=3, deadliness=4, range=100),
    "Heavy crossbow": Weapon(seconds=6, difficulty=3, deadliness=6, range=100, skill="Crossbow"),
    "Javelin": Weapon(seconds=3, difficulty=3, deadliness=4, range=100, thrown=True, worth=1),
    "Spear": Weapon(
        seconds=3, difficulty=3, deadliness=4, reach=2, range=100, thrown=True, worth=1
    ),
    "Firearm": Weapon(seconds=1.5, difficulty=1, deadliness=8, range=100, worth=3),
    "Claws": _CLAWS,
    "Teeth": _CLAWS,
    "Tentacle": _CLAWS.but(reach=2, grabs=True),
}

ARMOUR = {
    "Cloth": Armour(absorbs=1),
    "Leather": Armour(absorbs=2),
    "Chain": Armour(absorbs=3, metal=True),
    "Half plate": Armour(absorbs=3, metal=True),
    "Full plate": Armour(absorbs=4, metal=True, weight=45, worth=4),
    "Fur": Armour(absorbs=1, natural=True),
    "Hide": Armour(absorbs=2, natural=True),
}

GOODS = {
    "Shield": Goods(worth=2, shield=True),
    **dict.fromkeys(("Backpack", "Boots", "Lantern", "Rope", "Shovel"), Goods()),
}

# What else a listed thing may be called, or what borrows its figures.
OTHER_NAMES = Named(
    {
        **dict.fromkeys(("Axe", "Battleaxe", "Greataxe", "Handaxe", "Hatchet"), "Sword"),
        **dict.fromkeys(("Club", "Cudgel", "Quarterstaff", "Staff"), "Sword"),
        **dict.fromkeys(("Flail", "Mace", "Maul", "Morning star", "Warhammer"), "Sword"),
        **dict.fromkeys(("Broadsword", "Greatsword", "Longsword", "Shortsword"), "Sword"),
        **dict.fromkeys(("Cutlass", "Rapier", "Saber", "Sabre", "Scimitar"), "Sword"),
        "Buckler": "Shield",
        **dict.fromkeys(("Bite", "Fangs"), "Teeth"),
        **dict.fromkeys(("Claw", "Talons"), "Claws"),
        "Knife": "Dagger",
        **dict.fromkeys(("Longbow", "Shortbow"), "Bow"),
        **dict.fromkeys(("Halberd", "Pike", "Polearm"), "Pole arm"),
        **dict.fromkeys(("Pistol", "Revolver", "Rifle"), "Firearm"),
        **dict.fromkeys(("Chain mail", "Chainmail", "Metal"), "Chain"),
        "Halfplate": "Half plate",
        **dict.fromkeys(("Plate", "Plate mail", "Platemail"), "Full plate"),
    }
)
