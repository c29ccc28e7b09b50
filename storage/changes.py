"""Each document before and after each action: what undo works from."""

from typing import NamedTuple

from storage.database import Database
from storage.journal import UNDONE
from storage.writer import Write

UNDO_REACH = 500  # how many of a channel's latest changes are looked through


class Change(NamedTuple):
    server: int
    channel: int
    table_id: int | None
    action: int
    user: int
    kind: str
    key: str
    before: str | None
    after: str | None


_COLUMNS = ", ".join(Change._fields)
_APPEND = f"INSERT INTO changes ({_COLUMNS}) VALUES ({', '.join('?' * len(Change._fields))})"


def append(change: Change) -> Write:
    return Write(_APPEND, change)


def mark_undone(action: int) -> Write:
    return Write("UPDATE changes SET undone = 1 WHERE action = ?", (action,))


def strike_out(action: int) -> Write:
    """Mark as undone what the transcript says that an action did. What was said stays said."""
    sql = f"UPDATE entries SET void = {UNDONE} WHERE action = ? AND kind IN ('change', 'roll')"
    return Write(sql, (action,))


def disown(server: int, channel: int, user: int) -> Write:
    """Leave a user's changes so far for only a GM to undo."""
    sql = "UPDATE changes SET user = 0 WHERE server = ? AND channel = ? AND user = ?"
    return Write(sql, (server, channel, user))


async def latest(database: Database, server: int, channel: int, user: int | None) -> list[Change]:
    """The changes of the channel's newest action that still stands, by `user` or by anyone."""
    rows = await database.fetch(
        f"""SELECT {_COLUMNS} FROM changes WHERE action = (
                SELECT action FROM (
                    SELECT id, action, user, undone FROM changes WHERE server = ?1 AND channel = ?2
                    ORDER BY id DESC LIMIT {UNDO_REACH})
                WHERE NOT undone AND user = coalesce(?3, user) ORDER BY id DESC LIMIT 1)
            ORDER BY id""",
        (server, channel, user),
    )
    return [Change._make(row) for row in rows]
