import pytest


async def scores(table, who):
    return (await table(f"/sheet {who}")).data["scores"]


async def test_a_character_is_made_by_taps_across_a_restart(table):
    seen = await table("/table open 3d6\nmira> /character create Mira")
    assert "4 characteristic points and 3 skill points left" in seen.text
    await table("mira> :click Agility 10 → 11\nmira> :click Charisma 10 → 9")
    await table.restart()
    seen = await table("mira> :click Climb 0 → 1")
    assert "4 characteristic points and 2 skill points left" in seen.text
    assert "gives up 4 characteristic points" in (await table("mira> :click Done")).text
    await table("mira> :click Finish anyway")
    made = await scores(table, "Mira")
    assert (made["Agility"], made["Charisma"], made["Climb"]) == (11, 9, 1)
    assert (await table("mira> /character edit")).form


async def test_rolling_is_public_in_order_and_final(table):
    await table("/table open 3d6\nmira> /character create Mira\n:dice 1 2 3 4 5 6 1 2")
    seen = await table("mira> :click Roll instead")
    assert "Roll instead" not in seen.labels
    assert list((await scores(table, "Mira")).values())[:8] == [8, 9, 10, 11, 12, 13, 8, 9]
    entry = (await table.entries())[-1]
    assert (entry.audience, "Strength 7 + 6 = **13**" in entry.text) == ("public", True)
    await table.refused("mira> /undo")


async def test_the_form_takes_a_whole_line(table):
    await table("mira> /character create Mira system:3d6\nmira> :click Type scores")
    assert "over the 28" in (await table.refused('mira> :fill scores:"agi 13, str 13"')).text
    seen = await table('mira> :fill scores:"agi 13,\tSTR: 11; fight 3 (axes)"')
    assert "Everything is spent" in seen.text
    assert "axes" in seen.text


async def test_a_characteristic_that_the_table_takes_up_later_is_rolled_once(party):
    await party("/table rule status value:on\nmira> /character edit\n:dice 5 5 4")
    await party("mira> :click Roll Status")
    assert (await party("mira> /gear list")).data["money"] == 14
    assert (await party("mira> /character edit")).form


@pytest.mark.parametrize("line", ["Strength 11", "Climb 1", "Wings", "Size 99", "Zap 0 (Speed)"])
async def test_only_the_gm_sets_a_finished_characters_figures(party, line):
    assert "Only the GM" in (await party.refused(f'mira> /character edit "{line}"')).text
    await party(f'/character edit "{line}" who:Mira')


async def test_a_player_notes_a_speciality(party):
    await party('mira> /character edit "Fight +0 (swords)"')
    assert "Fight 2 · 14 or under · swords" in (await party("mira> /sheet")).text


async def test_an_npc_line_fills_in_tens_and_arms_them(party):
    seen = await party('/npc add Ogre stats:"Strength 16, Fast" gear:"club, hide 18, sack"')
    assert (seen.data["scores"]["Endurance"], seen.data["scores"]["Speed"]) == (10, 8)
    for words in ("Club · 5d6+6", "Hide · stops 18", "run 24", "Lifts 256 lb", "carrying: sack"):
        assert words in seen.text
    assert "Did you mean Sword" in (await party.refused("/npc add Oaf gear:sowrd")).text
