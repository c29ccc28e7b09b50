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
