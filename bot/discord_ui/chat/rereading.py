"""Reading a session's messages again, for the edits and deletions made while the bot was away."""

import asyncio
import logging
from typing import NamedTuple

import discord

from bot.core.request import Place
from bot.discord_ui import failures
from bot.discord_ui.chat.pictures import Pictures
from bot.discord_ui.chat.scribe import Scribe
from storage import messages
from storage.database import Database

_PAGE = 100

log = logging.getLogger(__name__)


class Stretch(NamedTuple):
    """A table's messages from one id on."""

    channel: int
    first: int


class Rereading:
    """A session can be years long, so this takes the server's `turn` only a page at a time."""

    def __init__(
        self,
        client: discord.Client,
        database: Database,
        scribe: Scribe,
        pictures: Pictures,
        guild: discord.Guild,
        turn: asyncio.Lock,
    ) -> None:
        self._client = client
        self._database = database
        self._scribe = scribe
        self._pictures = pictures
        self._guild = guild
        self._turn = turn

    async def run(self, stretch: Stretch) -> bool:
        """Returns False if it should be tried again."""
        done = True
        recorded = await messages.recorded(self._database, self._guild.id, *stretch)
        for where, expected in recorded.items():
            parent = None if where == stretch.channel else stretch.channel
            try:
                done &= await self._compare(Place(self._guild.id, where, "", parent), expected)
            except failures.UNDELIVERED as error:
                log.warning("Could not read a session again: %s", failures.describe(error))
                done &= failures.is_lasting(error)
        return done

    async def _compare(self, place: Place, expected: set[int]) -> bool:
        channel = self._client.get_partial_messageable(place.channel, guild_id=place.server)
        after, last, missing = min(expected) - 1, max(expected), set(expected)
        while after < last:
            page = [m async for m in channel.history(limit=_PAGE, after=discord.Object(after))]
            missing -= {message.id for message in page}
            found = [(place, message) for message in page if message.id in expected]
            async with self._turn:
                if not await self._scribe.take_history(self._guild, found, new_after=last):
                    return False
            await self._pictures.save(place.server, page)  # any that a crash left unsaved
            after = page[-1].id if len(page) == _PAGE else last
        if missing and await _is_deleted(channel, max(missing)):
            async with self._turn:
                await self._scribe.erase(place.server, place.channel, missing, bar=False)
        return True


async def _is_deleted(channel: discord.PartialMessageable, message: int) -> bool:
    """History also comes to an end when Discord starts withholding it, so absence is no proof."""
    try:
        await channel.fetch_message(message)
    except discord.NotFound as error:
        return error.code == failures.UNKNOWN_MESSAGE
    return False
