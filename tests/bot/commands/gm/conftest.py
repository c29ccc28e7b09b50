import pytest


@pytest.fixture
async def party(table):
    """A 3d6 table: Merrin (Watch 14 or under) is mira's, and Aldith (Watch 10) is tom's."""
    await table("/table open 3d6\nmira> :click Merrin\ntom> :click Aldith")
    return table
