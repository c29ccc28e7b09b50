"""Entries: the record of what happened, in sessions."""

from enum import StrEnum
from typing import NamedTuple

from storage.database import Database
from storage.writer import Write


class Kind(StrEnum):
    ROLL = "roll"
    CHANGE = "change"  # to a sheet or the table
    CHAT = "chat"  # in character
    NARRATION = "narration"
    OOC = "ooc"
    SCENE = "scene"
    NOTE = "note"  # a GM's
    GAP = "gap"  # chat that could not be read
    NOTICE = "notice"  # table business, worded by the bot


class Audience(StrEnum):
    PUBLIC = "public"
    SECRET = "secret"
    BLIND = "blind"


VOID = 1  # a roll that a GM has ruled out
UNDONE = 2  # its dice stay rolled, but what they did has been taken back


class Entry(NamedTuple):
    """One thing that happened. Text is markdown with references; times are Unix milliseconds."""

    server: int
    channel: int  # whose transcript it is in
    session: int
    action: int  # the id of the interaction or message, which sorts by time
    step: int  # its place among that action's entries
    at: int
    thread: int | None  # where it happened, if in a thread under `channel`
    table_id: int | None  # the table that was open
    kind: str
    audience: str
    user: int | None
    user_name: str
    speaker: str | None  # the character, as named at the time
    text: str
    gm_text: str | None  # the same with hidden numbers shown, if there are any
    brief: str | None  # the outcome without the working
    dice: str | None  # JSON: [[sides, [face, ...]], ...] in the order drawn
    data: str | None  # JSON, particular to the kind
    void: int = 0  # or VOID, or UNDONE
    owner: int | None = None  # whose character the speaker was
    character: int | None = None  # the speaker's id
    events: str | None = None  # JSON: see bot.core.events


COLUMNS = ", ".join(Entry._fields)
_APPEND = f"INSERT INTO entries ({COLUMNS}) VALUES ({', '.join('?' * len(Entry._fields))})"


def append(entry: Entry) -> Write:
    return Write(_APPEND, entry)


async def of_action(database: Database, server: int, action: int) -> list[Entry]:
    sql = f"SELECT {COLUMNS} FROM entries WHERE action = ? AND +server = ? ORDER BY step"
    return [Entry._make(row) for row in await database.fetch(sql, (action, server))]


async def latest_actions(database: Database, count: int) -> list[int]:
    """The ids of the newest actions that left a mark, oldest first."""
    rows = await database.fetch(
        "SELECT * FROM (SELECT action FROM entries ORDER BY action DESC LIMIT ?1) UNION"
        " SELECT * FROM (SELECT action FROM changes ORDER BY action DESC LIMIT ?1) ORDER BY 1",
        (count,),
    )
    return [action for (action,) in rows[-count:]]
