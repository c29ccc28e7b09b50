"""Erasing for good. Rows are found on a snapshot and changed in small commits, so play goes on."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

import orjson

from storage.database import Database
from storage.journal import COLUMNS, Entry
from storage.snapshot import WITHIN, Snapshot, Span
from storage.writer import Write

_BATCH = 100  # in short rows

# A picture's pages are overwritten as it is deleted, so it is a batch's work by itself.
_FOUND = (
    f"""action, step, 1 + length(text) / 500 + iif(instr(data, '"attachments"'), {_BATCH}, 0)"""
)
_AMONG = "IN (SELECT value FROM json_each(?{}))"
_HOLDS = "EXISTS (SELECT 1 FROM json_each(?{}) WHERE instr({}, value))"


class Found(NamedTuple):
    action: int
    step: int
    weight: int


class Traces(NamedTuple):
    channels: set[int]
    names: set[str]  # the user's own, and their characters'


def traces_of(snapshot: Snapshot, server: int, user: int) -> Traces:
    traces = Traces(set(), set())
    for channel, *names in snapshot.rows(
        """SELECT DISTINCT channel, iif(user = ?2, user_name, NULL), iif(owner = ?2, speaker, NULL)
            FROM entries WHERE server = ?1 AND ?2 IN (user, owner)""",
        (server, user),
    ):
        traces.channels.add(channel)
        traces.names.update(filter(None, names))
    return traces


def entries_about(snapshot: Snapshot, server: int, user: int, traces: Traces) -> list[Found]:
    """Entries that may hold these names or have no known writer, then the user's own.

    In that order, an erasure that is cut short still finds the names when it is run again.
    """
    words = "text || coalesce(gm_text, '') || coalesce(brief, '') || coalesce(data, '')"
    rows = snapshot.rows(
        f"""SELECT {_FOUND} FROM entries WHERE server = ?1 AND channel {_AMONG.format(3)}
            AND (?2 IN (user, owner) OR user IS NULL OR {_HOLDS.format(4, words)})
            ORDER BY coalesce(?2 IN (user, owner), 0), channel, id""",
        (server, user, _listed(traces.channels), _listed(traces.names)),
    )
    return list(map(Found._make, rows))


def leftovers_about(snapshot: Snapshot, server: int, user: int, names: set[str]) -> list[Write]:
    """What deletes the undo history and the stored button calls that concern a user."""
    body, values = "coalesce(before, '') || coalesce(after, '')", (server, user, _listed(names))
    actions = snapshot.rows(
        f"""SELECT DISTINCT action FROM changes WHERE server = ?1 AND (user = ?2
            OR instr({body}, ?2) OR (kind != 'character' AND {_HOLDS.format(3, body)}))""",
        values,
    )
    tokens = snapshot.rows(
        f"""SELECT server, token FROM calls WHERE server = ?1
            AND (user = ?2 OR instr(call, ?2) OR {_HOLDS.format(3, "call")})""",
        values,
    )
    forget_call = "DELETE FROM calls WHERE server = ? AND token = ?"
    return [*map(_forget_action, actions), *(Write(forget_call, token) for token in tokens)]


def entries_of_tables(snapshot: Snapshot, span: Span, tables: Iterable[int]) -> list[Found]:
    sql = f"SELECT {_FOUND} FROM entries WHERE {WITHIN} AND table_id {_AMONG.format(7)}"
    return list(map(Found._make, snapshot.rows(sql, (*span.values, _listed(tables)))))


def history_of_tables(
    snapshot: Snapshot, span: Span, tables: Iterable[int], first: int, last: int
) -> list[Write]:
    """What deletes these tables' undo history from one action to another."""
    actions = snapshot.rows(
        f"""SELECT DISTINCT action FROM changes WHERE server = ?1 AND channel = ?2
            AND table_id {_AMONG.format(3)} AND action BETWEEN ?4 AND ?5""",
        (span.server, span.channel, _listed(tables), first, last),
    )
    return list(map(_forget_action, actions))


async def revise(
    database: Database, found: Sequence[Found], revised: Callable[[Entry], Entry | None]
) -> None:
    """Replace each entry by what `revised` makes of it as it now stands. None deletes it."""
    for batch in _batches(found):
        rows = await database.fetch(
            f"""SELECT {COLUMNS} FROM entries WHERE action {_AMONG.format(1)}""",
            (_listed(action for action, _step in batch),),
        )
        entries = [e for e in map(Entry._make, rows) if (e.action, e.step) in batch]
        changed = [(entry, after) for entry in entries if (after := revised(entry)) != entry]
        writes = [_stored(*pair) for pair in changed]
        await database.writer.commit(sorted(writes, key=attrgetter("sql")))


async def commit_gently(database: Database, writes: Sequence[Write]) -> None:
    for start in range(0, len(writes), _BATCH):
        await database.writer.commit(writes[start : start + _BATCH])


def _batches(found: Sequence[Found]) -> Iterator[set[tuple[int, int]]]:
    batch: set[tuple[int, int]] = set()
    load = 0
    for action, step, weight in found:
        batch.add((action, step))
        load += weight
        if load >= _BATCH:
            yield batch
            batch, load = set(), 0
    if batch:
        yield batch


_REVISABLE = ("user", "user_name", "speaker", "owner", "text", "gm_text", "brief", "data")
_REVISE = f"UPDATE entries SET {' = ?, '.join(_REVISABLE)} = ? WHERE action = ? AND step = ?"


def _stored(entry: Entry, after: Entry | None) -> Write:
    where = entry.action, entry.step
    if after is None:
        return Write("DELETE FROM entries WHERE action = ? AND step = ?", where)
    return Write(_REVISE, (*(getattr(after, column) for column in _REVISABLE), *where))


def _forget_action(action: Sequence[int]) -> Write:
    return Write("DELETE FROM changes WHERE action = ?", action)


def _listed(values: Iterable[int | str]) -> str:
    return orjson.dumps(list(values)).decode()
