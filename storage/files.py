"""The database as a file: private, claimed by one process, and opened without an event loop."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from storage.errors import StorageError

OWNER_ONLY = 0o600

DURABLE = """
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = FULL;
    PRAGMA foreign_keys = ON;
    PRAGMA secure_delete = ON;
    PRAGMA journal_size_limit = 8388608;
"""


@contextmanager
def explained(attempt: str) -> Iterator[None]:
    """Turn any failure of the disk or of SQLite into one line: "Cannot <attempt>: <why>."."""
    try:
        yield
    except (OSError, sqlite3.Error, StorageError) as error:
        raise StorageError(f"Cannot {attempt}: {cause_of(error)}.") from error


def cause_of(error: Exception) -> str:
    """In a few words, without the path that an `OSError` would add."""
    return (getattr(error, "strerror", None) or str(error)).rstrip(".")


def parts(path: Path) -> list[Path]:
    """The database and whichever of SQLite's files are beside it."""
    named = (path.with_name(path.name + suffix) for suffix in ("", "-wal", "-shm"))
    return [part for part in named if part.is_file()]


def create(path: Path) -> None:
    """Make an empty file that only its owner can read, unless there is one."""
    if not path.exists():
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.touch(mode=OWNER_ONLY)


def make_private(path: Path) -> None:
    for part in parts(path):
        with suppress(PermissionError):  # someone else's to change; `doctor` reports it
            part.chmod(OWNER_ONLY)


def require(path: Path) -> None:
    if not path.is_file():
        raise StorageError("it is not a file" if path.exists() else "there is no such file")


def connect(path: Path) -> closing[sqlite3.Connection]:
    """A blocking connection to a file that exists, closed at the end of its `with`."""
    require(path)
    return closing(sqlite3.connect(path.absolute()))


@contextmanager
def claimed(path: Path) -> Iterator[None]:
    """Be the only process that writes this database, since each holds documents in memory.

    The claim is SQLite's own lock on a second file, so it works on every system and ends with
    the process, however that ends.
    """
    if path.exists():
        require(path)
    real = path.resolve()
    lock = real.with_name(f"{real.name}-lock")
    create(lock)
    with closing(sqlite3.connect(lock, timeout=0)) as connection:
        try:
            connection.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            raise StorageError("another Tablescribe is using it. Stop that one first") from None
        yield


def verify(connection: sqlite3.Connection) -> None:
    """Read every page, and refuse a damaged database."""
    (verdict,) = connection.execute("PRAGMA integrity_check(1)").fetchone()
    if verdict != "ok":
        raise StorageError(f"it is damaged ({verdict.splitlines()[-1]})")
    if orphan := connection.execute("PRAGMA foreign_key_check").fetchone():
        raise StorageError(f"it is damaged (a row of {orphan[0]} has lost its {orphan[2]})")
