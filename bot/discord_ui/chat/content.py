"""Reading a Discord message as a line of the transcript."""

import re
from collections.abc import Iterator, Mapping
from typing import Any
from zlib import crc32

import discord

from bot.commands.chat.hearing import Line
from bot.core.text import escape
from storage.journal import Kind

_MENTION = re.compile(r"\\.|```.*?```|`[^`]*`|<(@!?|@&|#)(\d{1,20})>", re.DOTALL)
# A webhook cannot reply, so a proxy quotes the message with a link, above its post or in an embed.
_LINK = r"\]\(<?https://[\w.]+/channels/\d+/\d+/(\d{1,19})>?\)"
_QUOTED_ABOVE = re.compile(rf"(?:>|-#) .*?{_LINK}.*(?:\n> .*)?(?:\n|$)")
_QUOTED_IN_EMBED = re.compile(rf"\*+\[[^\]]*{_LINK}")
_SAID = (
    discord.MessageType.default,
    discord.MessageType.reply,
    discord.MessageType.chat_input_command,
    discord.MessageType.context_menu_command,
)


def is_chat(message: discord.Message) -> bool:
    """Whether someone said it for all to see, unlike a notice of a pin or a private reply."""
    return message.type in _SAID and not (message.flags.ephemeral or message.flags.loading)


def is_proxied(message: discord.Message) -> bool:
    """Whether a bot such as Tupperbox or PluralKit posted it under a character's name."""
    return message.webhook_id is not None and message.interaction_metadata is None


def own_words(message: discord.Message) -> str:
    """What its writer typed, without a proxy's copy of somebody else's line."""
    quoted = _QUOTED_ABOVE.match(message.content) if is_proxied(message) else None
    return message.content[quoted.end() :] if quoted else message.content


def attachments_of(message: discord.Message) -> list[discord.Attachment]:
    return message.attachments + [a for s in message.message_snapshots for a in s.attachments]


def edited_at(message: discord.Message) -> int:
    return int(message.edited_at.timestamp() * 1000) if message.edited_at else 0


def digest_of(message: discord.Message) -> int:
    return crc32(f"{message.content}{[a.id for a in message.attachments]}".encode())


def answered_id(message: discord.Message) -> int | None:
    """The message that this one replies to, or the command that it answered."""
    if is_proxied(message):
        in_embeds = (_QUOTED_IN_EMBED.match(embed.description or "") for embed in message.embeds)
        quoted = _QUOTED_ABOVE.match(message.content) or next(in_embeds, None)
        return min(int(quoted[1]), message.id - 1) if quoted else None
    reference = message.reference
    if reference is None or message.type is not discord.MessageType.reply:
        return None
    answered = reference.resolved
    if isinstance(answered, discord.Message) and answered.interaction_metadata:
        return answered.interaction_metadata.id
    return reference.message_id


def line_of(message: discord.Message, guild: discord.Guild, reply_to: int | None = None) -> Line:
    names = {user.id: user.display_name for user in message.mentions}
    words = with_names("\n".join(filter(None, _texts(message))), guild, names)
    data: dict[str, Any] = {
        "reply_to": reply_to and str(reply_to),
        "forwarded": bool(message.message_snapshots),
        "edited": message.edited_at is not None,
        "proxy": is_proxied(message),
        "attachments": [_described(attachment) for attachment in attachments_of(message)],
    }
    data = {key: value for key, value in data.items() if value}
    if is_proxied(message):
        return Line(words, data, speaker=message.author.display_name)
    return Line(words, data, kind=Kind.OOC if message.author.bot else None)


def with_names(words: str, guild: discord.Guild, users: Mapping[int, str]) -> str:
    """Mentions as the names that they show today, which an id will not give back in a year."""

    def name(found: re.Match[str]) -> str:
        if found[1] is None:
            return found[0]
        target = int(found[2])
        if found[1] == "#":
            channel = guild.get_channel_or_thread(target)
            return "\\#" + escape(channel.name if channel else "unknown")
        if found[1] == "@&":
            role = guild.get_role(target)
            return "@" + escape(role.name.lstrip("@") if role else "unknown role")
        return "@" + escape(users.get(target, "someone"))

    return _MENTION.sub(name, words) if "<" in words else words


def _texts(message: discord.Message) -> Iterator[str | None]:
    yield own_words(message)
    for forwarded in message.message_snapshots:
        yield forwarded.content
        for embed in forwarded.embeds:
            if embed.type == "rich":
                yield embed.title and f"**{escape(embed.title)}**"
                yield embed.description
                yield from (f"**{escape(f.name or '')}** {f.value}" for f in embed.fields)
    yield from (f"*Sticker: {escape(sticker.name)}*" for sticker in message.stickers)
    if poll := message.poll:
        answers = " / ".join(answer.text for answer in poll.answers)
        yield f"*Poll: {escape(poll.question)} ({escape(answers)})*"


def _described(attachment: discord.Attachment) -> dict[str, Any]:
    described = {"id": str(attachment.id), "name": attachment.filename}
    return described | {"alt": attachment.description} if attachment.description else described
