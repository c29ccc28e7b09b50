"""Posting words under a character's name and portrait, through a channel's webhook."""

import asyncio
import logging
import re
from collections import defaultdict
from typing import Any, TypeAlias

import discord

from bot.core.reply import Speech
from bot.discord_ui import failures
from bot.discord_ui.chat import content
from bot.discord_ui.fitting import clip, split
from bot.discord_ui.pages import MESSAGE_LENGTH

WEBHOOK_NAME = "Tablescribe"
_LONGEST_NAME = 80
_HAIR_SPACE = "\u200a"
# Discord refuses these in a webhook's name. The match ends where a hair space will hide them.
_RESERVED = re.compile(r"c(?=lyde)|d(?=iscord)|^e(?=veryone$)|^h(?=ere$)|`(?=``)", re.IGNORECASE)

Home: TypeAlias = discord.TextChannel | discord.VoiceChannel | discord.ForumChannel

log = logging.getLogger(__name__)


class Voices:
    """A webhook's token is a secret, so it is asked for when first needed and never stored."""

    def __init__(self) -> None:
        self._webhooks: dict[int, discord.Webhook] = {}
        self._own: set[int] = set()
        self._finding = defaultdict[int, asyncio.Lock](asyncio.Lock)

    def spoke(self, message: discord.Message) -> bool:
        return message.webhook_id in self._own

    async def post(self, channel: object, speech: Speech) -> tuple[list[int], bool]:
        """The ids of the messages posted, and whether they carry the whole speech."""
        home = channel.parent if isinstance(channel, discord.Thread) else channel
        if not isinstance(home, Home):
            return [], False
        voice: dict[str, Any] = {
            "username": clip(_RESERVED.sub(rf"\g<0>{_HAIR_SPACE}", speech.name), _LONGEST_NAME),
            "avatar_url": speech.portrait,
            "allowed_mentions": discord.AllowedMentions.none(),
        }
        if isinstance(channel, discord.Thread):
            voice["thread"] = channel
        posted: list[int] = []
        try:
            for piece in split(speech.words, MESSAGE_LENGTH):
                posted += [await self._send(home, piece, voice)]
        except failures.UNDELIVERED as error:
            log.warning("Could not speak through a webhook: %s", failures.describe(error))
            return posted, False
        return posted, True

    async def withdraw(self, channel: object, message: int) -> None:
        """Delete a post. Without Manage Messages, only whatever made it can."""
        if not isinstance(channel, discord.TextChannel | discord.VoiceChannel | discord.Thread):
            return
        try:
            post = await channel.fetch_message(message)
            home = channel.parent if isinstance(channel, discord.Thread) else channel
            if content.is_proxied(post) and isinstance(home, Home):
                thread: dict[str, Any] = {} if home is channel else {"thread": channel}
                await (await self._webhook(home)).delete_message(message, **thread)
            else:
                await post.delete()
        except failures.UNDELIVERED as error:
            log.warning("Could not delete a post: %s", failures.describe(error))

    async def _send(self, home: Home, words: str, voice: dict[str, Any]) -> int:
        try:
            sent = await (await self._webhook(home)).send(words, wait=True, **voice)
        except discord.NotFound as error:
            if error.code != failures.UNKNOWN_WEBHOOK:
                raise
            self._webhooks.pop(home.id, None)  # someone deleted it
            sent = await (await self._webhook(home)).send(words, wait=True, **voice)
        return sent.id

    async def _webhook(self, home: Home) -> discord.Webhook:
        if home.id not in self._webhooks:
            async with self._finding[home.id]:
                if home.id not in self._webhooks:
                    webhook = self._webhooks[home.id] = await _find_or_create(home)
                    self._own.add(webhook.id)
        return self._webhooks[home.id]

    def forget(self, channel: int) -> None:
        """The channel's webhooks have changed. One that was moved would post in the wrong place."""
        self._webhooks.pop(channel, None)


async def _find_or_create(home: Home) -> discord.Webhook:
    for webhook in await home.webhooks():
        if webhook.token and webhook.user and webhook.user.id == home.guild.me.id:
            return webhook
    return await home.create_webhook(name=WEBHOOK_NAME, reason="To speak as characters with /say")
