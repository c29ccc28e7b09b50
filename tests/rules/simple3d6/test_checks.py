from fractions import Fraction

import pytest

from rules.dice.enumeration import chance
from rules.dice.source import ScriptedDice
from rules.refusal import Refusal
from rules.sheet import Modifier
from rules.simple3d6.checks import attempt, find_score, range_penalty, read_difficulty, spot
from rules.simple3d6.scores import SKILLS, lift, size_of
from tests.rules.simple3d6.figures import BOOK, USUAL, someone

WAYS = [0, 0, 0, 1, 4, 10, 20, 35, 56, 81, 108, 135, 160, 181, 196, 206, 212, 215, 216, 216]


@pytest.mark.parametrize(("target", "ways"), list(enumerate(WAYS)))
def test_successes_in_216(target, ways):
    luck = attempt(someone(f"Luck {target}"), "Luck", USUAL, BOOK)
    assert chance(lambda dice: luck.roll(dice).success) == Fraction(ways, 216) == luck.chance


@pytest.mark.parametrize(
    ("typed", "amount"),
    [
        ("Simple", 0), ("average", -3), (" CHALLENGING ", -6), ("Difficult", -9),
        ("difficulty", -9), ("chal", -6), ("-2", -2), ("− 4", -4), ("+1", 1), ("3", 3),
    ],
)  # fmt: skip
def test_difficulties(typed, amount):
    assert read_difficulty(typed).amount == amount


@pytest.mark.parametrize("typed", ["hard", "--3", "1.5", "-99999", "²"])
def test_other_difficulties_are_refused(typed):
    with pytest.raises(Refusal):
        read_difficulty(typed)


@pytest.mark.parametrize(
    ("near", "far", "penalty"),
    [
        (1, 10, 0), (11, 20, -1), (21, 40, -2), (41, 80, -3), (81, 160, -4), (161, 320, -5),
        (321, 640, -6), (641, 1280, -7), (1281, 2560, -8), (2561, 5120, -9),
        (0, 0, 0), (5121, 10240, -10),
    ],
)  # fmt: skip
def test_both_ends_of_each_range_band(near, far, penalty):
    assert range_penalty(near) == range_penalty(far) == penalty


def test_a_skill_adds_to_its_characteristic_and_an_equal_roll_succeeds():
    climb = attempt(someone("Agility 11, Climb 2"), "Climb", USUAL, BOOK)
    check = climb.modified(read_difficulty("Average")).roll(ScriptedDice([3, 3, 4]))
    assert (check.attempt.target, check.margin, check.success) == (10, 0, True)


@pytest.mark.parametrize(("switched_on", "ways"), [(True, 4), (False, 0)])
def test_a_roll_within_the_skill_level_succeeds_whatever_the_penalty(switched_on, ways):
    switches = USUAL.but(automatic_success=switched_on)
    climb = attempt(someone("Climb 4"), "Climb", switches, BOOK).modified(Modifier("gale", -20))
    assert climb.chance == chance(lambda dice: climb.roll(dice).success) == Fraction(ways, 216)
    assert climb.roll(ScriptedDice([1, 1, 2])).automatic is switched_on


@pytest.mark.parametrize("stats", ["Fight 3, Ride 1", "Fight 1, Ride 3"])
def test_a_rider_fights_at_the_lower_skill(stats):
    assert attempt(someone(stats).but(mounted=True), "Fight", USUAL, BOOK).target == 10 + 1


@pytest.mark.parametrize(
    ("target", "faces", "learns"),
    [(9, [3, 3, 3], True), (10, [3, 3, 3], False), (9, [4, 3, 3], False)],
)
def test_a_learning_experience_is_a_success_under_ten(target, faces, learns):
    check = attempt(someone(f"Agility {target}"), "Climb", USUAL, BOOK).roll(ScriptedDice(faces))
    assert check.is_learning_experience is learns


@pytest.mark.parametrize(
    ("faces", "seen"), [([6, 6, 6], True), ([1, 1, 1, 6, 6, 6], False), ([1, 1, 1, 2, 2, 2], True)]
)
def test_the_hider_rolls_before_the_watcher(faces, seen):
    sneak, watch = (attempt(someone(), name, USUAL, BOOK) for name in ("Sneak", "Watch"))
    assert spot(sneak, watch, ScriptedDice(faces)).seen is seen


def test_the_twenty_four_skills():
    groups = {base: {s for s in SKILLS if SKILLS[s] == base} for base in SKILLS.values()}
    assert groups == {
        "Agility": {"Climb", "Dance", "Fight", "Ride", "Shoot", "Sneak", "Tumble"},
        "Charisma": {"Act", "Lead", "Sell"},
        "Endurance": {"Sing", "Swim"},
        "Knowledge": {"Analyze", "Design", "Fabricate", "Heal", "Manage", "Research", "Repair"},
        "Perception": {"Drive", "Farm", "Forage", "Play", "Watch"},
    }


def test_names_are_found_as_people_spell_them():
    assert find_score("analyse", someone(), BOOK) == "Analyze"
    with pytest.raises(Refusal, match="has no Luck"):
        find_score("luck", someone(), BOOK)


def test_lifting_and_size():
    assert [lift(10), lift(13)] == [100, 169]
    assert [size_of(pounds) for pounds in (100, 99, 0)] == [10, 9, 1]
