"""Making the transcript match the messages, in whatever order and however often they come."""

import asyncio
from collections.abc import Collection, Sequence
from functools import partial

import discord

from bot.commands.chat import hearing
from bot.commands.chat.inline import roll_inline
from bot.core import recording
from bot.core.context import Context
from bot.core.dispatcher import Dispatcher
from bot.core.reply import Reply
from bot.core.request import Actor, Place, Request
from bot.discord_ui.chat import content
from bot.discord_ui.chat.proxies import Authors
from storage import images, journal, messages
from storage.messages import Known


class Scribe:
    """Calls for one server must not overlap. A reply that is not `ok` means nothing was stored."""

    def __init__(self, dispatcher: Dispatcher) -> None:
        self._dispatcher = dispatcher
        self._database = dispatcher.host.database
        self._authors = Authors()

    async def take_live(
        self,
        guild: discord.Guild,
        place: Place,
        message: discord.Message,
        *,
        rolls: bool,
        in_step: bool,
    ) -> Reply:
        """Take a new message. With `in_step`, everything before it has been read."""
        known = await self._known(guild, [message])
        if message.id in known:
            return await self._revise(guild, place, message, known[message.id])

        def take(ctx: Context) -> Reply:
            _record(ctx, guild, message, known)
            if in_step:
                advance(ctx, message.id)
            return roll_inline(ctx, message.content) if rolls and ctx.table else Reply()

        return await self._dispatcher.perform(self._request(place, message), take)

    async def take_history(
        self, guild: discord.Guild, found: Sequence[tuple[Place, discord.Message]], new_after: int
    ) -> bool:
        """Take messages read from history, oldest first, in one commit. No dice are rolled."""
        known = await self._known(guild, [message for _place, message in found])
        work = []
        for place, message in found:
            if message.id in known:
                work.append(self._revise(guild, place, message, known[message.id]))
            elif message.id > new_after:
                take = partial(_record, guild=guild, message=message, known=known)
                work.append(self._dispatcher.perform(self._request(place, message), take))
        return all(reply.ok for reply in await asyncio.gather(*work))

    async def take_edit(self, guild: discord.Guild, place: Place, message: discord.Message) -> bool:
        """Returns whether the message was known. If not, the edit has overtaken it."""
        known = (await self._known(guild, [message])).get(message.id)
        if known:
            await self._revise(guild, place, message, known)
        return known is not None

    async def erase(self, server: int, place: int, ids: Collection[int], *, bar: bool) -> None:
        """Erase deleted messages. With `bar`, unknown ones cannot be recorded later either."""
        known = await messages.known(self._database, server, ids)
        writes = [messages.erase(message.action) for message in known.values() if message.action]
        if bar:
            writes += [messages.remember(Known(message, server, place)) for message in ids]
        await self._database.writer.commit(writes)

    async def _known(self, guild: discord.Guild, found: list[discord.Message]) -> dict[int, Known]:
        answered = filter(None, map(content.answered_id, found))
        return await messages.known(self._database, guild.id, [*(m.id for m in found), *answered])

    def _request(self, place: Place, message: discord.Message) -> Request:
        return Request(message.id, self._authors.of(message), place)

    async def _revise(
        self, guild: discord.Guild, place: Place, message: discord.Message, known: Known
    ) -> Reply:
        now = known._replace(edited=content.edited_at(message), digest=content.digest_of(message))
        if known.action != message.id or now.digest == known.digest or now.edited < known.edited:
            return Reply()
        if not (message.content or message.attachments):
            return Reply()  # not an edit: the content intent has been switched off

        async def revise(ctx: Context) -> Reply:
            entries = await journal.of_action(self._database, guild.id, message.id)
            if entries and entries[0].kind in messages.SPOKEN:
                line = content.line_of(message, guild)
                hearing.revise(ctx, entries[0], line, dropped=["attachments"])
                attached = [attachment.id for attachment in content.attachments_of(message)]
                ctx.write(images.keep_only(message.id, attached))
                ctx.write(messages.remember(now))
            return Reply()

        author = Actor(message.author.id, message.author.display_name)
        return await self._dispatcher.perform(Request(message.id, author, place), revise)


def advance(ctx: Context, cursor: int) -> None:
    """Note that the table's history has been read as far as `cursor`."""
    record = recording.here(ctx)
    if record.cursor is not None and record.cursor < cursor:
        ctx.save(record.but(cursor=cursor))


def _record(
    ctx: Context, guild: discord.Guild, message: discord.Message, known: dict[int, Known]
) -> Reply:
    answered = content.answered_id(message)
    if answered in known:
        answered = known[answered].action  # that of /say is not the message's own id
    seen = Known(message.id, guild.id, message.channel.id)
    if hearing.record(ctx, content.line_of(message, guild, answered)):
        edited, digest = content.edited_at(message), content.digest_of(message)
        ctx.write(messages.remember(seen._replace(action=message.id, edited=edited, digest=digest)))
    elif "[[" in message.content:
        ctx.write(messages.remember(seen))  # so that a repeat of it does not roll again
    return Reply()
