"""What `tablescribe doctor` looks at. It changes nothing, and can run beside the bot."""

import asyncio
import os
import shutil
from collections.abc import Callable, Coroutine, Iterator
from pathlib import Path

from pydantic import SecretStr

from bot.config import TOKEN_VARIABLE, Config, load, locate, token_source
from bot.core.setup_errors import SetupError, TokenRejected, Unreachable
from bot.hosting.application import Application, Finding, Verdict
from storage import files, schema
from storage.backups import DAY, HOUR, SPARE_BYTES, Backups, size_of
from storage.errors import StorageError

LookUp = Callable[[SecretStr], Coroutine[None, None, Application]]


def examine(named: Path | None, database: Path | None, look_up: LookUp) -> Iterator[Finding]:
    try:
        config = load(named, database)
    except SetupError as error:
        yield Finding(Verdict.PROBLEM, "config", str(error))
        return
    path = locate(named)
    found = str(path) if path.exists() else f"The defaults, since there is no {path}"
    yield Finding(Verdict.OK, "config", found)
    yield from _account(config.token, token_source(named), look_up)
    backups = Backups(config.database, config.backups.folder)
    yield _database(backups)
    yield _backups(config, backups)
    yield from _disk(backups)
    private = [*files.parts(config.database), *backups.listed()]
    if config.token and token_source(named) == path:
        private.append(path)
    yield from _privacy(private)


def _account(token: SecretStr, source: Path | str, look_up: LookUp) -> Iterator[Finding]:
    if not token:
        advice = f"There is none. `tablescribe run` asks for one, or set {TOKEN_VARIABLE}."
        yield Finding(Verdict.PROBLEM, "token", advice)
        return
    try:
        application = asyncio.run(look_up(token))
    except TokenRejected:
        yield Finding(Verdict.PROBLEM, "token", str(TokenRejected(source)))
        return
    except Unreachable as error:
        yield Finding(Verdict.PROBLEM, "network", str(error))
        return
    yield Finding(Verdict.OK, "token", f"{application.name}. Invite it with {application.invite}")
    yield from application.findings()
    logins = application.logins
    left = f"{logins.remaining} of the day's {logins.total} are left"
    if logins.pause():
        advice = f"{left}, so starts are being slowed. Look in the log for why the bot restarts."
        yield Finding(Verdict.WARNING, "logins", advice)
    else:
        yield Finding(Verdict.OK, "logins", left)


def _database(backups: Backups) -> Finding:
    path = backups.database
    if not _writable(path):
        advice = f"This user cannot write {path}. Change its owner, or set `database`."
        return Finding(Verdict.PROBLEM, "database", advice)
    try:
        backups.refuse_if_lost()
        if path.is_file():
            with files.explained(f"use {path}"):
                files.require_one_name(path)
    except StorageError as error:
        return Finding(Verdict.PROBLEM, "database", str(error))
    if not path.exists():
        return Finding(Verdict.OK, "database", f"{path} will be made at the first start")
    try:
        with files.explained(f"use {path}"), files.connect(path) as connection:
            version = schema.version_of(connection)
            files.verify(connection)
    except StorageError as error:
        advice = f"{error} `tablescribe restore` lists the backups to go back to."
        return Finding(Verdict.PROBLEM, "database", advice)
    state = "sound" if version == schema.latest() else "sound, to be upgraded at the next start"
    return Finding(Verdict.OK, "database", f"{path}, {_megabytes(size_of(path))}, {state}")


def _backups(config: Config, backups: Backups) -> Finding:
    if not _writable(backups.folder / "new"):
        advice = f"This user cannot write {backups.folder}. Change its owner, or set `folder`."
        return Finding(Verdict.PROBLEM, "backups", advice)
    if not config.backups.keep:
        return Finding(Verdict.WARNING, "backups", "They are off. Set `keep` under [backups].")
    if not config.database.exists():
        return Finding(Verdict.OK, "backups", f"They will go in {backups.folder}")
    listed = backups.listed()
    if not listed or backups.age(listed[-1]) > 2 * DAY:
        advice = "There is none from the last two days. Start the bot, or run `tablescribe backup`."
        return Finding(Verdict.WARNING, "backups", advice)
    newest = f"the newest {backups.age(listed[-1]) / HOUR:.0f} hours old"
    return Finding(Verdict.OK, "backups", f"{len(listed)} in {backups.folder}, {newest}")


def _disk(backups: Backups) -> Iterator[Finding]:
    free = shutil.disk_usage(_nearest(backups.database)).free
    if free < SPARE_BYTES:
        advice = f"Only {_megabytes(free)} is free. Make room: a full disk stops every roll."
        yield Finding(Verdict.PROBLEM, "disk", advice)
    else:
        yield Finding(Verdict.OK, "disk", f"{_megabytes(free)} free")
    needed = size_of(backups.database) + SPARE_BYTES
    if shutil.disk_usage(_nearest(backups.folder)).free < needed:
        advice = f"A backup needs {_megabytes(needed)} free in {backups.folder}. Make room."
        yield Finding(Verdict.PROBLEM, "disk", advice)


def _privacy(paths: list[Path]) -> Iterator[Finding]:
    if os.name == "posix":  # elsewhere the mode says nothing about other users
        for path in paths:
            if path.stat().st_mode & 0o077:
                advice = f"Other users can read {path}. Run `chmod 600` on it."
                yield Finding(Verdict.WARNING, "privacy", advice)


def _nearest(path: Path) -> Path:
    """The path, or the closest folder above it that exists."""
    path = path.absolute()
    return next(place for place in (path, *path.parents) if os.access(place, os.F_OK))


def _writable(file: Path) -> bool:
    folder = _nearest(file.parent)
    return folder.is_dir() and os.access(folder, os.W_OK) and os.access(_nearest(file), os.W_OK)


def _megabytes(size: int) -> str:
    return f"{size / 2**20:,.1f} MB"
