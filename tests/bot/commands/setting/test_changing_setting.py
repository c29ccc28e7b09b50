import pytest


@pytest.fixture
async def played(table):
    await table("/table open simgens setting:fantasy")
    await table("/setting add skills name:Dancing details:Coordination")
    await table("/setting add npcs name:Mole details:Strength 2")
    return table


async def test_what_was_added_in_play_stays(played):
    for name in ("space opera", "fantasy"):
        changed = await played(f"/setting use {name}\n:click Change the setting")
        [told] = changed.then
        assert told.private
        assert "Kept from play: Dancing, Mole." in changed.text
        assert "Mole" not in changed.reply.text.full
    assert (await played("/npc add Mole")).data["scores"]["Strength"] == 2


async def test_the_old_setting_comes_back_as_a_file(played):
    exported = (await played("/setting export")).files[0].content
    [told] = (await played("/setting use space opera fresh:true\n:click Change the setting")).then
    assert told.files[0].content == exported
    assert "Dancing" not in (await played("/setting show")).text


async def test_an_addition_that_would_not_fit_stops_the_change(played):
    await played("/setting use space opera\n:click Change the setting")
    await played("/setting add skills name:Farsight details:Psi\n/setting use fantasy")
    assert "“fresh”" in (await played.refused(":click Change the setting")).text


async def test_a_setting_is_replaced_only_after_confirming(played):
    assert (await played("/setting use space opera")).private
    assert "The Lantern Road" in (await played("/setting show")).text


async def test_reopening_a_table_never_replaces_its_setting(played):
    await played("/table close")
    assert "/setting use" in (await played.refused("/table open simgens setting:space")).text
    await played("/table open simgens setting:fantasy")
    assert "Dancing" in (await played("/setting show")).text


async def test_changing_a_templates_scores_keeps_the_rest_of_it(played):
    await played("/setting add npcs name:Hedge witch details:Magic 9")
    witch = await played("/npc add Hedge witch")
    assert witch.data["scores"]["Magic"] == 9
    assert "Drowse" in witch.text
    assert "wants a favour" in witch.text
