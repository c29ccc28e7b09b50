"""Sentences typed in Discord during a fight are played or asked about, and never only told."""

import pytest


async def seated(server, game):
    await server.gm.types(f"/table open {game}")
    await server.mira.types("/character create Wren")
    await server.tom.types("/character create Tom")
    await server.gm.types("/gear add dagger, sword, bow who:Wren")
    await server.gm.types("/npc add Guard count:2")
    await server.gm.types("/npc add Wolf")
    return server


@pytest.fixture
async def fight(server):
    await seated(server, "simgens")
    await server.gm.types("/magic learn who:Wren name:Zap level:1 effect:3 damage force:true")
    await server.gm.types("/fight start")
    return server


async def card(game):
    return (await game.gm.types("/fight show")).text


@pytest.mark.parametrize(
    ("line", "declared"),
    [
        ("/fight declare do:dodge", "defence: evade"),
        ('/fight declare do:"dodge"', "dodge (3 s)"),
        ("/fight declare do:taunt the wolf", "taunt the wolf (3 s)"),
        ("/fight declare cast zap at wolf", "cast Zap on Wolf"),
        ("/fight declare I shove the ladder", "shove the ladder (3 s)"),
        ("/attack wolf bow 30 feet", "with Bow"),
        ("/attack smash the wolf", "attack Wolf"),
    ],
)
async def test_words_with_one_meaning_are_declared(fight, line, declared):
    await fight.mira.types(line)
    assert declared in await card(fight)


@pytest.mark.parametrize(
    ("line", "label", "declared"),
    [
        ("/fight declare do:draw my sword and attack the wolf", "Attack Wolf", "with Sword"),
        ("/fight declare do:pet the wolf", "Only tell it", "pet the wolf (3 s)"),
        ("/fight declare target:wolf do:use my sword", "Attack with Sword", "with Sword"),
        ("/attack the one on Tom", "Wolf", "attack Wolf"),
        ("/attack Guard 1 and Guard 2", "Guard 1", "attack Guard 1"),
        ("/magic cast zap at the guard attacking Tom", "Guard 2", "Zap on Guard 2"),
        ("/magic cast zap Wolf's leg", "Wolf", "Zap on Wolf"),
    ],
)
async def test_a_button_finishes_a_doubtful_declaration(fight, line, label, declared):
    await fight.mira.click(await fight.mira.types(line), label)
    assert declared in await card(fight)


async def test_a_stage_direction_says_which_way(server):
    game = await seated(server, "3d6")
    assert "Offstage" in (await game.gm.types("/npc stage hide the wolf")).text
    assert "Enter" in (await game.gm.types("/npc stage Wolf returns")).text


async def test_a_checks_words_may_name_darkness_or_the_opposing_score(server):
    game = await seated(server, "3d6")
    asked = await game.mira.types("/check perception in the dark")
    assert "darkness −3" in (await game.mira.click(asked, "Darkness")).text
    assert "Wren's Sneak" in (await game.gm.types("/check Wolf perception vs Wren sneak")).text
