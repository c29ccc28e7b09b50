"""Whose say a character is under: only that of the GM whose table it was brought to."""

import pytest

from bot.services.exchanges import MAX_WAITING, MAX_WAITING_EACH

GAMES = pytest.mark.parametrize("system", ["simgens", "3d6"])


async def money(table, who="Mira"):
    return (await table(f"mira> /gear list who:{who}")).data["money"]


async def wounds(table, who="Mira"):
    return (await table(f"/sheet who:{who}")).data["wounds"]


async def seat_mira(table, system="simgens"):
    await table(f"/table open system:{system} name:Ferry\nmira> /character create name:Mira")


async def refuses_the_gm(table):
    assert "a spy" not in (await table("/sheet who:Mira")).text
    assert "not at this table" in (await table.refused("/damage who:Mira amount:1")).text
    assert (await table("/gm party")).data["party"] == []


@pytest.mark.parametrize("earlier", ["", "/table open system:3d6"], ids=["no table", "a table"])
async def test_a_seat_from_before_the_table_is_no_consent(table, earlier):
    await table(f"{earlier}\nmira> /character create name:Mira system:3d6")
    await table('mira> /character edit notes:"a spy"')
    await table(f"{earlier and '/table close'}\neve> :admin\n:as eve")
    card = await table("/table open system:3d6")
    await refuses_the_gm(table)

    assert "one tap from joining" in card.text
    await table("mira> :click Join")
    assert "a spy" in (await table("/sheet who:Mira")).text
    await table("/damage who:Mira amount:1")
    assert "Join" not in (await table("/table show")).labels


async def test_joining_brings_one_character_and_looking_brings_none(table):
    await table('mira> /character create name:Mira system:3d6\nmira> /character edit notes:"a spy"')
    await table("mira> /character create name:Twin system:3d6\n/table open system:3d6")
    await table("mira> /magic list who:Mira\nmira> /sheet who:Mira")
    await refuses_the_gm(table)
    await table("mira> :click Join")
    assert (await table("/gm party")).data["party"] == ["Twin"]
    await table.refused("/damage who:Mira amount:1")


async def test_a_character_handed_over_does_not_bring_its_new_players_others(table):
    await table("mira> /character create name:Mira system:3d6\n/table open system:3d6")
    await table("/npc add Guard\n/character hand-over to:mira who:Guard")
    await table("/damage who:Guard amount:1")
    await table.refused("/damage who:Mira amount:1")


async def test_a_reopened_table_keeps_its_party(table):
    await seat_mira(table)
    await table("/table close\nmira> /check Strength\n/table open system:simgens")
    assert (await table("/gm party")).data["party"] == ["Mira"]


@GAMES
@pytest.mark.parametrize("approved_in", ["tavern", "table"])
async def test_a_gain_asked_for_elsewhere_goes_to_the_tables_gm(table, system, approved_in):
    await seat_mira(table, system)
    home, before = table.room.place.channel, await money(table)
    asked = await table(":channel tavern\nmira> /gear money 5000")
    assert asked.data["pending"]
    assert "Ferry" in asked.text
    assert await money(table) == before
    await table.refused("mira> :click Approve")

    if approved_in == "table":
        await table(":channel table")
    await table(":click Approve")
    assert await money(table) == before + 5000
    assert {entry.channel for entry in await table.entries()} == {home}


@pytest.mark.parametrize(
    ("system", "line", "waits"),
    [
        ("simgens", "/heal who:Mira amount:1", True),
        ("simgens", "/gear add rope", True),
        ("simgens", "/gear weapon Axe deadliness:9", True),
        ("simgens", "/time rest days:9", True),
        ("simgens", "/improve roll Strength", True),
        ("simgens", "/gear money -1", False),
        ("simgens", "/damage who:Mira amount:1", False),
        ("simgens", "/character rename name:Vane", False),
        ("3d6", "/improve award points:50", True),
        ("3d6", "/gear armour Shell rating:40", True),
        ("3d6", "/character hand-over to:sam", False),
    ],
)
async def test_every_change_made_elsewhere_is_the_tables(table, system, line, waits):
    await seat_mira(table, system)
    await table("/damage who:Mira amount:1\n/gear money 5 who:Mira")
    home, before = table.room.place.channel, len(await table.entries())
    reply = await table(f":channel tavern\nmira> {line}")
    assert reply.data.get("pending", False) == waits
    assert {entry.channel for entry in (await table.entries())[before:]} == {home}


