"""What is said at a table, and the sessions that it falls into."""

from bot.commands.chat.hearing import hear

__all__ = ["hear"]
