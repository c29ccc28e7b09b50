"""When each of a channel's sessions began and ended."""

from typing import NamedTuple

from storage.database import Database
from storage.writer import Write

_THE_SESSION = "server = ?1 AND channel = ?2 AND number = ?3"


class Ended(NamedTuple):
    server: int
    channel: int
    number: int


def begin(server: int, channel: int, number: int, at: int) -> Write:
    """Add a session, or move the start of one that exists."""
    return Write(
        "INSERT INTO sessions (server, channel, number, started) VALUES (?, ?, ?, ?)"
        " ON CONFLICT DO UPDATE SET started = excluded.started",
        (server, channel, number, at),
    )


def end(server: int, channel: int, number: int, at: int, *, unposted: bool) -> Write:
    sql = f"UPDATE sessions SET ended = ?4, unposted = ?5 WHERE {_THE_SESSION}"
    return Write(sql, (server, channel, number, at, unposted))


def take_over(server: int, channel: int, number: int, action: int, at: int) -> list[Write]:
    """Give a session the previous one's entries from `action` on, which happened `at`."""
    return [
        Write(
            "UPDATE entries SET session = ?3"
            " WHERE server = ?1 AND channel = ?2 AND session = ?3 - 1 AND action >= ?4",
            (server, channel, number, action),
        ),
        Write(
            f"UPDATE sessions SET ended = min(ended, ?4) WHERE {_THE_SESSION}",
            (server, channel, number - 1, at),
        ),
    ]


def refile(action: int, grace: int) -> Write:
    """Move an action that was recorded late into the session that was running at its time.

    That session may have been ended, for want of it, up to `grace` milliseconds earlier.
    """
    return Write(
        """UPDATE entries SET session = coalesce(
               (SELECT max(number) FROM sessions s
                WHERE s.server = entries.server AND s.channel = entries.channel
                AND entries.at BETWEEN s.started AND s.ended + ?2), session)
           WHERE action = ?1""",
        (action, grace),
    )


async def started(database: Database, server: int, channel: int, number: int) -> int | None:
    sql = f"SELECT started FROM sessions WHERE {_THE_SESSION}"
    rows = await database.fetch(sql, (server, channel, number))
    return int(rows[0][0]) if rows else None


async def numbers(
    database: Database, server: int, channel: int, *, ended: bool = True
) -> list[int]:
    """A channel's sessions, the newest first, with or without those that have `ended`."""
    rows = await database.fetch(
        "SELECT number FROM sessions WHERE server = ? AND channel = ? AND (? OR ended IS NULL)"
        " ORDER BY number DESC",
        (server, channel, ended),
    )
    return [number for (number,) in rows]


async def last_thread(database: Database, session: Ended) -> int | None:
    """The thread in which a session's last public entry was made."""
    rows = await database.fetch(
        """SELECT thread FROM entries WHERE server = ? AND channel = ? AND session = ?
            AND thread NOTNULL AND audience = 'public' ORDER BY action DESC LIMIT 1""",
        session,
    )
    return int(rows[0][0]) if rows else None


async def unposted(database: Database) -> list[Ended]:
    """The sessions that wait to be posted, oldest first."""
    sql = "SELECT server, channel, number FROM sessions WHERE unposted ORDER BY ended"
    return list(map(Ended._make, await database.fetch(sql)))


def mark_posted(session: Ended) -> Write:
    return Write(f"UPDATE sessions SET unposted = 0 WHERE {_THE_SESSION}", session)
