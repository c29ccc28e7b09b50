"""Numbered migrations. SQLite's `user_version` holds the number of the last one applied."""

from importlib.resources import files

import aiosqlite

from storage.errors import StorageError


def migrations() -> dict[int, str]:
    scripts = (files("storage") / "migrations").iterdir()
    found = {int(s.name[:4]): s.read_text("utf-8") for s in scripts if s.name.endswith(".sql")}
    return dict(sorted(found.items()))


async def version_of(connection: aiosqlite.Connection) -> int:
    """The database's format. One from a newer Tablescribe is refused before it is touched."""
    ((version,),) = await connection.execute_fetchall("PRAGMA user_version")
    if version > max(migrations()):
        raise StorageError("a newer Tablescribe wrote it. Upgrade Tablescribe to open it")
    return int(version)


async def migrate(connection: aiosqlite.Connection, version: int) -> None:
    """Apply each migration after `version`, in a transaction of its own."""
    for number, script in migrations().items():
        if number > version:
            await connection.executescript(
                f"BEGIN IMMEDIATE;\n{script}\nPRAGMA user_version = {number};\nCOMMIT;"
            )
