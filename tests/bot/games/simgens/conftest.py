import pytest


@pytest.fixture
async def game(table):
    """Mira fights with a sword at 6, Tom casts at 6, and a guard in leather has 5 throughout."""
    await table("""
        /table open simgens
        :dice 5 5 5 6 5 10 5 5 5 6 5 10
        mira> /character create Mira scores:"Strength 6, Coordination 6, Fitness 6, Sword 6"
        mira> /gear buy sword
        mira> :click Finish
        tom> /character create Tom scores:"Reasoning 7, Magic 5"
        tom> :click Finish
        /npc add Guard stats:"Sword 5" gear:"sword, leather"
    """)
    return table
