"""Purging a server's data, a stated time after the bot is removed from it."""

import logging
from collections.abc import Set

from bot.core.dispatcher import Dispatcher
from storage import servers
from storage.erasure import sweep

DAY = 86_400_000

log = logging.getLogger(__name__)


async def removed(dispatcher: Dispatcher, server: int, now: int) -> None:
    database = dispatcher.host.database
    # A clock that is behind would shorten the wait. `review` corrects for one that is ahead.
    at = max(now, database.clock.milliseconds())
    await database.writer.commit([servers.mark_removed(server, at)])
    log.info(
        "Removed from server %d. Its data will be purged in %d days unless I am invited back.",
        server,
        dispatcher.host.limits.purge_after_days,
    )


async def invited(dispatcher: Dispatcher, server: int) -> None:
    await dispatcher.host.database.writer.commit([servers.mark_present(server)])
    log.info("Added to server %d.", server)


async def review(dispatcher: Dispatcher, present: Set[int]) -> None:
    """Act on Discord's whole list of the bot's servers, which shows what changed while it was off.

    This is the only way to a purge, so none happens unless Discord has just confirmed the removal.
    """
    database = dispatcher.host.database
    now = database.clock.milliseconds()
    removals = await servers.removals(database)
    for server in await servers.stored(database) - present - removals.keys():
        await removed(dispatcher, server, now)
    for server, since in removals.items():
        if server in present:
            await invited(dispatcher, server)
        elif since > now:
            await database.writer.commit([servers.mark_removed(server, now)])
        elif now - since >= dispatcher.host.limits.purge_after_days * DAY:
            try:
                await servers.purge(database, server)
            finally:
                dispatcher.servers.forget(server)
            await sweep(database)
            log.info("Purged the data of server %d.", server)
