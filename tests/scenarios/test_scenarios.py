"""Each script here must be accepted line by line, and print what its `.expected` file holds.

After a deliberate change: `tablescribe play NAME.txt --db new.db > NAME.expected`.
"""

from pathlib import Path

import pytest

from bot.terminal.play import play
from tests import sample_transcript

SCRIPTS = sorted(Path(__file__).parent.glob("*.txt"))


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.stem)
async def test_scenario(script, tmp_path, capsys):
    lines = script.read_text(encoding="utf-8").splitlines()
    accepted = await play(lines, tmp_path / "play.db", tmp_path, as_json=False)
    assert capsys.readouterr().out == script.with_suffix(".expected").read_text(encoding="utf-8")
    assert accepted


async def test_the_sample_transcript_is_as_exported(tmp_path):
    exported = await sample_transcript.exported(tmp_path)
    assert exported == sample_transcript.PAGE.read_bytes(), "run python -m tests.sample_transcript"
