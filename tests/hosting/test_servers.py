"""A server's data as a whole: purged after the bot leaves, or moved to another shard."""

import asyncio
import os
import shutil
import time
from email.utils import formatdate
from pathlib import Path

import pytest

from bot.hosting import retention
from bot.hosting.retention import DAY
from bot.terminal.room import id_of
from storage import servers, transfer
from storage.backups import Backups, Reason
from storage.errors import StorageError
from tests.formats import FOLDER
from tests.support.databases import CAMPAIGN, dump, query, rows_of
from tests.support.loopback import Bot, until

HOME, AWAY = id_of("server", "home"), id_of("server", "away")
TWO_SERVERS = f"{CAMPAIGN.replace('xylophone', 'zeppelin')}\n:server away\n{CAMPAIGN}"


async def review(table, present, day):
    table.database.clock.set(day * DAY / 1000)
    await retention.review(table.dispatcher, present)


async def test_a_purge_takes_one_servers_all_and_not_before_its_time(table, monkeypatch):
    monkeypatch.setitem(servers._PURGE_BATCHES, "entries", 2)
    await table(TWO_SERVERS)
    await table("/transcript search xylophone")  # which brings the index up to date
    home = rows_of(table.path, HOME)
    for day in (0, 29):
        await review(table, {HOME}, day)
        assert "Guard" in (await table("/sheet who:Guard")).text

    await review(table, {HOME}, 30.001)
    assert rows_of(table.path, AWAY) == {}
    assert rows_of(table.path, HOME) == home
    await table.refused("/sheet who:Guard")
    on_disk = b"".join(path.read_bytes() for path in table.path.parent.glob("play.db*"))
    assert b"zeppelin" in on_disk
    assert b"xylophon" not in on_disk


async def test_the_wait_starts_afresh_after_a_new_invite(table):
    await table(CAMPAIGN)
    for day, present in ((0, set()), (40, {HOME}), (41, set()), (70, set())):
        await review(table, present, day)
    assert "entries" in rows_of(table.path, HOME)


async def test_every_table_is_reached_by_a_purge(table):
    unreached = """
        SELECT name FROM pragma_table_list t WHERE type = 'table' AND name NOT LIKE 'sqlite%'
        AND NOT EXISTS (SELECT 1 FROM pragma_table_info(t.name) WHERE name = 'server')"""
    assert query(table.path, unreached) == [("indexed",)]  # one number, for the search index


async def test_only_a_lasting_removal_is_purged_by_the_running_bot(discord, tmp_path):
    names = ("kicked", "back", "back unseen", "in outage", "kicked unseen")
    kicked, back, back_unseen, in_outage, kicked_unseen = places = [*map(discord.server, names)]

    def waiting():
        return {server for (server,) in bot.query("SELECT server FROM removals")}

    async with Bot(discord, tmp_path) as bot:
        await asyncio.gather(*(place.person("mira").slash("roll", dice="d6") for place in places))
        in_outage.suffer_outage()
        for place in (kicked, back, back_unseen):
            place.remove_bot()
        await until(lambda: waiting() == {kicked.id, back.id, back_unseen.id})
        back.invite_bot()
        await until(lambda: back.id not in waiting())
        await bot.stop()

        kicked_unseen.remove_bot()
        back_unseen.invite_bot()
        query(bot.database, "UPDATE removals SET at = at - ?", 31 * DAY)
        discord.fail("GET", "/users/@me/guilds", 503)
        await bot.start()
        await bot.logs("Could not list my servers")
        await bot.stop()
        assert len(bot.query("SELECT * FROM entries")) == len(places)

        await bot.start()
        await until(lambda: waiting() == {kicked_unseen.id})
        kept = {server for (server,) in bot.query("SELECT server FROM entries")}
    assert kept == {place.id for place in places} - {kicked.id}
    assert not bot.errors


async def test_a_clock_a_year_fast_purges_nothing_and_expires_no_backup(
    discord, server, tmp_path, monkeypatch
):
    async with Bot(discord, tmp_path) as bot:
        await server.person("mira").slash("roll", dice="d6")
        server.remove_bot()
        await bot.logs("Removed from")
        await bot.stop()
        # All that happened a year ago by the bot's clock, and just now by Discord's.
        then, backups = time.time() - 365 * 86_400, Backups(bot.database)
        query(bot.database, "UPDATE removals SET at = ?", int(then * 1000))
        query(bot.database, "INSERT INTO removals VALUES (1, ?)", int(then * 1000) - 31 * DAY)
        os.utime(safety := backups.take(Reason.UPGRADE), (then, then))
        monkeypatch.setattr(
            "aiohttp.web_response.rfc822_formatted_time", lambda: formatdate(then, usegmt=True)
        )
        since = len(bot.log)
        await bot.start()
        await bot.logs("Backed up", since)
        await bot.logs("Purged the data of server 1.")
        await bot.stop()
    assert "minutes ahead of Discord's" in bot.log
    assert "entries" in rows_of(bot.database, server.id)
    assert safety.exists()


