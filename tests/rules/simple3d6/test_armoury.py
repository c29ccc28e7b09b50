import tomllib

import pytest
from pydantic import ValidationError

from rules.simple3d6.armoury import book_gear
from rules.simple3d6.catalogue import asking_price, listed_price, look_up, on_offer
from rules.simple3d6.content import Content
from rules.simple3d6.gear import Technology
from tests.rules.simple3d6.figures import BOOK, gear

WEAPONS = """\
Natural|Fist|Small|Contact|Blunt|Flesh
Natural|Kick|Medium|Contact|Blunt|Flesh
Natural|Claws|Small|Contact||Bone
Natural|Teeth|Medium|Contact||Bone
Natural|Fangs|Medium|Contact||Bone
Natural|Club|Medium|Contact|Heavy, Blunt|Wood
Natural|Rock|Small|Strength|Blunt|Stone
Primitive|Hatchet|Medium|Strength||Stone
Primitive|War Club|Large|Contact|Heavy, Blunt|Stone
Primitive|Knife|Small|Strength||Stone
Primitive|Spear|Medium|Long, Strength||Stone
Primitive|Spear Thrower|Large|Strength x 2||Wood
Primitive|Bow|Medium|Strength x 4||Stone
Primitive|Sling|Small|Strength x 4|Heavy, Blunt|Stone
Ancient|Knife|Small|Strength|Light|Bronze
Ancient|Sword|Medium|Contact||Bronze
Ancient|Spear|Medium|Long, Strength||Bronze
Ancient|Axe|Medium|Contact|Heavy|Bronze
Ancient|Bow|Medium|Strength x 4|Light|Bronze
Ancient|Sling|Small|Strength x 4|Heavy, Blunt|Lead
Medieval|Dagger|Small|Strength|Light|Steel
Medieval|Mace|Medium|Contact|Blunt|Steel
Medieval|Sword|Medium|Contact|Blunt|Steel
Medieval|Great Sword|Large|Contact|Heavy|Steel
Medieval|Poll Axe|Large|Contact|Heavy|Steel
Medieval|Halberd|Large|Long|Heavy|Steel
Medieval|Long Bow|Large|Strength x 6||Steel
Medieval|Crossbow|Medium|Strength x 8|Heavy|Steel
Age of Reason|Rapier|Medium|Contact|Light|Steel
Age of Reason|Pike|Large|Very Long||Steel
Age of Reason|Pistole|Small|40|3d6-3, Slow Loading|Hot Lead
Age of Reason|Musket|Large|80|3d6|Hot Lead
Age of Reason|Blunderbuss|Medium|60|3d6+3|Hot Shrapnel
Modern|Auto Pistol|Small|80|3d6-3, Rate of Fire 10|Hot Lead
Modern|SMG|Medium|100|3d6, Rate of Fire 30|Hot Lead
Modern|Assault Rifle|Medium|120|3d6, Rate of Fire 20|Hot Lead
Modern|Machine Gun|Large|120|3d6, Rate of Fire 100|Hot Lead
Modern|Grenade|Small|Strength|5d6, 3 x 3 area|Hot Shrapnel
Advanced|Mag Pistol|Small|60|3d6-3, Rate of Fire 30|Steel Needle
Advanced|Mag Rifle|Medium|120|3d6, Rate of Fire 50|Steel Needle
Advanced|Rocket Pistol|Small|80|5d6-5|Steel Rocket
Advanced|Rocket Rifle|Medium|160|5d6|Steel Rocket
Advanced|Heavy Laser|Large|192|4d6+4, Heavy, Rate of Fire 10|Hot Photons
Master|Laser Pistol|Small|80|3d6-3, Rate of Fire 10|Hot Photons
Master|Laser Rifle|Medium|160|3d6, Rate of Fire 10|Hot Photons
Master|Heavy Laser|Large|192|4d6+4, Rate of Fire 20|Hot Photons
Transcendent|Disintegrator Pistol|Small|100|5d6-5|?
Transcendent|Disintegrator Rifle|Small|200|5d6|?
"""
ARMOURS = {
    "Hide": "Natural", "Leather": "Primitive", "Bronze Scales": "Ancient",
    "Bronze Plate": "Ancient", "Iron Scales": "Ancient", "Iron Plate": "Ancient",
    "Steel Mail": "Medieval", "Steel Plate": "Age of Reason", "Kevlar": "Modern",
    "Composite": "Advanced", "Powered": "Master", "Personal Force Field": "Transcendent",
}  # fmt: skip


