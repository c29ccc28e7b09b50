"""Whose chat may be recorded, under their own name or a proxy's. When in doubt, it is not."""

import re
from collections.abc import Sequence
from typing import NamedTuple
from zlib import crc32

from bot.core.context import Context
from bot.core.document import Document
from bot.core.request import Actor, time_of
from bot.services.chat.platform import Message

_REMEMBERED_PERSONAS = 200
_PROXY_MILLISECONDS = 15_000  # from a message to the proxy's copy of it
_LEADING_MENTION = re.compile(r"^<@[!&]?\d+>\s*")  # PluralKit moves it, from before the prefix
_REPROXY = re.compile(r"pk[;!] ?(?:reproxy|rp)\b", re.IGNORECASE)


class Consent(Document):
    """Kept only for someone who has opted out or erased their data. It outlives that erasure."""

    kind = "consent"
    undoable = False

    user: int
    recording: bool = True
    since: int = 0  # nothing that they said before this is recorded
    erased: int = 0  # when they last erased their data

    @property
    def key(self) -> int:
        return self.user


class Deletion(Document):
    """The time of the latest entry that a GM has deleted from a channel's transcript."""

    kind = "deletion"
    undoable = False

    channel: int
    until: int

    @property
    def key(self) -> int:
        return self.channel


class Personas(Document):
    """The names that a user posts under. History has a proxy's post, but not its original."""

    kind = "personas"
    undoable = False

    user: int
    digests: tuple[int, ...] = ()  # not the names, since the user may have opted out

    @property
    def key(self) -> int:
        return self.user

    def include(self, name: str) -> bool:
        return crc32(name.encode()) in self.digests

    def plus(self, name: str) -> "Personas":
        return self.but(digests=(*self.digests, crc32(name.encode()))[-_REMEMBERED_PERSONAS:])


class Suspects(NamedTuple):
    """Who may have written a proxy's post, going by what was said just before it."""

    matching: Sequence[Actor] = ()  # their words fit it; the best fit is first
    speaking: Sequence[Actor] = ()


class Originals:
    """Each channel's latest messages from people. A proxy deletes one and posts it again."""

    def __init__(self) -> None:
        self._newer: dict[int, list[Message]] = {}
        self._older: dict[int, list[Message]] = {}

    def add(self, message: Message) -> None:
        self._newer[message.place.channel] = [*self._around(message), message]

    def age(self) -> None:
        """Forget the channels that have been silent since this was last called."""
        self._older, self._newer = self._newer, {}

    def behind(self, post: Message) -> Suspects:
        recent = [message for message in reversed(self._around(post)) if message.id < post.id]
        words, files = _LEADING_MENTION.sub("", post.typed.strip()), _file_names(post)
        fitting = [m for m in recent if (words in m.typed if words else files == _file_names(m))]
        fitting.sort(key=lambda message: len(message.typed))
        fitting = fitting or [message for message in recent if _REPROXY.match(message.typed)]
        return Suspects([m.author for m in fitting], [m.author for m in recent])

    def _around(self, message: Message) -> list[Message]:
        channel, earliest = message.place.channel, time_of(message.id) - _PROXY_MILLISECONDS
        held = self._newer.get(channel) or self._older.get(channel, [])
        return [each for each in held if time_of(each.id) >= earliest]


def _file_names(message: Message) -> list[str]:
    return [attachment.name for attachment in message.attachments]


def consent_of(ctx: Context, user: int) -> Consent:
    return ctx.get(Consent, user) or Consent(user=user)


def personas_of(ctx: Context, user: int) -> Personas:
    return ctx.get(Personas, user) or Personas(user=user)


def note_deletion(ctx: Context, channel: int, until: int) -> None:
    earlier = ctx.get(Deletion, channel)
    ctx.save(Deletion(channel=channel, until=max(until, earlier.until if earlier else 0)))


def trace_proxy(ctx: Context, name: str, suspects: Suspects) -> tuple[int | None, set[int]]:
    """Who posted as `name`, if that can be told, and everyone whose consent it therefore needs."""
    if matching := {actor.id for actor in suspects.matching}:
        personas = personas_of(ctx, suspects.matching[0].id)
        if len(matching) == 1 and not personas.include(name):
            ctx.save(personas.plus(name))
        return personas.user, matching
    if users := [personas.user for personas in ctx.every(Personas) if personas.include(name)]:
        return users[0] if len(users) == 1 else None, {*users, *(a.id for a in suspects.speaking)}
    return None, {consent.user for consent in ctx.every(Consent)}


def may_record(ctx: Context, writers: set[int]) -> bool:
    """Whether this request's words, which one of `writers` wrote, may go in the transcript."""
    at = ctx.request.now
    if (deletion := ctx.get(Deletion, ctx.channel)) and at <= deletion.until:
        return False
    consents = filter(None, (ctx.get(Consent, user) for user in writers))
    return all(consent.recording and at >= consent.since for consent in consents)
