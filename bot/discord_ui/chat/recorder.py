"""Chat events in, one at a time for each server, and never before what was missed."""

import asyncio
from collections.abc import Collection
from enum import Enum, auto
from functools import partial
from weakref import WeakValueDictionary

import discord

from bot.commands.chat.endings import Endings
from bot.core.dispatcher import Dispatcher
from bot.core.draft import Draft
from bot.core.recording import Recording
from bot.core.request import NO_SERVER
from bot.core.sessions import Session
from bot.discord_ui.chat import content, posting
from bot.discord_ui.chat.history import CatchUp
from bot.discord_ui.chat.pictures import Pictures
from bot.discord_ui.chat.rereading import Rereading, Stretch
from bot.discord_ui.chat.scribe import Scribe
from bot.discord_ui.chat.voices import Voices
from bot.discord_ui.clock import now
from bot.discord_ui.flood import FloodGate
from bot.discord_ui.incoming import place_of


class Standing(Enum):
    """A server without one is behind, and catches up before anything else is recorded."""

    STUCK = auto()  # catching up failed; chat is recorded, but cursors wait for another try
    IN_STEP = auto()


class Recorder:
    def __init__(self, client: discord.Client, dispatcher: Dispatcher, voices: Voices) -> None:
        self._client = client
        self._dispatcher = dispatcher
        self._voices = voices
        self._scribe = Scribe(dispatcher)
        self._pictures = Pictures(dispatcher.host)
        self._endings = Endings(dispatcher, partial(posting.post_session, client))
        self._rolls = FloodGate(dispatcher.host.limits.commands_per_minute)
        self._standing: dict[int, Standing] = {}
        self._waiting: set[int] = set()  # new messages that have arrived and await their turn
        self._to_reread: dict[int, set[Stretch]] = {}
        self._turns = WeakValueDictionary[int, asyncio.Lock]()
        self._posting = WeakValueDictionary[int, asyncio.Lock]()

    def fall_behind(self, server: int) -> None:
        """Events from this server may have been missed."""
        self._standing.pop(server, None)

    def is_heard(self, message: discord.Message) -> bool:
        """The bot's own messages are not chat: their commands have been recorded already."""
        client = self._client
        own = client.user == message.author or message.application_id == client.application_id
        if own or self._voices.spoke(message):
            return False
        return self._dispatcher.host.reads_chat and content.is_chat(message)

    async def hear(self, message: discord.Message) -> None:
        self._waiting.add(message.id)
        try:
            await self._take(message, edited=False)
        finally:
            self._waiting.discard(message.id)

    async def hear_edit(self, message: discord.Message) -> None:
        await self._take(message, edited=True)

    async def hear_deletion(self, server: int | None, channel: int, ids: Collection[int]) -> None:
        guild = self._client.get_guild(server or NO_SERVER)
        if guild is None:
            return
        thread = guild.get_thread(channel)
        async with _lock(self._turns, guild.id):
            if recordings := (await self._documents(guild.id)).every(Recording):
                here = (channel, thread and thread.parent_id)
                bar = any(record.opened and record.channel in here for record in recordings)
                await self._scribe.erase(guild.id, channel, ids, bar=bar)

    async def attend(self, server: int) -> None:
        """Catch up and reread if need be, then end and post the sessions that are due."""
        guild = self._client.get_guild(server)
        if guild is None or guild.unavailable:
            return
        async with _lock(self._posting, server):
            await self.catch_up(guild)
            await self._reread(guild)
            await self._endings.attend(server, now())

    async def attend_all(self) -> None:
        stuck = [server for server, how in self._standing.items() if how is Standing.STUCK]
        for server in stuck:
            self.fall_behind(server)
        for server in await self._endings.servers_due(now()) | {*stuck, *self._to_reread}:
            await self.attend(server)

    async def catch_up(self, guild: discord.Guild) -> None:
        async with _lock(self._turns, guild.id):
            illustrated = await self._catch_up(guild)
        await self._pictures.save(guild.id, illustrated)

    async def _take(self, message: discord.Message, *, edited: bool) -> None:
        guild = message.guild
        if guild is None or guild.unavailable:
            return  # catching up will find it
        place = place_of(guild.id, message.channel)
        async with _lock(self._turns, guild.id):
            documents = await self._documents(guild.id)
            places = filter(None, (place.channel, place.parent))
            recordings = [record for key in places if (record := documents.get(Recording, key))]
            if not recordings or (edited and await self._scribe.take_edit(guild, place, message)):
                return
            table = next((record for record in recordings if record.opened), None)
            if table is None or (edited and message.id <= (table.cursor or message.id)):
                return  # an edit does not bring in a message that was passed over
            illustrated = await self._catch_up(guild)
            rolls = not edited and self._may_roll(message)
            in_step = not edited and self._standing.get(guild.id) is Standing.IN_STEP
            reply = await self._scribe.take_live(
                guild, place, message, rolls=rolls, in_step=in_step
            )
            if not reply.ok:
                self._standing[guild.id] = Standing.STUCK
        if reply.text and (reply.ok or rolls):
            await posting.answer_chat(message, reply)
        await self._pictures.save(guild.id, [*illustrated, message])

    def _may_roll(self, message: discord.Message) -> bool:
        # A proxy's post is not rolled: the message that it copies has been.
        if message.author.bot or "[[" not in message.content:
            return False
        return self._rolls.excess(message.author.id, message.id) <= 0

    async def _catch_up(self, guild: discord.Guild) -> list[discord.Message]:
        """Returns the messages whose pictures may need saving."""
        if guild.id in self._standing:
            return []
        self._standing[guild.id] = Standing.STUCK
        catch_up = CatchUp(self._dispatcher, self._scribe, guild, self.is_heard, self._waiting)
        documents = await self._documents(guild.id)
        done = [
            await catch_up.run(record, documents.get(Session, record.channel))
            for record in documents.every(Recording)
            if record.opened
        ]
        if catch_up.to_reread:
            self._to_reread.setdefault(guild.id, set()).update(catch_up.to_reread)
        if all(done) and guild.id in self._standing:
            self._standing[guild.id] = Standing.IN_STEP
        return catch_up.illustrated

    async def _reread(self, guild: discord.Guild) -> None:
        database, turn = self._dispatcher.host.database, _lock(self._turns, guild.id)
        rereading = Rereading(self._client, database, self._scribe, self._pictures, guild, turn)
        for stretch in self._to_reread.pop(guild.id, ()):
            if not await rereading.run(stretch):
                self._to_reread.setdefault(guild.id, set()).add(stretch)

    async def _documents(self, server: int) -> Draft:
        state = await self._dispatcher.servers.acquire(server)
        state.users -= 1
        return Draft(state)


def _lock(locks: WeakValueDictionary[int, asyncio.Lock], server: int) -> asyncio.Lock:
    return locks.setdefault(server, asyncio.Lock())