def printed_range(weapon):
    times = weapon.range_per_strength
    if weapon.range or times > 1:
        assert weapon.reach == 0
        return str(weapon.range or f"Strength x {times}")
    if times:
        return "Long, Strength" if weapon.reach == 2 else "Strength"
    return {1: "Contact", 2: "Long", 3: "Very Long"}[weapon.reach]


def printed_tags(weapon):
    tags = [
        weapon.damage,
        weapon.heavy and "Heavy",
        weapon.light and "Light",
        weapon.blunt and "Blunt",
        weapon.slow_loading and "Slow Loading",
        weapon.rate_of_fire and f"Rate of Fire {weapon.rate_of_fire}",
        weapon.area > 1 and f"{weapon.area} x {weapon.area} area",
    ]
    return ", ".join(filter(None, tags))


@pytest.mark.parametrize("row", WEAPONS.splitlines())
def test_each_weapon_row(row):
    level, name, *figures = row.split("|")
    weapon = gear(f"{level} {name}").weapon
    assert weapon.technology == level
    found = [weapon.size, printed_range(weapon), printed_tags(weapon), weapon.material or "?"]
    assert found == figures


def test_there_are_48_weapons_and_these_12_armours():
    rows = book_gear().values()
    assert sum(bool(row.weapon) for row in rows) == 48
    assert {row.name: row.armour.technology for row in rows if row.armour} == ARMOURS


@pytest.mark.parametrize(
    ("typed", "level", "name"),
    [
        ("sword", "Modern", "Medieval Sword"),
        ("sword", "Ancient", "Ancient Sword"),
        ("sword", "Natural", "Ancient Sword"),
        ("Bronze  SWORD", "Modern", "Ancient Sword"),
        ("longbow", "Medieval", "Long Bow"),
        ("leather armor", "Medieval", "Leather"),
        ("chain mail", "Medieval", "Steel Mail"),
        ("heavy laser", "Master", "Master Heavy Laser"),
    ],
)
def test_gear_answers_to_what_people_call_it(typed, level, name):
    assert look_up(typed, BOOK, Technology(level)).name == name


def test_only_gear_up_to_the_settings_level_is_offered():
    offered = on_offer(BOOK, Technology.ANCIENT)
    assert {"Ancient Sword", "Leather", "Club"} <= set(offered)
    assert not {"Medieval Sword", "Fist"} & set(offered)


def test_older_gear_is_half_price_and_transitional_gear_double():
    musket = gear("musket")
    early = musket.but(weapon=musket.weapon.but(transitional=True))
    prices = [asking_price(g, 10, Technology.MEDIEVAL) for g in (gear("axe"), gear("mace"), early)]
    assert prices == [5, 10, 20]


def test_a_setting_adds_and_replaces():
    setting = """
        skills = { Pilot = "perception", climb = "Strength" }
        prices = { sword = 8 }
        weapons.musket = { technology = "age of reason", range = 90, slow_loading = true }
        armour."Buff Coat" = { rating = 4 }
    """
    content = Content.model_validate(tomllib.loads(setting))
    musket = look_up("Musket", content, Technology.MEDIEVAL).weapon
    assert (musket.range, musket.reach, musket.slow_loading) == (90, 0, True)
    assert (content.all_skills()["Climb"], len(content.all_skills())) == ("Strength", 25)
    assert listed_price(gear("sword"), content) == 8
    assert Content.model_validate_json(content.model_dump_json()) == content


@pytest.mark.parametrize(
    "setting",
    [
        {"skills": {"Pilot": "Wit"}},
        {"skills": {"Luck": "Agility"}},
        {"races": {"Elf": {"bases": {"Grace": 8}}}},
        {"weapons": {"Zap": {"damage": "2d8"}}},
        {"spells": {"Zap": {"impact": "skill", "skill": "Fly", "rounds": 1}}},
    ],
)
def test_a_setting_with_unknown_names_is_refused(setting):
    with pytest.raises(ValidationError):
        Content.model_validate(setting)
