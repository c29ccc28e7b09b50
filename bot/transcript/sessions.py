"""Finding sessions. One with nothing in it that a reader may see does not exist for them."""

import re
from itertools import islice
from typing import NamedTuple

from bot.core.audience import Viewer
from bot.transcript.edition import visible
from bot.transcript.outline import dates
from rules.refusal import Refusal
from storage.journal import Entry
from storage.snapshot import Snapshot, Span

_NUMBER = re.compile(r"(?:session)?\s*#?\s*(\d{1,9})")


class Summary(NamedTuple):
    first: Entry
    last: Entry

    @property
    def number(self) -> int:
        return self.first.session

    @property
    def dates(self) -> str:
        return dates(self.first.at, self.last.at)


def span_named(snapshot: Snapshot, whole: Span, viewer: Viewer, session: str | None) -> Span:
    """The span that a `session` option means: a number, `all`, or by default the latest."""
    wanted = (session or "latest").strip().lower()
    numbered = _NUMBER.fullmatch(wanted)
    if not numbered and wanted not in ("all", "latest", "last"):
        raise Refusal("Give a session's number, or “all”. /transcript list shows them.")
    newest = next(visible(viewer, snapshot.entries(whole, newest_first=True)), None)
    if newest is None:
        raise Refusal("Nothing has been recorded here yet. The first roll starts a session.")
    if numbered is None:
        return whole if wanted == "all" else whole.session(newest.session)
    span = whole.session(int(numbered[1]))
    if next(visible(viewer, snapshot.entries(span)), None) is None:
        raise Refusal(f"There is no session {numbered[1]} here. The latest is {newest.session}.")
    return span


def latest_sessions(
    snapshot: Snapshot, whole: Span, viewer: Viewer, most: int, *, skip: int = 0, starting: str = ""
) -> list[Summary]:
    """Newest first, and only those whose numbers begin with `starting`."""
    numbers = (number for number in snapshot.sessions(whole) if str(number).startswith(starting))
    found = (_summary(snapshot, whole.session(number), viewer) for number in numbers)
    return list(islice(filter(None, found), skip, skip + most))


def _summary(snapshot: Snapshot, span: Span, viewer: Viewer) -> Summary | None:
    first = next(visible(viewer, snapshot.entries(span)), None)
    if first is None:
        return None
    last = next(visible(viewer, snapshot.entries(span, newest_first=True)))
    return Summary(first, last)
