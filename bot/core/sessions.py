"""Sessions, which start at a channel's first entry and end when it goes quiet."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bot.core.document import Document
from bot.core.table import DEFAULT_QUIET_HOURS
from storage import sessions

if TYPE_CHECKING:
    from bot.core.context import Context

HOUR = 3_600_000
_CLOCK_STEP = 60_000  # `active` moves in steps, so that most rolls write only their entry


class Session(Document):
    """A channel's latest session."""

    kind = "session"
    undoable = False

    channel: int
    number: int
    started: int
    active: int
    quiet_hours: int | None
    at_table: bool
    ended: bool = False

    @property
    def key(self) -> int:
        return self.channel

    @property
    def quiet_at(self) -> int | None:
        return None if self.quiet_hours is None else self.active + self.quiet_hours * HOUR

    @property
    def due(self) -> int | None:
        # Only a table's session is posted when it ends. Others can end at their next entry.
        return self.quiet_at if self.at_table and not self.ended else None

    def running(self, now: int) -> bool:
        quiet_at = self.quiet_at
        return not self.ended and (quiet_at is None or now < quiet_at)


def current(ctx: Context) -> Session:
    """The session that an entry made now belongs to, started if need be."""
    session, now = ctx.get(Session, ctx.channel), ctx.request.now
    at_table = ctx.table is not None
    hours = ctx.table.quiet_hours if ctx.table else DEFAULT_QUIET_HOURS
    if session and session.running(now):
        as_it_was = session.quiet_hours == hours and session.at_table == at_table
        if as_it_was and now - session.active < _CLOCK_STEP:
            return session
        active = max(now, session.active)
        return ctx.save(session.but(active=active, quiet_hours=hours, at_table=at_table))
    if session and not session.ended:
        end(ctx, session, session.active, unposted=session.at_table)
    number = session.number + 1 if session else 1
    ctx.write(sessions.begin(ctx.server, ctx.channel, number, now))
    return ctx.save(
        Session(
            channel=ctx.channel,
            number=number,
            started=now,
            active=now,
            quiet_hours=hours,
            at_table=at_table,
        )
    )


def end(ctx: Context, session: Session, at: int, *, unposted: bool) -> None:
    """End a session. `unposted` leaves it for the front end to post in its channel."""
    ctx.save(session.but(ended=True))
    ctx.write(sessions.end(ctx.server, session.channel, session.number, at, unposted=unposted))
