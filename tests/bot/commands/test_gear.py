import pytest


@pytest.fixture(params=["simgens", "3d6"])
async def game(table, request):
    await table(
        f"/table open {request.param}\nmira> /character create Mira\ntam> /character create Tam"
    )
    return table


async def pack(table, who):
    return (await table(f"/gear list {who}")).data


async def test_a_players_gain_waits_for_the_gm_and_is_granted_once(game):
    await game("mira> /gear add Lantern")
    await game.refused("mira> :click Approve")
    assert "Lantern" not in (await pack(game, "Mira"))["items"]
    approve, _message = game.room.button("gm", "Approve")
    await game.restart()
    await game(":click Approve")
    assert not (await game.dispatcher.press(game.room.request("gm"), approve.token)).ok
    assert (await pack(game, "Mira"))["items"] == ["Lantern"]


async def test_a_proposal_is_declined_by_the_gm_or_its_author_only(game):
    before = await pack(game, "Mira")
    await game("mira> /gear money 50")
    await game.refused("tam> :click Decline")
    assert "Withdrawn" in (await game("mira> :click Decline")).text
    assert await pack(game, "Mira") == before


async def test_giving_moves_everything_or_nothing(game):
    await game("/gear add Candle quantity:3 who:Mira\n/gear money 20 who:Mira")
    mira, tam = await pack(game, "Mira"), await pack(game, "Tam")
    await game.refused("mira> /gear give Tam item:candle money:9999")
    assert "only 3" in (await game.refused("mira> /gear give Tam item:candle quantity:4")).text
    await game("mira> /gear give Tam item:candle quantity:3 money:5")
    assert await pack(game, "Mira") == {"items": [], "money": mira["money"] - 5}
    assert await pack(game, "Tam") == {"items": ["Candle"], "money": tam["money"] + 5}


async def test_like_things_stack(game):
    await game(
        "/gear add Candle who:Mira\n/gear add candle quantity:2 who:Mira\nmira> /gear drop can"
    )
    assert "Candle ×2" in (await game("mira> /gear list")).text


async def test_players_cannot_look_in_an_npcs_pack(game):
    await game("/npc add Guard gear:dagger")
    await game.refused("mira> /gear list Guard")
    assert await game.suggestions("mira> /gear drop who:Guard", "item") == []
