"""Who can scroll back through a channel."""

import discord


def hides_history(channel: discord.abc.GuildChannel | discord.Thread) -> bool:
    """Whether anyone may see the channel but not its past. Members are unknown, so roles tell."""
    home = channel.parent if isinstance(channel, discord.Thread) else channel
    if home is None:
        return True
    roles = [home.permissions_for(role) for role in home.guild.roles if not role.is_bot_managed()]
    exceptions = [rule for whom, rule in home.overwrites.items() if whom.id != home.guild.id]
    return any(may.view_channel and not may.read_message_history for may in roles) or any(
        rule.read_message_history is False and rule.view_channel is not False for rule in exceptions
    )
