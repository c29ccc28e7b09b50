"""The life of the bot's process: open the database, connect, do the chores, stop in good order."""

import asyncio
import logging
import signal
import time
from contextlib import suppress
from functools import partial

import discord

from bot.config import Config
from bot.core.dispatcher import dispatching
from bot.core.host import Host
from bot.discord_ui import failures, launch_commands, launch_login
from bot.discord_ui.client import Client
from bot.hosting import chores, retention
from bot.hosting.application import Application
from storage.database import open_database

log = logging.getLogger(__name__)


class HostedClient(Client):
    """The client, keeping track of which servers still have the bot."""

    async def on_ready(self) -> None:
        count = len(self.guilds)
        log.info("Ready, in %d server%s.", count, "" if count == 1 else "s")

    async def on_guild_join(self, guild: discord.Guild) -> None:
        await retention.invited(self.dispatcher, guild.id)

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await retention.removed(self.dispatcher, guild.id, _now())

    async def close(self) -> None:
        if not self.is_closed():
            log.info("Stopping, once the work in hand is done.")
        await super().close()

    async def review_servers(self) -> None:
        await self.wait_until_ready()
        try:
            # Not the cache: it lacks other shards' servers, and keeps those lost while cut off.
            present = {g.id async for g in self.fetch_guilds(limit=None, with_counts=False)}
        except failures.UNDELIVERED as error:
            log.warning("Could not list my servers: %s", failures.describe(error))
            return
        in_outage = {guild.id for guild in self.guilds if guild.unavailable}
        await retention.review(self.dispatcher, present | in_outage, _now())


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
    async with open_database(config.database, config.backups.folder) as database:
        application = await launch_login.look_up(config.token)
        _introduce(application, config)
        host = Host(database, limits=config.limits, reads_chat=application.reads_chat)
        async with (
            dispatching(host) as dispatcher,
            chores.hourly("daily backup", partial(chores.back_up, config)),
            HostedClient(
                dispatcher,
                shard_count=config.shard_count,
                shard_ids=config.shard_ids,
            ) as client,
            chores.hourly("review of servers", client.review_servers),
        ):
            await _spare_logins(application, config)
            with launch_login.explained():
                await client.login(config.token.get_secret_value())
                if config.shard_ids is None or 0 in config.shard_ids:
                    await launch_commands.sync(client)
                await client.connect()


def _introduce(application: Application, config: Config) -> None:
    log.info("Starting %s, with its data in %s.", application.name, config.database)
    log.info("Invite it to a server: %s", application.invite)
    if not application.reads_chat:
        log.warning(application.intent_advice)
    if application.has_endpoint:
        log.error(application.endpoint_advice)


async def _spare_logins(application: Application, config: Config) -> None:
    shards = len(config.shard_ids or range(config.shard_count or application.advised_shards))
    if pause := application.logins.pause(shards):
        log.warning(
            "Only %d of the day's logins are left, so I am waiting %.0f seconds to use one."
            " Look above for why I keep restarting.",
            application.logins.remaining,
            pause,
        )
        await asyncio.sleep(pause)


def _now() -> int:
    return time.time_ns() // 1_000_000
