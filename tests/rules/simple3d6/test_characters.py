import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.dice.source import ScriptedDice
from rules.refusal import Impossible, Refusal
from rules.sheet import Status
from rules.simple3d6 import creation, experience
from rules.simple3d6.content import Content, Race
from rules.simple3d6.editing import as_line, set_line, spend_line
from rules.simple3d6.rounds import Gait, forward, pace
from rules.simple3d6.scores import CHARACTERISTICS, SKILLS, Trait
from rules.simple3d6.sheet import Sheet3d6
from tests.rules.simple3d6.figures import BOOK, USUAL, someone

NEW = creation.begin(USUAL)


def test_rolled_humans_run_from_8_to_13_and_average_what_points_buy():
    sheets = [creation.roll_characteristics(NEW, ScriptedDice([n] * 8))[0] for n in range(1, 7)]
    assert [set(s.characteristics.values()) for s in sheets] == [{n} for n in range(8, 14)]
    mean = sum(sum(sheet.characteristics.values()) for sheet in sheets) / 6
    assert mean == 84 == sum(NEW.characteristics.values()) + NEW.creation.points


def test_characteristics_are_rolled_in_order_and_once():
    sheet, _ = creation.roll_characteristics(NEW, ScriptedDice([1, 2, 3, 4, 5, 6, 1, 2]))
    assert [sheet.characteristics[n] for n in CHARACTERISTICS] == [8, 9, 10, 11, 12, 13, 8, 9]
    with pytest.raises(Refusal, match="have been rolled"):
        creation.roll_characteristics(sheet, ScriptedDice([6] * 8))
    with pytest.raises(Refusal, match="Agility runs from 7 to 8"):
        spend_line(sheet, "Strength -1, Agility +1", BOOK)
    assert creation.pay_for_power(spend_line(sheet, "Strength -2", BOOK), 2).creation.points == 0


def test_a_line_spends_both_pools_together():
    sheet = spend_line(NEW, "agi 13, STR 13, Charisma 8, Fight 3 (swords)", BOOK)
    assert (sheet.creation.points, sheet.creation.skill_points) == (0, 0)
    assert sheet.skills["Fight"].speciality == "swords"


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("Agility 14", "from 7 to 13"),
        ("Agility 6", "from 7 to 13"),
        ("Agility 13, Speed 12", "1 over the 28"),
        ("Fight 2, Shoot 2", "1 over the 3 skill"),
        ("Fight -1", "below 0"),
        ("night-vision", "Only a GM"),
        ("Agility", "needs a number"),
        ("agi 11, Agility 12", "twice"),
        ("Figth 1", "Did you mean Fight"),
    ],
)
def test_a_line_that_breaks_the_limits_is_refused(line, reason):
    with pytest.raises(Refusal, match=reason):
        spend_line(NEW, line, BOOK)


def test_the_cap_is_the_tables_and_the_bases_are_the_races():
    elf = Race(bases={"agility": 9}, traits=["night vision"])
    sheet = creation.change_race(NEW, "Elf", elf, USUAL.but(point_cap=3))
    assert (sheet.characteristics["Agility"], sheet.traits) == (12, (Trait.NIGHT_VISION,))
    with pytest.raises(Refusal, match="from 9 to 12"):
        spend_line(sheet, "Agility 13", BOOK)


def test_optional_characteristics_are_3d6_and_status_is_money():
    names = creation.unrolled(NEW, USUAL.but(status=True), Content(characteristics=["Sanity"]))
    sheet, _ = creation.roll_optional(NEW, names, ScriptedDice([4, 4, 4, 1, 2, 3]))
    assert (sheet.score("Status"), sheet.money, sheet.score("Sanity")) == (12, 12, 6)
    assert sheet.creation == NEW.creation


def test_a_gm_sets_traits_invented_skills_and_objects():
    beast = someone("Strength 20, natural armor, Fast, Pilot 2 (Perception), Magic 12")
    assert beast.traits == (Trait.FAST, Trait.NATURAL_ARMOUR)
    assert beast.skills["Pilot"].characteristic == "Perception"
    assert set_line(beast, "no Fast, Strength -2", BOOK).traits == (Trait.NATURAL_ARMOUR,)
    assert someone("100 lb").object_size == someone("Size 10").object_size == 10


@pytest.mark.parametrize(
    ("stats", "out", "dead"), [("", 10, 20), ("Endurance 11", 11, 21), ("100 lb", 10, 20)]
)
def test_out_at_half_and_dead_at_the_whole(stats, out, dead):
    states = [someone(stats).hurt(wounds).status for wounds in (out - 1, out, dead - 1, dead)]
    assert states == [Status.OK, Status.INCAPACITATED, Status.INCAPACITATED, Status.DEAD]


def test_running_and_flying():
    assert [pace(someone(), Gait.RUN), pace(someone("Fast"), Gait.RUN)] == [20, 30]
    flight = pace(someone("Wings, Fast"), Gait.FLY)
    assert [flight, forward(flight, -4), forward(flight, 3)] == [20, 24, 14]
    with pytest.raises(Impossible, match="too steep"):
        forward(flight, 11)


def test_a_skill_costs_one_point_and_a_lesson_and_a_characteristic_five():
    sheet = experience.award(someone(), 6, None, BOOK)
    with pytest.raises(Impossible, match="learning experience"):
        experience.improve(sheet, "Climb", BOOK)
    sheet = experience.improve(experience.award(sheet, 1, "Climb", BOOK), "Climb", BOOK)
    assert (sheet.level("Climb"), sheet.skills["Climb"].lessons, sheet.experience) == (1, 0, 6)
    sheet = experience.improve(sheet, "Speed", BOOK)
    assert (sheet.speed, sheet.experience) == (11, 1)
    with pytest.raises(Impossible, match="takes 5 XP"):
        experience.improve(sheet, "Speed", BOOK)


def test_a_trainer_must_know_as_much():
    pupil = someone("Heal 2")
    assert experience.study(pupil, "Heal", someone("Heal 2"), BOOK).skills["Heal"].lessons == 1
    with pytest.raises(Impossible):
        experience.study(pupil, "Heal", someone("Heal 1"), BOOK)


@pytest.mark.parametrize(("years", "level"), [(1, 2), (5, 3), (6, 4)])
def test_a_veteran_waits_as_many_years_as_the_level(years, level):
    sheet = experience.make_veteran(someone(), years)
    assert sheet.experience == 3 * years
    while experience.can_improve(sheet, "Fight", BOOK):
        sheet = experience.improve(sheet, "Fight", BOOK)
    assert (sheet.level("Fight"), sheet.experience) == (level, 3 * years - level)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.tuples(st.sampled_from([*CHARACTERISTICS, *SKILLS]), st.integers(-3, 3))))
def test_no_order_of_spending_makes_or_loses_points(steps):
    sheet = NEW
    for name, step in steps:
        try:
            sheet = spend_line(sheet, f"{name} {step:+}", BOOK)
        except Refusal:
            continue
    assert sum(sheet.characteristics.values()) + sheet.creation.points == 84
    assert sum(skill.level for skill in sheet.skills.values()) + sheet.creation.skill_points == 3
    assert Sheet3d6.model_validate_json(sheet.model_dump_json()) == sheet
    assert spend_line(NEW, as_line(sheet), BOOK) == sheet
