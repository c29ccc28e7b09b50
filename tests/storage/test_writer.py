import asyncio

import pytest

from storage import documents
from storage.database import open_database
from storage.errors import StorageError
from storage.writer import Write


def note(key):
    return documents.put(1, "note", key, "{}", None)


async def test_work_that_arrives_together_shares_one_commit(tmp_path):
    async with open_database(tmp_path / "a.db") as database:
        statements = []
        await database.writer._connection.set_trace_callback(statements.append)
        await asyncio.gather(*(database.writer.commit([note(str(n))]) for n in range(50)))
        assert statements.count("COMMIT") == 1
        assert len(await documents.load(database, 1)) == 50


async def test_a_failed_commit_keeps_nothing_and_fails_what_was_queued_behind_it(tmp_path):
    async with open_database(tmp_path / "a.db") as database:
        failing = database.writer.commit(
            [note("half"), Write("INSERT INTO nowhere VALUES (?)", [1])]
        )
        await asyncio.sleep(0)
        behind = database.writer.commit([note("built on it")])
        for refused in (failing, behind):
            with pytest.raises(StorageError, match="nowhere"):
                await refused
        await database.writer.commit([note("later")])
        assert await documents.load(database, 1) == [("note", "later", "{}")]
