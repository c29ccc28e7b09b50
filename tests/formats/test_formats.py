"""Every released format opens whole in today's code."""

import shutil

import pytest

from bot.core.document import KINDS
from storage import files, schema
from storage.backups import Backups, Reason
from tests.formats import FOLDER
from tests.support.databases import dump, query
from tests.support.table import Table

WORDS = "SELECT action, step, text, gm_text, dice FROM entries ORDER BY 1, 2"


@pytest.fixture(params=sorted(FOLDER.glob("*.sqlite")), ids=lambda path: path.stem)
def original(request, tmp_path):
    return shutil.copy(request.param, tmp_path / "original.db")


@pytest.fixture
async def table(original, tmp_path):
    table = Table(shutil.copy(original, tmp_path / "upgraded.db"))
    await table.open()
    yield table
    await table.close()


async def test_nothing_is_lost_and_everything_loads(table, original):
    assert query(table.path, WORDS) == query(original, WORDS)
    for name in ("documents", "sessions", "changes", "calls", "messages", "images"):
        count = f"SELECT count(*) FROM {name}"
        assert query(table.path, count) == query(original, count) != [(0,)]

    bodies = """SELECT kind, body FROM documents
        UNION SELECT kind, before FROM changes UNION SELECT kind, after FROM changes"""
    for kind, body in query(table.path, bodies):
        if body is not None:
            KINDS[kind].model_validate_json(body)
    with files.connect(table.path) as connection:
        files.verify(connection)

    upgraded = query(original, "PRAGMA user_version") != [(schema.latest(),)]
    kept = [dump(backup) for backup in Backups(table.path).listed(Reason.UPGRADE)]
    assert kept == ([dump(original)] if upgraded else [])


async def test_the_schema_is_that_of_a_new_database(table, tmp_path):
    """So a migration that is edited after its release is caught."""
    new = Table(tmp_path / "new.db")
    await new.open()
    await new.close()
    layout = "SELECT type, name, sql FROM sqlite_master ORDER BY 1, 2"
    assert query(table.path, layout) == query(new.path, layout)


async def test_play_carries_on(table):
    assert (await table("/sheet who:Mira")).data["wounds"] == 1
    await table("/undo")
    assert (await table("/sheet who:Mira")).data["wounds"] == 0
    assert "d8" in (await table("mira> /roll sword")).text
    assert "I try the" in (await table("/transcript search door")).text
    for form in ("html", "epub", "json", "md"):
        exported = await table(f"/transcript export format:{form} edition:gm session:all")
    assert b"The guard has the key" in exported.files[0].content
    assert (await table(":channel crypt\n/sheet who:Ghoul")).data["wounds"] == 0
