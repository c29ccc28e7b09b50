from fractions import Fraction

import pytest

from rules.dice.enumeration import chance
from rules.dice.source import ScriptedDice
from rules.refusal import Impossible, Refusal
from rules.simple3d6 import hands, rounds
from rules.simple3d6.circumstances import read_circumstances
from rules.simple3d6.defence import (
    Defence,
    defence_attempt,
    defend,
    fitting,
    hindrances,
    protection,
    require_fitting,
    suffer,
)
from rules.simple3d6.gear import Armour, DamageDice, Gear
from rules.simple3d6.rounds import Gait, Turn
from tests.rules.simple3d6.figures import USUAL, blow_of, someone, strike

DAMAGE = {
    5: "2d6-1", 6: "2d6", 7: "2d6+1", 8: "3d6-1", 9: "3d6", 10: "3d6+1", 11: "4d6-1", 12: "4d6",
    13: "4d6+1", 14: "5d6-1", 15: "5d6",
    1: "1", 2: "1d6-1", 3: "1d6", 4: "1d6+1", 16: "5d6+1", 20: "7d6-1",
}  # fmt: skip
ARCHER = someone("Shoot 2", "long bow")


def armoured(rating, technology="Medieval", stats="", **more):
    suit = Armour(technology=technology, rating=rating, **more)
    return someone(stats).but(items=(Gear(name="Suit", armour=suit, equipped=True),))


def stopped(target, weapon, switches=USUAL):
    return sum(layer.amount for layer in protection(target, blow_of(weapon), switches))


@pytest.mark.parametrize(("strength", "dice"), DAMAGE.items())
def test_the_damage_table(strength, dice):
    assert str(DamageDice.from_score(strength)) == dice


@pytest.mark.parametrize(
    ("weapon", "dice"),
    [
        ("primitive knife", "3d6-2"), ("dagger", "3d6-2"), ("rapier", "3d6-2"), ("axe", "3d6+4"),
        ("sling", "3d6+1"), ("pike", "3d6+1"), ("pistole", "3d6-3"),
    ],
)  # fmt: skip
def test_small_light_and_heavy_change_each_die(weapon, dice):
    assert str(blow_of(weapon).dice) == dice


@pytest.mark.parametrize(
    ("given", "distance", "pace", "target"),
    [
        ("", None, 0, 12), ("half size", 5, 0, 11), ("double size", 5, 0, 13),
        ("size 3", 5, 0, 13), ("size 1/8", 5, 0, 9), ("half cover", 5, 0, 11),
        ("¾ cover", 5, 0, 10), ("aim", 5, 0, 15), ("Aimed, half cover", 30, 0, 12),
        ("", 5, 12, 11), ("", 30, 12, 10), ("darkness", 5, 0, 9), ("mounted", 5, 0, 10),
        ("aim half cover", 30, 0, 12), ("darkness and 3/4 cover", 5, 0, 7),
    ],
)  # fmt: skip
def test_shooting_modifiers(given, distance, pace, target):
    assert strike(ARCHER, "long bow", given, distance, pace=pace).to_hit.target == target


def test_night_vision_ignores_darkness():
    assert strike(someone("Night Vision"), "fist", "darkness").to_hit.target == 10


@pytest.mark.parametrize(
    ("weapon", "given", "furthest"),
    [
        ("bow", "", 40), ("long bow", "", 60), ("crossbow", "", 80), ("sword", "", 1),
        ("halberd", "", 2), ("pike", "", 3), ("spear", "", 10), ("sword", "charge", 21),
    ],
)  # fmt: skip
def test_range_and_reach(weapon, given, furthest):
    sheet = someone("", weapon)
    assert strike(sheet, weapon, given, furthest).turn.acted
    with pytest.raises(Impossible):
        strike(sheet, weapon, given, furthest + 1)
    assert strike(sheet, weapon, given, furthest + 1, force=True).turn.acted


def test_a_spear_is_thrown_only_beyond_its_reach():
    sheet = someone("", "spear")
    assert [strike(sheet, "spear", "", d).to_hit.name for d in (2, 3)] == ["Fight", "Shoot"]


@pytest.mark.parametrize(
    ("given", "turn"),
    [
        ("total cover", Turn()),
        ("aim", Turn(gait=Gait.WALK)),
        ("aim, reaction", Turn()),
        ("reaction", Turn(owes_turn=True)),
        ("charge", Turn()),
        ("two weapons", Turn()),
        ("", Turn(acted=True)),
    ],
)
def test_impossible_shots(given, turn):
    with pytest.raises(Impossible):
        strike(ARCHER, "long bow", given, turn=turn)


@pytest.mark.parametrize("line", ["half cover, total cover", "cover", "size 0", "uphill"])
def test_unclear_circumstances_are_refused(line):
    with pytest.raises(Refusal):
        read_circumstances(line)


