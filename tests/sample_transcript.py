"""Writes docs/sample-transcript.md from the sample evening: `python -m tests.sample_transcript`."""

import asyncio
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from tests.support.table import Table

SCRIPT = Path(__file__).parent / "scenarios" / "sample-evening.txt"
PAGE = Path(__file__).parents[1] / "docs" / "sample-transcript.md"
EVENING = datetime(2026, 10, 30, 19, tzinfo=UTC)  # an export is dated, so the clock is stopped


async def exported(folder):
    """The players' edition, as Markdown."""
    with patch("bot.terminal.room._now", return_value=int(EVENING.timestamp() * 1000)):
        table = Table(folder / "play.db")
        await table.open()
        try:
            await table(SCRIPT.read_text(encoding="utf-8"))
            (file,) = (await table("/transcript export md")).files
        finally:
            await table.close()
    return file.content


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        PAGE.write_bytes(asyncio.run(exported(Path(scratch))))
