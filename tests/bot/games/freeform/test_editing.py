"""Short edits: steps said in words, and what is asked before a sheet changes."""

import pytest

WREN = "Str 1, Dex 3, Stealth 5, AC 15, Level 2, HP 16/18, Arrows 12/20, Take Down 2"


@pytest.fixture
async def game(table):
    await table(f'/table open freeform\nmira> /character create Wren scores:"{WREN}"')
    return table


@pytest.mark.parametrize(
    ("typed", "done"),
    [
        ("Stealth goes up by 1", "Stealth 5 → 6"),
        ("+2 to stealth", "Stealth 5 → 7"),
        ("change stealth from 5 to 6", "Stealth 5 → 6"),
        ("my AC is 16 now", "AC 15 → 16"),
        ("set AC 16", "AC 15 → 16"),
        ("AC +1", "AC 15 → 16"),
        ("spent 3 arrows", "Arrows 12/20 → 9/20"),
        ("raise str and dex by 1", "Str 1 → 2, Dex 3 → 4"),
        ("level up, increase max hp by 6", "Level 2 → 3, HP 16/18 → 22/24"),
        ("Take Down 3", "Take Down 2 → 3"),
        ("new skill Arcana 3", "Arcana none → 3"),
        ("Speed 30 ft", "Speed none → “30 ft”"),
        ("Brave:", "Brave none → yes"),
    ],
)
async def test_an_edit_with_one_meaning_is_made(game, typed, done):
    assert f"· {done}" in (await game(f'mira> /character edit "{typed}"')).text


@pytest.mark.parametrize(
    ("typed", "answer", "done"),
    [
        ("Stelth 6", "Stealth 6", "Stealth 5 → 6"),
        ("Stelth 6", "Stelth: 6", "Stelth none → 6"),
        ("Stealth +1", "Stealth: 6", "Stealth 5 → 6"),
        ("fired 2 arrows", "Arrows down 2", "Arrows 12/20 → 10/20"),
        ("add 2 to luck", "luck: 2", "luck none → 2"),
        ("full hp", "HP 18/18", "HP 16/18 → 18/18"),
        ("set hp to 25", "HP 16/25", "HP 16/18 → 16/25"),
        ("add rope", "Gear: rope", "Gear: rope"),
        ("Brave, Lucky", "Brave:, Lucky:", "Brave none → yes, Lucky none → yes"),
    ],
)
async def test_a_doubtful_edit_is_asked_about_first(game, typed, answer, done):
    await game.refused(f'mira> /character edit "{typed}"')
    assert done in (await game(f'mira> :click "{answer}"')).text


async def test_an_edit_may_say_whose_it_is(game):
    assert "AC 15 → 18" in (await game('''/character edit "Wren's AC is 18"''')).text
    assert "Dex 3 → 5" in (await game('/character edit "give Wren 2 dex"')).text


async def test_figures_may_be_given_in_a_sentence(game):
    added = await game('/npc add Ogre stats:"has 30 hp and AC 12, +2 to Str, hits for 2d8"')
    assert "AC 12, Str 2, hp 30/30, Attack 2d8" in added.text


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("Rank 1 slots 4/4, Rank 2 slots 3/3", "Rank 2 slots none → 3/3"),
        ("Medicine +6 trained", "Medicine none → 6"),
        ("Longsword +10/+5/+0 1d8+4", "Longsword none → d20 + 10; 1d8+4"),
        ("trauma: cold, 2 coin", "trauma none → “cold”"),
        ("The Chosen. Charm +1, Cool 0, Sharp 2", " Charm none → 1"),
        ("Gear: Colt (Range 12/24/48, Damage 2d6+1)", "Colt (Range 12/24/48, Damage 2d6+1)"),
        ("bite +5 1d8 plus 1d6 fire", "d20 + 5; 1d8 + 1d6 fire"),
        ("bite +5 1d8 plus 2d8 poison DC 11 con", "poison none → 2d8 # DC 11 con"),
        ("Weaknesses positive 5, slashing 5", "Weaknesses none → “positive 5, slashing 5”"),
    ],
)
async def test_other_games_entries_are_kept_whole(game, typed, read):
    reply = await game(f'mira> /character edit "{typed}"')
    assert read in reply.text


@pytest.mark.parametrize(
    ("typed", "answer", "done"),
    [
        ('/character edit "str +1"', "Str: 2", "Str 1 → 2"),
        ('/character edit "Str +2"', "Str: 3", "Str 1 → 3"),
        ('/character edit "notice +1"', "Notice: d8", "Notice d6 → d8"),
        ('/character edit "notice +1"', "Notice: d6+1", "Notice d6 → d6+1"),
        ('/character edit "Dex 17"', "Dex: 4", "Dex 3 → 4"),
        ('/character edit "mark luck"', "Luck down 1", "Luck 5/7 → 4/7"),
        ('/damage Wren amount:"7 to her shield"', "Shield HP -7", "13"),
    ],
)
async def test_a_change_that_may_go_several_ways_is_asked_about(game, typed, answer, done):
    await game('/table rule check value:"2d6 + score"')
    await game('mira> /character edit "Notice: d6, Luck: 5/7, Shield HP: 20"')
    await game.refused(f"mira> {typed}")
    assert done in (await game(f'mira> :click "{answer}"')).text


async def test_xp_is_experience(game):
    await game('mira> /character edit "Experience 0/5"')
    assert "Experience 0/5 → 1/5" in (await game('mira> /character edit "mark xp"')).text


async def test_a_class_with_its_level_is_no_score_at_any_table(game):
    await game('/table rule check value:"2d6 + score"')
    added = await game('/npc add Ogre stats:"Fighter level 1, Thief 2"')
    assert "Thief 2" in added.text
    assert "Level 1, Class: “Fighter”" in added.text


async def test_harm_is_not_taken_for_stress(game):
    await game('/npc add Ogre stats:"Stress 2/9"')
    await game.refused('/damage Ogre amount:"2 harm"')


@pytest.mark.parametrize("typed", ["6 segment clock Ritual", "clock Ritual 6"])
async def test_a_clock_starts_empty(game, typed):
    assert "Ritual ○○○○○○ 0/6" in (await game(f'/counter "{typed}"')).text


async def test_marking_luck_does_not_gain_it(game):
    await game("mira> /counter Luck value:5/7")
    await game.refused('mira> /counter "mark luck"')
