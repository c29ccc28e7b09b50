"""/npc: the GM's characters."""

from bot.core.command import group

group("npc", "The GM's characters")
