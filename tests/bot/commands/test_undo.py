import pytest

from storage.journal import UNDONE


@pytest.fixture
async def game(table):
    await table("""
        /table open 3d6
        mira> /character create Mira
        tam> /character create Tam
        /npc add Guard stats:"Agility 17" gear:"medieval sword"
    """)
    return table


async def wounds(table, who):
    return (await table(f"/sheet {who}")).data["wounds"]


async def test_undo_walks_back_one_change_at_a_time_and_keeps_the_record(game):
    await game("/damage Mira amount:2\n/damage Mira amount:3\n/roll d6")
    entries = len(await game.entries())
    assert "Mira takes 3 damage" in (await game("/undo")).text
    assert await wounds(game, "Mira") == 2
    await game.restart()
    await game("/undo")
    assert await wounds(game, "Mira") == 0
    assert len(await game.entries()) == entries + 2


async def test_a_player_undoes_only_their_own_change(game):
    await game("mira> /damage Mira amount:2\ntam> /damage Tam amount:4\nmira> /undo")
    assert (await wounds(game, "Mira"), await wounds(game, "Tam")) == (0, 4)


async def test_a_later_change_to_the_same_sheet_blocks_undo(game):
    await game("mira> /damage Mira amount:2\n/damage Mira amount:1")
    assert "Mira has been changed again" in (await game.refused("mira> /undo")).text


async def test_only_the_gm_undoes_what_the_dice_decided(game):
    await game(":dice 1 1 1 6 6 6 1 1 1\n/attack Mira who:Guard\nmira> :click Parry")
    assert await wounds(game, "Mira") == 4
    assert "only the GM" in (await game.refused("mira> /undo")).text
    assert "Parry" in " ".join((await game("/undo")).labels)
    assert await wounds(game, "Mira") == 0


async def test_a_gift_cannot_be_taken_back_by_its_giver(game):
    await game("/gear add rope who:Mira\nmira> /gear give Tam item:rope")
    assert "only the GM" in (await game.refused("mira> /undo")).text


async def test_undoing_the_gms_preparation_tells_the_players_nothing(game):
    assert (await game("/undo")).private
    assert (await game.entries())[-1].audience == "blind"
    await game.refused("/sheet Guard")


async def test_a_deleted_character_comes_back_unless_the_name_has_been_taken(game):
    await game("mira> /character delete Mira\nmira> :click Delete\nmira> /undo")
    assert (await game("mira> /sheet")).card.title == "Mira"
    await game("mira> /character delete Mira\nmira> :click Delete\ntam> /character rename Mira")
    assert "already a character" in (await game.refused("mira> /undo")).text


async def test_closing_a_table_can_be_undone(game):
    await game("/table close\n/undo")
    assert await wounds(game, "Guard") == 0


async def test_a_new_gm_cannot_undo_into_the_last_table(game):
    await game("/table close\nrival> :admin\nrival> /table open 3d6\nrival> /undo")
    assert "nothing" in (await game.refused("rival> /undo")).text


async def test_an_undone_slip_is_struck_out(game):
    await game("/damage Mira amount:2\n/damage Mira amount:9\n/undo")
    latest = [(entry.kind, entry.void) for entry in await game.entries()][-3:]
    assert latest == [("change", 0), ("change", UNDONE), ("notice", 0)]
