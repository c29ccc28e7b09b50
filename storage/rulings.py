"""The entries that a GM looks back on, and what a GM can do to one."""

from storage.database import Database
from storage.journal import VOID, Entry, Kind, select
from storage.writer import Write

Address = str  # `action.step`, which unlike a row's id is the same in every database


def address_of(entry: Entry) -> Address:
    return f"{entry.action}.{entry.step}"


async def latest(
    database: Database,
    table: tuple[int, int, int],
    kind: Kind,
    count: int,
    *,
    skip: int = 0,
    hidden: bool = False,
) -> dict[Address, Entry]:
    """Entries, newest first, of the `table` with this (server, channel, id)."""
    unseen = "AND audience != 'public'" if hidden else ""  # as the index hidden_entries has it
    where = f"""server = ? AND channel = ? AND table_id = ? AND kind = ? {unseen}
        ORDER BY session DESC, action DESC, step DESC LIMIT ? OFFSET ?"""
    found = await select(database, where, *table, kind.value, count, skip)
    return {address_of(entry): entry for entry in found}


async def roll(
    database: Database, table: tuple[int, int, int], number: str, step: str | None
) -> dict[Address, Entry]:
    """A roll made at that table. With no `step`, its `number` is its row's, as in format 5."""
    which = "action = ?1 AND step = ?2" if step else "id = ?1"
    where = f"{which} AND +server = ?3 AND channel = ?4 AND table_id = ?5 AND kind = 'roll'"
    found = await select(database, where, number, step, *table)
    return {address_of(entry): entry for entry in found}


def make_public(entry: Entry) -> Write:
    sql = "UPDATE entries SET audience = 'public' WHERE action = ? AND step = ?"
    return Write(sql, (entry.action, entry.step))


def mark_void(entry: Entry, void: bool) -> Write:
    sql = "UPDATE entries SET void = ? WHERE action = ? AND step = ?"
    return Write(sql, (VOID if void else 0, entry.action, entry.step))


def delete_note(note: Entry) -> Write:
    return Write("DELETE FROM entries WHERE action = ? AND step = ?", (note.action, note.step))
