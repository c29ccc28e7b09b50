"""Sheets as they are typed, bands, formulas and their chances, and rounds."""

import random
import re
from fractions import Fraction
from itertools import product

import pytest

from rules.dice.enumeration import chance
from rules.dice.formulas import twice
from rules.dice.quick_odds import chance_of_success
from rules.dice.rolling import roll_all
from rules.freeform.bands import band_of, read_bands
from rules.freeform.checks import check_of
from rules.freeform.doubts import doubts
from rules.freeform.sheet import FreeSheet
from rules.freeform.sheet_line import as_entries, as_line, rewritten, with_line
from rules.freeform.switches import Switches
from rules.refusal import Refusal
from rules.turn_order import Round

D20 = Switches().to_hit


def check(formula, score, modifier=0):
    return check_of(Switches(check=formula), {"Lore (old)": score}, "Lore (old)", None, modifier)


def sheet(line, **options):
    return with_line(FreeSheet(), line, **options)


@pytest.mark.parametrize(
    "typed",
    [
        "Cool 2, Hot -1, HP 12/12",
        "\ufeffCool: +2\r\nHot: −1\r\nHP: 12 / 12\r\n",
        "- **Cool** 2\n- **Hot** -1\n- **HP** 12",
        "```\nCool=2; Hot=-1 | HP 12 of 12\n```",
        "Cool 2 Hot -1 HP 12/12",
        "| Cool | Hot | HP |\n|---|---|---|\n| 2 | -1 | 12/12 |",
        "## Stats\nSkills: Cool (2), Hot (-1)\nHP 12/12",
        "- Cool: 2 - Hot: -1 - HP: 12/12",
        "Cool ●●○○, Hot -1, HP ●●●●●●●●●●●●",
        "Cool+2, Hot-1, HP 12/12",
        "Cool\t2\nHot\t-1\nHP\t12/12",
    ],
)
def test_a_sheet_reads_the_same_however_it_is_pasted(typed):
    assert as_line(sheet(typed)) == "Cool 2, Hot -1, HP 12/12"


@pytest.mark.parametrize("between", ["\n", " "])
def test_a_stat_block_with_its_lines_or_without(between):
    block = ("AC 15 (leather, shield)", "Hit Points 7 (2d6)", "Speed 30 ft.", "STR 8 (-1)")
    block += ("DEX 14 (+2)", "Blade d20+4 vs 12; 1d6+2", "Look: owes 2 gold 5 silver")
    assert as_line(sheet(between.join(block), check=D20)) == (
        "AC 15, STR -1, DEX 2, Hit Points 7/7, Blade d20+4 vs 12; 1d6+2, Speed: “30 ft.”,"
        " Look: “owes 2 gold 5 silver”"
    )


@pytest.mark.parametrize(
    "typed",
    [
        "Bite +4 to hit, 1d6+2 piercing",
        "Bite +4, 1d6+2",
        "Bite: +4 to hit 1d6+2",
        "Bite +4 (1d6+2)",
        "**Bite.** *Melee Weapon Attack:* +4 to hit, reach 5 ft., one foe. *Hit:* 5 (1d6+2)",
        "Bite. Melee Attack Roll: +4, reach 5 ft. Hit: 5 (1d6+2) Piercing damage.",
    ],
)
@pytest.mark.parametrize("between", ["\n", ", ", " "])
def test_an_attack_as_books_write_it(typed, between):
    read = sheet(between.join(["HP 7 (2d6)", "Stealth +6", typed]), check=D20)
    assert (read.scores, read.words, read.max_health) == ({"Stealth": 6}, {}, 7)
    assert read.rolls["Bite"].startswith("d20 + 4; 1d6+2")


def test_what_is_written_for_one_kind_of_game():
    under = Switches(check="d100 <= score").to_hit
    gun = sheet("Dodge 35, .38 Revolver 40% 1d10", check=under)
    assert gun.rolls == {".38 Revolver": "d100 <= 40; 1d10"}
    six = "STR 16, DEX 10, CON 15, INT 8, WIS 13, CHA 9"
    assert list(sheet(six, check=D20).scores.values()) == [3, 0, 2, -1, 1, -1]
    assert sheet(six, check=under).scores["STR"] == sheet("STR +16", check=D20).scores["STR"] == 16
    assert sheet("STR 16, DEX 4", check=D20).scores == {"STR": 3, "DEX": 4}
    joined = sheet("Rapier +5 to hit, 1d8+3 piercing Bow +5, 1d6+3 Sneak Attack 2d6", check=D20)
    assert list(joined.rolls) == ["Rapier", "Bow", "Sneak Attack"]
    blades = rewritten(sheet("Harm 0/4, Stress 0/9"), "Stress 0/9, Harm none, Load 3/5")
    assert blades.health.name == "Stress"
    assert sheet("Gear: rope, 15 gp").money == 15
    assert sheet("Load 3/5, Harm 0/4").counters["Load"].value == 3
    assert band_of(5, read_bands("1-3 Bad, 4/5 Partial, 6 Full")).name == "Partial"


