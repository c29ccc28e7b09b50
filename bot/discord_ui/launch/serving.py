"""The life of the bot's process: open the database, connect, keep it up, stop in good order."""

import asyncio
import logging
import signal
import time
from contextlib import suppress
from functools import partial

from bot.config import Config
from bot.core.dispatcher import dispatching
from bot.core.host import Host
from bot.discord_ui.launch import login
from bot.discord_ui.launch.client import HostedClient, LoginsLow
from bot.hosting import moving, upkeep
from bot.hosting.application import Application, Logins, Verdict
from bot.hosting.upkeep import watched_database

log = logging.getLogger(__name__)


async def serve(config: Config) -> None:
    """Run until SIGTERM or Ctrl-C. Work in hand is finished, unless the signal comes twice."""
    running = asyncio.create_task(_run(config), name="bot")
    for stop in (signal.SIGINT, signal.SIGTERM):
        with suppress(NotImplementedError):  # on Windows, asyncio itself cancels on Ctrl-C
            asyncio.get_running_loop().add_signal_handler(stop, running.cancel)
    with suppress(asyncio.CancelledError):
        await running
    log.info("Stopped.")


async def _run(config: Config) -> None:
    running = asyncio.current_task()
    assert running is not None
    async with watched_database(config, running.cancel) as database:
        application = await login.look_up(config.token)
        database.clock.set(time.time() - application.clock_error)
        _introduce(application, config)
        await moving.warn_of_strays(database, config)
        host = Host(database, limits=config.limits, reads_chat=application.reads_chat)
        async with (
            dispatching(host) as dispatcher,
            upkeep.hourly("daily backup", partial(upkeep.back_up, database, config)),
        ):
            logins = application.logins
            while True:
                await _wait_for_logins(logins, config)
                client = HostedClient(dispatcher, config, logins)
                with suppress(LoginsLow):
                    async with client, upkeep.hourly("review of servers", client.review_servers):
                        return await client.serve()
                logins = client.logins


def _introduce(application: Application, config: Config) -> None:
    log.info("Starting %s, with its data in %s.", application.name, config.database)
    log.info("Invite it to a server: %s", application.invite)
    for verdict, _subject, advice in application.findings():
        if verdict is not Verdict.OK:
            log.log(logging.ERROR if verdict is Verdict.PROBLEM else logging.WARNING, advice)


async def _wait_for_logins(logins: Logins, config: Config) -> None:
    if pause := logins.pause(len(config.shard_ids or range(config.shard_count or 1))):
        log.warning(
            "Only %d of the day's logins are left, so I am waiting %.0f seconds to use one."
            " Look above for why I keep reconnecting.",
            logins.remaining,
            pause,
        )
        await asyncio.sleep(pause)
