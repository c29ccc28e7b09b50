"""What the bot and other people may do in a channel."""

from typing import Any

import discord
from discord.abc import GuildChannel

from bot.core.request import Permission

HIDDEN_NAME = "___hidden___"  # of a channel that the bot cannot view

_ANYWHERE = (
    Permission.VIEW_CHANNEL
    | Permission.READ_MESSAGE_HISTORY
    | Permission.ATTACH_FILES
    | Permission.MANAGE_WEBHOOKS
)


def lacking(channel: Any, allowed: discord.Permissions) -> Permission:
    """What the bot needs in a channel, but is not `allowed`."""
    in_threads = isinstance(channel, discord.Thread | discord.ForumChannel)
    needed = _ANYWHERE | (
        Permission.SEND_MESSAGES_IN_THREADS if in_threads else Permission.SEND_MESSAGES
    )
    if isinstance(channel, discord.VoiceChannel | discord.StageChannel):
        needed |= Permission.CONNECT
    lacks = Permission(sum(p.value for p in needed if not getattr(allowed, str(p.name).lower())))
    private = isinstance(channel, discord.Thread) and channel.is_private()
    # Discord announces a private thread only to those who can see it.
    if private and not (allowed.manage_threads or channel.guild.get_thread(channel.id)):
        lacks |= Permission.THREAD_MEMBERSHIP
    return lacks


def hides_history(channel: GuildChannel | discord.Thread) -> bool:
    """Whether anyone may see the channel but not its past. Members are unknown, so roles tell."""
    home = _home(channel)
    if home is None or home.name == HIDDEN_NAME:
        return True
    roles = [home.permissions_for(role) for role in home.guild.roles if not role.is_bot_managed()]
    exceptions = [rule for whom, rule in home.overwrites.items() if whom.id != home.guild.id]
    return any(may.view_channel and not may.read_message_history for may in roles) or any(
        rule.read_message_history is False and rule.view_channel is not False for rule in exceptions
    )


def name_if_shared(guild: discord.Guild, mentioned: int, among: int) -> str | None:
    """A channel's name, if everyone who can view the channel `among` can surely view it too."""
    channel = guild.get_channel_or_thread(mentioned)
    there, here = _home(channel), _home(guild.get_channel_or_thread(among))
    if channel is None or there is None or here is None or there.name == HIDDEN_NAME:
        return None
    if isinstance(channel, discord.Thread) and channel.is_private() and mentioned != among:
        return None
    open_to_all = guild.default_role.permissions.view_channel and not _viewers(there, False)
    as_open = _viewers(there, False) <= _viewers(here, False) and (
        _viewers(there, True) >= _viewers(here, True)
    )
    return channel.name if open_to_all or as_open else None


def _home(channel: GuildChannel | discord.Thread | None) -> GuildChannel | None:
    return channel.parent if isinstance(channel, discord.Thread) else channel


def _viewers(channel: GuildChannel, allowed: bool) -> set[int]:
    """The roles and members, other than the bot, that a channel expressly lets in or shuts out."""
    guild = channel.guild
    ruled = {whom.id for whom, rule in channel.overwrites.items() if rule.view_channel is allowed}
    return ruled - {guild.me.id, guild.self_role.id if guild.self_role else 0}