@pytest.mark.parametrize("error", [-365, 365])
async def test_a_removal_noted_by_a_wrong_clock_waits_its_true_time(table, error):
    await table(CAMPAIGN)
    table.database.clock.set(1000 * DAY / 1000)
    await retention.removed(table.dispatcher, HOME, (1000 + error) * DAY)
    for day, kept in ((1000, True), (1029, True), (1031, False)):
        await review(table, set(), day)
        assert ("entries" in rows_of(table.path, HOME)) is kept


def test_a_moved_server_arrives_whole_beside_the_others(play, tablescribe):
    play("a.db", TWO_SERVERS)
    play("b.db", f":server third\n{CAMPAIGN}")
    third = id_of("server", "third")
    before = rows_of("a.db", HOME), rows_of("a.db", AWAY), rows_of("b.db", third)

    assert tablescribe("move", HOME, "--db", "a.db", "--to", "b.db").status == 0
    assert (rows_of("b.db", HOME), rows_of("a.db", AWAY), rows_of("b.db", third)) == before
    assert rows_of("a.db", HOME) == {}
    assert "Mira" in play("b.db", "/undo")
    assert "I try the" in play("b.db", "/transcript search zeppelin")


def test_a_move_carries_pictures_messages_and_all(play, tablescribe):
    shutil.copy(FOLDER / "format-0005.sqlite", "a.db")
    play("a.db", "")  # which upgrades it
    ((server,),) = query("a.db", "SELECT server FROM images")
    before = rows_of("a.db", server)
    assert tablescribe("move", server, "--db", "a.db", "--to", "b.db").status == 0
    assert (rows_of("a.db", server), rows_of("b.db", server)) == ({}, before)


def test_a_move_overwrites_only_when_told_to(play, tablescribe):
    play("a.db", CAMPAIGN)
    play("b.db", "/roll d6 stray")
    campaign, before = rows_of("a.db", HOME), (dump("a.db"), dump("b.db"))
    move = ("move", HOME, "--db", "a.db", "--to", "b.db")
    assert "--replace" in tablescribe(*move).output
    assert (dump("a.db"), dump("b.db")) == before
    assert tablescribe(*move, "--replace").status == 0
    assert rows_of("b.db", HOME) == campaign
    assert [dump(kept) for kept in Backups(Path("b.db")).listed(Reason.MOVE)] == [before[1]]


@pytest.mark.parametrize("options", [(), ("--replace",)])
@pytest.mark.parametrize("played_on", ["a.db", "b.db"])
def test_play_after_an_interrupted_move_outlives_its_finishing(
    play, tablescribe, monkeypatch, played_on, options
):
    def fail(*_):
        raise StorageError("The disk went away.")

    play("a.db", CAMPAIGN)
    move = ("move", "--shard", 0, 1, "--db", "a.db", "--to", "b.db")
    with monkeypatch.context() as patch:
        patch.setattr(transfer, "delete", fail)
        assert tablescribe(*move).status == 2
    play(played_on, "/roll d6 meanwhile")
    latest = rows_of(played_on, HOME)
    latest.pop("arrivals", None)
    assert tablescribe(*move, *options) == (0, "Moved 1 server to b.db.\n")
    assert (rows_of("a.db", HOME), rows_of("b.db", HOME)) == ({}, latest)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("--db a.db --to b.db", "Say what to move"),
        (f"{2**70} --db a.db --to b.db", "has nothing for server"),
        ("--shard 2 2 --db a.db --to b.db", "below the count"),
        (f"{HOME} --db a.db --to a.db --replace", "the database that they are in"),
        (f"{HOME} --db b.db --to a.db", "no such file"),
    ],
)
def test_a_mistaken_move_changes_nothing(play, tablescribe, arguments, complaint):
    play("a.db", "/roll d6")
    before = dump("a.db")
    status, output = tablescribe("move", *arguments.split())
    assert status == 2
    assert complaint in output
    assert dump("a.db") == before
    assert not Path("b.db").exists()


async def test_one_process_with_two_shards_is_split_into_two(discord, tmp_path, tablescribe):
    places = [discord.server(f"Shard {n}", shard=(n, 2)) for n in range(2)]
    players = [place.person("mira") for place in places]
    first, second = folders = tmp_path / "first", tmp_path / "second"

    discord.advised_shards = 2
    async with Bot(discord, first):
        assert len(discord.gateway.sessions) == 2
        for n, player in enumerate(players):
            await player.slash(
                "character create", name=f"Hero{n}", system="3d6", scores="Agility 9"
            )

    zero, one = (Bot(discord, folders[n], f"shard_count = 2\nshard_ids = [{n}]") for n in range(2))
    async with zero:
        assert "--to ITS_DATABASE --shard 1 2" in zero.log

    move = ("move", "--shard", 1, 2, "--db", first / "bot.db", "--to", second / "bot.db")
    assert (await asyncio.to_thread(tablescribe, *move)).output.startswith("Moved 1 server ")

    async with zero, one:
        for n, (bot, player) in enumerate(zip((zero, one), players, strict=True)):
            assert f"Hero{n}" in (await player.slash("check", what="Agility")).text
            assert bot.query("SELECT server, count(*) FROM entries GROUP BY 1") == [
                (places[n].id, 2)
            ]
            assert not bot.errors
    assert (zero.log + one.log).count("tablescribe move") == 1
    assert discord.count("PUT", "/applications/*/commands") == 1
