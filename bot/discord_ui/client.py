"""The Discord client: events in, and an orderly stop."""

import asyncio
import logging
from collections.abc import Awaitable, Coroutine
from typing import Any, TypeVar, cast

import aiohttp
import discord
from discord.abc import GuildChannel

from bot.core.dispatcher import Dispatcher
from bot.discord_ui.chat.recorder import Recorder
from bot.discord_ui.chat.voices import Voices
from bot.discord_ui.definitions import Tree
from bot.discord_ui.router import Router
from storage.errors import StorageError

PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    embed_links=True,
    attach_files=True,
    read_message_history=True,
    manage_webhooks=True,
)
ROUND_SECONDS = 60  # between looks for sessions that have gone quiet
_FINISHING_SECONDS = 10
# In a rush, waiting for a connection is cheaper than opening one for every answer. At a fifth of
# a second each, these carry 1,000 answers a second.
_MOST_CONNECTIONS = 200
_MAY_END_A_SESSION = ("session start", "session end", "table close")

T = TypeVar("T")

log = logging.getLogger(__name__)


class Client(discord.AutoShardedClient):
    """Asks for the message content intent only if `dispatcher.host.reads_chat`."""

    def __init__(
        self,
        dispatcher: Dispatcher,
        *,
        shard_count: int | None = None,
        shard_ids: list[int] | None = None,
    ) -> None:
        intents = discord.Intents(guilds=True, guild_messages=True, webhooks=True)
        intents.message_content = dispatcher.host.reads_chat
        shards: dict[str, Any] = {"shard_count": shard_count, "shard_ids": shard_ids}
        super().__init__(
            intents=intents,
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            connector=aiohttp.TCPConnector(limit=0, limit_per_host=_MOST_CONNECTIONS),
            **shards,
        )
        self.dispatcher = dispatcher
        self.tree = Tree(self)
        self._voices = Voices()
        self._router = Router(dispatcher, self._voices)
        self._recorder = Recorder(self, dispatcher, self._voices)
        self._in_hand: set[asyncio.Task[Any]] = set()
        self._rounds: asyncio.Task[None] | None = None

    async def setup_hook(self) -> None:
        user_install = bool(self.application and self.application.user_integration_config)
        self.tree.declare(user_install=user_install)
        self._rounds = asyncio.create_task(self._make_rounds(), name="rounds")

    async def close(self) -> None:
        """Turn away new commands, finish those in hand, and disconnect."""
        self._router.stopping = True
        if self._in_hand:
            await asyncio.wait(self._in_hand, timeout=_FINISHING_SECONDS)
        if self._rounds:
            self._rounds.cancel()
        await super().close()
        for task in self._in_hand:
            task.cancel()

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        done = await self._see_through(self._router.route(interaction))
        if done and done.name in _MAY_END_A_SESSION and interaction.guild_id:
            if "since" in done.options:
                self._recorder.fall_behind(interaction.guild_id)
            await self._in_background(self._recorder.attend(interaction.guild_id))

    async def on_message(self, message: discord.Message) -> None:
        if self._recorder.is_heard(message):
            await self._in_background(self._recorder.hear(message))

    async def on_raw_message_edit(self, event: discord.RawMessageUpdateEvent) -> None:
        if self._recorder.is_heard(event.message):
            await self._in_background(self._recorder.hear_edit(event.message))

    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        where = event.guild_id, event.channel_id
        await self._in_background(self._recorder.hear_deletion(*where, [event.message_id]))

    async def on_raw_bulk_message_delete(self, event: discord.RawBulkMessageDeleteEvent) -> None:
        where = event.guild_id, event.channel_id
        await self._in_background(self._recorder.hear_deletion(*where, event.message_ids))

    async def on_webhooks_update(self, channel: GuildChannel) -> None:
        self._voices.forget(channel.id)

    async def on_shard_connect(self, shard_id: int) -> None:
        """A new gateway session, unlike a resumed one, replays nothing."""
        for guild in self.guilds:
            if guild.shard_id == shard_id:
                self._recorder.fall_behind(guild.id)

    async def on_shard_ready(self, shard_id: int) -> None:
        for guild in self.guilds:
            if guild.shard_id == shard_id and not guild.unavailable:
                await self._in_background(self._recorder.catch_up(guild))
        await self._in_background(self._recorder.attend_all())

    async def on_guild_unavailable(self, guild: discord.Guild) -> None:
        self._recorder.fall_behind(guild.id)

    async def on_guild_available(self, guild: discord.Guild) -> None:
        if self.is_ready():  # back from an outage
            await self._in_background(self._recorder.catch_up(guild))

    # A change of permissions may bring back a channel from which nothing was arriving.

    async def on_guild_channel_update(self, before: GuildChannel, after: GuildChannel) -> None:
        if before.permissions_for(after.guild.me) != after.permissions_for(after.guild.me):
            self._recorder.fall_behind(after.guild.id)

    async def on_guild_role_update(self, before: discord.Role, after: discord.Role) -> None:
        if before.permissions != after.permissions:
            self._recorder.fall_behind(after.guild.id)

    async def on_member_update(self, _before: object, after: discord.Member) -> None:
        self._recorder.fall_behind(after.guild.id)  # only the bot's own updates arrive

    async def _make_rounds(self) -> None:
        while True:
            await asyncio.sleep(ROUND_SECONDS)
            try:
                # A task of its own, so that stopping waits for this round and not the next.
                await asyncio.create_task(self._in_background(self._recorder.attend_all()))
            except Exception:
                log.exception("Could not attend to the sessions that are due")

    async def _in_background(self, work: Coroutine[Any, Any, None]) -> None:
        """Do work that nobody is waiting for. The next start makes up for any that is dropped."""
        if self._router.stopping:
            work.close()
            return
        try:
            await self._see_through(work)
        except StorageError as error:
            log.error("The database failed while recording chat: %s", error)

    async def _see_through(self, work: Awaitable[T]) -> T:
        task = cast("asyncio.Task[Any]", asyncio.current_task())
        self._in_hand.add(task)
        try:
            return await work
        finally:
            self._in_hand.discard(task)
