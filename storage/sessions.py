"""When each of a channel's sessions began and ended."""

from storage.writer import Write


def begin(server: int, channel: int, number: int, at: int) -> Write:
    sql = "INSERT INTO sessions (server, channel, number, started) VALUES (?, ?, ?, ?)"
    return Write(sql, (server, channel, number, at))


def end(server: int, channel: int, number: int, at: int, *, unposted: bool) -> Write:
    return Write(
        "UPDATE sessions SET ended = ?, unposted = ?"
        " WHERE server = ? AND channel = ? AND number = ?",
        (at, unposted, server, channel, number),
    )
