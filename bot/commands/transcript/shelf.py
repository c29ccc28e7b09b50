"""What the /transcript commands share: whose record it is, who may read it, and which session."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from bot.core.audience import EVERYONE, Viewer
from bot.core.command import Command
from bot.core.context import Context
from bot.core.options import Offered, Suggestion
from bot.core.reply import Button, Reply
from bot.core.request import File
from bot.core.table import Table
from bot.core.text import Text, lines, md, small
from bot.transcript import edition, press, volumes
from bot.transcript.edition import Order
from bot.transcript.formats import Format
from bot.transcript.sessions import Summary, latest_sessions, span_named
from rules.refusal import Refusal
from storage.snapshot import Span

_SUGGESTED = 24


def readable(ctx: Context) -> Span:
    """This channel's whole transcript, for someone who could scroll back through it anyway."""
    if not ctx.actor.reads_history:
        raise Refusal("That takes the Read Message History permission in this channel.")
    return Span(ctx.server, ctx.channel)


def tables_here(ctx: Context) -> list[Table]:
    return [table for table in ctx.every(Table) if table.channel == ctx.channel]


def run_here(ctx: Context) -> list[Table]:
    """The tables of this channel, open or closed, that this user is a GM of."""
    theirs = ctx.viewer.tables
    return [table for table in tables_here(ctx) if table.id in theirs]


def order_for(ctx: Context, span: Span, viewer: Viewer = EVERYONE) -> Order:
    return replace(edition.order_for(span, tables_here(ctx), ctx.request.place.name), viewer=viewer)


async def find_session(ctx: Context, session: str | None, viewer: Viewer) -> Span:
    whole = readable(ctx)
    return await press.read(ctx, lambda snapshot: span_named(snapshot, whole, viewer, session))


async def exported(ctx: Context, order: Order, form: Format) -> volumes.Export:
    weight = await press.read(ctx, lambda snapshot: snapshot.weight(order.span, press.LIGHT_WORK))
    path, limit = ctx.host.database.path, ctx.request.place.upload_limit
    return await press.run(ctx, weight, volumes.export, path, order, form, limit)


def with_files(words: Text, files: Sequence[File], *, private: bool) -> Reply:
    """A message for each file, since Discord also limits the size of a whole message."""
    note = None
    if any(file.name.endswith(".001") for file in files):
        note = "Files that end in a number are pieces of one zip: open the first with 7-Zip."
    elif len(files) > 1:
        note = f"It is too large for one upload, so it comes in {len(files)} parts."
    elif files[0].name.endswith(".zip"):
        note = "It is zipped to fit Discord's upload limit."
    later = [
        Reply(md("File {} of {}", number, len(files)), private=private, files=[file])
        for number, file in enumerate(files[1:], 2)
    ]
    return Reply(lines(words, note and small(note)), private=private, files=files[:1], then=later)


async def session_choices(ctx: Context, typed: str, _given: Mapping[str, Any]) -> Offered:
    whole, start = readable(ctx), typed.lstrip("#")
    found = await press.read(
        ctx, lambda snapshot: latest_sessions(snapshot, whole, EVERYONE, _SUGGESTED, starting=start)
    )
    every = [Suggestion("All sessions", "all")] if "all".startswith(typed.lower()) else []
    return [*map(_choice, found), *every]


def _choice(session: Summary) -> Suggestion:
    return Suggestion(f"Session {session.number} · {session.dates}", str(session.number))


def page_turners(shown: Command, page: int, *, more: bool) -> list[Button]:
    """Buttons for a command with a `page` field, whose first page is the newest."""
    turns = [("Newer", page - 1)] * bool(page) + [("Older", page + 1)] * more
    return [Button(label, shown.model_copy(update={"page": to})) for label, to in turns]
