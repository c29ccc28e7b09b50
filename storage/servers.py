"""A server's data as a whole: finding it, purging it and moving it to another database.

Tables are found by their `server` column, so a new table needs no mention here.
"""

import sqlite3
from collections.abc import Collection, Iterable

from storage import files
from storage.database import Database
from storage.writer import Write

# Rows to a commit, so that other servers' commands can get in between. Pictures are large, and
# go first because deleting their entries would take them all at once.
_PURGE_BATCHES = {"images": 1, "messages": 500, "entries": 100, "changes": 100}
# Their ids are the database's own, and may be taken in another. Other tables' ids are Discord's.
_RENUMBERED = ("entries", "changes")

_TABLES = """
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
    return Write("INSERT INTO removals VALUES (?, ?) ON CONFLICT DO NOTHING", (server, at))


def mark_present(server: int) -> Write:
    return Write("DELETE FROM removals WHERE server = ?", (server,))


async def purge(database: Database, server: int) -> None:
    """Delete all of a server's rows. Documents go last, so a purge that is cut short resumes."""
    for table, batch in _PURGE_BATCHES.items():
        some = f"SELECT rowid FROM {table} WHERE server = ? LIMIT {batch}"
        while await database.fetch(some, (server,)):
            delete = Write(f"DELETE FROM {table} WHERE rowid IN ({some})", (server,))
            await database.writer.commit([delete])
    tables = await database.fetch(_TABLES)
    await database.writer.commit([Write(_delete(table), (server,)) for table, _ in tables])


def copy(source: Database, target: Database, servers: Collection[int]) -> None:
    """Give `target` the rows that `source` has for these servers, in place of its own.

    This blocks, and is for when both bots are stopped.
    """
    with files.explained(f"write to {target.path}"), files.connect(target.path) as connection:
        connection.executescript(files.DURABLE)
        connection.execute("ATTACH ? AS source", (str(source.path.absolute()),))
        with connection:
            connection.execute("BEGIN")
            connection.execute("PRAGMA defer_foreign_keys = ON")
            tables = connection.execute(_TABLES).fetchall()
            for table, _ in tables:
                connection.executemany(_delete(table), _each(servers))
            for table, without_rowid in tables:
                columns = ", ".join(_portable_columns(connection, table))
                connection.executemany(
                    f"INSERT INTO main.{table} ({columns}) SELECT {columns} FROM source.{table}"
                    f" WHERE server = ? {'' if without_rowid else 'ORDER BY rowid'}",
                    _each(servers),
                )


def _portable_columns(connection: sqlite3.Connection, table: str) -> list[str]:
    columns = connection.execute("SELECT name FROM pragma_table_info(?)", (table,))
    return [name for (name,) in columns if name != "id" or table not in _RENUMBERED]


def _delete(table: str) -> str:
    return f"DELETE FROM main.{table} WHERE server = ?"


def _each(servers: Iterable[int]) -> list[tuple[int]]:
    return [(server,) for server in servers]
