"""Making up for missed events from a table's history: new chat, edits, deletions, lost access."""

import heapq
from bisect import bisect
from collections.abc import AsyncIterator, Container, Sequence
from contextlib import suppress
from functools import partial

from bot.core import recording
from bot.core.context import Context, Credit
from bot.core.dispatcher import Dispatcher
from bot.core.recording import Recording
from bot.core.reply import Reply
from bot.core.request import CANNOT_HEAR, CANNOT_READ_BACK, UNNAMED, Place, snowflake_at, unprompted
from bot.core.running import Handler
from bot.core.sessions import Session
from bot.core.text import Text, md
from bot.services.chat import access
from bot.services.chat.platform import (
    PAGE,
    Channel,
    ChannelGone,
    Message,
    Origin,
    Platform,
    RequestDenied,
)
from bot.services.chat.store import Store, require
from storage import messages
from storage.journal import Kind

_GAP_STEP = 200  # apart from the steps of any real action with the same id
_NO_HISTORY = CANNOT_HEAR | CANNOT_READ_BACK


class History:
    """Its methods raise `RequestFailed` or `StorageError`, and can then be run again."""

    def __init__(self, dispatcher: Dispatcher, platform: Platform, store: Store) -> None:
        self._dispatcher = dispatcher
        self._platform = platform
        self._store = store
        self._last_id = 0

    def is_urgent(self, record: Recording, channel: Channel | None) -> bool:
        """Whether what is known without a request shows that a table needs catching up."""
        if (record.cursor is None) == self._dispatcher.host.reads_chat or record.owed:
            return True
        if channel is None or record.cursor is None:
            return False
        amiss = record.unheard or channel.lacks & _NO_HISTORY
        return bool(amiss) or channel.last_activity > record.cursor

    async def catch_up(self, server: int, record: Recording, live: Container[int]) -> bool:
        """Record what was missed, but for `live` messages. Returns whether chat is being heard."""
        perform = partial(self._perform, server, record.channel)
        reads_chat = self._dispatcher.host.reads_chat
        if (record.cursor is None) == reads_chat:
            await perform(_reset_cursor)
        try:
            channel = await self._find(server, record.channel)
        except ChannelGone:
            await perform(_close_table)
            return False
        if reads_chat and channel.lacks & CANNOT_HEAR:
            await self._report_lost_access(channel)
            return False
        if record.cursor is None or not reads_chat:
            return True
        # What was said while the bot had been removed from the server is not its business.
        rejoined = channel.bot_joined if channel.bot_joined > (record.opened or 0) else 0
        cursor = max(record.cursor, rejoined)
        cursor, read = min(cursor, record.owed or cursor), None
        in_threads = min(cursor, max(record.threads_owed or cursor, rejoined))
        if not channel.lacks & CANNOT_READ_BACK:
            with suppress(RequestDenied):
                read = await self._read(channel, cursor, in_threads, live, bool(record.unheard))
        elif (channel.last_activity <= cursor or record.is_paused) and not record.unheard:
            read = cursor
        if read != record.cursor or record.owed or record.threads_owed or record.unheard:
            await perform(partial(_caught_up, record, channel, read))
        return True

    async def recheck(self, server: int, table: int, session: int, newest: int) -> int:
        """Look for edits and deletions in a session, up to `newest`. Returns the pages read."""
        database, pages = self._dispatcher.host.database, 0
        recorded = await messages.recorded(database, server, table, session, newest)
        if recorded and (await self._find(server, table)).lacks & _NO_HISTORY:
            raise RequestDenied
        for where, expected in recorded.items():
            place = Place(server, where, "", None if where == table else table)
            try:
                pages += await self._compare(place, expected)
            except ChannelGone:
                await self._platform.fetch(server, table)  # if the table went too, keep its chat
                await self._store.erase_thread(place)
            except RequestDenied:
                continue  # one thread need not hold up the others
        return pages

    async def _find(self, server: int, channel: int) -> Channel:
        return self._platform.cached(server, channel) or await self._platform.fetch(server, channel)

    async def _perform(self, server: int, channel: int, handler: Handler) -> Reply:
        request = unprompted(server, channel, self._platform.now())
        self._last_id = max(request.id, self._last_id + 1)  # a gap's action has to be unique
        request = request._replace(id=self._last_id)
        require(reply := await self._dispatcher.perform(request, handler))
        return reply

    async def _report_lost_access(self, channel: Channel) -> None:
        """Nothing can be posted there any more, so the GMs are told directly."""
        warning = await self._perform(*channel.place[:2], partial(_note_lost_access, channel))
        for gm in warning.data.get("gms", ()):
            with suppress(RequestDenied):
                await self._platform.tell(gm, warning)

    async def _read(
        self, channel: Channel, cursor: int, in_threads: int, live: Container[int], afresh: bool
    ) -> int:
        """Record from `cursor`, and in threads from `in_threads`. Returns the new cursor."""
        began = snowflake_at(self._platform.now())
        threads = await self._platform.threads(channel, in_threads, afresh=afresh)
        starts = [
            (each.place, after)
            for each, after in [(channel, cursor), *((thread, in_threads) for thread in threads)]
            if afresh or each.latest is None or each.latest > after
        ]
        batch, left, read = [], [], cursor
        async for message in self._in_order(starts, live):
            read = message.id
            if message.id in live:
                left.append(message.id - 1)
            elif message.origin is not Origin.NOT_CHAT:
                batch.append(message)
            if len(batch) == PAGE:
                await self._record(batch)
                batch = []
        await self._record(batch)
        # Anything posted meanwhile arrives live, and may be older than what was read last.
        return min([*left, max(channel.last_activity, min(began, read))])

    async def _record(self, batch: Sequence[Message]) -> None:
        if batch:
            await self._store.sync(batch, add=True)
            await self._store.save_pictures(batch)

    async def _in_order(
        self, starts: list[tuple[Place, int]], live: Container[int]
    ) -> AsyncIterator[Message]:
        """The histories of several places as one, so that sessions form as they would have live."""
        heap: list[tuple[int, bool, Message]] = []

        async def draw(place: Place, after: int) -> None:
            with suppress(ChannelGone):
                page = await self._platform.history(place, after, lambda each: each not in live)
                for count, message in enumerate(page, 1):
                    heapq.heappush(heap, (message.id, count == PAGE, message))

        for place, after in starts:
            await draw(place, after)
        while heap:
            _id, ends_a_full_page, message = heapq.heappop(heap)
            yield message
            if ends_a_full_page:
                await draw(message.place, message.id)

    async def _compare(self, place: Place, expected: set[int]) -> int:
        missing, pages = set(expected), 0
        unread = sorted(expected)
        while unread:
            page = await self._platform.history(place, unread[0] - 1, lambda _each: False)
            pages += 1
            if found := [message for message in page if message.id in expected]:
                missing -= {message.id for message in found}
                await self._store.sync(found, add=False)
                await self._store.save_pictures(found)  # any that a crash left unsaved
            unread = unread[bisect(unread, page[-1].id) :] if len(page) == PAGE else []
        # History also comes to an end when Discord starts withholding it, so absence is no proof.
        if missing and await self._platform.is_deleted(place, max(missing)):
            await self._store.erase(place, missing)
        return pages


