import pytest


@pytest.fixture
async def game(table):
    """A 3d6 table with Mira, who has Agility 12, and a guard whose numbers are hidden."""
    await table(
        """/table open system:3d6
        mira> /character create name:Mira
        /character edit who:Mira scores:"Agility 12"
        /npc add name:Guard stats:"Agility 17" """
    )
    return table
