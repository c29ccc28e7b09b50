import pytest

WEATHER = '/random save name:Weather outcomes:"clear 5, rain 3, storm 1"'


@pytest.mark.parametrize(
    ("face", "outcome"), [(60, "fight"), (61, "warn"), (95, "warn"), (96, "surrender")]
)
async def test_the_guard_of_the_book(table, face, outcome):
    seen = await table(f":dice {face}\n/random draw fight 60, warn 35, surrender 5")
    assert seen.text == (
        f"gm · {outcome} · 1d100 ({face})\n"
        "fight 60% (1–60) · warn 35% (61–95) · surrender 5% (96–100)"
    )
    assert (await table.entries())[-1].dice == f"[[100,[{face}]]]"


async def test_the_longest_list_fits_a_message(table):
    outcomes = ", ".join(f"{'_' * 30}n{number} {number + 1}" for number in range(100))
    seen = await table(f"/random draw {outcomes}")
    assert len(seen.reply.text.shown) <= 2000
    assert seen.data["outcome"] in seen.text


async def test_a_position(table):
    seen = await table(":dice 3 1\n/random position 10 x 5-30 feet")
    assert seen.data == {"position": [3, 5]}
    assert "3, 5 feet" in seen.text


async def test_players_see_what_is_drawn_from_a_saved_table_and_nothing_else(game):
    assert (await game(WEATHER)).private
    seen = await game(":dice 6\n/random draw weather")
    assert seen.text == "gm · Weather: rain"
    assert "storm 11.1%" in (await game(":click GM view")).text
    assert "Only a GM" in (await game.refused("mira> :click Draw again")).text
    await game.refused("mira> /random list")
    assert await game.suggestions("mira> /random draw", "outcomes") == []
    assert await game.suggestions("/random draw", "outcomes") == ["Weather"]
    assert not [e for e in await game.entries() if e.audience == "public" and "storm" in e.text]


async def test_a_saved_table_is_edited_in_a_form_removed_and_restored(game):
    await game(WEATHER)
    assert (await game("/random save weather")).form.blanks[0].value.startswith("clear 5")
    await game(':fill outcomes:"fog\\nhail"')
    await game("/random remove weather")
    await game.refused("/random draw weather")
    await game("/undo")
    assert (await game("/random list")).labels == ["weather"]
    assert (await game(":dice 2\n:click weather")).data["outcome"] == "hail"


async def test_another_table_has_none_of_them(game):
    await game(f"{WEATHER}\n:channel crypt\n/table open system:3d6")
    await game.refused("/random draw weather")
