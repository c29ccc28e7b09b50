"""Answering /say, and tying its entry to the messages that show it."""

from contextlib import suppress
from typing import cast

import discord
import orjson

from bot.core.reply import Reply
from bot.discord_ui import failures
from bot.discord_ui.answer import Answer
from bot.discord_ui.chat.content import with_names
from bot.discord_ui.chat.voices import Voices
from bot.discord_ui.incoming import Payload, names_in
from storage import journal, messages
from storage.database import Database
from storage.messages import Known


async def speak(answer: Answer, reply: Reply, voices: Voices, database: Database) -> None:
    """Post a reply's speech by webhook. Where that cannot be done, its text is the answer."""
    interaction, posted, whole = answer.interaction, list[int](), False
    if reply.speech and interaction.app_permissions.manage_webhooks:
        await answer.hold()
        posted, whole = await voices.post(interaction.channel, reply.speech)
    await answer.deliver(Reply(then=reply.then) if whole else reply)
    if not whole:
        with suppress(*failures.UNDELIVERED):
            posted.append((await interaction.original_response()).id)
    await _link(database, interaction, posted)


async def _link(database: Database, interaction: discord.Interaction, posted: list[int]) -> None:
    """Deleting any of the messages then erases the line, and replies to them can be traced."""
    guild, place, action = interaction.guild, interaction.channel_id, interaction.id
    assert guild is not None and place is not None  # noqa: PT018 - /say needs a table
    entries = await journal.of_action(database, guild.id, action)
    spoken = [entry for entry in entries if entry.kind in messages.SPOKEN]
    names = names_in(cast("Payload", interaction.data))
    writes = [
        messages.remember(Known(m, guild.id, place, action if spoken else None)) for m in posted
    ]
    for entry in spoken:
        data = orjson.loads(entry.data or "{}") | ({"message": str(posted[0])} if posted else {})
        named = with_names(entry.text, guild, names)
        writes.append(
            messages.rewrite(entry._replace(text=named, data=orjson.dumps(data).decode()))
        )
    await database.writer.commit(writes)
