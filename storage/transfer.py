"""Moving servers' rows to another database. Most of this blocks: both bots are stopped."""

import sqlite3
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from hashlib import blake2b

from storage import files
from storage.database import Database
from storage.servers import TABLES, deletion
from storage.writer import Write

# Their ids are the database's own, and may be taken in another. Other tables' ids are Discord's.
_RENUMBERED = ("entries", "changes")
_ARRIVALS = "arrivals"


async def arrivals(target: Database) -> dict[int, bytes]:
    """The servers whose move here is unfinished, each with the `digest` of what was copied."""
    return dict(await target.fetch("SELECT server, digest FROM arrivals"))


def finished(server: int) -> Write:
    return deletion(_ARRIVALS, server)


async def count_entries(database: Database, server: int) -> int:
    return int(await database.value("SELECT count(*) FROM entries WHERE server = ?", (server,)))


def digest(database: Database, server: int) -> bytes:
    """Changes whenever any of the server's rows does."""
    total = blake2b()
    with files.explained(f"read {database.path}"), files.connect(database.path) as connection:
        for _table, _columns, select in _selections(connection, "main"):
            for row in connection.execute(select, (server,)):
                total.update(repr(row).encode())
    return total.digest()


def copy(source: Database, target: Database, digests: dict[int, bytes]) -> None:
    """Give `target` the rows that `source` has for these servers, in place of its own."""
    with _transaction(target, source) as connection:
        _delete(connection, digests)
        for table, columns, select in _selections(connection, "source"):
            insert = f"INSERT INTO main.{table} ({columns}) {select}"
            connection.executemany(insert, [(server,) for server in digests])
        connection.executemany("INSERT INTO main.arrivals VALUES (?, ?)", digests.items())


def delete(source: Database, servers: Collection[int]) -> None:
    with _transaction(source) as connection:
        _delete(connection, servers)


@contextmanager
def _transaction(
    database: Database, source: Database | None = None
) -> Iterator[sqlite3.Connection]:
    with files.explained(f"write to {database.path}"), files.connect(database.path) as connection:
        connection.executescript(files.DURABLE)
        if source:
            connection.execute("ATTACH ? AS source", (str(source.path.absolute()),))
        with connection:
            connection.execute("BEGIN")
            connection.execute("PRAGMA defer_foreign_keys = ON")
            yield connection


def _delete(connection: sqlite3.Connection, servers: Collection[int]) -> None:
    for table, _ in connection.execute(TABLES).fetchall():
        for server in servers:
            connection.execute(*deletion(table, server))


def _selections(connection: sqlite3.Connection, schema: str) -> Iterator[tuple[str, str, str]]:
    """Each table, the columns that travel, and the query for one server's rows in order."""
    for table, without_rowid in connection.execute(TABLES).fetchall():
        if table != _ARRIVALS:
            names = connection.execute("SELECT name FROM pragma_table_info(?)", (table,))
            columns = ", ".join(n for (n,) in names if n != "id" or table not in _RENUMBERED)
            order = "" if without_rowid else "ORDER BY rowid"
            yield table, columns, f"SELECT {columns} FROM {schema}.{table} WHERE server = ? {order}"
