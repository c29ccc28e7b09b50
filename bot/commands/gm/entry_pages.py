"""A table's rolls and notes as its GM looks through them: in pages and in menus."""

import re
from collections.abc import Callable
from typing import Annotated

from pydantic import Field

from bot.core.audience import view
from bot.core.command import Command
from bot.core.context import Context
from bot.core.references import unmarked
from bot.core.reply import MENU_LENGTH, Button, Card, Pressed, Reply
from bot.core.text import counted, dotted, join, lines, markdown, small
from storage import rulings
from storage.journal import UNDONE, VOID, Entry, Kind

PAGE = 8
_LONGEST_LABEL = 100
_MARKUP = re.compile(r"\\(.)|[*_~`]|^-# ", re.MULTILINE)

Page = Annotated[int, Field(ge=0, le=100_000)]
Entries = dict[rulings.Address, Entry]


def table_address(ctx: Context) -> tuple[int, int, int]:
    table = ctx.open_table()
    return ctx.server, table.channel, table.id


def as_seen(ctx: Context, entries: Entries) -> Entries:
    viewer = ctx.viewer
    return {number: seen for number, entry in entries.items() if (seen := view(viewer, entry))}


def _age(ctx: Context, entry: Entry) -> str:
    minutes = (ctx.request.now - entry.at) // 60_000
    for unit, length in (("day", 1440), ("hour", 60), ("minute", 1)):
        if minutes >= length:
            return f"{counted(minutes // length, unit)} ago"
    return "just now"


def plain(entry: Entry) -> str:
    return _MARKUP.sub(r"\1", unmarked(entry.text))


def label_of(entry: Entry) -> str:
    return plain(entry).partition("\n")[0][:_LONGEST_LABEL]


def choices(ctx: Context, entries: Entries, call: Callable[[str], Command]) -> list[Button]:
    return [
        Button(label_of(entry), call(f"#{number}"), note=_age(ctx, entry))
        for number, entry in list(as_seen(ctx, entries).items())[:MENU_LENGTH]
    ]


async def page_of(ctx: Context, asked: Command, kind: Kind, page: int) -> tuple[Entries, Reply]:
    """One page of what the players have not seen, with buttons that turn to the others."""
    found = await rulings.latest(
        ctx.host.database, table_address(ctx), kind, PAGE + 1, skip=page * PAGE, hidden=True
    )
    entries = dict(list(found.items())[:PAGE])
    shown = []
    for entry in as_seen(ctx, entries).values():
        how = entry.audience if kind is Kind.ROLL else None
        byline = dotted(
            entry.user_name, how, _age(ctx, entry), {VOID: "void", UNDONE: "undone"}.get(entry.void)
        )
        shown.append(lines(markdown(entry.text), small(byline)))
    turns = (("Newer", page - 1, page > 0), ("Older", page + 1, len(found) > PAGE))
    return entries, Reply(
        card=Card(
            "Secret rolls" if kind is Kind.ROLL else "Notes", join("\n\n", shown or ["None."])
        ),
        buttons=[Button(label, asked.but(page=to)) for label, to, there in turns if there],
        private=True,
        pressed=Pressed.REPLACE,
    )
