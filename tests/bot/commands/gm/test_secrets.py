import pytest

from bot.core.audience import EVERYONE, view
from bot.core.call import Call


async def players_edition(table):
    return "\n".join(seen.text for e in await table.entries() if (seen := view(EVERYONE, e)))


async def test_the_gm_reads_secret_and_blind_rolls_newest_first(party):
    await party("mira> /roll d6 first visibility:secret\ntom> /roll d6 open")
    seen = await party(":wait 2h\ntom> /roll d6 second visibility:blind\n/gm secrets")
    assert seen.private
    assert seen.text.index("second") < seen.text.index("first")
    assert "mira · secret · 2 hours ago" in seen.text
    assert "open" not in seen.text
    await party.refused("mira> /gm secrets")


async def test_older_secrets_are_a_tap_away(party):
    await party("\n".join(f"/roll d6 try{letter} visibility:secret" for letter in "abcdefghij"))
    assert "trya" not in (await party("/gm secrets")).text
    older = await party(":click Older")
    assert "trya" in older.text
    assert "Older" not in older.labels


async def test_one_tables_gm_cannot_reach_another_tables_secrets(party):
    await party("mira> /roll d6 hush visibility:blind\n/gm note hush")
    _list, roll = await party.suggestions("/gm reveal", "roll")
    await party("ann> :admin\n:channel crypt\nann> /table open 3d6")
    for line in ("/gm secrets", "/gm note"):
        assert "hush" not in (await party(f"ann> {line}")).text
    for line in (f"/gm reveal {roll}", f"/gm void {roll}"):
        await party.refused(f"ann> {line}")
    await party(":channel table")
    await party.refused("ann> /gm secrets")
    assert await party.suggestions("ann> /gm reveal", "roll") == ["(list them)"]


async def test_secrets_do_not_pass_to_the_next_table_in_a_channel(party):
    await party("mira> /roll d6 hush visibility:blind\n/table close\nann> :admin")
    assert "hush" not in (await party("ann> /table open 3d6\nann> /gm secrets")).text


async def test_a_reveal_shows_the_original_dice(party):
    await party(":dice 6 5 2\nmira> /check Watch visibility:blind")
    blind = (await party.entries())[-1]
    assert "Watch" not in await players_edition(party)
    assert (await party("/gm reveal")).private
    seen = await party(":dice 1 1 1\n:click Merrin · Watch")
    assert not seen.private
    assert "gm reveals a blind roll by mira" in seen.text
    assert "Success by 1" in seen.text
    assert view(EVERYONE, (await party.entries())[-2]).dice == blind.dice == "[[6,[6,5,2]]]"
    assert "already" in (await party.refused(":click Merrin · Watch")).text


async def test_a_reveal_keeps_an_npcs_scores_hidden(party):
    await party('/npc add Guard stats:"Perception 17"\n:dice 1 1 1')
    seen = await party("/check Watch who:Guard visibility:secret\n/gm reveal guard watch")
    assert "Success" in seen.text
    assert "17" not in seen.text + await players_edition(party)


async def test_words_that_fit_several_rolls_reveal_none(party):
    await party("/roll d6 door visibility:secret\n/roll d8 door visibility:secret")
    assert len((await party("/gm reveal door")).labels) == 2
    assert "door" not in await players_edition(party)
    await party.refused("/gm reveal window")


async def test_a_void_roll_is_marked_and_can_count_again(party):
    await party(":dice 6\nmira> /roll d6 cocked")
    seen = await party('/gm void cocked reason:"on the floor"')
    assert "gm voids a roll by mira · on the floor" in seen.text
    assert (await party.entries())[-2].void
    await party.refused("/gm void cocked")
    await party("/gm void cocked restore:true")
    assert not any(entry.void for entry in await party.entries())


async def test_voiding_a_secret_keeps_it_secret(party):
    seen = await party("mira> /roll d6 hush visibility:secret\n/gm void hush")
    assert seen.private
    assert "hush" not in await players_edition(party)


@pytest.mark.parametrize(
    "line",
    [
        "/gm note hush *now*",
        "/roll d6 hush visibility:secret",
        "mira> /roll d6 hush visibility:blind",
        "mira> /random draw hush, hush up visibility:secret",
        "/npc add Hush\n/check Watch who:Hush visibility:blind",
    ],
)
async def test_what_is_hidden_is_in_the_gms_edition_alone(party, line):
    await party(line)
    [gms] = (await party("/transcript export format:md edition:gm")).files
    assert b"hush" in gms.content.lower()
    assert "hush" not in (await players_edition(party)).lower()


async def test_notes_are_read_back(party):
    seen = await party("/gm note The abbot *lies*\n/gm note")
    assert seen.private
    assert "The abbot *lies*" in seen.text
    await party.refused("mira> /gm note")


async def test_the_overview_has_the_party_the_npcs_and_what_is_awaited(party):
    await party('/npc add Thug stats:"Strength 14" count:2\n/damage who:"Thug 2" amount:3')
    seen = await party("/gm request Watch players:Aldith\n/gm party")
    assert seen.private
    assert "Merrin · 11/11 · mira" in seen.text
    assert "Thug 1 · 12/12\nThug 2 · 9/12\nStrength 14\n" in seen.text
    assert "Aldith to roll Watch." in seen.text


async def test_a_note_is_deleted_only_after_confirming(party):
    await party("/gm note The abbot lies\n/gm note The well is dry\n/gm note\n:click The abbot")
    assert "abbot" in (await party(":click Keep it")).text
    await party(":click The abbot\n:click Delete for good")
    exported = (await party("/transcript export format:md edition:gm")).files[0].content
    assert b"abbot" not in exported
    assert b"The well is dry" in exported


async def test_another_tables_gm_cannot_delete_a_note(party):
    await party("/gm note The abbot lies")
    note = (await party.entries())[-1]
    await party(":channel crypt\n/table open 3d6")
    delete = Call("note-delete", {"action": note.action, "confirmed": True})
    assert not (await party.dispatcher.run(party.room.request("gm"), delete)).ok
    assert note in await party.entries()
