"""Whose chat may be recorded, under their own name or a proxy's. When in doubt, it is not."""

from zlib import crc32

from bot.core.context import Context
from bot.core.document import Document

_REMEMBERED_PERSONAS = 200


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


def consent_of(ctx: Context, user: int) -> Consent:
    return ctx.get(Consent, user) or Consent(user=user)


def personas_of(ctx: Context, user: int) -> Personas:
    return ctx.get(Personas, user) or Personas(user=user)


def note_deletion(ctx: Context, channel: int, until: int) -> None:
    earlier = ctx.get(Deletion, channel)
    ctx.save(Deletion(channel=channel, until=max(until, earlier.until if earlier else 0)))


def may_record(ctx: Context, writers: set[int]) -> bool:
    """Whether this request's words, which one of `writers` wrote, may go in the transcript."""
    at = ctx.request.now
    if (deletion := ctx.get(Deletion, ctx.channel)) and at <= deletion.until:
        return False
    consents = filter(None, (ctx.get(Consent, user) for user in writers))
    return all(consent.recording and at >= consent.since for consent in consents)
