"""Words about targets, wounds, rest and the map are understood or asked about, in every game."""

import pytest

SCORES = {"simgens": "Strength 5", "3d6": "Strength 11", "freeform": "HP 18/18, Knife d20+5; 1d6"}


@pytest.fixture(params=SCORES)
async def camp(table, request):
    await table(f"""/table open {request.param}
        mira> /character create Mira scores:{SCORES[request.param]}
        /npc add name:Guard count:3
        /npc add name:Rusk""")
    return table


async def test_words_around_a_target_are_not_dropped_unsaid(camp):
    asked = await camp.refused("mira> /attack target:Rusk +1 and shove him")
    assert "“and shove him”" in asked.text
    assert asked.labels == ["Rusk +1"]
    await camp("mira> :click Rusk +1")
    assert "leaves out “is dead”" in (await camp.refused("/fight start foes:Rusk is dead")).text


async def test_a_bare_number_after_a_target_is_asked_about(camp):
    assert "A bonus of 2" in (await camp.refused("mira> /attack Rusk 2")).labels
    await camp("mira> :click A bonus of 2")


async def test_those_who_are_down_are_not_offered_as_targets(camp):
    await camp("/damage who:Guard 1 amount:99\n/condition add unconscious who:Guard 1")
    assert (await camp.refused("mira> /attack the guard")).labels == ["Guard 2", "Guard 3"]
    await camp("/damage who:Guard 2 amount:99\n/condition add unconscious who:Guard 2")
    assert "Guard 3" in (await camp("mira> /attack the guard")).text


async def test_one_of_a_band_is_not_all_of_it(camp):
    for who in ("guard", "the guard"):
        assert "Guard 2" in (await camp.refused(f"/damage who:{who} amount:1")).labels
    assert "Guard 3" in (await camp(":click every guard")).text


async def test_a_label_that_may_change_the_amount_is_asked_about(camp):
    for amount, label in {
        "2d6 save for half": "2d6/2",
        "1d8+3 crit": "2d8 + 3",
        "3 reduced by 1": "3 - 1",
        "3 with armour": "3, less armour",
        "4 fire, resisted": "4/2",
    }.items():
        assert label in (await camp.refused(f"/damage who:Mira amount:{amount}")).labels
    assert (await camp(":click 4/2")).data["wounds"] == 2
    for amount in ("1 from Guard 2", "1 fell 10 ft", "1 ignoring armour", "1 crit"):
        await camp(f"/damage who:Rusk amount:{amount}")


async def test_healing_as_it_is_said(camp):
    await camp("/damage who:Mira amount:3")
    await camp.refused("mira> /heal who:2 potions amount:2")
    assert (await camp("mira> /heal who:1 second wind amount:1")).data["wounds"] == 2
    assert (await camp("/heal who:party to full amount:all")).data["wounds"] == 0


async def test_rests_and_tomorrow(camp):
    assert "Day 2, evening" in (await camp("/time pass tomorrow evening")).text
    for span in ("long rest", "make camp"):
        assert "Rest for the night" in (await camp(f"/time rest {span}")).text
    assert "/time pass" in (await camp.refused("/time rest short")).text


async def test_the_mover_comes_first_and_a_door_does_as_it_is_told(camp):
    await camp("/map new size:12x8 doors:B3\n/map move to:Mira B2, Rusk F2")
    moved = await camp("/map move to:Rusk to Mira")
    assert "C2" in moved.text
    assert "shut already" in (await camp.refused("mira> /map door at:close B3")).text
    assert "opens" in (await camp("mira> /map door at:open")).text
