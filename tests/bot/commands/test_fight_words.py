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


async def test_one_of_a_band_is_not_all_of_it(camp):
    for who in ("guard", "the guard"):
        assert "Guard 2" in (await camp.refused(f"/damage who:{who} amount:1")).labels
    assert "Guard 3" in (await camp(":click every guard")).text


async def test_rests_and_tomorrow(camp):
    assert "Day 2, evening" in (await camp("/time pass tomorrow evening")).text
    for span in ("long rest", "make camp"):
        assert "Rest for the night" in (await camp(f"/time rest {span}")).text
    assert "/time pass" in (await camp.refused("/time rest short")).text


async def test_words_after_a_name_are_not_dropped_unsaid(camp):
    assert "leaves out “is dead”" in (await camp.refused("/fight start foes:Rusk is dead")).text
