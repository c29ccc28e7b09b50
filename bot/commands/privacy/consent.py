"""Whose chat may be recorded. Catching up from history must not bring back what was refused."""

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


def may_record(ctx: Context, user: int | None, at: int) -> bool:
    """Whether something that `user` said here at a given time may be added to the transcript."""
    if (deletion := ctx.get(Deletion, ctx.channel)) and at <= deletion.until:
        return False
    consent = None if user is None else ctx.get(Consent, user)
    return consent is None or (consent.recording and at >= consent.since)
