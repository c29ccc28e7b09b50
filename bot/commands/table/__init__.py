"""/table: the game in a channel, who runs it and by what rules."""

from bot.core.command import group

group("table", "Open, close and set up the game in this channel")
