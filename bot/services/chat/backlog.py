"""What may have been missed at each table, and the order in which it is made up for.

Nothing here is stored. At a start every table is behind, and its cursor says from where.
"""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Awaitable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from bot.core.recording import Recording
from bot.core.request import Place
from bot.services.chat.history import History
from bot.services.chat.platform import Platform, RequestDenied, RequestFailed
from storage import messages, sessions
from storage.database import Database
from storage.errors import StorageError

REQUESTS_PER_TICK = 120  # about tables that show no sign of change
_TABLES_AT_ONCE = 8
_SERVERS_PER_QUERY = 100

log = logging.getLogger(__name__)


@dataclass(slots=True)
class Progress:
    """How far one table has been made up for, since the last lapse in its events."""

    caught_up: bool = False
    quiet: bool = False  # the cache shows no new chat, though an archived thread may hold some
    stuck: bool = False  # something failed, so its cursor must not move before the next try
    newest: int | None = (
        None  # the last message stored before the lapse; later ones were heard live
    )
    rechecked: set[int] = field(default_factory=set)  # sessions
    unreadable: bool = False  # its channel is gone or closed to the bot
    catching_up: asyncio.Lock = field(default_factory=asyncio.Lock)
    rechecking: asyncio.Lock = field(default_factory=asyncio.Lock)


class Backlog:
    def __init__(self, database: Database, platform: Platform, history: History) -> None:
        self.live = defaultdict[int, set[int]](set)  # by server: new messages, not yet stored
        self._database = database
        self._platform = platform
        self._history = history
        self._progress = defaultdict[int, dict[int, Progress]](dict)  # by server, then channel
        self._unchecked: dict[int, None] = {}  # servers, in the order of their turns
        self._resuming = 0

    def at(self, server: int, channel: int) -> Progress:
        tables = self._progress[server]
        return tables.get(channel) or tables.setdefault(channel, Progress())

    def fall_behind(self, server: int, channel: int | None = None) -> None:
        """Its events may have been missed. `resume` follows once they arrive again."""
        self._unchecked[server] = None
        if channel is None:
            self._progress.pop(server, None)
        else:
            self._progress[server].pop(channel, None)

    async def recording_at(self, place: Place) -> Recording | None:
        """Of the open table that a place belongs to, or else of a closed one."""
        bodies = await messages.recordings_at(self._database, *place[:2], place.parent)
        records = map(Recording.model_validate_json, bodies)
        return max(records, key=lambda record: bool(record.opened), default=None)

    async def resume(self, servers: Sequence[int]) -> None:
        """Catch up wherever there is new chat, the busiest first, then recheck sessions under way.

        Any other table costs no request now. It waits for `check_some`, or until it is needed.
        """
        self._unchecked |= dict.fromkeys(servers)
        tables = []
        for start in range(0, len(servers), _SERVERS_PER_QUERY):
            some = servers[start : start + _SERVERS_PER_QUERY]
            newest = await messages.newest(self._database)
            for server, record in await self.recordings(some):
                progress = self.at(server, record.channel)
                progress.newest = newest if progress.newest is None else progress.newest
                if record.opened:
                    channel = self._platform.cached(server, record.channel)
                    urgent = self._history.is_urgent(record, channel)
                    progress.quiet = bool(channel) and not urgent
                    active = channel.last_activity if channel else 0
                    tables.append((active, urgent, server, record.channel))
        if not tables:
            return
        tables.sort(reverse=True)
        self._resuming += 1
        try:
            await _run_few_at_a_time(
                self.catch_up(*table) for _active, urgent, *table in tables if urgent
            )
            await _run_few_at_a_time(self._recheck_open_session(*table[2:]) for table in tables)
        finally:
            self._resuming -= 1

    async def retry(self, server: int | None = None) -> None:
        """Try again wherever something failed."""
        for each in list(self._progress) if server is None else [server]:
            for channel, progress in list(self._progress[each].items()):
                if progress.stuck:
                    progress.stuck = progress.caught_up = progress.quiet = False
                    await self.catch_up(each, channel)

    async def check_some(self) -> None:
        """Make up for everything else, old sessions included, a tick's worth at a time."""
        budget = REQUESTS_PER_TICK
        for server in list(self._unchecked):
            if budget <= 0 or self._resuming:
                return
            del self._unchecked[server]
            for _server, record in await self.recordings([server]):
                progress = self.at(server, record.channel)
                if record.opened and not progress.caught_up:
                    await self.catch_up(server, record.channel)
                    budget -= 1
                for session in await sessions.numbers(self._database, server, record.channel):
                    if budget > 0:
                        budget -= await self.recheck(server, record.channel, session)
                    if session not in progress.rechecked and self._platform.serves(server):
                        self._unchecked[server] = None

    async def catch_up(self, server: int, channel: int) -> None:
        progress = self.at(server, channel)
        async with progress.catching_up:
            if progress.stuck or not self._platform.serves(server):
                return
            with logging_failure("catch up with a table") as failures:
                await self._newest(progress)
                record = await self.recording_at(Place(server, channel, ""))
                if record and record.opened and (record.owed or not progress.caught_up):
                    progress.caught_up = False
                    live = self.live[server]
                    progress.caught_up = await self._history.catch_up(server, record, live)
            progress.stuck |= bool(failures)

    async def recheck(self, server: int, channel: int, session: int) -> int:
        """Look for a session's edits and deletions, once. Returns roughly the requests made."""
        progress, pages = self.at(server, channel), 1
        async with progress.rechecking:
            if session in progress.rechecked or not self._platform.serves(server):
                return 0
            with logging_failure("read a session again"):
                try:
                    newest = 0 if progress.unreadable else await self._newest(progress)
                    pages = await self._history.recheck(server, channel, session, newest)
                except RequestDenied:
                    progress.unreadable = True
                progress.rechecked.add(session)
        return pages

    async def _recheck_open_session(self, server: int, channel: int) -> None:
        for session in await sessions.numbers(self._database, server, channel, ended=False):
            await self.recheck(server, channel, session)

    async def _newest(self, progress: Progress) -> int:
        if progress.newest is None:
            progress.newest = await messages.newest(self._database)
        return progress.newest

    async def recordings(self, servers: Sequence[int]) -> list[tuple[int, Recording]]:
        rows = await messages.recordings(self._database, servers)
        return [(server, Recording.model_validate_json(body)) for server, body in rows]


@contextmanager
def logging_failure(doing: str) -> Iterator[list[Exception]]:
    """Log a failure that a later try may not meet, add it to the list, and carry on."""
    failures: list[Exception] = []
    try:
        yield failures
    except (RequestFailed, StorageError) as error:
        log.warning("Could not %s: %s", doing, error)
        failures.append(error)


async def _run_few_at_a_time(jobs: Iterator[Awaitable[None]]) -> None:
    """Start jobs in order, a few at a time."""

    async def work() -> None:
        for job in jobs:
            await job

    await asyncio.gather(*(work() for _ in range(_TABLES_AT_ONCE)))
