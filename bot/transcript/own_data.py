"""One person's own entries on a server, as JSON."""

from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from bot.core.audience import Viewer
from bot.core.request import File
from bot.transcript import as_json, volumes
from bot.transcript.edition import Edition, Order, visible
from storage.snapshot import open_snapshot

FORMAT = "tablescribe-personal-data"
VERSION = 1


def export(
    path: Path, server: int, viewer: Viewer, about: dict[str, Any], limit: int
) -> list[File]:
    """`about`, then each entry that the viewer made, as far as they may see it."""
    assert viewer.user is not None
    with open_snapshot(path) as snapshot, TemporaryFile() as out:
        out.write(as_json.opened({"format": FORMAT, "version": VERSION} | about, "entries"))
        separator = b"\n"
        for span in snapshot.channels(server):
            edition = Edition(snapshot, Order(span, "", viewer=viewer))
            for entry in visible(viewer, snapshot.entries_by(span, viewer.user)):
                # A line replied to is someone else's, in a channel that may since have closed.
                line = as_json.described(edition.line(entry)._replace(reply_to=None))
                where = {"channel": str(entry.channel), "session": entry.session}
                out.write(separator + as_json.dumped(where | line))
                separator = b",\n"
        out.write(b"\n]}\n")
        return volumes.cut_to_fit("my-tablescribe-data.json", out, limit)
