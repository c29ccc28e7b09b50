"""Clearing what deleted rows leave behind in the search index and the write-ahead log."""

from storage import search
from storage.database import Database


async def sweep(database: Database) -> None:
    await search.compact(database)
    await database.writer.empty_log()
