import pytest

from rules.score_line import read_list, read_scores
from rules.simgens.content import Content
from rules.simgens.creation import assign, average_sheet
from rules.simgens.gear_line import read_gear
from rules.simgens.sheet import Fighter
from rules.simgens.switches import AS_PRINTED


@pytest.fixture
def sheet():
    def make(scores="", gear="", **state):
        made = assign(average_sheet(Content(), AS_PRINTED), read_scores(scores), Content())
        items = (read_gear(it, Content(), AS_PRINTED).but(equipped=True) for it in read_list(gear))
        return made.but(items=tuple(items), **state)

    return make


@pytest.fixture
def fighter(sheet):
    """Fighters are numbered from 1, in the order that a test makes them."""
    made = []

    def make(scores="", gear="", **state):
        number = len(made) + 1
        made.append(Fighter(f"Fighter {number}", sheet(scores, gear, **state), number))
        return made[-1]

    return make