def _reset_cursor(ctx: Context) -> Reply:
    """Start the cursor now, or drop it if content is withheld. Nothing earlier is read."""
    cursor = snowflake_at(ctx.request.now) if ctx.host.reads_chat else None
    ctx.save(recording.here(ctx).but(cursor=cursor, threads_owed=None, unheard=None, gaps=()))
    return Reply()


def _close_table(ctx: Context) -> Reply:
    if table := ctx.table:
        ctx.undoable = False
        ctx.delete(table)
        ctx.save(table.but(open=False))
    return Reply()


def _note_lost_access(channel: Channel, ctx: Context) -> Reply:
    """Mark a gap in the session under way, once. The reply is for the GMs, if this is news."""
    record, session = recording.here(ctx), ctx.get(Session, ctx.channel)
    if ctx.table is None:
        return Reply()
    gms = () if record.unheard else ctx.table.gms
    record = record.but(unheard=record.unheard or ctx.request.id)
    in_play = session and session.public and session.running(ctx.request.now)
    if session and in_play and not record.has_gap_in(session.number):
        _mark_gap(ctx, md("Chat is missing here: the bot could not see the channel."))
        record = record.but(gaps=(*record.gaps, (session.number, ctx.request.id)))
    ctx.save(record)
    where = md("at {} (<#{}>)", ctx.table.name, ctx.channel)
    return Reply(access.unheard(where, channel.lacks), data={"gms": gms})


def _caught_up(before: Recording, channel: Channel, read: int | None, ctx: Context) -> Reply:
    """`read` is how far history has been read, or None if it could not be."""
    record = recording.here(ctx)
    if read is not None:
        ctx.writes += [messages.erase_gap(action) for _session, action in record.gaps]
    elif not record.gaps:
        _mark_gap(
            ctx, md("Some chat may be missing here: the channel's history could not be read.")
        )
    if record.unheard and ctx.table and ctx.table.name == UNNAMED:
        ctx.undoable = False
        ctx.save(ctx.table.but(name=access.title_after(channel.place.name)))
    owed = None if record.owed == before.owed else record.owed
    ctx.save(record.but(owed=owed, threads_owed=None, unheard=None, gaps=()))
    recording.advance(ctx, read or max(ctx.request.id, channel.last_activity))
    return Reply()


def _mark_gap(ctx: Context, why: Text) -> None:
    ctx.record(why, kind=Kind.GAP, step=_GAP_STEP, by=Credit(None, None))