def test_gear_under_a_heading():
    read = sheet("**Gear**\r\n- rope\r\n- 3 torches\r\nCool 2")
    assert ([item.quantity for item in read.items], read.scores) == ([1, 3], {"Cool": 2})


def test_each_kind_of_entry():
    read = sheet(
        "Spot Hidden 60%, Drive 20, Brave, Sword d20 + @Drive; {d8, d6}kh1, Speed 30 ft,"
        " Look: tall, tired eyes, Gear: rope, 3 torches, Ammo 3/6, Luck 1/1"
    )
    assert read.scores == {"Spot Hidden": 60, "Drive": 20}
    assert read.rolls == {"Sword": "d20 + @Drive; {d8, d6}kh1"}
    assert read.words == {"Brave": "", "Speed": "30 ft", "Look": "tall, tired eyes"}
    assert [(item.name, item.quantity) for item in read.items] == [("rope", 1), ("torches", 3)]
    assert (read.health.name, read.wounds, list(read.counters)) == ("Ammo", 3, ["Luck"])
    assert sheet("STR 16 (+3)").scores == {"STR": 16}
    assert sheet("STR 16 (+3)", check=D20).scores == {"STR": 3}


@pytest.mark.parametrize(
    ("typed", "after"),
    [
        ("HP 9/12", "HP 7/12"),
        ("HP 1/12", "HP 0/12"),
        ("HP 0/12", "HP 0/12"),
        ("Harm 0/6", "Harm 2/6"),
        ("Stress 1/9", "Stress 3/9"),
        ("Load 3/5, Harm 0/4", "Harm 2/4"),
        ("Wounds 12/12", "Wounds 10/12"),
    ],
)
def test_damage_empties_a_track_or_fills_it(typed, after):
    assert sheet(typed).hurt(2).health_figures == after


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("Cool 2, cool 3", "twice"),
        ("HP 13/12", "off its track"),
        ("HP 0/0", "off its track"),
        ("Cool 2.5", "whole number"),
        ("12", "name first"),
        ("Sword d8 + @Brawn", "Sword cannot be rolled"),
    ],
)
def test_a_bad_sheet_is_refused_with_the_cause(typed, cause):
    with pytest.raises(Refusal, match=cause):
        sheet(typed)


def test_a_sheet_reads_back_from_its_own_line():
    parts = [
        *("Cool 2", "Hot -1", "HP 3/9", "Stress 0/4", "Brave", "Zone 9: 4", "Look: a, b; c (d"),
        *("Bond: owes Tom 5", "Age: “12”", "Axe d20+1; 2d6", "Pool (@Cool)d6", "Motto:", "力 3"),
    ]
    chooser = random.Random(1)
    for _ in range(100):
        chosen = chooser.sample(parts, chooser.randint(1, 8))
        made = sheet("\n".join(dict.fromkeys(["Cool 2", *chosen])))
        for between in (", ", "\n"):
            assert sheet(as_line(made, between)) == made
            assert as_entries(rewritten(made, as_line(made, between))) == as_entries(made)


SHAPES = (
    "{A} {n}|{A}: +{n}|{A}-{n}|{n} {A}|{n} {a}s|{A} {n} ({b})|{A} {n} [{m}]|{A} {n}/{m}|{A} {m}/{n}"
    "|{A} {n}% ({m}/4)|{A} {n} {b}|{A}: {b} {n}|{A} ({b}) {n}|{A} {b}|{A}: none|{a} x{n}|{A} d{n}"
    "|{A} (d{n}, {b} {m})|{A} +{n} ({b}), Damage d{m}|Gear: {a}, {n} {b}|{A} Wizard {n}"
    "|{A}. Melee Weapon Attack: +{n} to hit, reach 5 ft., {b}. Hit: {m} (2d4)|{A} {n} ({a}, {b})"
)


