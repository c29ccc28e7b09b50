"""The formats, and what an export's file is called."""

import re
import unicodedata
from enum import StrEnum
from importlib import import_module
from typing import IO

from bot.transcript.edition import Edition

_LONGEST_STEM = 50


class Format(StrEnum):
    HTML = "html"
    MARKDOWN = "md"
    EPUB = "epub"
    JSON = "json"

    def write(self, edition: Edition, out: IO[bytes]) -> None:
        import_module(f"bot.transcript.as_{self.name.lower()}").write(edition, out)


def file_stem(edition: Edition) -> str:
    """`the-salt-road-session-3-gm`: ASCII only, as Discord drops anything else from a name."""
    letters = unicodedata.normalize("NFKD", edition.title).encode("ascii", "ignore").decode()
    title = "-".join(re.findall("[a-z0-9]+", letters.lower()))[:_LONGEST_STEM].rstrip("-")
    first, last = (edition.outline.acts[end].number for end in (0, -1))
    sessions = f"session-{first}" if first == last else f"sessions-{first}-{last}"
    return f"{title or 'transcript'}-{sessions}{'-gm' if edition.request.for_gm else ''}"
