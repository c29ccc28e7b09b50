"""Chat messages: which have been dealt with, and changing or erasing their entries."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import orjson

from storage.database import Database, json_list
from storage.journal import SPOKEN, Entry, Kind, select
from storage.snapshot import Snapshot
from storage.writer import Write

WRITTEN = (*SPOKEN, Kind.SCENE)
_IS_WRITTEN = f"kind IN {tuple(kind.value for kind in WRITTEN)}"


class Known(NamedTuple):
    id: int
    server: int
    place: int
    action: int | None = None
    edited: int = 0
    digest: int | None = None


def remember(message: Known) -> Write:
    return Write(
        "INSERT INTO messages VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE"
        " SET action = excluded.action, edited = excluded.edited, digest = excluded.digest",
        message,
    )


async def known(database: Database, server: int, ids: Iterable[int]) -> dict[int, Known]:
    sql = "SELECT * FROM messages WHERE id IN (SELECT value FROM json_each(?)) AND +server = ?"
    rows = await database.fetch(sql, (json_list(ids), server))
    return {row[0]: Known._make(row) for row in rows}


async def recordings(database: Database, servers: Iterable[int]) -> list[tuple[int, str]]:
    """The (server, body) of their `recording` documents, without loading any others."""
    return await database.fetch(
        "SELECT server, body FROM documents"
        " WHERE server IN (SELECT value FROM json_each(?)) AND kind = 'recording'",
        (json_list(servers),),
    )


async def recordings_at(
    database: Database, server: int, channel: int, parent: int | None
) -> list[str]:
    """The bodies of a channel's `recording` document and its parent's, in that order."""
    rows = await database.fetch(
        "SELECT body FROM documents WHERE server = ?1 AND kind = 'recording' AND key IN (?2, ?3)"
        " ORDER BY key != ?2",
        (server, str(channel), str(parent)),
    )
    return [body for (body,) in rows]


async def newest(database: Database) -> int:
    return int(await database.value("SELECT coalesce(max(id), 0) FROM messages"))


async def recorded(
    database: Database, server: int, channel: int, session: int, last: int
) -> dict[int, set[int]]:
    """The messages behind a session's lines, as far as `last`, by their channel or thread."""
    rows = await database.fetch(
        """SELECT place, json_group_array(messages.id) FROM entries
            CROSS JOIN messages ON messages.action = entries.action AND +messages.id <= ?4
            WHERE entries.server = ?1 AND channel = ?2 AND session = ?3 AND step = 0
            GROUP BY place""",
        (server, channel, session, last),
    )
    return {place: set(orjson.loads(ids)) for place, ids in rows}


async def written_in_thread(database: Database, server: int, table: int, thread: int) -> list[int]:
    """The actions behind a thread's lines and scene headings."""
    rows = await database.fetch(
        "SELECT DISTINCT action FROM entries"
        f" WHERE server = ? AND channel = ? AND thread = ? AND {_IS_WRITTEN}",
        (server, table, thread),
    )
    return [action for (action,) in rows]


async def showing(database: Database, action: int) -> list[int]:
    """The messages that the bot posted to show an action's line."""
    rows = await database.fetch("SELECT id FROM messages WHERE action = ?1 AND id != ?1", (action,))
    return [message for (message,) in rows]


async def last_by_command(
    database: Database, session: tuple[int, int, int], place: int, user: int
) -> list[Entry]:
    """A user's latest /say or /scene in one place, in the (server, channel, number) session."""
    where = f"""server = ? AND channel = ? AND session = ?
        AND coalesce(thread, channel) = ? AND user = ? AND step = 0 AND {_IS_WRITTEN}
        AND NOT EXISTS (SELECT 1 FROM messages WHERE messages.id = entries.action)
        ORDER BY action DESC LIMIT 1"""
    return await select(database, where, *session, place, user)


def lines_by(snapshot: Snapshot, server: int, table: int, place: int, user: int) -> Iterator[Entry]:
    """What a user has written in one channel or thread, the newest first."""
    where = f"""server = ?1 AND channel IN (?2, ?3)
        AND coalesce(thread, channel) = ?3 AND user = ?4 AND step >= 0 AND {_IS_WRITTEN}
        ORDER BY channel DESC, session DESC, action DESC"""
    return snapshot.select(where, server, table, place, user)


def erase(action: int, from_step: int = 0) -> Write:
    """Delete what was said. Any dice that it rolled stay rolled."""
    sql = f"DELETE FROM entries WHERE action = ? AND step >= ? AND {_IS_WRITTEN}"
    return Write(sql, (action, from_step))


def erase_gap(action: int) -> Write:
    return Write("DELETE FROM entries WHERE action = ? AND kind = 'gap'", (action,))
