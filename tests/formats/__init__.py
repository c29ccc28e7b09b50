"""What each release stored or posted. `python -m tests.formats` adds the current format's."""

from pathlib import Path

FOLDER = Path(__file__).parent
