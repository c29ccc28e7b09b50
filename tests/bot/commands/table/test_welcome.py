import pytest


@pytest.mark.parametrize(
    ("system", "character", "check"), [("simgens", "Corvin", "Bow"), ("3d6", "Wat", "Sneak")]
)
async def test_one_typed_command_and_two_taps_reach_a_first_check(server, system, character, check):
    card = await server.gm("/table open", system=system)
    taken = await server.mira.click(card, character)
    rolled = await server.mira.click(taken, check)
    assert f"**{character}** · {check}" in rolled.text
    assert not rolled.private
    roll = (await server.entries())[-1]
    assert (roll.kind, roll.user, roll.speaker) == ("roll", server.mira.id, character)


async def test_a_newcomer_starts_their_own_from_the_card(server):
    card = await server.gm("/table open", system="simgens")
    form = await server.mira.click(card, "Make my own")
    assert "Mira" in (await server.mira.fill(form, name="Mira")).text
    assert "**Mira** · Strength" in (await server.mira("/check", what="Strength")).text


async def test_a_character_in_play_is_taken_again_only_on_purpose(table):
    await table("/table open simgens\nmira> :click Brenna")
    assert "Brenna" not in (await table("tom> /table show")).labels
    taken = await table("tom> :click Brenna")
    assert taken.private
    assert "Pell" in taken.labels
    assert "tom is playing Brenna 2" in (await table("tom> :click Another Brenna")).text


async def test_a_setting_gives_the_table_its_title_and_a_new_character_a_kit(table):
    assert "opens The Lantern Road" in (await table("/table open simgens setting:fantasy")).text
    await table("mira> /character create Mira\nmira> /character create Tam")
    assert "Tam takes the Hunter kit" in (await table("mira> :click Hunter")).text


async def test_a_second_tap_makes_no_second_character(table):
    await table("/table open simgens\nmira> :click Brenna\nmira> :click Pell\nmira> :click Brenna")
    assert (await table("mira> /character list")).data["characters"] == ["Brenna", "Pell"]
    assert "Brenna" in (await table("mira> /check Strength")).text


async def test_a_pregenerated_caster_has_her_spells_at_a_table_with_no_setting(table):
    await table("/table open simgens\nmira> :click Isaude")
    assert "Ember dart" in (await table("mira> /sheet")).text


async def test_a_player_brings_a_character_they_have(table):
    await table("mira> /character create Mira system:3d6\n:channel fen\n/table open 3d6")
    assert "/character copy" in (await table.refused("tom> :click Bring mine")).text
    await table("mira> :click Bring mine\nmira> :click Mira")
    assert "Mira (mira)" in (await table("tom> /table show")).text


async def test_only_the_gm_picks_the_setting_from_the_card(table):
    await table("/table open simgens")
    await table.refused("mira> :click The Far Tollgates")
    assert "Juno" in (await table(":click The Far Tollgates")).labels
