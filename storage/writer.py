"""The one writer. Work that arrives together shares a commit."""

import asyncio
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import aiosqlite

from storage.errors import StorageError


class Write(NamedTuple):
    sql: str
    values: Sequence[object]


class Writer:
    def __init__(self, connection: aiosqlite.Connection) -> None:
        self._connection = connection
        self._queued: list[Write] = []
        self._waiting: list[asyncio.Future[None]] = []
        self._task: asyncio.Task[None] | None = None
        self.on_failure: list[Callable[[], None]] = []

    def commit(self, writes: Sequence[Write]) -> asyncio.Future[None]:
        """Queue `writes` at once. The future ends when they and all earlier ones are on disk."""
        done = asyncio.get_running_loop().create_future()
        if not writes and self._task is None:
            done.set_result(None)
            return done
        self._queued.extend(writes)
        self._waiting.append(done)
        if self._task is None:
            self._task = asyncio.create_task(self._drain(), name="database writer")
        return done

    async def settled(self) -> None:
        """Wait until everything queued so far has been committed or refused."""
        with suppress(StorageError):
            await self.commit(())

    async def _drain(self) -> None:
        try:
            while self._waiting:
                writes, waiting = self._queued, self._waiting
                self._queued, self._waiting = [], []
                try:
                    await self._transact(writes)
                except Exception as error:
                    with suppress(sqlite3.Error):
                        await self._connection.rollback()
                    self._fail(waiting, error)
                else:
                    for done in waiting:
                        if not done.done():
                            done.set_result(None)
        finally:
            self._task = None

    async def _transact(self, writes: list[Write]) -> None:
        if not writes:
            return
        # Each call is a hop to SQLite's thread, so like statements travel together.
        for sql, run in groupby(writes, key=itemgetter(0)):
            await self._connection.executemany(sql, [values for _sql, values in run])
        await self._connection.commit()

    def _fail(self, waiting: list[asyncio.Future[None]], cause: Exception) -> None:
        # Work queued since may rest on what was just lost, so it fails too.
        waiting += self._waiting
        self._queued, self._waiting = [], []
        for forget in self.on_failure:
            forget()
        for done in waiting:
            if not done.done():
                error = StorageError(str(cause))
                error.__cause__ = cause
                done.set_exception(error)
