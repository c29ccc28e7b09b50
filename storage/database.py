"""One SQLite file, with a connection that writes and another that reads."""

import sqlite3
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import Any

import aiosqlite

from storage import schema
from storage.errors import StorageError
from storage.writer import Writer

LOCK_WAIT_SECONDS = 1.5  # well inside Discord's three

_DURABLE = """
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = FULL;
    PRAGMA foreign_keys = ON;
    PRAGMA secure_delete = ON;
"""


class Database:
    def __init__(self, path: Path, writer: Writer, reader: aiosqlite.Connection) -> None:
        self.path = path
        self.writer = writer
        self._reader = reader

    async def fetch(self, sql: str, values: Sequence[object] = ()) -> list[Any]:
        """The rows of a query, which sees every write queued before it."""
        await self.writer.settled()
        try:
            return list(await self._reader.execute_fetchall(sql, values))
        except sqlite3.Error as error:
            raise StorageError(str(error)) from error


@asynccontextmanager
async def open_database(path: Path) -> AsyncIterator[Database]:
    """Open the file, creating and migrating it as needed. Only its owner can read it."""
    async with AsyncExitStack() as stack:
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not path.exists():  # noqa: ASYNC240 - once, before anyone is waiting
                path.touch(mode=0o600)  # noqa: ASYNC240
            writing = await stack.enter_async_context(_connect(path))
            version = await schema.version_of(writing)
            await writing.executescript(_DURABLE)
            await schema.migrate(writing, version)
            reading = await stack.enter_async_context(_connect(path))
            await reading.execute("PRAGMA query_only = ON")
        except (OSError, sqlite3.Error, StorageError) as error:
            raise StorageError(f"Cannot open the database {path}: {error}.") from error
        writer = Writer(writing)
        stack.push_async_callback(writer.settled)
        yield Database(path, writer, reading)


def _connect(path: Path) -> aiosqlite.Connection:
    return aiosqlite.connect(path, timeout=LOCK_WAIT_SECONDS, isolation_level="IMMEDIATE")
