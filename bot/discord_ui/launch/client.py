"""The client as it is hosted: sparing with its logins, and aware of which servers still have it."""

import asyncio
import logging
from contextlib import suppress

import discord

from bot.config import Config
from bot.core.dispatcher import Dispatcher
from bot.core.setup_errors import SetupError, Unreachable
from bot.core.text import counted
from bot.discord_ui import failures
from bot.discord_ui.client import Client
from bot.discord_ui.launch import login
from bot.hosting import retention
from bot.hosting.application import Logins

_PATIENCE_SECONDS = 60  # discord.py would sit out a rate limit of any length, even a day's

log = logging.getLogger(__name__)


class LoginsLow(Exception):
    """Ends the client, since discord.py allows a login only a minute and the wait may be hours."""


class HostedClient(Client):
    def __init__(self, dispatcher: Dispatcher, config: Config, logins: Logins) -> None:
        super().__init__(dispatcher, shard_count=config.shard_count, shard_ids=config.shard_ids)
        self.logins = logins
        self._token = config.token

    async def before_identify_hook(self, shard_id: int | None, *, initial: bool = False) -> None:
        """discord.py would log in every five seconds for as long as Discord ended its sessions."""
        if shard_id in self.shards:  # it has logged in before
            with suppress(*failures.UNDELIVERED):
                self.logins = await login.logins_of(self)
            if self.logins.pause():
                raise LoginsLow
        self.logins = self.logins.after(1)
        await super().before_identify_hook(shard_id, initial=initial)

    async def on_ready(self) -> None:
        log.info("Ready, in %s.", counted(len(self.guilds), "server"))

    async def on_guild_join(self, guild: discord.Guild) -> None:
        await retention.invited(self.dispatcher, guild.id)
        await super().on_guild_join(guild)

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await retention.removed(self.dispatcher, guild.id, self._platform.now())

    async def close(self) -> None:
        if not self.is_closed():
            log.info("Stopping, once the work in hand is done.")
        await super().close()

    async def serve(self) -> None:
        with login.explained():
            await self.login(self._token.get_secret_value())
            # If this fails the bot still starts: the commands registered last time still work.
            with failures.logged("register the commands", logging.ERROR):
                async with asyncio.timeout(_PATIENCE_SECONDS):
                    await self.registration.sync()
            await self.connect()

    async def review_servers(self) -> None:
        """Purges go by Discord's clock, read afresh since the machine may have slept."""
        await self.wait_until_ready()
        try:
            self.dispatcher.host.database.clock.set(await login.time_at_discord(self._token))
        except (Unreachable, SetupError) as error:
            log.warning("Could not ask Discord the time: %s", error)
            return
        with failures.logged("list my servers"):
            # Not the cache: it lacks other shards' servers, and keeps those lost while cut off.
            present = {g.id async for g in self.fetch_guilds(limit=None, with_counts=False)}
            in_outage = {guild.id for guild in self.guilds if guild.unavailable}
            await retention.review(self.dispatcher, present | in_outage)
