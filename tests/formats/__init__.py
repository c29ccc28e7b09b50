"""A populated database of each released format. `python -m tests.formats` adds the current one."""

from pathlib import Path

FOLDER = Path(__file__).parent


def fixture_of(version):
    return FOLDER / f"format-{version:04}.sqlite"
