"""The small parts of a running bot: its log, its logins, its chores and its commands."""

import asyncio
import logging

import pytest

from bot.config import Config
from bot.hosting import upkeep
from bot.hosting.application import Logins
from bot.hosting.logs import Redacting
from storage import documents, search
from storage.erasure import sweep
from storage.errors import StorageError
from storage.snapshot import open_snapshot
from storage.writer import Write
from tests.support.loopback import until

DAY = 86_400


def test_the_log_hides_secrets_even_in_a_traceback():
    error = OSError("POST /api/v10/webhooks/12/hook-Secret_1?wait=1 with Bot my.bot.token")
    record = logging.makeLogRecord(
        {
            "msg": "Could not reach %s",
            "args": ("/interactions/34/aW50ZXJhY3Rpb24/callback",),
            "exc_info": (OSError, error, None),
        }
    )
    line = Redacting("my.bot.token").format(record)
    assert "/interactions/34/[hidden]/callback" in line
    assert "/webhooks/12/[hidden]?wait=1 with Bot [hidden]" in line


@pytest.mark.parametrize("shards", [1, 3, 16])
def test_a_day_of_crashing_every_second_leaves_logins_to_spare(shards):
    remaining, now = 1000, 0
    while (now := now + Logins(1000, remaining, DAY - now).pause(shards) + 1) < DAY:
        remaining -= shards
    assert 20 <= remaining < 20 + 2 * shards


def test_ordinary_restarts_do_not_wait():
    assert Logins(1000, 900, DAY).pause(1) == 0


@pytest.mark.logs_errors
async def test_a_chore_that_fails_is_tried_again(monkeypatch, caplog):
    monkeypatch.setattr(upkeep, "INTERVAL_SECONDS", 0)
    faults, done = [StorageError("The disk is full."), KeyError("a bug")], asyncio.Event()

    async def chore():
        if faults:
            raise faults.pop()
        done.set()

    async with asyncio.timeout(30), upkeep.hourly("sweeping", chore):
        await done.wait()
    assert caplog.text.count("The sweeping failed") == 2


@pytest.mark.parametrize("keep", [0, 7])
async def test_the_daily_chore_clears_deleted_words_from_every_file(table, tmp_path, keep):
    def holders():
        return [path for path in tmp_path.rglob("*.db*") if b"xylophon" in path.read_bytes()]

    database = table.dispatcher.host.database
    await table("/table open system:3d6\nmira> I hide the xylophone.")
    await search.catch_up(database)
    await database.writer.commit([Write("DELETE FROM entries WHERE user_name = 'mira'", ())])
    assert holders()
    await upkeep.back_up(database, Config(backups={"keep": keep}))
    assert not holders()
    assert len(list(tmp_path.glob("backups/*"))) == bool(keep)


async def test_a_log_that_an_export_was_reading_is_emptied_once_it_ends(tmp_path, monkeypatch):
    monkeypatch.setattr(upkeep, "_WATCH_SECONDS", 0.01)
    path = tmp_path / "a.db"
    async with upkeep.watched_database(Config(database=path), pytest.fail) as database:
        await database.writer.commit([documents.put(1, "note", "1", "xylophone", None)])
        with open_snapshot(path):
            await database.writer.commit([documents.put(1, "note", "1", None, None)])
            await sweep(database)
            assert b"xylophone" in (tmp_path / "a.db-wal").read_bytes()
        await until(lambda: not (tmp_path / "a.db-wal").stat().st_size)
    assert b"xylophone" not in path.read_bytes()
