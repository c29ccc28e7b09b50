"""Words and numbers typed in Discord after the name of a roll or a score."""

import pytest

SHEET = (
    "Stealth +7, Perception +5, Passive Perception 15, Rapier +7 1d8+4, Fire Bolt +5 1d10,"
    " Hunter's Mark 1d6, Sneak Attack 2d6, Cure Wounds 1d8+3, Hit dice 5d10"
)


@pytest.fixture
async def game(server):
    await server.gm.types("/table open freeform")
    await server.mira.types(f"/character create Wren scores:{SHEET}")
    await server.gm.types("/npc add Hag")
    return server


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ("/roll rapier with hunters mark and sneak attack", ["+ 1d6", "+ 2d6"]),
        ("/roll rapier advantage sneak attack", ["2d20kh1", "+ 2d6"]),
        ("/roll rapier at the 2nd door", ["Rapier, at the 2nd door"]),
        ('/roll "rapier with sneak attack"', ["Rapier, with sneak attack"]),
        ("/roll 2 hit dice", ["hit dice: 2d10"]),
        ("/roll 1 hit die", ["hit dice: 1d10"]),
        ("/attack hag rapier with hunters mark", ["Rapier: 1d20", "+ 1d6"]),
        ("/attack hag rapier advantage sneak attack", ["kh1", "+ 2d6"]),
        ("/attack firebolt hag", ["Fire Bolt: 1d20"]),
        ("/attack hag firebolt", ["Fire Bolt: 1d20"]),
        ("/check stealth +2", ["(7) + 2"]),
        ('/check "stealth +7"', ["(7) + 7"]),
    ],
)
async def test_one_meaning_is_rolled(game, line, shown):
    text = (await game.mira.types(line)).text
    assert all(each in text for each in shown), text


@pytest.mark.parametrize(
    ("line", "button", "shown"),
    [
        ("/roll rapier crit", "+ 1d8", "+ 4 + 1d8"),
        ("/roll cure wounds at level 3", "+ 2d8", "+ 3 + 2d8"),
        ("/roll rapier two handed", "Nothing", "Rapier: 1d8"),
        ("/attack hag rapier 2nd attack", "-5", "+ 7) − 5"),
        ("/attack hag rapier crit", "Its total", "Rapier, critical"),
        ("/roll stealth +7", "Just Stealth", "+ Stealth (7) ="),
        ("/roll stealth +7", "+7 on top", "(7) + 7"),
        ("/check passive perception", "Roll Perception", "+ Perception (5)"),
    ],
)
async def test_what_may_change_the_dice_is_asked_about(game, line, button, shown):
    asked = await game.mira.types(line)
    assert shown in (await game.mira.click(asked, button)).text


async def test_a_number_after_a_pool_may_count_its_dice(server):
    await server.gm.types("/table open freeform setting:highest die")
    await server.mira.types("/character create Wren scores:Prowl 2")
    asked = await server.mira.types("/check prowl 3")
    assert "(Prowl (2) + 1)d6" in (await server.mira.click(asked, "3 dice")).text


async def test_a_skill_with_a_weapon_rolls_both(game):
    await game.gm.types("/table rule name:check value:d(score)")
    await game.mira.types("/character edit scores:Fighting d8, Knife d6+d4")
    text = (await game.mira.types("/attack hag fighting with knife")).text
    assert "Fighting: 1d8" in text
    assert "Damage: 1d6" in text
