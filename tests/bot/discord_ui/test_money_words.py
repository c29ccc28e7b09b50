"""Sums, prices and people, typed in a sentence straight after a /gear command."""

import pytest


@pytest.fixture
async def game(server):
    await server.gm.types("/table open simgens")
    await server.mira.types("/character create Wren scores:Strength 5")
    await server.tom.types("/character create Hob scores:Strength 5")
    await server.gm.types("/npc add Wolf")
    await server.gm.types("/gear add sword, 5 torches, 50 coins who:party")
    return server


async def says(user, cases):
    for line, words in cases.items():
        said = (await user.types(f"/gear {line}")).text.replace("*", "")
        assert words.lower() in said.lower(), line


async def test_money_goes_the_way_that_the_words_say(game):
    await says(
        game.gm,
        {
            "money 5 from Wren": "Wren spends 5",
            "money Wren pays Hob 4": "Wren gives Hob 4",
            "money everyone pays 2 for the inn": "Hob spends 2",
            "money the abbot pays Wren 7": "Wren gains 7",
            "money 40 gp split between the party": "Hob gains 20",
        },
    )
    await says(
        game.mira,
        {
            "money -3 drinks": "Wren spends 3",
            "money 5 to Hob": "Wren gives Hob 5",
            "give Hob 2": "Wren gives Hob 2 VP",
            "money got 5 from Wolf": "Wren would like: 5",
            "money take 5 from Hob": "belongs to another player",
        },
    )


async def test_words_that_may_change_a_sum_are_never_dropped(game):
    assert (await game.mira.types("/gear money 3 for drinks")).labels == ["+3", "-3"]
    assert "Take it out" in (await game.mira.types("/gear money 5 from the stash")).labels
    await says(game.mira, {"money -3 twice": "leaving out “twice”", "money set 50": "not one sum"})
    for line in ("Wren 5 Hob 10", "10 each except Hob", "+20 wolf bounty", "Wren +5 and a sword"):
        reply = await game.gm.types(f"/gear money {line}")
        assert "gains" not in reply.text, line


async def test_every_command_reads_a_price_alike(game):
    await says(game.gm, {"price lute is 5 gp": "lute is 5", "price oar 5 and drum 3": "oar is 5"})
    await says(
        game.mira,
        {
            "buy 3 candles @ 2vp": "Candles ×3 for 6 VP",
            "buy flute for five coins": "Flute for 5 VP",
            "buy flute for 5 and harp for 3": "Name one thing",
            "sell 2 torches for 7": "×2 for 7 VP",
            "sell 2 torches for 7 vp each": "×2 for 14 VP",
            "repair sword for 2 vp": "needs no repair",
        },
    )


async def test_a_person_is_no_part_of_a_things_name(game):
    await says(game.gm, {"add Wren dagger": "Wren gains Dagger", "buy Hob a rope": "Hob buys Rope"})
    assert "Buy a sword" in (await game.mira.types("/gear buy a sword for Hob")).labels
    assert "Add sword to my gear" in (await game.mira.types("/gear add Hob sword")).labels


async def test_what_lies_in_the_loot_is_taken_from_there(game):
    await game.gm.types("/gear loot brass key, idol")
    assert (await game.mira.types("/gear stash take key")).labels == ["Take it"]
    await says(game.gm, {"loot Hob takes the idol": "Hob takes Idol"})
    assert (await game.gm.types("/gear loot 30 coins split evenly")).labels == ["Lay it out"]


async def test_equip_puts_away_when_told_to(game):
    await game.mira.types("/gear equip sword")
    await says(game.mira, {"equip put away sword": "Wren puts away Sword"})


async def test_a_thing_to_be_spared_is_not_offered(game):
    assert "Sword" not in (await game.mira.types("/gear drop everything except the sword")).labels
