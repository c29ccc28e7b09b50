"""A sentence or an order, typed where a new name goes, never becomes that name unasked."""

import random
import string

import pytest

from rules import new_names
from rules.refusal import NotAName

SORTS = [new_names.THING, new_names.CHARACTER, new_names.COUNTER, new_names.CONDITION]


@pytest.fixture
async def game(server):
    await server.gm.types("/table open 3d6")
    await server.mira.types("/character create Wren scores:Strength 12, Climb 1")
    await server.tom.types("/character create Red Tom scores:Strength 12")
    await server.gm.types("/npc add Guard count:2")
    await server.gm.types("/counter Alarm 1/4")
    return server


async def test_words_that_could_mean_something_else_are_asked_about(game):
    for line, shorter in {
        "/gear add lantern 5gp who:Wren": "lantern",
        "/gear add remove rope who:Wren": "/gear drop rope",
        "/gear loot Wren pockets the ring": "ring",
        "/npc add Orc level 3": "Orc",
        "/npc add orc axe 1d12+3": "orc axe",
        "/npc add remove Guard 1": "/npc remove Guard 1",
        "/npc add hidden assassin": "assassin, offstage",
        "/npc add orc axe": "orc, with axe",
        "/gear add 50 gold reward who:Wren": "50 gold",
        "/gear buy 2 coils of rope who:Wren": "2 Rope",
        "/gear money Harl pays the party 50": "50 between them",
        "/say as Mother Tench I saw it": "As Mother Tench",
        "/npc add 2 guards with swords and a captain": "guards",
        "/npc add some rats": "3 rats",
        "/character create a dwarf named Borin": "Borin",
        "/counter secret Doom 0/6": "Doom, hidden",
        "/counter alarm creeps up by 2": "Alarm +2",
        "/condition add Wren blessed +1d4": "blessed",
        "/condition add Wren Guard 1 blessed 1 min": "Wren, Guard 1: blessed",
        "/condition add Wren poisoned DC 11 con save ends": "poisoned",
        "/saved add fireball is dice:8d6": "fireball",
        "/scene end": "Keep “end”",
    }.items():
        assert {shorter, f"Only “{shorter}”"} & {*(await game.gm.types(line)).labels}, line
    assert "Orc" not in (await game.gm.types("/character list")).text


async def test_each_answer_does_what_it_says(game):
    asked = await game.gm.types("/npc add Orc level 3")
    assert "**Orc level 3**" in (await game.gm.click(asked, "Keep")).text
    asked = await game.gm.types("/counter secret Doom 0/6")
    assert "Doom **○○○○○○ 0/6**" in (await game.gm.click(asked, "Doom, hidden")).text
    assert "Doom" not in game.mira.sees()
    assert "**Orc CR 2**" in (await game.gm.types('/npc add "Orc CR 2"')).text


async def test_settling_one_doubt_does_not_settle_another(game):
    asked = await game.gm.click(await game.gm.types("/gear add lantern 5gp"), "Wren")
    assert "**Wren** gains Lantern." in (await game.gm.click(asked, "Only “lantern”")).text


async def test_a_sentence_with_one_meaning_is_done(game):
    for line, answer in {
        "/counter give Wren luck 3": "**Wren** · luck **3**",
        "/counter set alarm to 3": "Alarm **●●●○ 3/4**",
        "/counter Doom 0/6 secret": "The players cannot see this",
        "/condition add make Wren prone": "**Wren** is prone",
        "/condition add Wren gets up": "**Wren** is no longer prone",
        "/npc add another guard": "**Guard 3**",
        "/npc add 2 thugs with spears": "Spear",
        "/npc add 3 skeletons swords": "Sword",
        "/npc add Ogre, club, strength 14": "Club",
        "/npc add thief sneak 3": "Sneak 3",
        "/npc add Hag, strength 14, claws": "Claws",
        "/counter alarm -1 the dog settles": "Alarm **●●○○ 2/4**",
        "/npc add a pair of cooks": "**cook 2**",
        "/gear add lantern for Wren and map for Red Tom": "**Red Tom** gains map",
        "/gear add 2 torches, 3 apples who:Wren": "Torch ×2 and apples ×3",
        "/npc add Will Scarlet": "**Will Scarlet**",
        "/gear add red cloak, 50 ft rope, set of keys who:Wren": "gains red cloak, 50 ft rope and",
        "/gear drop the red cloak in the river who:Wren": "parts with red cloak",
        "/table rename to The Salt Road": "is now **The Salt Road**",
        "/whisper Wren you hear a click": "whispers to **Wren**",
    }.items():
        assert answer in (await game.gm.types(line)).text, line
    assert "**Wren** is hidden" in (await game.mira.types("/condition add I am hidden")).text


