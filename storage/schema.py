"""Numbered migrations. SQLite's `user_version` holds the number of the last one applied."""

import sqlite3
from functools import cache
from importlib.resources import files

from storage.errors import StorageError


@cache
def migrations() -> dict[int, str]:
    scripts = (files("storage") / "migrations").iterdir()
    found = {int(s.name[:4]): s.read_text("utf-8") for s in scripts if s.name.endswith(".sql")}
    return dict(sorted(found.items()))


def latest() -> int:
    return max(migrations())


def version_of(connection: sqlite3.Connection) -> int:
    """The database's format, 0 if it is empty. One that is not ours to change is refused."""
    if sqlite3.sqlite_version_info < (3, 37):
        raise StorageError(f"this Python has SQLite {sqlite3.sqlite_version}, and 3.37 is needed")
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if version > latest():
        raise StorageError("a newer Tablescribe wrote it. Upgrade Tablescribe to open it")
    names = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
    if (names or version) and not (version and {"documents", "entries"} <= names):
        raise StorageError("it belongs to another program")
    return int(version)


def migrate(connection: sqlite3.Connection, version: int) -> None:
    """Apply each migration after `version`, in a transaction of its own."""
    for number, script in migrations().items():
        if number > version:
            connection.executescript(
                f"BEGIN IMMEDIATE;\n{script}\nPRAGMA user_version = {number};\nCOMMIT;"
            )
