"""The time, for work that no message or interaction prompts."""

import discord


def now() -> int:
    """Unix milliseconds."""
    return int(discord.utils.utcnow().timestamp() * 1000)
