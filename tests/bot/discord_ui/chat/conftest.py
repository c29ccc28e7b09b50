import pytest

from storage.journal import SPOKEN


@pytest.fixture
async def server(server):
    """With a table open, at which mira plays Mira Vale."""
    await server.gm("/table open", system="3d6")
    await server.mira("/character create", name="Mira Vale", scores="Strength 10")
    return server


@pytest.fixture
def said(server):
    async def said():
        return [entry for entry in await server.entries() if entry.kind in SPOKEN]

    return said


@pytest.fixture
def words(said):
    async def words():
        return [entry.text for entry in await said()]

    return words
