"""Whole copies of the database, taken while the bot runs. All of this blocks."""

import glob
import os
import shutil
import sqlite3
import tempfile
import time
from datetime import UTC, datetime
from enum import StrEnum
from itertools import count
from pathlib import Path

from storage import files, schema
from storage.errors import StorageError

HOUR = 3600
DAY = 24 * HOUR
SAFETY_COPY_DAYS = 30  # so that erased data does not live on in them for ever
SPARE_BYTES = 50 * 2**20  # a backup must leave the bot room to write

_STAMP = "%Y-%m-%dT%H%M%SZ"
_ANY_STAMP = "????-??-??T??????Z"


class Reason(StrEnum):
    DAILY = "daily"
    MANUAL = "manual"
    UPGRADE = "before-upgrade"
    RESTORE = "before-restore"


class Backups:
    """One database's backups. Databases with different names can share a folder."""

    def __init__(self, database: Path, folder: Path | None = None) -> None:
        self.database = database
        self.folder = folder or database.parent / "backups"

    def listed(self, reason: Reason | None = None) -> list[Path]:
        """Oldest first."""
        pattern = f"{glob.escape(self.database.stem)}-{_ANY_STAMP}-{reason or ''}*.db"
        return sorted(self.folder.glob(pattern))

    def refuse_if_lost(self) -> None:
        """Starting afresh would rotate the lost database's backups away within days."""
        if not size_of(self.database) and self.listed(Reason.DAILY):
            raise StorageError(
                f"{self.database} is missing or empty, but {self.folder} has backups of it."
                " Run `tablescribe restore`, or move them away to start afresh."
            )

    def take(self, reason: Reason) -> Path:
        target = self._unused_name(reason)
        copy(self.database, target)
        return target

    def has_todays(self) -> bool:
        return any(0 <= age(path) < DAY for path in self.listed(Reason.DAILY))

    def keep_daily(self, keep: int) -> Path | None:
        """Take the day's backup if it is due, and only then delete those that are too old."""
        taken = self.take(Reason.DAILY) if keep and not self.has_todays() else None
        with files.explained(f"delete old backups in {self.folder}"):
            for path in self._expired(keep):
                if path != taken:
                    path.unlink()
        return taken

    def restore(self, backup: Path) -> Path | None:
        """Replace the database with a sound backup. Returns where the old one was kept."""
        with files.explained(f"restore {backup}"), files.connect(backup) as source:
            if not schema.version_of(source):
                raise StorageError("it is empty")
            files.verify(source)
            if self.database.exists() and backup.samefile(self.database):
                raise StorageError("it is the database itself")
            with files.explained(f"replace {self.database}"), files.claimed(self.database):
                kept = self._set_aside() if self.database.exists() else None
                files.create(self.database)
                with files.connect(self.database) as target:
                    source.backup(target)
        return kept

    def _expired(self, keep: int) -> list[Path]:
        safety = self.listed(Reason.UPGRADE) + self.listed(Reason.RESTORE)
        unfinished = self.folder.glob(".tablescribe-*.partial*")
        return [
            *self.listed(Reason.DAILY)[:-keep],  # none, if daily backups are off
            *(path for path in safety if age(path) > SAFETY_COPY_DAYS * DAY),
            *(path for path in unfinished if age(path) > HOUR),
        ]

    def _set_aside(self) -> Path:
        try:
            with files.connect(self.database) as connection:
                files.verify(connection)
        except (sqlite3.DatabaseError, StorageError):
            # SQLite cannot copy what it cannot read, but someone may yet salvage it.
            damaged = self.database.with_name(self._unused_name("damaged").name)
            for part in files.parts(self.database):
                part.rename(f"{damaged}{part.name.removeprefix(self.database.name)}")
            return damaged
        return self.take(Reason.RESTORE)

    def _unused_name(self, reason: str) -> Path:
        name = f"{self.database.stem}-{datetime.now(UTC):{_STAMP}}-{reason}"
        paths = (self.folder / (f"{name}_{n}.db" if n > 1 else f"{name}.db") for n in count(1))
        return next(path for path in paths if not path.exists())


def age(path: Path) -> float:
    """Seconds since a file was written."""
    return time.time() - path.stat().st_mtime


def size_of(database: Path) -> int:
    return sum(part.stat().st_size for part in files.parts(database))


def copy(database: Path, target: Path) -> None:
    """Write a checked snapshot to `target`, which appears whole or not at all."""
    with files.explained(f"back up {database} to {target}"), files.connect(database) as source:
        if target.exists():
            raise StorageError("that file exists already")
        target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if shutil.disk_usage(target.parent).free < size_of(database) + SPARE_BYTES:
            raise StorageError("the disk is too full")
        handle, name = tempfile.mkstemp(".partial", ".tablescribe-", target.parent)
        os.close(handle)
        partial = Path(name)
        try:
            with files.connect(partial) as snapshot:
                source.backup(snapshot)
                snapshot.execute("PRAGMA journal_mode = DELETE")  # one file, with none beside it
                files.verify(snapshot)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
