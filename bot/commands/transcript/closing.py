"""What is posted in a channel when its session ends."""

from dataclasses import replace

from bot.commands.chat.session import STILL_PAUSED
from bot.commands.transcript.export import extent
from bot.core import recording
from bot.core.context import Context
from bot.core.reply import Reply
from bot.core.text import bold, dotted, lines, md, small
from bot.services import transcripts
from bot.transcript import jobs
from bot.transcript.edition import shortened
from bot.transcript.formats import Format
from rules.names import listed
from storage.snapshot import Span

WORTH_POSTING = 5  # lines and rolls; sheet changes and talk of when to meet are no session
_LIST_LENGTH = 300
_PICTURES_SHARE = 0.9


async def session_post(ctx: Context, number: int) -> Reply | None:
    """The players' edition with a short summary, or None if there is next to nothing in it."""
    span = Span(ctx.server, ctx.channel).session(number)
    # Pictures are left out rather than fill the channel with volumes that nobody asked for.
    size = await jobs.read(ctx, lambda snapshot: snapshot.image_bytes(span))
    pictures = size < _PICTURES_SHARE * ctx.request.place.upload_limit
    order = replace(transcripts.order_for(ctx, span), pictures=pictures)
    outline, files = await transcripts.exported(ctx, order, Format.HTML)
    if sum(act.lines - act.table_talk + act.rolls for act in outline.acts) < WORTH_POSTING:
        return None
    cast, scenes = list(outline.players), outline.acts[0].scenes
    more = "other formats" if pictures else "its pictures, and other formats"
    summary = lines(
        dotted(bold(order.title), extent(outline)),
        md("With {}", shortened(listed(cast), _LIST_LENGTH)) if cast else None,
        md("Scenes: {}", shortened(" · ".join(scenes), _LIST_LENGTH)) if scenes else None,
        small(md("Open the file in a browser. `/transcript export` has {}.", more)),
        small(STILL_PAUSED) if recording.here(ctx).is_paused else None,
    )
    return transcripts.with_files(summary, files, private=False)
