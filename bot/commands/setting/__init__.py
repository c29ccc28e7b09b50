"""/setting: what a table adds to its game (SIMGENS §6.1)."""

from bot.core.command import group

group("setting", "The table's skills, gear, spells, NPC templates, kits and house rules")
