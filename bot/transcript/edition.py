"""An edition: a stretch of transcript as one reader may see it, ready for any format to set.

Everything here, down to dates and counts, is worked out from what `audience.view` lets through.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import groupby
from typing import Any

import orjson

from bot.core.audience import EVERYONE, Viewer, view
from bot.core.ruleset import RULESETS
from bot.core.table import Table
from bot.core.text import shortened
from bot.transcript import markup
from bot.transcript.line import (
    PICTURE_TYPES,
    Attachment,
    Line,
    Picture,
    Quote,
    is_for_another,
    name_of,
)
from bot.transcript.outline import Act, Outline, outline_of
from storage.journal import SPOKEN, Entry, Kind
from storage.snapshot import Snapshot, Span

_TABLE_TALK = frozenset({Kind.OOC, Kind.NOTICE})
_HEALTH_BAR = re.compile("[▰▱]+ ")  # the figures follow it, and an e-reader may lack the glyphs
_QUOTED_LENGTH = 70
_PROGRESS_STEP = 500


@dataclass(frozen=True)
class ExportRequest:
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


def request_for(span: Span, tables: Iterable[Table], untitled: str) -> ExportRequest:
    """The players' edition, named after the channel's open table or else its latest."""
    table = max(tables, key=lambda table: (table.open, table.id), default=None)
    if table is None:
        return ExportRequest(span, untitled)
    return ExportRequest(span, table.name, RULESETS[table.system].title)


def visible(viewer: Viewer, entries: Iterable[Entry]) -> Iterator[Entry]:
    for entry in entries:
        if (seen := view(viewer, entry)) and (seen.text or seen.data):
            yield seen


def _is_story(entry: Entry) -> bool:
    return entry.kind not in _TABLE_TALK and not entry.void


class Edition:
    def __init__(
        self,
        snapshot: Snapshot,
        request: ExportRequest,
        progress: Callable[[int], None] | None = None,
    ) -> None:
        self.request = request
        self._snapshot = snapshot
        self._progress = progress

    def entries(self) -> Iterator[Entry]:
        seen = visible(self.request.viewer, self._snapshot.entries(self.request.span))
        return seen if self.request.ooc else filter(_is_story, seen)

    @cached_property
    def outline(self) -> Outline:
        return outline_of(self.entries())

    @property
    def title(self) -> str:
        return markup.clean(self.request.title)

    @property
    def imprint(self) -> list[str]:
        """What goes under the title."""
        request = self.request
        edition = "GM’s edition" if request.for_gm else "Players’ edition"
        return [
            words
            for words in (request.game, edition, request.part and f"Part {request.part}")
            if words
        ]

    def acts(self) -> Iterator[tuple[Act, Iterator[Line]]]:
        """Each session with its lines, which are read from the database as they are used."""
        acts = {act.number: act for act in self.outline.acts}
        for number, lines in groupby(self._lines(), lambda line: line.entry.session):
            yield acts[number], lines

    def _lines(self) -> Iterator[Line]:
        above = None
        for count, entry in enumerate(self.entries(), 1):
            if self._progress and not count % _PROGRESS_STEP:
                self._progress(count)
            yield self.line(entry, above)
            above = entry.action

    def line(self, entry: Entry, above: int | None = None) -> Line:
        """`above` is the action of the line before."""
        text = markup.clean(entry.brief if self.request.brief and entry.brief else entry.text)
        thread = self.outline.threads.get(entry.thread, "A thread") if entry.thread else None
        if entry.kind not in SPOKEN:
            credited = entry.kind == Kind.ROLL and is_for_another(entry) and not self.request.brief
            rolled_by = markup.clean(entry.user_name) if credited else None
            return Line(entry, _HEALTH_BAR.sub("", text), name_of(entry), rolled_by, thread=thread)
        data = orjson.loads(entry.data or "{}")
        return Line(
            entry,
            text,
            name_of(entry),
            reply_to=self._quote(int(data["reply_to"]), above) if "reply_to" in data else None,
            forwarded=data.get("forwarded", False),
            thread=thread,
            attachments=tuple(map(self._attachment, data.get("attachments", ()))),
        )

    def _quote(self, action: int, above: int | None) -> Quote | None:
        for entry in self._snapshot.of_action(self.request.span, action):
            seen = view(self.request.viewer, entry)
            if seen and seen.text and seen.step >= 0 and (self.request.ooc or _is_story(seen)):
                name = "the narrator" if seen.kind == Kind.NARRATION else name_of(seen)
                words = shortened(markup.plain(seen.text), _QUOTED_LENGTH)
                return Quote(name, words, just_above=action == above)
        return None

    def _attachment(self, attached: dict[str, Any]) -> Attachment:
        file_name = attached["name"].removeprefix("SPOILER_")
        name, image = markup.clean(attached.get("alt") or file_name), int(attached["id"])
        media_type = self._snapshot.image_type(self.request.span.server, image)
        if media_type is None or media_type not in PICTURE_TYPES:
            return Attachment(name, None, "not saved")
        if not self.request.pictures:
            return Attachment(name, None, "left out")
        picture = Picture(media_type, partial(self._snapshot.image, image))
        covered = attached.get("spoiler", file_name != attached["name"])
        return Attachment(name, picture, spoiler=covered)
