"""Sessions, which start at a channel's first entry and end when it goes quiet."""

from bot.core.document import Document
from bot.core.table import DEFAULT_QUIET_HOURS
from bot.core.transaction import Transaction
from storage import sessions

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
    # A session of nothing but secrets waits for play to join it. Ending it would leave a hole in
    # the numbers that the players see.
    public: bool = True

    @property
    def key(self) -> int:
        return self.channel

    @property
    def quiet_at(self) -> int | None:
        if self.quiet_hours is None or not self.public:
            return None
        return self.active + self.quiet_hours * HOUR

    @property
    def due(self) -> int | None:
        # Only a table's session is posted when it ends. Others can end at their next entry.
        return self.quiet_at if self.at_table and not self.ended else None

    def running(self, now: int) -> bool:
        quiet_at = self.quiet_at
        return not self.ended and (quiet_at is None or now < quiet_at)


def current(ctx: Transaction, *, public: bool = True) -> Session:
    """The session that an entry made now belongs to, started if need be."""
    session, now = ctx.get(Session, ctx.channel), ctx.request.now
    if session is None:
        return begin(ctx, now, public=public)
    if now < session.started or (session.ended and now < session.active):
        # Chat that has been read late.
        ctx.write(sessions.refile(ctx.request.id, (session.quiet_hours or 0) * HOUR))
        return session
    if not session.running(now):
        return begin(ctx, now, public=public)
    if public and not session.public:
        session = move_start(ctx, session, now)
    hours, at_table = _quiet_hours(ctx), ctx.table is not None
    as_it_was = session.quiet_hours == hours and session.at_table == at_table
    if as_it_was and now - session.active < _CLOCK_STEP:
        return session
    active = max(now, session.active)
    return ctx.save(session.but(active=active, quiet_hours=hours, at_table=at_table))


def begin(ctx: Transaction, at: int, *, public: bool = True) -> Session:
    """Start the channel's next session, ending the last one if nothing has yet."""
    last = ctx.get(Session, ctx.channel)
    if last and not last.ended:
        end(ctx, last, min(at, last.active))
    number = last.number + 1 if last else 1
    ctx.write(sessions.begin(ctx.server, ctx.channel, number, at))
    return ctx.save(
        Session(
            channel=ctx.channel,
            number=number,
            started=at,
            active=ctx.request.now,
            quiet_hours=_quiet_hours(ctx),
            at_table=ctx.table is not None,
            public=public,
        )
    )


def move_start(ctx: Transaction, session: Session, at: int) -> Session:
    ctx.write(sessions.begin(ctx.server, session.channel, session.number, at))
    return ctx.save(session.but(started=at, public=True))


def end(ctx: Transaction, session: Session, at: int) -> None:
    """End a session. A table's is left for the front end to post in its channel."""
    ctx.save(session.but(ended=True, active=max(at, session.active)))
    where = (ctx.server, session.channel, session.number)
    ctx.write(sessions.end(*where, at, unposted=session.at_table))


def _quiet_hours(ctx: Transaction) -> int | None:
    return ctx.table.quiet_hours if ctx.table else DEFAULT_QUIET_HOURS
