"""The one query that looks across servers: a user's own characters."""

from storage.database import Database

MOST_CHARACTERS = 100


async def elsewhere(database: Database, user: int, server: int) -> list[tuple[int, str]]:
    """The (server, body) of the newest characters that `user` owns outside `server`."""
    return await database.fetch(
        f"""SELECT server, body FROM documents
            WHERE kind = 'character' AND json_extract(body, '$.owner') = ? AND server != ?
            ORDER BY rowid DESC LIMIT {MOST_CHARACTERS}""",
        (user, server),
    )
