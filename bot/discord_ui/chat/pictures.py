"""Saving the pictures in chat, within the host's limits."""

import asyncio
import logging
from collections.abc import Iterable

import discord

from bot.core.host import Host
from bot.discord_ui import failures
from bot.discord_ui.chat import content
from bot.transcript.line import PICTURE_TYPES
from storage import images
from storage.images import Image

_MEGABYTE = 2**20
_AT_ONCE = 2

log = logging.getLogger(__name__)


class Pictures:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._downloading = asyncio.Semaphore(_AT_ONCE)

    async def save(self, server: int, messages: Iterable[discord.Message]) -> None:
        """Save those of recorded messages. An export names any that could not be saved."""
        largest = self._host.limits.image_megabytes * _MEGABYTE
        for message in messages:
            for file in content.attachments_of(message):
                media_type = (file.content_type or "").partition(";")[0]
                if media_type in PICTURE_TYPES and file.size <= largest:
                    image = Image(file.id, server, message.id, file.filename, media_type, file.size)
                    async with self._downloading:
                        await self._save(image, file)

    async def _save(self, image: Image, file: discord.Attachment) -> None:
        database = self._host.database
        room = self._host.limits.image_megabytes_per_server * _MEGABYTE
        if not await images.is_wanted(database, image, room):
            return
        try:
            picture = await file.read()
        except failures.UNDELIVERED as error:
            log.warning("Could not download a picture: %s", failures.describe(error))
            return
        await database.writer.commit(
            [images.keep(image._replace(size=len(picture)), room, picture)]
        )
