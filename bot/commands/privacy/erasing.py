"""Erasing a person: their lines and characters go, and their rolls lose every name."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from weakref import WeakKeyDictionary

from bot.commands.privacy.redaction import Redactor, spellings
from bot.core import commit
from bot.core.character import Character
from bot.core.context import Context
from bot.core.document import KINDS, Document
from bot.core.exchange import Exchange
from bot.core.table import Seat, Table
from bot.services.chat.consent import consent_of, personas_of
from bot.transcript import press
from rules.refusal import Refusal
from storage import erasure
from storage.database import Database
from storage.errors import StorageError
from storage.sweeping import sweep

# One erasure at a time, so that together they never take more of the writer than one does.
_TURNS: WeakKeyDictionary[Database, asyncio.Lock] = WeakKeyDictionary()


@asynccontextmanager
async def for_good(ctx: Context, first: Callable[[Context], None]) -> AsyncIterator[Database]:
    """Commit what `first` does to documents, then let the caller delete rows in many commits.

    Unlike any other command's work, this is not one transaction: that would stall every table.
    """
    database = ctx.host.database
    now = Context(ctx.host, ctx.state, ctx.request)
    now.undoable = False
    first(now)
    await database.writer.commit(commit.apply(now))
    try:
        async with _TURNS.setdefault(database, asyncio.Lock()):
            yield database
            await sweep(database)
    except StorageError as error:
        raise Refusal(f"I was stopped part of the way ({error}). Ask again to finish.") from error


def documents_of(ctx: Context, user: int) -> list[Document]:
    """Documents whose `user` or `owner` is this user, or whose `character` is one of theirs."""
    theirs = {character.id for character in ctx.every(Character) if character.owner == user}
    return [
        document
        for model in KINDS.values()
        for document in ctx.every(model)
        if user in (getattr(document, "user", None), getattr(document, "owner", None))
        or getattr(document, "character", None) in theirs
    ]


async def erase(ctx: Context, user: int) -> None:
    server = ctx.server
    channels, names = await press.read(ctx, lambda now: erasure.traces_of(now, server, user))
    characters = ctx.every(Character)
    names |= {character.name for character in characters if character.owner == user}
    for seat in ctx.every(Seat):
        if seat.user == user:
            channels.add(seat.channel)
            names.add(seat.user_name)
    for table in ctx.every(Table):
        if user in table.gm_names:
            channels.add(table.channel)
            names.add(table.gm_names[user])
    others = {other.name for other in characters if other.owner != user}
    redactor = Redactor(personas_of(ctx, user), names, others)
    traces = erasure.Traces(channels, spellings(names))
    async with for_good(ctx, lambda now: _erase_documents(now, user, redactor)) as database:
        leftovers = await press.read(
            ctx, lambda now: erasure.leftovers_about(now, server, user, traces.names)
        )
        await erasure.commit_gently(database, leftovers)
        found = await press.read(ctx, lambda now: erasure.entries_about(now, server, user, traces))
        await erasure.revise(database, found, redactor.revised)


def _erase_documents(ctx: Context, user: int, redactor: Redactor) -> None:
    consent, personas = consent_of(ctx, user).but(since=ctx.request.now), personas_of(ctx, user)
    pending = (
        e for model in KINDS.values() if issubclass(model, Exchange) for e in ctx.every(model)
    )
    naming_them = [waits for waits in pending if redactor.is_named_in(waits.model_dump_json())]
    for document in (*documents_of(ctx, user), *naming_them):
        ctx.delete(document)
    for table in ctx.every(Table):
        if user in table.gm_names:  # they stay its GM, or nobody could run it
            others = {gm: name for gm, name in table.gm_names.items() if gm != user}
            ctx.save(table.but(gm_names=others))
    ctx.save(consent)
    if personas.digests:  # like their id, these keep what was erased from being recorded again
        ctx.save(personas)
