"""The database of a running bot, which must not go on without it."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

from bot.config import Config
from storage.database import Database, open_database
from storage.errors import StorageError

_WATCH_SECONDS = 0.5


@asynccontextmanager
async def watched_database(config: Config, stop: Callable[[], object]) -> AsyncIterator[Database]:
    """Calls `stop` if the files are moved or deleted. Leaving then raises, to say why."""
    async with open_database(config.database, config.backups.folder) as database:
        watching = asyncio.create_task(_watch(database, stop), name="database watch")
        try:
            yield database
        finally:
            watching.cancel()
            await asyncio.wait([watching])


async def _watch(database: Database, stop: Callable[[], object]) -> None:
    while not database.watch.gone():
        if database.writer.log_owed:  # it holds erased words, which an export was reading past
            with suppress(StorageError):
                await database.writer.empty_log()
        await asyncio.sleep(_WATCH_SECONDS)
    stop()
