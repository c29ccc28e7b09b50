"""How much each user has stored on a server. Triggers keep the totals."""

from collections import Counter

from storage.database import Database

_ROW_BYTES = 200  # a row's ids and its index entries


class Usage:
    """A server's totals in bytes, as they were read, plus all that may have been stored since."""

    def __init__(self, by_user: dict[int, int] | None = None) -> None:
        self.by_user = Counter(by_user)
        self.total = self.by_user.total()

    def add_row(self, user: int | None, *texts: str | None) -> None:
        size = _ROW_BYTES + len("".join(filter(None, texts)).encode())
        self.by_user[user or 0] += size
        self.total += size


async def load(database: Database, server: int) -> Usage:
    sql = "SELECT user, bytes FROM usage WHERE server = ?"
    return Usage(dict(await database.fetch(sql, (server,))))
