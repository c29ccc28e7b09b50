"""Chat messages: which have been dealt with, and changing or erasing their entries."""

from collections.abc import Iterable
from typing import NamedTuple

import orjson

from storage.database import Database
from storage.journal import COLUMNS, Entry, Kind
from storage.writer import Write

SPOKEN = (Kind.CHAT, Kind.NARRATION, Kind.OOC)
_IS_WRITTEN = f"kind IN {tuple(kind.value for kind in (*SPOKEN, Kind.SCENE))}"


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
    rows = await database.fetch(
        "SELECT * FROM messages WHERE id IN (SELECT value FROM json_each(?)) AND +server = ?",
        (orjson.dumps(list(ids)).decode(), server),
    )
    return {row[0]: Known._make(row) for row in rows}


async def recorded(
    database: Database, server: int, channel: int, first: int
) -> dict[int, set[int]]:
    """The messages behind a table's lines from `first` on, by their channel or thread."""
    rows = await database.fetch(
        """SELECT place, json_group_array(messages.id) FROM messages
            JOIN entries ON entries.action = messages.action AND step = 0
            WHERE messages.server = ? AND channel = ? AND messages.id >= ?
            GROUP BY place""",
        (server, channel, first),
    )
    return {place: set(orjson.loads(ids)) for place, ids in rows}


async def showing(database: Database, action: int) -> list[int]:
    """The messages that show an action's line."""
    rows = await database.fetch("SELECT id FROM messages WHERE action = ?", (action,))
    return [message for (message,) in rows]


async def last_by_command(
    database: Database, session: tuple[int, int, int], place: int, user: int
) -> Entry | None:
    """A user's latest /say or /scene in one place, in the (server, channel, number) session."""
    rows = await database.fetch(
        f"""SELECT {COLUMNS} FROM entries WHERE server = ? AND channel = ? AND session = ?
            AND coalesce(thread, channel) = ? AND user = ? AND step = 0 AND {_IS_WRITTEN}
            AND NOT EXISTS (SELECT 1 FROM messages WHERE messages.id = entries.action)
            ORDER BY action DESC LIMIT 1""",
        (*session, place, user),
    )
    return next(map(Entry._make, rows), None)


def rewrite(entry: Entry) -> Write:
    return Write(
        "UPDATE entries SET kind = ?, speaker = ?, owner = ?, text = ?, data = ?"
        " WHERE action = ? AND step = ?",
        (entry.kind, entry.speaker, entry.owner, entry.text, entry.data, entry.action, entry.step),
    )


def erase(action: int, from_step: int = 0) -> Write:
    """Delete what was said. Any dice that it rolled stay rolled."""
    sql = f"DELETE FROM entries WHERE action = ? AND step >= ? AND {_IS_WRITTEN}"
    return Write(sql, (action, from_step))
