"""A seat stored before seats named their table."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.formats import FOLDER
from tests.support.table import Table

CLOSE = """UPDATE documents SET key = 'closed:' || json_extract(body, '$.id'),
    body = json_set(body, '$.open', json('false')) WHERE kind = 'table'"""
FORGET_PLAY = "UPDATE entries SET table_id = NULL"


@pytest.mark.parametrize(
    ("changes", "party"),
    [([], ["Mira"]), ([CLOSE], ["Mira"]), ([CLOSE, FORGET_PLAY], [])],
    ids=["open", "closed", "closed, and never played at"],
)
async def test_it_goes_to_the_table_that_it_was_used_at(tmp_path, changes, party):
    path = shutil.copy(FOLDER / "format-0005.sqlite", tmp_path / "old.db")
    with closing(sqlite3.connect(path)) as connection, connection:
        for change in changes:
            connection.execute(change)
    table = Table(path)
    await table.open()
    if changes:
        await table("/table open system:3d6")
    assert (await table("/gm party")).data["party"] == party
    await table.close()
