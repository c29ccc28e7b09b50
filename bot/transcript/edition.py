"""An edition: a stretch of transcript as one reader may see it, ready for any format to set.

Everything here, down to dates and counts, is worked out from what `audience.view` lets through.
"""

from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple

import orjson

from bot.core.audience import EVERYONE, Viewer, view
from bot.core.game import GAMES
from bot.core.table import Table
from bot.core.text import escape
from bot.transcript import markup
from bot.transcript.outline import SPOKEN, Act, Outline, outline_of
from storage.journal import Audience, Entry, Kind
from storage.snapshot import Image, Snapshot, Span

PICTURE_TYPES = {"image/png": "png", "image/jpeg": "jpg", "image/gif": "gif", "image/webp": "webp"}
NOBODY = "Someone"  # stands for a name that has been erased
TABLE_TALK = frozenset({Kind.OOC, Kind.NOTICE})
_KIND_MARKS: dict[str, str] = {Kind.NOTE: "GM’s note", Kind.GAP: "gap"}
_QUOTED_LENGTH = 70
_PROGRESS_STEP = 500


@dataclass(frozen=True)
class Order:
    """What was asked for. It can be sent to another process."""

    span: Span
    title: str
    game: str | None = None
    viewer: Viewer = EVERYONE
    ooc: bool = True
    brief: bool = False
    pictures: bool = True
    part: str | None = None  # "2 of 3"

    @property
    def for_gm(self) -> bool:
        return bool(self.viewer.tables)


class Attachment(NamedTuple):
    name: str
    image: Image | None
    missing: str  # why there is no image

    @property
    def address(self) -> str:
        """The picture itself, as a data URL."""
        assert self.image is not None
        return f"data:{self.image.media_type};base64,{b64encode(self.image.content).decode()}"


class Quote(NamedTuple):
    name: str
    words: str


class Line(NamedTuple):
    entry: Entry
    text: str  # Discord markdown
    name: str  # who speaks or acts
    by: str | None = None  # who rolled, if it was not the character's own player
    reply_to: Quote | None = None
    forwarded: bool = False
    thread: str | None = None
    attachments: tuple[Attachment, ...] = ()

    @property
    def unnamed(self) -> bool:
        return is_unnamed(self.entry, self.text)

    @property
    def marks(self) -> list[str]:
        return marks_of(self.entry)

    @property
    def credit(self) -> str:
        return f"{'rolled by' if self.entry.kind == Kind.ROLL else 'by'} {self.by}"


def order_for(span: Span, tables: Iterable[Table], untitled: str) -> Order:
    """The players' edition, named after the channel's open table or else its latest."""
    table = max(tables, key=lambda table: (table.open, table.id), default=None)
    return Order(span, table.name, GAMES[table.system].title) if table else Order(span, untitled)


def visible(viewer: Viewer, entries: Iterable[Entry]) -> Iterator[Entry]:
    for entry in entries:
        if (seen := view(viewer, entry)) and (seen.text or seen.data):
            yield seen


def marks_of(entry: Entry) -> list[str]:
    """What a reader should know before trusting an entry."""
    if entry.kind in _KIND_MARKS:
        return [_KIND_MARKS[entry.kind]]
    marks = ["void"] if entry.void else []
    if entry.audience != Audience.PUBLIC:
        marks.append(entry.audience if entry.kind == Kind.ROLL else "hidden")
    return marks


def is_unnamed(entry: Entry, text: str) -> bool:
    """Whether this is a roll whose text fails to say whose it is."""
    return entry.kind == Kind.ROLL and escape(name_of(entry)) not in text and NOBODY not in text


def name_of(entry: Entry) -> str:
    return markup.clean(entry.speaker or entry.user_name or NOBODY)


def shortened(words: str, most: int) -> str:
    return words if len(words) <= most else f"{words[:most].rsplit(' ', 1)[0]}…"


class Edition:
    def __init__(
        self, snapshot: Snapshot, order: Order, progress: Callable[[int], None] | None = None
    ) -> None:
        self.order = order
        self._snapshot = snapshot
        self._progress = progress

    def entries(self) -> Iterator[Entry]:
        seen = visible(self.order.viewer, self._snapshot.entries(self.order.span))
        return seen if self.order.ooc else (entry for entry in seen if entry.kind not in TABLE_TALK)

    @cached_property
    def outline(self) -> Outline:
        return outline_of(self.entries())

    @property
    def title(self) -> str:
        return markup.clean(self.order.title)

    @property
    def imprint(self) -> list[str]:
        """What goes under the title."""
        order = self.order
        edition = "GM’s edition" if order.for_gm else "Players’ edition"
        return [
            words for words in (order.game, edition, order.part and f"Part {order.part}") if words
        ]

    def acts(self) -> Iterator[tuple[Act, Iterator[Line]]]:
        """Each session with its lines, which are read from the database as they are used."""
        acts = {act.number: act for act in self.outline.acts}
        for number, lines in groupby(self._lines(), lambda line: line.entry.session):
            yield acts[number], lines

    def _lines(self) -> Iterator[Line]:
        for count, entry in enumerate(self.entries(), 1):
            if self._progress and not count % _PROGRESS_STEP:
                self._progress(count)
            yield self.line(entry)

    def line(self, entry: Entry) -> Line:
        text = markup.clean(entry.brief if self.order.brief and entry.brief else entry.text)
        thread = self.outline.threads.get(entry.thread, "A thread") if entry.thread else None
        if entry.kind not in SPOKEN:
            for_another = entry.owner is not None and entry.user not in (None, entry.owner)
            by = markup.clean(entry.user_name) if for_another else None
            return Line(entry, text, name_of(entry), by, thread=thread)
        if entry.data is None:
            return Line(entry, text, name_of(entry), thread=thread)
        data = orjson.loads(entry.data)
        return Line(
            entry,
            text,
            name_of(entry),
            reply_to=self._quote(int(data["reply_to"])) if "reply_to" in data else None,
            forwarded=data.get("forwarded", False),
            thread=thread,
            attachments=tuple(map(self._attachment, data.get("attachments", ()))),
        )

    def _quote(self, action: int) -> Quote | None:
        for entry in self._snapshot.of_action(self.order.span, action):
            seen = view(self.order.viewer, entry)
            if seen and seen.text and (self.order.ooc or seen.kind not in TABLE_TALK):
                name = "the narrator" if seen.kind == Kind.NARRATION else name_of(seen)
                return Quote(name, shortened(markup.plain(seen.text), _QUOTED_LENGTH))
        return None

    def _attachment(self, attached: dict[str, Any]) -> Attachment:
        name = markup.clean(attached.get("alt") or attached["name"])
        image = self._snapshot.image(self.order.span.server, int(attached["id"]))
        if image is None or image.media_type not in PICTURE_TYPES:
            return Attachment(name, None, "not saved")
        return (
            Attachment(name, image, "")
            if self.order.pictures
            else Attachment(name, None, "left out")
        )
