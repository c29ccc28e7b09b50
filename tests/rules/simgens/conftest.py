import pytest

from rules.score_line import read_list, read_scores
from rules.simgens.content import Content
from rules.simgens.creation import assign, average_sheet
from rules.simgens.gear_line import read_gear
from rules.simgens.switches import AS_PRINTED
from tests.rules.simgens.fighters import Someone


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

    def make(scores="", gear="", npc=False, **state):
        number = len(made) + 1
        made.append(
            Someone(
                id=number, name=f"Fighter {number}", sheet=sheet(scores, gear, **state), is_npc=npc
            )
        )
        return made[-1]

    return make
