"""The Discord client: events in, and an orderly stop."""

import asyncio
from collections.abc import Awaitable
from typing import Any, cast

import discord

from bot.core.dispatcher import Dispatcher
from bot.discord_ui.definitions import Definition, definitions
from bot.discord_ui.router import Router

PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    embed_links=True,
    attach_files=True,
    read_message_history=True,
    manage_webhooks=True,
)
COMMANDS_PER_MINUTE = 120
_FINISHING_SECONDS = 10


class Client(discord.AutoShardedClient):
    """Asks for the message content intent only if `dispatcher.host.reads_chat`."""

    def __init__(
        self,
        dispatcher: Dispatcher,
        *,
        shard_count: int | None = None,
        shard_ids: list[int] | None = None,
        commands_per_minute: int = COMMANDS_PER_MINUTE,
    ) -> None:
        reads_chat = dispatcher.host.reads_chat
        shards: dict[str, Any] = {"shard_count": shard_count, "shard_ids": shard_ids}
        super().__init__(
            intents=discord.Intents(
                guilds=True, guild_messages=reads_chat, message_content=reads_chat
            ),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            **shards,
        )
        self.dispatcher = dispatcher
        self._router = Router(dispatcher, commands_per_minute)
        self._in_hand: set[asyncio.Task[Any]] = set()

    def definitions(self) -> list[Definition]:
        """The slash commands. Call it after logging in, which says how the app is installed."""
        user_install = bool(self.application and self.application.user_integration_config)
        return definitions(user_install=user_install)

    async def sync_commands(self) -> None:
        assert self.application_id is not None  # known from logging in
        payload: list[Any] = self.definitions()
        await self.http.bulk_upsert_global_commands(self.application_id, payload)

    async def close(self) -> None:
        """Turn away new commands, finish those in hand, and disconnect."""
        self._router.stopping = True
        if self._in_hand:
            await asyncio.wait(self._in_hand, timeout=_FINISHING_SECONDS)
        await super().close()

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        await self._see_through(self._router.route(interaction))

    async def _see_through(self, work: Awaitable[None]) -> None:
        task = cast("asyncio.Task[Any]", asyncio.current_task())
        self._in_hand.add(task)
        try:
            await work
        finally:
            self._in_hand.discard(task)
