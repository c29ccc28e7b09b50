"""Registering the slash commands at start-up."""

import asyncio
import logging

from bot.discord_ui import failures
from bot.discord_ui.client import Client

_PATIENCE_SECONDS = 60  # discord.py would sit out a rate limit of any length, even a day's

log = logging.getLogger(__name__)


async def sync(client: Client) -> None:
    """If this fails the bot still starts, since the commands registered last time still work."""
    try:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            if client.shard_ids is None or 0 in client.shard_ids:
                await client.tree.sync()
            else:
                await client.tree.fetch(None)  # for their ids: another process registers them
    except failures.UNDELIVERED as error:
        log.error("Could not register the commands: %s", failures.describe(error))