async def test_a_name_s_button_says_what_it_leaves_out(game):
    assert "leaves out “and run”" in (await game.gm.types("/sheet who:Wren and run")).text


async def test_an_aside_in_a_list_drops_nothing_more(game):
    await game.gm.types("/gear add 3 waterskins who:Wren")
    asked = await game.mira.types("/gear drop 1 waterskin, drank it")
    await game.mira.click(asked, "Leave it out")
    assert "×2" in (await game.mira.types("/gear list")).text


async def test_a_form_offers_to_mend_a_name_with_figures_in_it(game):
    form = await game.gm.types("/gear weapon great axe 20gp who:Wren")
    assert form.form["components"][0]["component"]["value"] == "great axe"


async def test_a_story_after_a_check_sets_none_of_its_terms(game):
    assert "changes nothing" in (await game.mira.types("/check climb in the rain")).text
    asked = await game.mira.types("/check heal to revive guard 2")
    assert asked.labels == ["Against Guard 2", "Not opposed"]
    asked = await game.mira.types("/check climb by moonlight +1 very slowly")
    assert "modifier +1" in (await game.mira.click(asked, "climb +1")).text
    assert (await game.gm.types("/damage Wren 3 healing")).labels == ["Heal 3", "Damage 3"]


async def test_a_sentence_is_not_offered_as_a_skill(server):
    await server.gm.types("/table open simgens")
    await server.mira.types("/character create Wren scores:Strength 5, Climb 3")
    asked = await server.mira.types("/check do I trust this guy")
    assert "**Wren** · Empathy:" in (await server.mira.click(asked, "Empathy")).text


async def test_several_orders_in_a_line_are_one_action(game):
    hurt = (await game.gm.types("/damage Wren 2, Red Tom 3")).text
    assert "**Wren** takes **2**" in hurt
    assert "**Red Tom** takes **3**" in hurt
    await game.gm.types("/undo")
    assert "has no wounds" in (await game.gm.types("/heal party amount:all")).text
    await game.gm.types("/counter Food 5, Water 3")
    assert "Food 5 · Water 3" in (await game.gm.types("/counter")).text
    said = (await game.gm.types("/condition add Wren prone and guard 2 stunned")).text
    assert "**Wren** is prone" in said
    assert "**Guard 2** is stunned" in said


async def test_a_player_s_whisper_to_another_is_not_sent_unasked(game):
    asked = await game.tom.types("/whisper to Wren I have the key")
    assert "whispers to the GM" in (await game.tom.click(asked, "Send")).text


async def test_a_thing_that_is_at_hand_is_not_made_again_unasked(game):
    await game.gm.types("/gear price potion of healing price:0")
    assert "buys potion of healing" in (await game.mira.types("/gear buy healing potion")).text
    await game.gm.types("/gear loot black pearl")
    asked = await game.mira.types("/gear add pearl")
    assert "takes black pearl from the loot" in (await game.mira.click(asked, "Take")).text


async def test_a_freeform_rest_offers_the_healing_that_it_does_not_do(server):
    await server.gm.types("/table open freeform")
    await server.mira.types("/character create Wren scores:HP 4/9")
    rested = await server.gm.types("/time rest long")
    assert "HP 9/9" in (await server.gm.click(rested, "Heal them")).text


def test_capitals_make_a_name_and_dice_never_do():
    rng = random.Random(7)
    common = ["who", "is", "take", "each", "hidden", "to", "search", "not"]
    for _ in range(200):
        words = [rng.choice([*common, *rng.sample(string.ascii_lowercase[9:], 3)]) for _ in "abc"]
        name, sort = " ".join(word.capitalize() for word in words), rng.choice(SORTS)
        new_names.check(name, sort)
        with pytest.raises(NotAName) as doubt:
            new_names.check(f"{name} {rng.randint(1, 9)}d{rng.choice((6, 8, 20))}", sort)
        assert all(each in name for each in doubt.value.candidates)
