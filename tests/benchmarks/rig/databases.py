"""The databases. Scenes are played through the commands, then copied and given a past in SQL."""

import random
import sqlite3
import time
from collections import Counter
from contextlib import closing
from itertools import count
from math import ceil
from typing import NamedTuple

from bot.core.request import snowflake_at
from bot.terminal.interpreter import open_interpreter
from storage import documents, journal
from tests.benchmarks import campaign
from tests.benchmarks.rig.scenes import SCENES, USERS, Venue

LONG_TABLE = SCENES[2].venue

_DAY = 86_400_000
_SECRET_EVERY = 20  # of entries; if that one is a roll


class Size(NamedTuple):
    name: str
    servers: int
    entries: int = 0
    long_table: int = 0  # of those entries

    @property
    def venues(self):
        copies = range(1, self.servers - len(SCENES) + 1)
        return [scene.venue for scene in SCENES] + [Venue(SCENES[n % 2].name, n) for n in copies]

    @property
    def places(self):
        return [venue.place for venue in self.venues]

    async def database(self, folder):
        """Its file in `folder`, made now unless an earlier part has made it."""
        path = folder / f"{self.name}.db"
        if not path.exists():
            unfinished = folder / f"{self.name}-{time.time_ns()}.db"
            await _play_scenes(unfinished)
            with closing(sqlite3.connect(unfinished)) as connection, connection:
                connection.executescript("PRAGMA synchronous = OFF; PRAGMA cache_size = -500000")
                _copy_scenes(connection, self.venues[len(SCENES) :])
                if self.entries:
                    _add_past(connection, self)
            unfinished.rename(path)
        return path


NEW = Size("new", len(SCENES))
BUSY = Size("busy", 104)
LARGE = Size("large", 2500, 2_000_000, 200_000)


async def _play_scenes(path):
    async with open_interpreter(path) as interpreter:
        for scene in SCENES:
            for line in scene.script():
                outcome = await interpreter.execute(line)
                assert not outcome or outcome.reply.ok, f"{line}: {outcome.reply.text.full}"


def _copy_scenes(connection, venues):
    for venue in venues:
        original, place = Venue(venue.name), venue.place
        renamed = {original.user(user): venue.user(user) for user in USERS}
        renamed[original.place.channel] = place.channel
        source = (original.place.server,)
        rows = connection.execute(
            "SELECT kind, key, body, due FROM documents WHERE server = ? ORDER BY rowid", source
        )
        for kind, key, body, due in rows.fetchall():
            for old, new in renamed.items():
                key, body = key.replace(str(old), str(new)), body.replace(str(old), str(new))
            connection.execute(*documents.put(place.server, kind, key, body, due))
        connection.execute(
            "INSERT INTO sessions (server, channel, number, started)"
            " SELECT ?, ?, number, started FROM sessions WHERE server = ?",
            (place.server, place.channel, *source),
        )


def _add_past(connection, size):
    """A year of earlier sessions for every table, interleaved on disk as on a shared bot."""
    others = [venue for venue in size.venues if venue != LONG_TABLE]
    order = [LONG_TABLE] * size.long_table
    order += (others[n % len(others)] for n in range(size.entries - size.long_table))
    random.Random(1).shuffle(order)
    places = {venue: venue.place for venue in size.venues}
    written, sessions = Counter(), {}
    end, step = time.time_ns() // 1_000_000 - _DAY, 365 * _DAY // size.entries
    for left, venue, entry in zip(
        count(size.entries, -1), order, campaign.entries(size.entries, [(0, 0)])
    ):
        at, (server, channel, *_) = end - left * step, places[venue]
        session = written[venue] // campaign.SESSION_LENGTH + 1
        written[venue] += 1
        sessions.setdefault((server, channel, session), [at, at])[1] = at
        user = venue.user(USERS[entry.user - campaign.GM])
        secret = entry.kind == "roll" and left % _SECRET_EVERY == 0
        entry = entry._replace(server=server, channel=channel, session=session, table_id=1)
        entry = entry._replace(
            action=snowflake_at(at), at=at, user=user, owner=entry.owner and user
        )
        connection.execute(*journal.append(entry._replace(audience="secret") if secret else entry))
    for venue, entries in written.items():
        _follow_past(connection, places[venue], ceil(entries / campaign.SESSION_LENGTH) + 1, end)
    connection.executemany(
        "INSERT INTO sessions (server, channel, number, started, ended) VALUES (?, ?, ?, ?, ?)",
        [(*key, *times) for key, times in sessions.items()],
    )


def _follow_past(connection, place, number, past_ends):
    """Renumber the session in which the scene was played, so that it comes after the others."""
    values = {"number": number, "server": place.server, "since": past_ends}
    for sql in (
        "UPDATE sessions SET number = :number WHERE server = :server",
        "UPDATE entries SET session = :number WHERE server = :server AND at > :since",
        "UPDATE documents SET body = json_set(body, '$.number', :number)"
        " WHERE server = :server AND kind = 'session'",
    ):
        connection.execute(sql, values)
