"""The life of the bot's process: open the database, connect, do the chores, stop in good order."""

import asyncio
import logging
import signal
from contextlib import suppress
from functools import partial

from bot.config import Config
from bot.core.dispatcher import dispatching
from bot.core.host import Host
from bot.discord_ui.launch import login, registration
from bot.discord_ui.launch.client import HostedClient, LoginsLow
from bot.hosting import chores, moving
from bot.hosting.application import Application
from bot.hosting.logins import Logins
from storage.backups import Backups
from storage.database import open_database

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
    Backups(config.database, config.backups.folder).refuse_if_lost()
    async with open_database(config.database, config.backups.folder) as database:
        application = await login.look_up(config.token)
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
    async with client, chores.hourly("review of servers", client.review_servers):
        with login.explained():
            await client.login(config.token.get_secret_value())
            if config.shard_ids is None or 0 in config.shard_ids:
                await registration.sync(client)
            await client.connect()


def _introduce(application: Application, config: Config) -> None:
    log.info("Starting %s, with its data in %s.", application.name, config.database)
    log.info("Invite it to a server: %s", application.invite)
    if not application.reads_chat:
        log.warning(application.intent_advice)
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
