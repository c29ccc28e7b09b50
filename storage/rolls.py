"""Looking back over a channel's rolls."""

from collections.abc import AsyncIterator

from storage.database import Database
from storage.journal import COLUMNS, VOID, Entry

RECENT_REACH = 500  # how many of a channel's latest entries are looked through
RECENT_ROLLS = 40
_PAGE = 500  # small, so that other queries get a turn on the connection


async def latest_by(database: Database, server: int, channel: int, user: int) -> list[Entry]:
    """A user's recent rolls in a channel, newest first."""
    rows = await database.fetch(
        f"""SELECT {COLUMNS} FROM entries WHERE id IN (
                SELECT id FROM entries WHERE server = ? AND channel = ?
                ORDER BY session DESC, action DESC LIMIT {RECENT_REACH})
            AND user = ? AND kind = 'roll' ORDER BY id DESC LIMIT {RECENT_ROLLS}""",
        (server, channel, user),
    )
    return [Entry._make(row) for row in rows]


async def with_dice(
    database: Database, server: int, channel: int, first_session: int
) -> AsyncIterator[list[Entry]]:
    """Pages of the entries that drew dice and are not void, from a session onwards."""
    after = (first_session, -1, -1)
    while rows := await database.fetch(
        f"""SELECT {COLUMNS} FROM entries
            WHERE server = ? AND channel = ? AND (session, action, step) > (?, ?, ?)
            AND dice IS NOT NULL AND void != {VOID} ORDER BY session, action, step LIMIT {_PAGE}""",
        (server, channel, *after),
    ):
        page = [Entry._make(row) for row in rows]
        yield page
        after = (page[-1].session, page[-1].action, page[-1].step)
