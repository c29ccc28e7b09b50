"""Ordinary chat at an open table."""

from bot.core import roster
from bot.core.context import Context
from bot.core.reply import Reply
from bot.core.text import markdown
from storage.journal import Kind


def hear(ctx: Context, words: str) -> Reply:
    """Record a line. The reply is empty unless there is something to answer."""
    if ctx.table:
        ctx.record(markdown(words), kind=Kind.CHAT, who=roster.active(ctx))
    return Reply()
