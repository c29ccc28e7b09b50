import pytest


@pytest.fixture
async def fantasy(table):
    await table("/table open simgens setting:fantasy\nmira> :click Brenna")
    return table


async def npcs(table):
    return (await table("/gm party")).data["npcs"]


async def test_several_from_one_line_are_numbered_on(fantasy):
    await fantasy('/npc add Thug stats:"Strength 7" count:2\n/npc add Thug count:2')
    assert await npcs(fantasy) == ["Thug 1", "Thug 2", "Thug 3", "Thug 4"]
    await fantasy("/undo")
    assert await npcs(fantasy) == ["Thug 1", "Thug 2"]
    await fantasy.refused("/npc add Thug count:31")


async def test_the_longest_name_still_takes_a_number(fantasy):
    await fantasy(f"/npc add {'x' * 60} count:2\n/npc add {'x' * 60} count:2")
    assert len(await npcs(fantasy)) == 4


async def test_a_templates_name_is_enough(fantasy):
    seen = await fantasy("/npc add wolf\n/npc add wolf")
    assert seen.data["scores"]["Teeth"] == 5
    assert await npcs(fantasy) == ["Wolf", "Wolf 2"]


async def test_scores_and_gear_go_on_top_of_a_template(fantasy):
    seen = await fantasy('/npc add Chief template:bandit stats:"Strength 9, Club +2" gear:axe')
    assert (seen.data["scores"]["Strength"], seen.data["scores"]["Club"]) == (9, 5)
    assert "Axe · equipped" in (await fantasy("/gear list Chief")).text


async def test_a_copy_of_an_npc_is_unhurt(fantasy):
    await fantasy('/npc add Ogre stats:"Fitness 9"\n/damage who:Ogre amount:4')
    seen = await fantasy("/npc add Twin template:Ogre")
    assert (seen.data["scores"]["Fitness"], seen.data["wounds"]) == (9, 0)


async def test_new_npcs_go_into_a_fight_with_a_tap(fantasy):
    await fantasy("/npc add Snuffer\n/npc add Wolf count:2")
    started = await fantasy(":click Start a fight")
    assert "Wolf 2" in started.text
    assert "Snuffer" not in started.text
    assert "Bandit" in (await fantasy("/npc add Bandit\n:click Join the fight")).text


@pytest.mark.parametrize(("d2", "sex"), [(1, "man"), (2, "woman")])
async def test_a_random_npc_has_sex_age_and_looks_from_the_dice(table, d2, sex):
    await table(f"/table open simgens\n:dice {d2} 6 4")
    seen = await table('/npc random Keeper age:40-65 looks:"jolly 3, sour 1"')
    assert seen.private
    assert f"\n{sex}, aged 45, sour" in seen.text
    introduced = await table(":click Introduce")
    assert (introduced.text, introduced.private) == (
        f"You meet Keeper: {sex}, aged 45, sour.",
        False,
    )


async def test_a_random_npc_draws_on_the_settings_tables(fantasy):
    seen = await fantasy(':dice 2 2 3 1 1\n/npc random age:"18-30, 60 to 80" template:bandit')
    assert "woman, aged 62, soot-stained" in seen.text
    assert seen.text.startswith("Avice")
    assert seen.data["scores"]["Club"] == 3
    await fantasy.refused("/npc random age:60-20")


async def test_random_npcs_need_no_set_up(table):
    await table("/table open 3d6\n/npc random\n/npc random")
    assert await npcs(table) == ["Stranger", "Stranger 2"]


async def test_an_npc_is_opened_up_and_hidden_again(fantasy):
    await fantasy("/npc add Wolf count:2")
    assert "scores" not in (await fantasy('mira> /sheet "Wolf 1"')).data
    await fantasy.refused("mira> /npc open Wolf")
    await fantasy("/npc open Wolf")
    seen = await fantasy("mira> :click Sheet: Wolf 2")
    assert seen.data["scores"]["Teeth"] == 5
    assert "flees from fire" not in seen.text
    assert "scores" not in (await fantasy('/npc open Wolf hide:true\nmira> /sheet "Wolf 1"')).data


async def test_several_are_removed_and_undo_brings_them_back(fantasy):
    await fantasy("/npc add Wolf count:2\n/npc add Bandit\n/npc add Snuffer\n/fight start")
    await fantasy("/npc remove Wolf, Snuffer")
    assert await npcs(fantasy) == ["Bandit"]
    assert len(await fantasy("/undo") and await npcs(fantasy)) == 4
    await fantasy.refused("/npc remove Brenna")


async def test_the_fallen_are_cleared_away(fantasy):
    await fantasy('/npc add Wolf count:2\n/damage who:"Wolf 1" amount:9\n/npc remove fallen:true')
    assert await npcs(fantasy) == ["Wolf 2"]
    await fantasy.refused("/npc remove fallen:true")
    await fantasy.refused("/npc remove")


async def test_several_npcs_take_a_line_each_and_share_their_figures(table):
    added = await table("/table open simgens setting:fantasy\n/npc add bandits count:2")
    assert added.text.splitlines()[:3] == [
        "Bandit 1 · 5/5",
        "Bandit 2 · 5/5",
        "Club 3, Stealth 3, Noticing 2",
    ]


async def test_a_template_is_added_from_the_settings_list(table):
    await table("/table open simgens setting:fantasy\n/setting show npcs\n:click Oak troll")
    assert (await table("/gm party")).data["npcs"] == ["Oak troll"]


async def test_renaming_an_npc_says_that_the_players_can_see_the_name(table):
    await table("/table open simgens\n/npc add Stranger")
    renamed = await table("/character rename name:Duke who:Stranger")
    assert renamed.private
    assert "Players can see the name" in renamed.text


async def test_the_gm_sees_which_gear_will_not_fight(table):
    seen = await table('/table open simgens\n/npc add Chief gear:"flail, whip"')
    assert "Flail · 3 s" in seen.text
    assert "Whip · only carried" in seen.text