async def test_scores_cannot_be_set_from_elsewhere(table):
    await seat_mira(table, "3d6")
    await table("mira> /check Climb\n:channel tavern")
    await table.refused('mira> /character edit scores:"Strength 90"')


async def test_a_roll_elsewhere_stays_there_and_other_characters_are_free(table):
    await seat_mira(table)
    await table(":channel tavern\nmira> /check Strength")
    assert (await table.entries())[-1].channel == table.room.place.channel
    await table("mira> /character create name:Mule system:simgens\nmira> /gear money 5000")
    assert await money(table, "Mule") > 5000
    await table("mira> /gear give to:Mira money:10")
    assert (await table.entries())[-1].channel != table.room.place.channel
    await table(":channel table")
    await table.refused("/damage who:Mule amount:1")


async def test_the_character_played_where_it_is_typed_is_the_one_meant(table):
    await seat_mira(table)
    await table("mira> /character create name:Twin\n:channel tavern\nmira> /character use Mira")
    assert "Mira would like" in (await table("mira> /gear money 5")).text


async def test_a_character_at_two_tables_is_changed_at_one_of_them(table):
    await seat_mira(table)
    await table(":channel crypt\n/table open system:simgens\nmira> /character use Mira")
    await table(":channel tavern")
    refusal = await table.refused("mira> /gear money 5")
    assert "Ferry and crypt" in refusal.text


async def test_an_old_change_cannot_be_undone_behind_the_tables_back(table):
    await table(":channel tavern\nmira> /character create name:Mira system:simgens")
    await table("mira> /gear money -3\n:channel table\n/table open system:simgens")
    await table("mira> /character use Mira\n:channel tavern")
    assert "now sits at" in (await table.refused("mira> /undo")).text


@pytest.mark.parametrize("ending", ["mira> /character leave", ":channel table\n/table close"])
async def test_a_character_that_has_left_answers_to_nobody(table, ending):
    await seat_mira(table)
    before = await money(table)
    await table(":channel tavern")
    await table.refused("sam> /character leave who:Mira")
    await table(f"{ending}\n:channel tavern\nmira> /gear money 50")
    assert await money(table) == before + 50
    await table(":channel table")
    await table.refused("/damage who:Mira amount:1")


@GAMES
async def test_healing_in_a_fight_or_of_another_is_approved(table, system):
    await seat_mira(table, system)
    await table("sam> /character create name:Sam\n/npc add Guard\n/damage who:Mira amount:3")
    await table("mira> /heal who:Mira amount:1")
    assert await wounds(table) == 2

    assert "Mira" in await table.suggestions("sam> /heal", "who")
    await table("sam> /heal who:Mira amount:1")
    assert await wounds(table) == 2
    await table(":click Approve\n/fight start\nmira> /heal who:Mira amount:1")
    assert await wounds(table) == 1
    await table(":click Approve\n/damage who:Guard amount:1")
    assert await wounds(table) == 0
    assert (await table("sam> /heal who:Guard amount:1")).data["pending"]


async def test_one_player_cannot_use_up_what_a_table_may_wait_on(table):
    await seat_mira(table)
    await table("sam> /character create name:Sam\n/npc add Guard")
    await table("mira> /gear money 1\n" * MAX_WAITING_EACH)
    assert "You have 20" in (await table.refused("mira> /gear money 1")).text
    await table("sam> /gear money 1\nsam> :click Decline\nmira> :click Decline")
    await table("mira> /gear money 1")


async def test_all_the_players_together_cannot_stop_the_gm(table):
    await seat_mira(table)
    for number in range(MAX_WAITING // MAX_WAITING_EACH):
        await table(f"p{number}> /character create name:P{number}")
        await table(f"p{number}> /gear money 1\n" * MAX_WAITING_EACH)
    assert "already waiting" in (await table.refused("mira> /gear money 1")).text
    await table("/gm request Strength\n/npc add Guard\n/attack target:Mira who:Guard")
