"""Pictures from chat. Each is deleted with its entry."""

from collections.abc import Iterable
from typing import NamedTuple

from storage.database import Database, json_list
from storage.writer import Write


class Image(NamedTuple):
    id: int
    server: int
    action: int
    name: str
    media_type: str
    size: int


# Not stored already, its line still stands, and its server has room.
_WANTED = """
    NOT EXISTS (SELECT 1 FROM images WHERE id = ?1)
    AND EXISTS (SELECT 1 FROM messages WHERE action = ?3)
    AND (SELECT total(size) FROM images WHERE server = ?2) + ?6 <= ?7"""


async def is_wanted(database: Database, image: Image, server_limit: int) -> bool:
    return bool(await database.value(f"SELECT {_WANTED}", (*image, server_limit)))


def keep(image: Image, server_limit: int, content: bytes) -> Write:
    """Store a picture, if it is still wanted now that it has been downloaded."""
    sql = f"INSERT INTO images SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?8 WHERE {_WANTED}"
    return Write(sql, (*image, server_limit, content))


def keep_only(action: int, ids: Iterable[int]) -> Write:
    sql = "DELETE FROM images WHERE action = ? AND id NOT IN (SELECT value FROM json_each(?))"
    return Write(sql, (action, json_list(ids)))
