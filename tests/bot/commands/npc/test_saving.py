import pytest

from bot.services.settings import shipped

SHIPPED = [("simgens", "fantasy"), ("simgens", "space opera"), ("3d6", "fen mystery")]


@pytest.mark.parametrize(("system", "setting"), SHIPPED)
async def test_a_saved_npc_comes_back_the_same(table, system, setting):
    await table(f"/table open {system} setting:{setting}")
    for number, name in enumerate(shipped.settings_of(system)[setting].npcs):
        original = await table(f'/npc add {name} gear:"3 rope"')
        saved = await table(f"/damage {name} amount:1\n/npc save {name} name:Copy{number}")
        assert saved.private
        assert ("Not kept" in saved.text) == (name == "Bailiff")  # whose mail is cut down
        copy = await table(":click Add another")
        assert copy.data == original.data
        assert copy.text.splitlines()[-2] == original.text.splitlines()[-2]  # the notes


async def test_it_asks_before_replacing_and_names_what_it_cannot_keep(table):
    await table(
        "/table open simgens setting:fantasy\n/npc add Wolf count:2 stats:Strength 9, Magic 3"
    )
    await table("/magic learn Howl level:2 who:Wolf 2")
    assert (await table("/npc save Wolf 2")).labels == ["Replace"]
    assert "Strength 9" not in (await table("/setting show npcs")).text
    assert "Not kept as they are: Howl" in (await table(":click Replace")).text
    assert "Strength 9" in (await table("/setting show npcs")).text
    assert "Wolf" not in (await table("mira> /recap")).text
