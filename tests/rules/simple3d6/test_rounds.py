"""The order of turns, who may roll while down, what is for sale, and refunds."""

import pytest

from rules.clock import Clock
from rules.dice.source import ScriptedDice
from rules.refusal import Impossible
from rules.simple3d6 import creation, magic
from rules.simple3d6.catalogue import as_sold
from rules.simple3d6.gear import Technology
from rules.simple3d6.powers import Effect, Power
from rules.simple3d6.rounds import Round, Turn, unable_to_roll
from tests.rules.simple3d6.figures import USUAL, gear, someone

SHEETS = {1: someone(), 2: someone("Speed 12"), 3: someone(), 4: someone("Size 5")}


def begun():
    return Round().among(SHEETS, ScriptedDice([10, 20, 30]))


def turns_taken(now, sheets, count):
    taken = []
    for _ in range(count):
        now, passed_over = now.advanced(sheets)
        taken.append((now.number, now.current, *passed_over))
    return taken


def test_turns_go_by_speed_and_then_lots_and_an_object_has_none():
    assert turns_taken(begun(), SHEETS, 4) == [(1, 2), (1, 3), (1, 1), (2, 2)]


def test_the_fallen_have_no_turn_and_a_reaction_costs_one():
    sheets, now = SHEETS | {1: SHEETS[1].hurt(10)}, begun().with_turn(3, Turn(owes_turn=True))
    assert turns_taken(now, sheets, 3) == [(1, 2), (2, 2, 3), (2, 3)]
    assert now.advanced({1: sheets[1]})[0].current is None


def test_a_newcomer_draws_the_only_new_lot_and_parries_last_a_round():
    now = begun().with_turn(1, Turn(parries=2)).among(SHEETS | {5: someone()}, ScriptedDice([99]))
    assert now.lots == {1: 10, 2: 20, 3: 30, 5: 99}
    assert now.but(done=(1, 2, 3, 5)).advanced(SHEETS)[0].turns[1].parries == 0


@pytest.mark.parametrize(
    ("stats", "wounds", "rollable"),
    [
        ("Luck 9", 0, "Climb Endurance Luck"),
        ("Luck 9", 10, "Endurance Luck"),
        ("Luck 9", 20, "Luck"),
        ("Size 5", 0, ""),
    ],
)
def test_who_may_roll_while_down(stats, wounds, rollable):
    sheet, scores = someone(stats).hurt(wounds), ("Climb", "Endurance", "Luck")
    assert [it for it in scores if not any(unable_to_roll(sheet, it))] == rollable.split()


def test_the_next_technology_is_transitional_and_later_is_not_for_sale():
    level = Technology.MEDIEVAL
    sold = [as_sold(gear(name), level).figures for name in ("mace", "musket", "steel plate")]
    assert [figures.transitional for figures in sold] == [False, True, True]
    with pytest.raises(Impossible, match="Modern technology"):
        as_sold(gear("smg"), level)
    assert as_sold(gear("smg"), level, force=True).weapon.transitional


def test_an_innate_power_is_paid_for_and_refunded_only_before_play():
    blink = Power(impact="incredible", characteristic="Willpower")
    gifted = magic.learn(creation.begin(USUAL), "Blink", blink, innate=True, free=False)
    assert gifted.creation.points == 1
    assert magic.forget(gifted, "Blink").creation.points == 4
    assert magic.forget(gifted.in_play(), "Blink").creation.points == 1
    with pytest.raises(Impossible, match="new character's points"):
        magic.learn(someone(), "Blink", blink, innate=True, free=False)


@pytest.mark.parametrize(("seconds", "ended"), [(60, []), (66, ["Ward"])])
def test_effects_run_out_by_the_clock(seconds, ended):
    warded = someone().but(effects=(Effect(name="Ward", rounds=10),))
    assert magic.after_time(warded, Clock(), Clock().after(seconds=seconds))[1] == ended