@pytest.mark.parametrize(("pair", "target"), [("sword, dagger", 7), ("knife, dagger", 10)])
def test_two_weapons_give_two_attacks(pair, target):
    sheet = someone("", pair)
    first = strike(sheet, pair.split(",")[0], "two weapons")
    second = strike(sheet, "dagger", turn=first.turn)
    assert first.to_hit.target == second.to_hit.target == target
    with pytest.raises(Impossible, match="already spent"):
        strike(sheet, "dagger", turn=second.turn)


@pytest.mark.parametrize(("weapon", "actions"), [("great sword", 1), ("sling", 1), ("pistole", 2)])
def test_readying_and_reloading(weapon, actions):
    sheet, switches = someone("", weapon), USUAL.but(reload_actions=2)
    turn = strike(sheet, weapon, switches=switches).turn
    for _ in range(actions):
        with pytest.raises(Impossible, match="/fight ready"):
            strike(sheet, weapon, turn=turn.begun())
        turn = rounds.ready(sheet, turn.begun(), sheet.items[0].name)
    assert strike(sheet, weapon, turn=turn.begun()).turn.acted


def test_a_large_weapon_fills_both_hands():
    sheet = strike(someone("", "sword, dagger, long bow, leather"), "long bow").attacker
    assert [item.name for item in sheet.items if item.equipped] == ["Long Bow", "Leather"]


@pytest.mark.parametrize(
    ("stats", "carrying", "parries", "weapon", "target"),
    [
        ("", "", 0, "bow", 7),
        ("Fight 2", "sword", 0, "sword", 9),
        ("Fight 2", "", 0, "sword", 6),
        ("Fight 2", "", 3, "sword", 6),
        ("Fight 2", "sword", 1, "sword", 6),
        ("Fight 2", "sword, dagger", 1, "sword", 9),
        ("Fight 2, Natural Weapons", "", 0, "sword", 9),
    ],
)
def test_defence_targets(stats, carrying, parries, weapon, target):
    turn = Turn(parries=parries)
    choice = fitting(blow_of(weapon))
    assert defence_attempt(someone(stats, carrying), turn, choice, USUAL).target == target


def test_a_failed_dodge_still_costs_the_turn_and_only_one_is_owed():
    shot, dice = blow_of("bow"), ScriptedDice([6] * 6)
    check, turn = defend(someone(), Turn(), shot, Defence.DODGE, USUAL, dice)
    assert (check.success, turn.owes_turn) == (False, True)
    assert "already spent" in next(hindrances(someone(), turn, shot))
    with pytest.raises(Refusal, match="Choose dodge or none"):
        require_fitting(shot, Defence.PARRY)
    assert "edge of the blast" in next(hindrances(someone("Speed 1"), Turn(), blow_of("grenade")))


@pytest.mark.parametrize(
    ("reading", "rolled", "damage", "armed"),
    [("fails", 10, 0, 1), ("fails", 11, 11, 1), ("excess", 11, 1, 1), ("disarms", 11, 11, 0)],
)
def test_damage_above_strength_swats_a_parry_aside(reading, rolled, damage, armed):
    switches = USUAL.but(swatted_parry=reading)
    injury = suffer(someone("", "sword"), blow_of("sword"), rolled, True, switches)
    assert (injury.target.wounds, len(hands.held(injury.target))) == (damage, armed)


def test_equals_swat_aside_five_parries_in_eight_and_fists_seldom_hurt():
    sword, fist, target = blow_of("sword"), blow_of("fist"), someone()

    def struck(blow, dice, parried):
        return suffer(target, blow, blow.dice.roll(dice).total, parried, USUAL)

    assert chance(lambda dice: struck(sword, dice, True).swatted) == Fraction(5, 8)
    assert chance(lambda dice: struck(fist, dice, False).damage > 0) == Fraction(56, 216)


def test_technology_halves_or_doubles_armour_once():
    weapons = ("laser rifle", "musket", "sword", "ancient sword", "club")
    assert [stopped(armoured(10), weapon) for weapon in weapons] == [5, 5, 10, 20, 20]
    assert stopped(armoured(9), "musket") == 4


def test_armour_beyond_strength_costs_speed_but_power_does_not():
    assert [armoured(rating).speed for rating in (None, 10, 12, 30)] == [10, 10, 8, 0]
    powered = someone("", "powered")
    assert (stopped(powered, "laser rifle"), powered.speed) == (20, 10)


def test_the_best_layer_counts_unless_the_table_adds_them():
    beast = armoured(3, stats="Natural Armour")
    assert [stopped(beast, weapon) for weapon in ("sword", "claws")] == [5, 10]
    assert stopped(beast, "sword", USUAL.but(armour_layers="added")) == 8
    assert [stopped(someone(), weapon) for weapon in ("kick", "claws")] == [10, 0]


def test_order_is_speed_after_armour_then_agility_then_perception():
    order = [
        someone("Speed 11, Agility 8"),
        someone("Agility 11, Perception 8"),
        someone("Perception 11"),
        someone(),
        armoured(14, stats="Speed 13, Agility 13"),
    ]
    ranks = [rounds.precedence(sheet) for sheet in order]
    assert ranks == sorted(set(ranks), reverse=True)
