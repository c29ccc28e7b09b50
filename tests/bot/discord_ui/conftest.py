"""A table in each game."""

import pytest

from tests.support.seated import seated


@pytest.fixture
async def d20(server):
    return await seated(server, "freeform", "HP 18/18, Dex +3, Stealth +5", "HP 24/24, Str +3")


@pytest.fixture
async def three_d6(server):
    return await seated(server, "3d6", "Strength 11, Climb 1", "Strength 13")


@pytest.fixture
async def simgens(server):
    return await seated(server, "simgens", "Strength 6", "Boating 6 (Coordination)")
