"""A server's data as a whole: finding it and purging it.

Tables are found by their `server` column, so a new table needs no mention here.
"""

from storage.database import Database
from storage.writer import Write

# Rows to a commit, so that other servers' commands can get in between. Pictures are large, and
# go first because deleting their entries would take them all at once.
_PURGE_BATCHES = {"images": 1, "messages": 500, "entries": 100, "changes": 100}

TABLES = """
    SELECT t.name, t.wr FROM pragma_table_list t, pragma_table_info(t.name, t.schema) c
    WHERE t.schema = 'main' AND t.type = 'table' AND c.name = 'server' ORDER BY t.name
"""


async def stored(database: Database) -> set[int]:
    """Every server that has anything here. The larger tables' rows all imply one of these."""
    sql = " UNION ".join(f"SELECT server FROM {t}" for t in ("documents", "sessions", "calls"))
    return {server for (server,) in await database.fetch(sql)}


async def removals(database: Database) -> dict[int, int]:
    """When the bot was removed from each server that it has left."""
    return dict(await database.fetch("SELECT server, at FROM removals"))


def mark_removed(server: int, at: int) -> Write:
    return Write(
        "INSERT INTO removals VALUES (?1, ?2) ON CONFLICT DO UPDATE SET at = min(at, ?2)",
        (server, at),
    )


def mark_present(server: int) -> Write:
    return Write("DELETE FROM removals WHERE server = ?", (server,))


async def purge(database: Database, server: int) -> None:
    """Delete all of a server's rows. Documents go last, so a purge that is cut short resumes."""
    for table, batch in _PURGE_BATCHES.items():
        some = f"SELECT rowid FROM {table} WHERE server = ? LIMIT {batch}"
        while await database.fetch(some, (server,)):
            delete = Write(f"DELETE FROM {table} WHERE rowid IN ({some})", (server,))
            await database.writer.commit([delete])
    tables = await database.fetch(TABLES)
    await database.writer.commit([deletion(table, server) for table, _ in tables])


def deletion(table: str, server: int) -> Write:
    return Write(f"DELETE FROM main.{table} WHERE server = ?", (server,))
