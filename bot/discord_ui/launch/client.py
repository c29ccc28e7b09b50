"""The client as it is hosted: sparing with its logins, and aware of which servers still have it."""

import logging
from contextlib import suppress

import discord

from bot.config import Config
from bot.core.dispatcher import Dispatcher
from bot.discord_ui import failures
from bot.discord_ui.client import Client
from bot.discord_ui.clock import now
from bot.discord_ui.launch.login import logins_of
from bot.hosting import retention
from bot.hosting.logins import Logins

log = logging.getLogger(__name__)


class LoginsLow(Exception):
    """Ends the client, since discord.py allows a login only a minute and the wait may be hours."""


class HostedClient(Client):
    def __init__(self, dispatcher: Dispatcher, config: Config, logins: Logins) -> None:
        super().__init__(dispatcher, shard_count=config.shard_count, shard_ids=config.shard_ids)
        self.logins = logins

    async def before_identify_hook(self, shard_id: int | None, *, initial: bool = False) -> None:
        """discord.py would log in every five seconds for as long as Discord ended its sessions."""
        if shard_id in self.shards:  # it has logged in before
            with suppress(*failures.UNDELIVERED):
                self.logins = await logins_of(self)
            if self.logins.pause():
                raise LoginsLow
        self.logins = self.logins.after(1)
        await super().before_identify_hook(shard_id, initial=initial)

    async def on_ready(self) -> None:
        count = len(self.guilds)
        log.info("Ready, in %d server%s.", count, "" if count == 1 else "s")

    async def on_guild_join(self, guild: discord.Guild) -> None:
        await retention.invited(self.dispatcher, guild.id)
        await super().on_guild_join(guild)

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await retention.removed(self.dispatcher, guild.id, now())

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
        await retention.review(self.dispatcher, present | in_outage, now())
