import pytest

from rules.clock import Clock
from rules.conditions import label, read_duration
from rules.refusal import Refusal


@pytest.fixture(params=["simgens", "3d6"])
async def game(table, request):
    await table(f"""
        /table open {request.param}
        mira> /character create Mira
        tom> /character create Tom
        /npc add Guard count:2
    """)
    return table


async def borne(table, who):
    return (await table(f'/sheet "{who}"')).data["conditions"]


async def test_a_condition_is_shown_runs_out_and_is_undone(game):
    said = await game('/condition add "Sleeping, Poisoned 2" who:Guard lasts:"1h 30m"')
    assert "Guard 1, Guard 2 are asleep (90 minutes)." in said.text
    seen = await game('mira> /sheet "Guard 1"')
    assert seen.data["conditions"] == ["asleep", "poisoned"]
    assert "poisoned 2 (90 minutes)" in seen.text
    assert "no longer" not in (await game("/time pass minutes:89")).text
    assert "Guard 1, Guard 2 are no longer asleep." in (await game("/time pass minutes:1")).text
    assert await borne(game, "Guard 2") == []
    await game("/undo")
    assert await borne(game, "Guard 2") == ["asleep", "poisoned"]
    await game('/damage who:"Guard 2" amount:1')
    assert await borne(game, "Guard 2") == ["poisoned"]


@pytest.mark.parametrize(
    ("lasts", "shown"),
    [
        ("3", "3 turns"),
        ("1 Round", "1 turn"),
        ("for an hour", "1 hour"),
        ("10min", "10 minutes"),
        ("1.5 days", "36 hours"),
        ("2 hours and 30 minutes", "2 hours"),
        ("30s", "30 seconds"),
        ("until evening", "12 hours"),
    ],
)
def test_durations_as_people_type_them(lasts, shown):
    assert label("slow", read_duration(lasts, Clock())) == f"slow ({shown})"


@pytest.mark.parametrize("lasts", ["0", "-2", "soon", "1d4", "1d4 turns", "3 miles", "99999 days"])
def test_other_durations_are_refused(lasts):
    with pytest.raises(Refusal):
        read_duration(lasts, Clock())


async def test_turns_run_out_with_the_clock_too_even_offstage(game):
    await game("/npc add Spy offstage:true")
    assert (await game("/condition add stunned who:Spy lasts:2")).private
    await game("/condition add stunned who:party lasts:2\n/time pass rounds:1")
    assert await borne(game, "Tom") == ["stunned"]
    assert "Spy" not in (await game("/time pass rounds:1")).text
    assert await borne(game, "Tom") == await borne(game, "Spy") == []
    assert "Spy" not in (await game("mira> /recap")).text


async def test_who_may_set_and_end_a_condition(game):
    await game("mira> /condition add prone\nmira> /condition remove Prone")
    for whom in ("Guard", "party"):
        assert (await game(f"mira> /condition add asleep who:{whom}")).data["pending"]
        await game(":click Decline")
    await game("/condition add paralyzed who:Mira")
    assert await game.suggestions("mira> /condition remove", "what") == ["paralysed"]
    assert (await game("mira> /condition add paralysed lasts:1")).data["pending"]
    assert (await game("mira> /condition remove all")).data["pending"]
    assert await borne(game, "Mira") == ["paralysed"]
    assert "no longer paralysed" in (await game(":click Approve")).text
    assert "Mira: none" in (await game.refused("/condition remove prone who:Mira")).text


async def test_a_counter_is_set_stepped_tapped_and_undone(game):
    assert (await game("mira> /counter Arrows 12/30")).data["value"] == 12
    steps = [("-3", 9), ("+1", 10), ("4", 4), ("−9", 0), ("+99", 30), ('"5 / 1,000"', 5)]
    for typed, value in steps:
        assert (await game(f"mira> /counter arrows value:{typed}")).data["value"] == value
    assert (await game("mira> :click −1")).data["value"] == 4
    await game.refused("tom> :click −1")
    assert "Arrows 5/1,000" in (await game("mira> /undo\ntom> /sheet Mira")).text
    for typed in ("Arrows 1001", "Arrows 9/3", "Arrows lots", "Arows -1", "Bolts -1"):
        await game.refused(f"mira> /counter {typed}")
    assert "Arrows" not in (await game("mira> /counter Arrows remove\nmira> /sheet")).text


async def test_a_players_change_to_the_tables_counter_goes_to_the_gm(game):
    assert "●○○○ 1/4" in (await game("/counter Alarm 1/4")).text
    assert (await game("mira> :click +1")).data["pending"]
    assert (await game(":click Approve")).data["value"] == 2
    assert "Alarm ●●○○ 2/4" in (await game("mira> /counter")).text


async def test_a_hidden_counter_leaks_through_nothing(game):
    await game.refused("mira> /counter Doom 1 hidden:true")
    for line in (
        "/counter Doom 3/6 hidden:true",
        "/counter Doom +1",
        ":click +1",
        "/undo",
        "/counter Doom 7 who:Mira hidden:true",
        '/counter Doom 2 who:"Guard 1"',
    ):
        assert (await game(line)).private
    assert "Doom 7 (hidden)" in (await game("/sheet Mira")).text
    assert await game.suggestions("/counter", "name") == ["(list them)", "Doom"]
    assert await game.suggestions("mira> /counter", "name") == ["(list them)"]
    for line in (
        "/sheet Mira show:true",
        "/fight start",
        *(f"mira> /{it}" for it in ("sheet", 'sheet "Guard 1"', "counter", "counter Dom", "recap")),
        *(f"mira> /{it}" for it in ("character export", "transcript export format:json")),
    ):
        seen = await game.attempt(line)
        assert "Doom" not in f"{seen.text}{seen.labels}{seen.data}{seen.files}", line
    assert (await game("mira> /counter Doom +1\nmira> :click +1")).data["value"] == 2
    shown = await game("/counter Doom hidden:false")
    assert (shown.private, shown.data["value"]) == (False, 4)
