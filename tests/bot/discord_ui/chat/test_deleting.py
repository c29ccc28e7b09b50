"""What is deleted in Discord leaves the transcript, whatever state the bot was in."""

import sqlite3
from contextlib import closing

import pytest

from bot.core.table import Table
from bot.services.chat import backlog
from storage import database


async def exported(person, **options):
    (file,) = (await person("/transcript export", format="md", **options)).files.values()
    return file.decode()


async def open_tables(server):
    rows = await server.database.fetch("SELECT body FROM documents WHERE kind = 'table'")
    return [t.channel for (body,) in rows if (t := Table.model_validate_json(body)).open]


@pytest.fixture
async def deleted_while_away(server):
    """Session 1 of three had a line that was deleted, and one edited, while the bot was down."""
    regret, typo = await server.mira.say("my Old ADDRESS"), await server.mira.say("a tpyo")
    for _ in range(2):
        await server.gm("/session end")
        await server.mira.say("a later session")
    await server.stop()
    await server.mira.member.delete(regret)
    await server.mira.member.edit(typo, "a typo")
    await server.start()


@pytest.mark.logs_errors
@pytest.mark.parametrize("recovery", ["round", "export", "command"])
async def test_changes_made_while_the_database_is_locked_apply_once_it_is_free(
    server, words, monkeypatch, recovery
):
    monkeypatch.setattr(database, "LOCK_WAIT_MILLISECONDS", 0)
    await server.restart()
    regret, typo = await server.mira.say("a regret"), await server.mira.say("a tpyo")
    cellar = await server.thread("cellar")
    await server.mira.at(cellar).say("in the cellar")
    await server.allow(server.channel, read_message_history=False)  # so no recheck can help
    with closing(sqlite3.connect(server.path)) as other:
        other.execute("BEGIN IMMEDIATE")
        await server.mira.member.delete(regret)
        await server.mira.member.edit(typo, "a typo")
        server.env.backend.delete_channel(cellar.id)
        await server.wait(hours=0)
    assert len(await words()) == 3
    if recovery == "export":
        assert "regret" not in await exported(server.gm)
    else:
        await (server.wait(hours=0) if recovery == "round" else server.tom("/roll", dice="d6"))
    assert await words() == ["a typo"]


async def test_an_old_session_is_checked_in_the_rounds(server, deleted_while_away, words):
    assert "my Old ADDRESS" in await words()
    await server.wait(hours=0)
    assert (await words())[:2] == ["a typo", "a later session"]
    asked = len(server.env.backend.http_requests)
    await server.wait(hours=0)
    assert len(server.env.backend.http_requests) == asked


async def test_a_round_checks_only_so_much(server, deleted_while_away, words, monkeypatch):
    monkeypatch.setattr(backlog, "REQUESTS_PER_TICK", 1)
    await server.wait(hours=0)
    assert "my Old ADDRESS" in await words()
    for _ in range(2):
        await server.wait(hours=0)
    assert "my Old ADDRESS" not in await words()


@pytest.mark.parametrize("session", ["1", "All"])
async def test_an_export_checks_its_sessions_first(server, deleted_while_away, session):
    text = await exported(server.tom, session=session)
    assert "ADDRESS" not in text
    assert "a typo" in text


async def test_so_does_an_export_from_another_channel(server, deleted_while_away):
    await server.gm("/table close")
    elsewhere = server.gm.at(server.guild.create_text_channel("lounge"))
    text = await exported(elsewhere, table="table", session="all")
    assert "ADDRESS" not in text
    assert "a typo" in text


async def test_its_author_can_remove_any_line_even_at_a_closed_table(
    server, deleted_while_away, words
):
    await server.gm("/table close")
    assert "No such line" in (await server.tom("/unsay", words="old address")).text
    asked = await server.mira("/unsay", words="address old")
    assert "my Old ADDRESS" in asked.text
    await server.mira.click(asked, "Take it back")
    several = await server.mira("/unsay", words="later")
    await server.mira.click(await server.mira.click(several, "a later"), "Take it back")
    await server.restart()
    await server.wait(hours=0)
    assert await words() == ["a typo", "a later session"]


@pytest.mark.parametrize("while_away", [False, True])
async def test_a_deleted_thread_takes_its_chat_but_not_its_dice(server, words, while_away):
    cellar, attic = await server.thread("cellar"), await server.thread("attic")
    await server.mira.at(cellar).say("Dark. [[1d1]]", attachments=[("map.png", b"a map")])
    await server.mira.at(cellar)("/say", words="Very dark.")
    await server.mira.at(attic).say("Dusty.")
    if while_away:
        await server.stop()
    server.env.backend.delete_channel(cellar.id)
    await (server.start() if while_away else server.env.settle())
    assert await words() == ["Dusty."]
    assert await server.database.fetch("SELECT * FROM images") == []
    assert [e.kind for e in await server.entries() if e.thread == cellar.id] == ["roll"]
    assert "cellar" not in await exported(server.gm)


@pytest.mark.parametrize("while_away", [False, True])
async def test_a_deleted_channel_closes_its_tables_and_their_record_is_kept(
    server, words, while_away
):
    cellar, side = await server.thread("cellar"), await server.thread("side game")
    await server.gm.at(side)("/table open", system="3d6")
    for place in (server.channel, cellar, side):
        await server.mira.at(place).say(f"in {place.name}")
    backend = server.env.backend
    if while_away:
        await server.stop()
    for thread in (cellar, side):  # they go with their channel, with no event of their own
        del backend.channels[thread.id]
        backend.get_guild(server.guild.id).thread_ids.remove(thread.id)
    backend.delete_channel(server.channel.id)
    if while_away:
        await server.start()
        await server.wait(hours=0)
    await server.env.settle()
    assert await open_tables(server) == []
    assert await words() == ["in table", "in cellar", "in side game"]
