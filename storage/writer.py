"""The one writer. Work that arrives together shares a commit."""

import asyncio
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

import aiosqlite

from storage.errors import StorageError
from storage.files import Watch

LOCK_WAIT_MILLISECONDS = 1500  # well inside Discord's three seconds
_READER_WAIT_MILLISECONDS = 100  # commits wait for as long as a checkpoint does


class Write(NamedTuple):
    sql: str
    values: Sequence[object]


class BatchingConnection(sqlite3.Connection):
    """Its `commit` first runs `batch`, so a whole transaction is one trip to aiosqlite's thread."""

    def __init__(self, batch: list[Write], *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._batch = batch

    def commit(self) -> None:
        try:
            for sql, run in groupby(self._batch, key=itemgetter(0)):
                self.executemany(sql, [values for _sql, values in run])
            super().commit()
        except Exception:
            with suppress(sqlite3.Error):
                self.rollback()
            raise
        finally:
            self._batch.clear()


class Writer:
    def __init__(self, connection: aiosqlite.Connection, batch: list[Write], watch: Watch) -> None:
        """`connection` is over a `BatchingConnection` that was given the same `batch`."""
        self._connection = connection
        self._batch = batch
        self._watch = watch
        self._queued: list[Write] = []
        self._waiting: list[asyncio.Future[None]] = []
        self._task: asyncio.Task[None] | None = None
        self.on_failure: list[Callable[[], None]] = []
        self.log_owed = False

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

    async def commit_in_batches(self, writes: Sequence[Write], size: int = 100) -> None:
        """For long work, so that other commands can get in between."""
        for start in range(0, len(writes), size):
            await self.commit(writes[start : start + size])

    async def settled(self) -> None:
        """Wait until everything queued so far has been committed or refused."""
        with suppress(StorageError):
            await self.commit(())

    async def empty_log(self) -> None:
        """Fold the write-ahead log into the database. A long read leaves that `log_owed`.

        Before SQLite 3.51.3, a checkpoint on another connection can race a commit and lose it.
        """
        run = self._connection.execute_fetchall
        try:
            await run(f"PRAGMA busy_timeout = {0 if self.log_owed else _READER_WAIT_MILLISECONDS}")
            self.log_owed = True
            ((busy, _, _),) = await run("PRAGMA wal_checkpoint(TRUNCATE)")
            self.log_owed = bool(busy)
        except sqlite3.Error as error:
            raise StorageError(str(error)) from error
        finally:
            await run(f"PRAGMA busy_timeout = {LOCK_WAIT_MILLISECONDS}")

    async def _drain(self) -> None:
        try:
            while self._waiting:
                writes, waiting = self._queued, self._waiting
                self._queued, self._waiting = [], []
                try:
                    await self._transact(writes)
                except Exception as error:
                    self._fail(waiting, error)
                else:
                    for done in waiting:
                        if not done.done():
                            done.set_result(None)
        finally:
            self._task = None

    async def _transact(self, writes: list[Write]) -> None:
        if writes:
            self._require_in_place()
            self._batch += writes
            await self._connection.commit()
            self._require_in_place()

    def _require_in_place(self) -> None:
        if self._watch.gone():
            raise StorageError("the database has been moved or deleted")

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
