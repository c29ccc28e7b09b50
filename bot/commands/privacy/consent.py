"""Whose chat may be recorded. Catching up from history must not bring back what was refused."""

from collections.abc import Iterable

from bot.core.context import Context
from bot.core.document import Document


class Consent(Document):
    """Kept only for someone who has opted out or erased their data. It outlives that erasure."""

    kind = "consent"
    undoable = False

    user: int
    recording: bool = True
    since: int = 0  # nothing that they said before this is recorded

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


def consent_of(ctx: Context, user: int) -> Consent:
    return ctx.get(Consent, user) or Consent(user=user)


def may_record(ctx: Context, writers: Iterable[int]) -> bool:
    """Whether this request's words, which one of `writers` wrote, may go in the transcript."""
    at = ctx.request.now
    if (deletion := ctx.get(Deletion, ctx.channel)) and at <= deletion.until:
        return False
    consents = filter(None, (ctx.get(Consent, user) for user in writers))
    return all(consent.recording and at >= consent.since for consent in consents)
