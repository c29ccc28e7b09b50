"""Changes to a sheet that are said in words, or in another game's terms."""

import pytest


@pytest.fixture
async def game(table):
    await table('/table open 3d6\nmira> /character create Wren scores:"Strength 12, Climb 1"')
    return table


async def test_a_step_in_words_moves_a_score(game):
    edited = await game('/character edit "Strength down 1, climb from 1 to 3" who:Wren')
    assert "Strength 12 → 11, Climb 1 → 3" in edited.text


async def test_another_games_figures_change_nothing(game):
    assert "/damage" in (await game.refused('/character edit "hp -3" who:Wren')).text
    await game.refused('/character edit "AC 15" who:Wren')


async def test_no_amount_in_an_award_is_dropped(game):
    assert "gains 2 XP" in (await game('/improve award "2 to Wren"')).text
    assert "one gain" in (await game.refused('/improve award "take 2 from Wren"')).text
