"""Posting in a channel with no interaction to answer."""

import logging
from dataclasses import replace
from hashlib import blake2s
from typing import Any

import discord

from bot.commands.chat.endings import Ended
from bot.core.reply import Reply
from bot.discord_ui import failures
from bot.discord_ui.pages import pages_of

_UNATTACHED = "-# I may not attach files here. /transcript export gives you a session's transcript."

log = logging.getLogger(__name__)


async def post_session(client: discord.Client, ended: Ended, reply: Reply) -> bool:
    """Returns False if it should be tried again."""
    channel = client.get_partial_messageable(ended.channel)
    try:
        for number, page in enumerate(pages_of(reply)):
            # Discord drops a repeat of a recent nonce, which covers a crash just after posting.
            nonce = blake2s(f"{ended} {number}".encode(), digest_size=12).hexdigest()
            try:
                await channel.send(**page.to_send(), nonce=nonce)
            except discord.Forbidden:
                bare = replace(
                    page, content=f"{page.content[:900]}\n{_UNATTACHED}", files=(), embed=None
                )
                await channel.send(**bare.to_send(), nonce=nonce)
                break
    except failures.UNDELIVERED as error:
        log.warning("Could not post a session: %s", failures.describe(error))
        return failures.is_lasting(error)
    return True


async def answer_chat(message: discord.Message, reply: Reply) -> None:
    """Show the rolls that were written in a message, which a proxy may have deleted by now."""
    channel, as_reply = message.channel, dict[str, Any]()
    if message.guild and channel.permissions_for(message.guild.me).read_message_history:
        as_reply["reference"] = message.to_reference(fail_if_not_exists=False)
    try:
        for page in pages_of(reply):
            await channel.send(**page.to_send(), **as_reply)
    except failures.UNDELIVERED as error:
        log.warning("Could not answer a roll in chat: %s", failures.describe(error))
