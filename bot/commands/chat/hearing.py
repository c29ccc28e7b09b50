"""Ordinary chat at an open table: recording a line, and changing it when it is edited."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import orjson

from bot.commands.chat.inline import roll_inline
from bot.commands.chat.voice import parts_of
from bot.commands.privacy.consent import may_record
from bot.commands.privacy.personas import writers_of
from bot.core import recording, roster
from bot.core.character import AnyCharacter, Character
from bot.core.context import Context
from bot.core.reply import Reply
from bot.core.text import markdown, printable
from storage import journal, messages
from storage.journal import Entry, Kind

UNKNOWN_USER = 0  # the actor behind a proxy's post, when nothing shows who wrote it
ASIDE_STEP = 100  # of the out-of-character part of a line: after any rolls in it


class Line(NamedTuple):
    """What someone said. Mentions in `words` have been replaced by names."""

    words: str
    data: Mapping[str, Any] = {}
    speaker: AnyCharacter | str | None = None  # if not whoever the user is playing
    kind: Kind | None = None  # if not to be judged from who is speaking


def hear(ctx: Context, words: str) -> Reply:
    """Record a line and make its rolls. The reply is empty unless there is something to answer."""
    if ctx.table is None:
        return Reply()
    record(ctx, Line(words))
    return roll_inline(ctx, words)


def record(ctx: Context, line: Line) -> bool:
    """Add a line to the transcript, unless it is empty or is not to be recorded."""
    if not recording.covers_request(ctx):
        return False
    user, proxied = None if ctx.actor.id == UNKNOWN_USER else ctx.actor.id, "proxy" in line.data
    writers = writers_of(ctx, str(line.speaker), user) if proxied else [ctx.actor.id]
    if not may_record(ctx, writers):
        return False
    kind, speaker, words, aside = _judged(ctx, line)
    if not (words or line.data.get("attachments")):
        return False
    place = ctx.request.place
    data = line.data if place.channel == ctx.channel else {**line.data, "thread": place.name}
    ctx.record(markdown(words), kind=kind, who=speaker, data=data)
    if proxied:
        user = writers[0] if len(writers) == 1 else None
        owner = None if user in ctx.open_table().gms else user
        ctx.entries[-1] = ctx.entries[-1]._replace(user=user, owner=owner)
    if aside:
        # Ahead of the entries' other writes, one of which may move them to another session.
        ctx.writes.insert(0, journal.append(_aside_to(ctx.entries[-1], aside)))
    return True


def revise(ctx: Context, entry: Entry, line: Line, dropped: Sequence[str] = ()) -> None:
    """Replace a recorded line. It keeps the names that it had, and loses the `dropped` data."""
    kind, speaker, words, aside = _judged(ctx, line)
    if (kind == Kind.OOC) != (entry.kind == Kind.OOC):
        name, owner = (
            (speaker.name, speaker.owner) if isinstance(speaker, Character) else (speaker, None)
        )
        entry = entry._replace(kind=kind.value, speaker=name, owner=owner)
    kept = {key: v for key, v in orjson.loads(entry.data or "{}").items() if key not in dropped}
    entry = entry._replace(text=words, data=orjson.dumps({**line.data, **kept}).decode())
    ctx.write(messages.rewrite(entry))
    ctx.write(messages.erase(entry.action, ASIDE_STEP))
    if aside:
        ctx.write(journal.append(_aside_to(entry, aside)))


def _judged(ctx: Context, line: Line) -> tuple[Kind, AnyCharacter | str | None, str, str]:
    """A line's kind, its speaker, its words, and any aside that goes with them."""
    words = printable(line.words).strip()
    if line.kind is Kind.OOC:
        return Kind.OOC, line.speaker, words, ""
    in_character, aside = parts_of(words)
    if aside and not in_character:
        return Kind.OOC, line.speaker, aside, ""
    if line.kind is Kind.NARRATION:
        return Kind.NARRATION, None, in_character, aside
    speaker = line.speaker or roster.active(ctx)
    return Kind.NARRATION if ctx.is_gm and not speaker else Kind.CHAT, speaker, in_character, aside


def _aside_to(entry: Entry, words: str) -> Entry:
    where = {
        k: v for k, v in orjson.loads(entry.data or "{}").items() if k in ("thread", "message")
    }
    data = orjson.dumps(where).decode() if where else None
    speaker = None if entry.user_name else entry.speaker  # a proxy's, whose writer is not known
    return entry._replace(
        step=ASIDE_STEP, kind=Kind.OOC.value, speaker=speaker, text=words, data=data
    )
