"""Who is behind a proxy bot's post."""

from collections import deque
from typing import NamedTuple

import discord

from bot.commands.chat.hearing import UNKNOWN_USER
from bot.core.request import Actor, time_of
from bot.discord_ui.chat import content

_WITHIN_MILLISECONDS = 15_000
_REMEMBERED = 200


class _Original(NamedTuple):
    id: int
    channel: int
    words: str
    files: list[str]
    author: Actor


class Authors:
    """A proxy deletes what a person wrote and posts it again, less its prefix, by webhook.

    Matching the two lets the person's wish not to be recorded, or to be erased, follow the post.
    """

    def __init__(self) -> None:
        self._recent: deque[_Original] = deque(maxlen=_REMEMBERED)

    def of(self, message: discord.Message) -> Actor:
        author, files = message.author, [a.filename for a in message.attachments]
        if not content.is_proxied(message):
            actor = Actor(author.id, author.display_name)
            self._recent.append(
                _Original(message.id, message.channel.id, message.content, files, actor)
            )
            return actor
        words = content.own_words(message).strip()
        candidates = [
            original
            for original in reversed(self._recent)
            if original.channel == message.channel.id
            and 0 <= time_of(message.id) - time_of(original.id) <= _WITHIN_MILLISECONDS
            and (words in original.words if words else files == original.files)
        ]
        closest = min(candidates, key=lambda original: len(original.words), default=None)
        return closest.author if closest else Actor(UNKNOWN_USER, "")
