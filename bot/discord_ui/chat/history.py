"""Catching up with what was said at a table while the bot was away, threads included."""

import heapq
import logging
from collections.abc import AsyncIterator, Callable, Container
from contextlib import suppress
from functools import partial
from typing import TypeAlias

import discord

from bot.commands.chat.endings import unprompted
from bot.core import recording
from bot.core.context import Context
from bot.core.dispatcher import Dispatcher, Handler
from bot.core.recording import Recording
from bot.core.reply import Reply
from bot.core.request import snowflake_at
from bot.core.sessions import Session
from bot.core.text import md
from bot.discord_ui import failures
from bot.discord_ui.chat import content
from bot.discord_ui.chat.rereading import Stretch
from bot.discord_ui.chat.scribe import Scribe, advance
from bot.discord_ui.clock import now
from bot.discord_ui.incoming import place_of
from storage.errors import StorageError
from storage.journal import Kind

GAP_STEP = 200  # apart from the steps of any real action with the same id
_BATCH = 100

Channel: TypeAlias = (
    discord.TextChannel | discord.VoiceChannel | discord.StageChannel | discord.Thread
)

log = logging.getLogger(__name__)


class CatchUp:
    """One pass over a server's tables. It leaves messages that are `waiting` to be taken live."""

    def __init__(
        self,
        dispatcher: Dispatcher,
        scribe: Scribe,
        guild: discord.Guild,
        is_heard: Callable[[discord.Message], bool],
        waiting: Container[int],
    ) -> None:
        self._dispatcher = dispatcher
        self._scribe = scribe
        self._guild = guild
        self._is_heard = is_heard
        self._members: dict[int, discord.Member | None] = {}
        self._waiting = waiting
        self.illustrated: list[discord.Message] = []
        self.to_reread: list[Stretch] = []

    async def run(self, record: Recording, session: Session | None) -> bool:
        """Returns False if it should be tried again."""
        began = snowflake_at(now())
        if record.cursor is None or not self._dispatcher.host.reads_chat:
            # People were told that chat was not being read, so none from that time is.
            cursor = began if self._dispatcher.host.reads_chat else None
            return await self._perform(record, lambda ctx: _set_cursor(ctx, cursor))
        try:
            channel = await self._find(record.channel)
            if channel is None or not channel.permissions_for(self._guild.me).view_channel:
                return True  # nothing arrives from it either, so its cursor waits
            if not channel.permissions_for(self._guild.me).read_message_history:
                return await self._mark_gap(record, channel)
            cursor = self._since_joining(record, record.cursor)
            cursor = min(cursor, record.owed or cursor)
            if session and not session.ended:
                self.to_reread.append(Stretch(record.channel, snowflake_at(session.started)))
            read = await self._read(channel, cursor)
        except (*failures.UNDELIVERED, StorageError) as error:
            log.warning("Could not catch up with a table: %s", failures.describe(error))
            return failures.is_lasting(error) and await self._perform(record, partial(_gap, record))
        # Anything posted during the pass arrives live, and may be older than what was read last.
        return await self._perform(record, lambda ctx: _caught_up(ctx, record, min(began, read)))

    def _since_joining(self, record: Recording, cursor: int) -> int:
        """What was said while the bot had been removed from the server is not its business."""
        joined_at = self._guild.me.joined_at
        joined = discord.utils.time_snowflake(joined_at) if joined_at else 0
        return max(cursor, joined) if joined > (record.opened or 0) else cursor

    async def _find(self, channel_id: int) -> Channel | None:
        channel: object = self._guild.get_channel_or_thread(channel_id)
        if channel is None:  # an archived thread, or gone
            with suppress(discord.NotFound, discord.Forbidden):
                channel = await self._guild.fetch_channel(channel_id)
        if isinstance(channel, discord.Thread) and channel.parent is None:
            return None
        return channel if isinstance(channel, Channel) else None

    async def _mark_gap(self, record: Recording, channel: Channel) -> bool:
        places = [channel, *getattr(channel, "threads", ())]
        latest = max(place.last_message_id or 0 for place in places)
        nothing_missed = latest <= (record.owed or record.cursor or 0) or record.is_paused
        return nothing_missed or await self._perform(record, partial(_gap, record))

    async def _read(self, channel: Channel, cursor: int) -> int:
        """Record from `cursor` on, and return how far all is dealt with."""
        places = [channel, *await _threads_of(channel, cursor)]
        places = [place for place in places if (place.last_message_id or cursor + 1) > cursor]
        batch, left, read = [], [], cursor
        async for message in _in_order(places, cursor):
            read = message.id
            if message.id in self._waiting:
                left.append(message.id - 1)
            elif self._is_heard(message):
                batch.append(message)
            if len(batch) == _BATCH:
                await self._take(batch, cursor)
                batch = []
        await self._take(batch, cursor)
        return min(left, default=read)

    async def _take(self, batch: list[discord.Message], cursor: int) -> None:
        for message in batch:
            if not message.author.bot:
                message.author = await self._as_member(message.author)
                message.mentions = [await self._as_member(user) for user in message.mentions]
        found = [(place_of(self._guild.id, message.channel), message) for message in batch]
        if not await self._scribe.take_history(self._guild, found, cursor):
            raise StorageError("chat was not stored")
        self.illustrated += filter(content.attachments_of, batch)

    async def _as_member(
        self, user: discord.User | discord.Member
    ) -> discord.User | discord.Member:
        """History leaves out nicknames."""
        if user.id not in self._members:
            try:
                self._members[user.id] = await self._guild.fetch_member(user.id)
            except discord.NotFound:
                self._members[user.id] = None
        return self._members[user.id] or user

    async def _perform(self, record: Recording, handler: Handler) -> bool:
        request = unprompted(self._guild.id, record.channel, now())
        return (await self._dispatcher.perform(request, handler)).ok


async def _threads_of(channel: Channel, start: int) -> list[discord.Thread]:
    if not isinstance(channel, discord.TextChannel):
        return []
    threads = {thread.id: thread for thread in channel.threads if not thread.is_private()}
    async for thread in channel.archived_threads(limit=None):  # the last to be archived first
        if thread.archive_timestamp < discord.utils.snowflake_time(start):
            break
        threads[thread.id] = thread
    return list(threads.values())


async def _in_order(places: list[Channel], start: int) -> AsyncIterator[discord.Message]:
    """The histories of several places as one, so that sessions form as they would have live."""
    heap: list[tuple[int, int, discord.Message]] = []
    histories = [place.history(limit=None, after=discord.Object(start)) for place in places]

    async def draw(number: int) -> None:
        if message := await anext(histories[number], None):
            heapq.heappush(heap, (message.id, number, message))

    for number in range(len(histories)):
        await draw(number)
    while heap:
        _id, number, message = heapq.heappop(heap)
        yield message
        await draw(number)


def _set_cursor(ctx: Context, cursor: int | None) -> Reply:
    ctx.save(recording.here(ctx).but(cursor=cursor))
    return Reply()


def _caught_up(ctx: Context, before: Recording, cursor: int) -> Reply:
    if before.owed and recording.here(ctx).owed == before.owed:
        ctx.save(recording.here(ctx).but(owed=None))
    advance(ctx, cursor)
    return Reply()


def _gap(before: Recording, ctx: Context) -> Reply:
    ctx.record(
        md("Some chat may be missing here: the channel's history could not be read."), kind=Kind.GAP
    )
    ctx.entries[-1] = ctx.entries[-1]._replace(step=GAP_STEP, user=None)
    return _caught_up(ctx, before, ctx.request.id)
