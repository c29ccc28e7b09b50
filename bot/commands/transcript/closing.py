"""What is posted in a channel when its session ends."""

from dataclasses import replace

from bot.commands.transcript import shelf
from bot.commands.transcript.export import extent
from bot.core.context import Context
from bot.core.reply import Reply
from bot.core.text import bold, dotted, lines, md, small
from bot.transcript.edition import shortened
from bot.transcript.formats import Format
from rules.names import listed
from rules.refusal import Refusal
from storage.snapshot import Span

WORTH_POSTING = 5  # lines and rolls; sheet changes and talk of when to meet are no session
_LIST_LENGTH = 300


async def session_post(ctx: Context, number: int) -> Reply | None:
    """The players' edition with a short summary, or None if there is next to nothing in it."""
    order = shelf.order_for(ctx, Span(ctx.server, ctx.channel).session(number))
    try:
        outline, files = await shelf.exported(ctx, order, Format.HTML)
    except Refusal:  # only pictures make one session too large to send
        outline, files = await shelf.exported(ctx, replace(order, pictures=False), Format.HTML)
    if sum(act.lines - act.table_talk + act.rolls for act in outline.acts) < WORTH_POSTING:
        return None
    cast, scenes = list(outline.players), outline.acts[0].scenes
    summary = lines(
        dotted(bold(order.title), extent(outline)),
        md("With {}", shortened(listed(cast), _LIST_LENGTH)) if cast else None,
        md("Scenes: {}", shortened(" · ".join(scenes), _LIST_LENGTH)) if scenes else None,
        small(md("Open the file in a browser. `/transcript export` has other formats.")),
    )
    return shelf.with_files(summary, files, private=False)
