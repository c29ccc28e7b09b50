"""/privacy: what is stored, a copy of it, opting out, and erasure."""

from bot.core.command import group

group("privacy", "See, copy or erase what is stored about you")
