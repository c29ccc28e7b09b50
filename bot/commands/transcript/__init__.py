"""/transcript: exporting, listing, searching and deleting a channel's record."""

from bot.core.command import group

group("transcript", "Read, search and export the record of play")
