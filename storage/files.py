"""The database as a file: private, claimed by one process, and opened without an event loop."""

import os
import sqlite3
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from storage.errors import StorageError

OWNER_ONLY = 0o600

# On macOS a plain fsync stops at the drive's cache. Elsewhere this changes nothing.
_FLUSHED = "PRAGMA fullfsync = ON;"
DURABLE = f"""
    {_FLUSHED}
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = FULL;
    PRAGMA foreign_keys = ON;
    PRAGMA secure_delete = ON;
    PRAGMA journal_size_limit = 8388608;
"""
_PARTS = ("", "-wal", "-shm")
_LOCK = "-lock"
_ABANDONED_SECONDS = 3600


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


def beside(path: Path, suffix: str) -> Path:
    """One of a database's other files, which are beside the real file and not a link to it."""
    return Path(f"{path.resolve() if path.is_symlink() else path}{suffix}")


def parts(path: Path) -> list[Path]:
    """The database and whichever of SQLite's files are beside it."""
    return [part for suffix in _PARTS if (part := beside(path, suffix)).is_file()]


def has_content(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


def create(path: Path) -> None:
    """Make an empty file that only its owner can read, unless there is one."""
    if not path.exists():
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.touch(mode=OWNER_ONLY)


@contextmanager
def scratch_file(folder: Path) -> Iterator[Path]:
    """An empty, hidden, private file, which is deleted at the end if it is still there."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    clear_abandoned(folder)
    handle, name = tempfile.mkstemp(".partial", ".tablescribe-", folder)
    try:
        os.close(handle)
        yield Path(name)
    finally:
        for suffix in (*_PARTS, "-journal", _LOCK):
            Path(name + suffix).unlink(missing_ok=True)


def clear_abandoned(folder: Path) -> None:
    """Delete the scratch files of processes that were killed."""
    for path in folder.glob(".tablescribe-*.partial*"):
        with suppress(OSError):  # just finished, or another user's
            if time.time() - path.stat().st_mtime > _ABANDONED_SECONDS:
                path.unlink()


@contextmanager
def appearing(target: Path) -> Iterator[Path]:
    """A file to write, which becomes `target` only once it is whole and on disk."""
    _require_free(target)
    with scratch_file(target.parent) as partial:
        yield partial
        with partial.open("r+b") as written:
            os.fsync(written)
        _require_free(target)
        partial.rename(target)


def _require_free(target: Path) -> None:
    if target.exists():
        raise StorageError("that file exists already")


def make_private(path: Path) -> None:
    for part in parts(path):
        with suppress(PermissionError):  # someone else's to change; `doctor` reports it
            part.chmod(OWNER_ONLY)


def require(path: Path) -> None:
    if not path.is_file():
        raise StorageError("it is not a file" if path.exists() else "there is no such file")


def require_one_name(path: Path) -> None:
    """The lock and the latest changes go by name, so under a second name both would be missed."""
    if path.stat().st_nlink > 1:
        raise StorageError(
            "it has a second name, a hard link, under which it may be in use."
            " Keep only the name that the bot uses; `tablescribe backup` makes a safe copy"
        )


@contextmanager
def connect(path: Path) -> Iterator[sqlite3.Connection]:
    """A blocking connection to a file that exists."""
    require(path)
    with closing(sqlite3.connect(path.absolute())) as connection:
        connection.execute(_FLUSHED)
        yield connection


@contextmanager
def claimed(path: Path) -> Iterator[None]:
    """Be the only process that writes this database, since each holds documents in memory.

    The claim is SQLite's own lock on a second file, so it works on every system and ends with
    the process, however that ends.
    """
    if path.exists():
        require(path)
        require_one_name(path)
    lock = beside(path, _LOCK)
    create(lock)
    with closing(sqlite3.connect(lock, timeout=0)) as connection:
        try:
            connection.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            raise StorageError("another Tablescribe is using it. Stop that one first") from None
        yield


class Watch:
    """Notices an open database's files going. SQLite would go on writing to them, unseen."""

    def __init__(self, path: Path) -> None:
        watched = {path, *parts(path), beside(path, _LOCK)}
        self._opened = {file.absolute(): file.stat() for file in sorted(watched)}
        self._gone: Path | None = None

    def gone(self) -> Path | None:
        """A file that has been moved, deleted or replaced. Putting it back does not mend that."""
        for file, opened in self._opened.items():
            try:
                same = os.path.samestat(opened, file.stat())
            except OSError:
                same = False
            if not same:
                self._gone = self._gone or file
        return self._gone


def verify(connection: sqlite3.Connection) -> None:
    """Read every page, and refuse a damaged database."""
    (verdict,) = connection.execute("PRAGMA integrity_check(1)").fetchone()
    if verdict != "ok":
        raise StorageError(f"it is damaged ({verdict.splitlines()[-1]})")
    if orphan := connection.execute("PRAGMA foreign_key_check").fetchone():
        raise StorageError(f"it is damaged (a row of {orphan[0]} has lost its {orphan[2]})")
