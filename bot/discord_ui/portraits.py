"""Showing portraits. An uploaded one is attached to a card, and posted once for /say."""

import asyncio
import logging
from typing import cast
from weakref import WeakValueDictionary

import discord

from bot.core import portraits
from bot.core.host import Host
from bot.core.reply import Reply, Speech
from bot.core.text import md, small
from bot.discord_ui import failures
from bot.discord_ui.answer import Answer
from bot.discord_ui.pages import Page

_POSTING = WeakValueDictionary[int, asyncio.Lock]()


async def prepare(host: Host, answer: Answer, reply: Reply) -> None:
    """Turn each of a reply's portraits into a file or a link that Discord will take."""
    interaction = answer.interaction
    server = interaction.guild_id or 0
    for card in filter(None, (message.card for message in (reply, *reply.then))):
        if isinstance(portrait := card.picture, str):
            upload = await portraits.uploaded(host, server, portrait)
            card.picture = upload or portraits.usable_link(portrait)
    if speech := reply.speech:
        link, image = speech.portrait, portraits.image_of(speech.portrait)
        if image and interaction.app_permissions.manage_webhooks:
            await answer.hold()
            async with _POSTING.setdefault(image, asyncio.Lock()):
                link = await _link_to(host, interaction, speech, image)
        reply.speech = speech._replace(portrait=portraits.usable_link(link))


async def _link_to(
    host: Host, interaction: discord.Interaction, speech: Speech, image: int
) -> str | None:
    """An avatar has to be a link, and an attachment's lasts as long as its message."""
    server, place = cast("int", interaction.guild_id), cast("int", interaction.channel_id)
    copy = await portraits.posted_copy(host, server, image)
    if copy and await _still_stands(interaction.client, copy):
        return copy.link
    file = await portraits.uploaded(host, server, speech.portrait)
    if file is None or not interaction.app_permissions.attach_files:
        return None
    caption = small(md("The portrait of **{}**, kept here for `/say`.", speech.name))
    with failures.logged("post a portrait", logging.INFO):
        channel = interaction.client.get_partial_messageable(place)
        message = await channel.send(**Page(False, caption.shown, files=[file]).to_send())
        link = message.attachments[0].url
        await portraits.note_copy(host, image, portraits.Copy(place, message.id, link))
        return link
    return None


async def _still_stands(client: discord.Client, copy: portraits.Copy) -> bool:
    try:
        message = await client.get_partial_messageable(copy.place).fetch_message(copy.message)
    except failures.UNDELIVERED as error:
        return not isinstance(error, discord.NotFound)  # when in doubt, do not post it again
    return bool(message.attachments)
