"""The life of the bot's process: open the database, connect, do the chores, stop in good order."""

import asyncio
import logging
import signal
import time
from contextlib import suppress
from functools import partial

from bot.config import Config
from bot.core.dispatcher import dispatching
from bot.core.host import Host
from bot.core.setup_errors import SetupError, Unreachable
from bot.discord_ui.launch import login, registration
from bot.discord_ui.launch.client import HostedClient, LoginsLow
from bot.hosting import chores, moving
from bot.hosting.application import Application
from bot.hosting.logins import Logins
from bot.hosting.opening import watched_database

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
            chores.hourly("daily backup", partial(chores.back_up, database, config)),
        ):
            logins = application.logins
            while True:
                await _spare(logins, config)
                client = HostedClient(dispatcher, config, logins)
                with suppress(LoginsLow):
                    return await _connect(client, config)
                logins = client.logins


async def _connect(client: HostedClient, config: Config) -> None:
    async with client, chores.hourly("review of servers", partial(_review, client, config)):
        with login.explained():
            await client.login(config.token.get_secret_value())
            await registration.sync(client)
            await client.connect()


async def _review(client: HostedClient, config: Config) -> None:
    """Purges go by Discord's clock, read afresh since the machine may have slept."""
    await client.wait_until_ready()
    try:
        client.dispatcher.host.database.clock.set(await login.time_at_discord(config.token))
    except (Unreachable, SetupError) as error:
        log.warning("Could not ask Discord the time: %s", error)
    else:
        await client.review_servers()


def _introduce(application: Application, config: Config) -> None:
    log.info("Starting %s, with its data in %s.", application.name, config.database)
    log.info("Invite it to a server: %s", application.invite)
    if not application.reads_chat:
        log.warning(application.intent_advice)
    if application.clock_advice:
        log.warning(application.clock_advice)
    if application.has_endpoint:
        log.error(application.endpoint_advice)


async def _spare(logins: Logins, config: Config) -> None:
    if pause := logins.pause(len(config.shard_ids or range(config.shard_count or 1))):
        log.warning(
            "Only %d of the day's logins are left, so I am waiting %.0f seconds to use one."
            " Look above for why I keep reconnecting.",
            logins.remaining,
            pause,
        )
        await asyncio.sleep(pause)
