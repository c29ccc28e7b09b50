"""Work that the bot does by itself, once at the start and then every hour."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress

from bot.config import Config
from storage.backups import Backups
from storage.database import Database
from storage.errors import StorageError
from storage.sweeping import sweep

INTERVAL_SECONDS = 3600

log = logging.getLogger(__name__)


@asynccontextmanager
async def hourly(name: str, chore: Callable[[], Awaitable[None]]) -> AsyncIterator[None]:
    """Repeat a chore in the background. A failure is logged, and it is tried again next time."""

    async def repeat() -> None:
        while True:
            try:
                await chore()
            except StorageError as error:
                log.error("The %s failed, and will be tried in an hour. %s", name, error)
            except Exception:
                log.exception("The %s failed, and will be tried in an hour.", name)
            await asyncio.sleep(INTERVAL_SECONDS)

    task = asyncio.create_task(repeat(), name=name)
    try:
        yield
    finally:
        task.cancel()
        await asyncio.wait([task])


async def back_up(database: Database, config: Config) -> None:
    """The sweep keeps deleted words out of the backup, and is done even if backups are off."""
    backups = Backups(database.path, config.backups.folder, database.clock)
    if not await asyncio.to_thread(backups.has_todays):
        with suppress(StorageError):  # a database that cannot be written needs its backup most
            await sweep(database)
    if taken := await asyncio.to_thread(backups.keep_daily, config.backups.keep):
        log.info("Backed up to %s.", taken)
