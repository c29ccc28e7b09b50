"""The command calls behind buttons that cannot carry their own."""

from storage.database import Database
from storage.writer import Write


def keep(server: int, token: str, user: int, call: str) -> Write:
    sql = "INSERT INTO calls VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING"
    return Write(sql, (server, token, user, call))


def spend(server: int, prefix: str) -> Write:
    """Forget every call whose token starts with `prefix`."""
    sql = "DELETE FROM calls WHERE server = ?1 AND token >= ?2 AND token < ?2 || '~'"
    return Write(sql, (server, prefix))


async def find(database: Database, server: int, token: str) -> str | None:
    sql = "SELECT call FROM calls WHERE server = ? AND token = ?"
    rows = await database.fetch(sql, (server, token))
    return str(rows[0][0]) if rows else None
