"""A refusal that one tap can put right."""


async def test_a_gm_who_names_nobody_taps_who(table):
    await table('/table open 3d6\n/npc add Guard stats:"Agility 12"\nmira> /character create Mira')
    assert (await table.refused("/check Agility")).labels == ["Guard", "Mira"]
    assert (await table(":dice 3 3 3\n:click Guard")).data["margin"] == 3


async def test_a_player_with_several_characters_taps_which(table):
    await table("""
        mira> /character create Ash system:3d6
        mira> /character create Birch system:3d6
        :channel crypt
    """)
    assert (await table.refused("mira> /check Agility")).labels == ["Ash", "Birch"]
    assert "Birch" in (await table("mira> :click Birch")).text


async def test_the_game_is_chosen_with_a_tap(table):
    await table.refused("/character create Mira")
    await table(":click Simple 3d6")
    assert (await table("/sheet")).card.footer == "Simple 3d6"
