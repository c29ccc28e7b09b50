"""/gm: the GM's side of the screen."""

from bot.core.command import group

group("gm", "Call for rolls, read secrets, keep notes and see the whole table")
