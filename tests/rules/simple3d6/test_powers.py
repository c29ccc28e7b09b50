import pytest
from pydantic import ValidationError

from rules.refusal import Impossible
from rules.simple3d6 import magic
from rules.simple3d6.defence import protection
from rules.simple3d6.powers import Power
from rules.simple3d6.rounds import Turn
from tests.rules.simple3d6.figures import USUAL, blow_of, someone

FIREBALL = Power(impact="damage", range=1, area=3)
MAGE = someone("Magic 12").but(spells={"Fireball": FIREBALL})


@pytest.mark.parametrize(
    ("field", "part", "costs"),
    [
        ("range", "range", {0: 0, 1: 1, 2: 2, 3: 3, 4: 3}),
        ("area", "area", {1: 0, 2: 2, 3: 3}),
        ("rounds", "duration", {0: 0, 1: 1, 2: 2, 4: 3, 8: 4}),
        ("times", "impact", {1: 1, 2: 2, 4: 3}),
        ("impact", "impact", {"trivial": 1, "healing": 1, "major": 2, "incredible": 3}),
    ],
)
def test_prices(field, part, costs):
    for value, cost in costs.items():
        price = Power(**{"impact": "minor", field: value}).price()
        assert {step.reason: step.amount for step in price}[part] == cost


@pytest.mark.parametrize(
    "figures",
    [{"impact": "major", "times": 2}, {"impact": "skill", "rounds": 1}, {"impact": "armor"}],
)
def test_incomplete_powers_are_refused(figures):
    with pytest.raises(ValidationError):
        Power(**figures)


def test_a_fireball_at_magic_12():
    after, _ = magic.invoke(MAGE, Turn(), "Fireball", targets=3, distance=12)
    assert (FIREBALL.cost, magic.casting(MAGE, "Fireball").target, after.magic_points) == (5, 7, 7)
    assert str(magic.blow(MAGE, "Fireball", FIREBALL).dice) == "4d6"
    assert magic.rested(after).magic_points == 12


@pytest.mark.parametrize(
    ("caster", "targets", "distance"),
    [(MAGE.but(magic_spent=8), 1, 1), (MAGE, 10, 1), (MAGE, 1, 13)],
)
def test_impossible_castings(caster, targets, distance):
    with pytest.raises(Impossible):
        magic.invoke(caster, Turn(), "Fireball", targets, distance)


def test_an_innate_power_needs_no_roll_and_no_points():
    dragon = someone().but(powers={"Breath": FIREBALL.but(characteristic="Endurance")})
    assert magic.casting(dragon, "Breath") is None
    assert magic.invoke(dragon, Turn(), "Breath", 1, 10)[0] == dragon


def test_magic_has_no_technology_either_way():
    ward = magic.lingering(MAGE, "Ward", Power(impact="armour", rounds=2))
    warded = magic.affect(magic.affect(someone(), ward), ward)
    assert [layer.amount for layer in protection(warded, blow_of("smg"), USUAL)] == [12]
    fire = magic.blow(MAGE, "Fireball", FIREBALL)
    assert [layer.amount for layer in protection(someone("", "kevlar"), fire, USUAL)] == [10]
    assert [len(magic.after_rounds(warded, rounds).effects) for rounds in (2, 3)] == [1, 0]


def test_a_power_changes_a_skill_while_it_lasts():
    grace = Power(impact="skill", skill="sneak", rounds=1, times=2)
    assert (
        magic.affect(someone("Sneak 1"), magic.lingering(MAGE, "Grace", grace)).level("Sneak") == 3
    )