def test_nothing_that_is_typed_on_a_sheet_vanishes():
    chooser, accepted = random.Random(2), 0
    names = ["".join(letters) + "o" for letters in product("bkpvz", "aiu", "gmz", "aiu", "bk")]
    for _ in range(300):
        words, numbers = chooser.sample(names, 10), chooser.sample(range(21, 100), 10)
        line = chooser.choice([", ", "; ", "\n", " "]).join(
            shape.format(A=a.title(), a=a, b=words.pop(), n=numbers.pop(), m=numbers.pop())
            for shape in chooser.sample(SHAPES.split("|"), chooser.randint(1, 5))
            for a in [words.pop()]
        )
        rule = chooser.choice([D20, "d100 <= @score"])
        try:
            made = sheet(line, check=rule)
        except Refusal:
            continue
        accepted += 1
        said = [doubt.said for doubt in doubts(FreeSheet(), made, line, rule)]
        shown = f"{as_line(made)} {said} {[(it.quantity, it.name) for it in made.items]}".lower()
        typed = [name for name in names if name in line.lower()] + re.findall(r"\d\d", line)
        assert [each for each in typed if each not in shown] == [], line
    assert accepted > 250


@pytest.mark.parametrize(
    "typed",
    [
        "6- Miss, 7-9 Mixed, 10+ Hit",
        "10+: Hit; 7–9: Mixed; 6 or less: Miss",
        "Miss 6-\r\nMixed 7 to 9\r\nHit 10 or more",
        "<=6 Miss, 7 - 9 Mixed, >=10 Hit",
        "2-6 - Miss, 7-9 - Mixed, 10-12 - Hit",
    ],
)
def test_bands_as_people_write_them(typed):
    named = [band_of(total, read_bands(typed)).name for total in (-9, 6, 7, 9, 10, 99)]
    assert named == ["Miss", "Miss", "Mixed", "Mixed", "Hit", "Hit"]


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ({"outcomes": "6- Miss, 8+ Hit"}, "gap between Miss and Hit: 7"),
        ({"outcomes": "7- Miss, 7+ Hit"}, "overlap: both have 7"),
        ({"outcomes": "7-9 Mixed, 10+ Hit"}, "gap: d20 . score can come to 3"),
        ({"outcomes": "6- Miss, 9-7 Mixed"}, "backwards"),
        ({"outcomes": "Miss, Hit"}, "not an outcome"),
        ({"check": "score + 2"}, "needs dice"),
        ({"check": "2d6 + scroe"}, "scroe"),
        ({"check": "2d6 luck"}, "luck"),
        ({"check": "2d6; d8"}, "several"),
        ({"initiative": "d20 + score"}, "by name"),
        ({"difficulty": "hard"}, "whole number"),
        ({"check": "101d6 + score"}, "at most 100 dice"),
        ({"template": "HP 3/2"}, "off its track"),
    ],
)
def test_rules_that_cannot_work_are_refused(rules, cause):
    with pytest.raises(Refusal, match=cause):
        Switches(**rules)


@pytest.mark.parametrize(
    "formula",
    ["2d4 + score >= 7", "d10 <= score", "(score)d4cs>=3f1 >= 1", "{d(score), d4}kh1 > 2"],
)
@pytest.mark.parametrize("modifier", [-1, 0, 1])
def test_the_chance_is_that_of_every_way_that_the_dice_can_fall(formula, modifier):
    plain = check(formula, 2, modifier)
    for roll in (plain, twice(plain, better=True)) if modifier < 1 else (plain,):
        counted = chance(lambda dice, roll=roll: roll_all([roll], dice)[0].success)
        assert chance_of_success(roll) == counted


def test_a_bonus_or_an_edge_helps_whichever_way_the_dice_are_read():
    under = check("d100 <= score", 40, 10)
    assert chance_of_success(under) == Fraction(1, 2)
    assert chance_of_success(twice(under, better=True)) == Fraction(3, 4)
    sized = check("d(score) >= 4", 4, 1)
    assert chance_of_success(sized) == Fraction(1, 2)


def test_a_chance_that_would_be_slow_is_left_out():
    assert chance_of_success(check("(score)d10!kh3 >= 20", 900)) is None


def test_turns_pass_over_those_who_cannot_act_and_take_in_latecomers():
    now = Round().joined_by({1: 5, 2: 9, 3: 5})
    assert list(now.initiative) == [2, 1, 3]
    now, gone = now.after([2], {2, 3})
    assert (now.to_act({2, 3}), gone) == ([3], [2, 1])
    now = now.joined_by({4: 20, 5: 0})
    assert now.to_act({1, 2, 3, 4, 5}) == [3]
    now, gone = now.after([3], {2, 3})
    assert (now.number, now.to_act({2, 3}), gone) == (2, [2], [3, 5, 4])
    assert now.after([], set())[0].number == 3
