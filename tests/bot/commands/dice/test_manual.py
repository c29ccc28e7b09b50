"""The notation in docs/dice.md is read as the page says."""

import re
from pathlib import Path

import pytest

from rules.dice.parser import parse
from rules.refusal import Misspelt

PAGE = (Path(__file__).parents[4] / "docs" / "dice.md").read_text("utf-8")
SCORES = {"Strength": 5, "Agility": 10}


def examples(heading, column):
    section = PAGE.partition(heading)[2].partition("\n#")[0]
    cells = [row.split("|")[column] for row in section.splitlines() if row.startswith("| `")]
    assert cells
    return re.findall("`([^`]+)`", "".join(cells))


def test_every_spelling_that_it_offers_is_accepted():
    for typed in examples("## Notation", 1) + examples("### What is refused", 3):
        assert parse(typed, SCORES)


@pytest.mark.parametrize("typed", examples("### What is refused", 1))
def test_what_it_says_is_refused_is(typed):
    with pytest.raises(Misspelt):
        parse(typed, SCORES)
