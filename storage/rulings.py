"""The entries that a GM looks back on, and what a GM can do to one."""

from storage.database import Database
from storage.journal import COLUMNS, Audience, Entry, Kind
from storage.writer import Write


async def latest(
    database: Database,
    table: tuple[int, int, int],
    kind: Kind,
    count: int,
    *,
    skip: int = 0,
    hidden: bool = False,
) -> dict[int, Entry]:
    """Entries by id, newest first, of the `table` with this (server, channel, id)."""
    unseen = "AND audience != 'public'" if hidden else ""  # as the index hidden_entries has it
    rows = await database.fetch(
        f"""SELECT id, {COLUMNS} FROM entries
            WHERE server = ? AND channel = ? AND table_id = ? AND kind = ? {unseen}
            ORDER BY session DESC, action DESC, step DESC LIMIT ? OFFSET ?""",
        (*table, kind.value, count, skip),
    )
    return {row[0]: Entry._make(row[1:]) for row in rows}


async def roll(database: Database, table: tuple[int, int, int], entry: int) -> dict[int, Entry]:
    """The roll with this id, if it was made at that table."""
    rows = await database.fetch(
        f"""SELECT {COLUMNS} FROM entries
            WHERE id = ? AND +server = ? AND channel = ? AND table_id = ? AND kind = ?""",
        (entry, *table, Kind.ROLL.value),
    )
    return {entry: Entry._make(rows[0])} if rows else {}


def make_public(entry: int) -> Write:
    return Write("UPDATE entries SET audience = ? WHERE id = ?", (Audience.PUBLIC.value, entry))


def mark_void(entry: int, void: bool) -> Write:
    return Write("UPDATE entries SET void = ? WHERE id = ?", (int(void), entry))


def delete_note(note: Entry) -> Write:
    return Write("DELETE FROM entries WHERE action = ? AND step = ?", (note.action, note.step))
