import pytest


@pytest.fixture(params=["simgens", "3d6"])
async def ambush(table, request):
    await table(f"/table open {request.param}\nmira> /character create Mira\n/npc add Guard")
    await table("/npc add Lurker offstage:true")
    return table


async def known(table):
    return (await table("mira> /character list")).data["characters"]


async def test_players_cannot_tell_an_offstage_npc_from_none(ambush):
    assert await known(ambush) == ["Mira", "Guard"]
    assert await ambush.suggestions("mira> /attack Lur", "target") == []
    assert await ambush.suggestions("/attack Lur", "target") == ["Lurker"]
    lines = [
        "/sheet Lurker",
        "/attack Lurker",
        "/sheet Lurk",
        "/sheet #4",
        "/damage Lurker amount:1",
    ]
    with_it = [(await ambush.refused(f"mira> {line}")).text for line in lines]
    await ambush("/npc remove Lurker")
    assert [(await ambush.refused(f"mira> {line}")).text for line in lines] == with_it


async def test_preparing_it_leaves_it_offstage(ambush):
    await ambush(
        """/character edit who:Lurker scores:"Strength 9"
        /gear add rope who:Lurker
        /damage Lurker amount:1
        /check Strength who:Lurker visibility:secret
        /sheet Lurker
        /fight start"""
    )
    assert await known(ambush) == ["Mira", "Guard"]
    assert not [e for e in await ambush.entries() if e.audience == "public" and "Lurker" in e.text]
    assert "Lurker" not in (await ambush("mira> /recap")).text
    assert "offstage" in (await ambush("/gm party")).text


@pytest.mark.parametrize(
    "cue",
    [
        "/npc stage Lurker",
        ":click Bring on",
        "/attack Mira who:Lurker",
        "/attack Lurker who:Guard",
        "/check Strength who:Lurker",
        "/roll d6 who:Lurker",
        "/say Boo who:Lurker",
        "/fight start Lurker",
        "/sheet Lurker show:true",
        "/character use Lurker\nBoo!",
    ],
)
async def test_it_comes_on_when_it_is_named_in_public(ambush, cue):
    await ambush(cue)
    assert await known(ambush) == ["Mira", "Guard", "Lurker"]


async def test_a_hidden_request_cannot_give_it_away(ambush):
    refused = await ambush.refused("/gm request Strength against:Lurker visibility:blind")
    assert "offstage" in refused.text


async def test_reinforcements_wait_while_their_band_fights(ambush):
    await ambush("/npc add Guard count:2 offstage:true\n/fight start Guard")
    assert await known(ambush) == ["Mira", "Guard"]
    assert "is fighting" in (await ambush.refused("/npc stage Guard off:true")).text
    assert (await ambush("/npc stage Guard")).text == "Enter Guard 2, Guard 3."


async def test_it_can_leave_the_stage_again(ambush):
    assert (await ambush("/npc stage Guard off:true")).private
    assert await known(ambush) == ["Mira"]


async def test_a_player_may_take_its_name_and_both_can_be_named(ambush):
    await ambush("tom> /character create Lurker\n/damage Lurker amount:1")
    await ambush("/damage Lurker (NPC) amount:2\n/damage Lurker (NPC) amount:1\n/undo")
    assert (await ambush("/sheet Lurker")).data["wounds"] == 1
    assert (await ambush("/sheet Lurker (NPC)")).data["wounds"] == 2


async def test_a_public_request_against_it_can_be_answered(table):
    await table("/table open 3d6\nmira> :click Merrin\n/npc add Lurker offstage:true")
    await table("/gm request Watch against:Lurker")
    assert "Lurker" in (await table("mira> :click Roll")).text
