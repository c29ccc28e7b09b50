"""One SQLite file, with a connection that writes and another that reads."""

import sqlite3
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from pathlib import Path
from typing import Any

import aiosqlite

from storage import files, schema
from storage.backups import Backups, Reason
from storage.errors import StorageError
from storage.writer import LOCK_WAIT_MILLISECONDS, BatchingConnection, Write, Writer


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
async def open_database(path: Path, backups: Path | None = None) -> AsyncIterator[Database]:
    """Claim the file for this process, creating and migrating it as needed.

    An old format is first copied to the `backups` folder, by default one beside the file.
    """
    batch: list[Write] = []
    async with AsyncExitStack() as stack:
        with files.explained(f"open the database {path}"):
            stack.enter_context(files.claimed(path))
            _bring_up_to_date(path, Backups(path, backups))
            writing = await stack.enter_async_context(_connect(path, batch))
            await writing.executescript(files.DURABLE)
            reading = await stack.enter_async_context(_connect(path, batch))
            await reading.execute("PRAGMA query_only = ON")
        writer = Writer(writing, batch)
        stack.push_async_callback(writer.settled)
        yield Database(path, writer, reading)


def _bring_up_to_date(path: Path, backups: Backups) -> None:
    files.create(path)
    with files.connect(path) as connection:
        version = schema.version_of(connection)
        files.make_private(path)
        if version < schema.latest():
            if version:
                backups.take(Reason.UPGRADE)
            connection.executescript(files.DURABLE)
            schema.migrate(connection, version)


def _connect(path: Path, batch: list[Write]) -> aiosqlite.Connection:
    return aiosqlite.connect(
        path.absolute(),
        timeout=LOCK_WAIT_MILLISECONDS / 1000,
        isolation_level="IMMEDIATE",
        factory=partial(BatchingConnection, batch),
    )
