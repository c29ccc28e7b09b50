"""Words beside a roll that name a score, a person, a modifier or secrecy are never lost."""

import pytest


@pytest.fixture
async def camp(table):
    await table("""/table open 3d6
        mira> /character create Wren scores:Agility 12, Sneak 2
        tom> /character create Hob
        /npc add name:Guard count:2
        /npc add name:Rusk""")
    return table


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ('mira> /roll "3d6 sneak"', "needing 14"),
        ('mira> /roll "3d6 for agility to jump the gap"', "needing 12"),
        ('mira> /roll "3d6+2 sneak"', "sneak: 3d6"),
        ('mira> /roll "3d6 healing"', "healing: 3d6"),
        ('mira> /roll "volley 2d6+agility"', "volley: 2d6"),
        ('mira> /roll "d20 plus two for rope"', "+ 2 ="),
        ('mira> /roll "secret d20"', "Secret"),
        ('mira> /check "agility +2 lockpicks"', "needing 14"),
        ('mira> /check "agility to jump, minus one for the wound"', "needing 11"),
        ('mira> /check "agility to jump, GM only"', "Secret"),
        ('mira> /check "agility to keep a secret"', "“to keep a secret” changes nothing"),
        ('mira> /odds "sneak -3"', "3d6 ≤ 11"),
        ('/roll "Rusk strength save"', "Rusk · Strength"),
        ('/roll "3d6 Rusk perception"', "Rusk · Perception"),
        ('/check "perception for the guards"', "Guard 2 · Perception"),
        ('/gm request "3d6 sneak"', "calls for Sneak"),
        ('/random draw "who is hit? Wren or Hob"', "\nWren (1)"),
    ],
)
async def test_words_with_one_meaning_are_acted_on(camp, line, shown):
    assert shown in (await camp(line)).text


@pytest.mark.parametrize(
    ("line", "button", "shown"),
    [
        ('/roll "d20 sneak"', "sneak", "needing 14"),
        ('/roll "d20 sneak"', "As typed", "sneak: 1d20"),
        ('/roll "2d6 plus agility"', "2d6 + @Agility", "Agility (12)"),
        ('/roll "d100 library use 45"', "d100 <= 45", "≤ 45"),
        ('/roll "d20 just for the GM"', "Roll it secret", "Secret"),
        ('/check "sneak past the guards"', "Against Guard 2", "Guard 2"),
        ('/check "sneak past Rusk"', "Not opposed", "needing 14"),
        ('/check "Hob strength"', "Against Hob", "Wren against Hob"),
        ('/check "sneak in secret from the others"', "Roll it secret", "Secret"),
        ('/check "climb the wall using strength"', "strength", "Strength"),
        ('/check "agility to jump, impossible"', "agility", "needing 12"),
    ],
)
async def test_words_with_several_are_asked_about(camp, line, button, shown):
    await camp.refused(f"mira> {line}")
    assert shown in (await camp(f'mira> :click "{button}"')).text


async def test_a_label_that_was_chosen_stays_one_when_rolled_again(camp):
    await camp.refused('mira> /roll "3d6 sneak attack"')
    await camp('mira> :click "As typed"')
    assert "sneak attack: 3d6" in (await camp('mira> :click "Roll again"')).text


@pytest.mark.parametrize(
    "what", ["2d6 Hob", "Hob d20", "tom strength", "strength to lift it, Hob only"]
)
async def test_a_request_goes_only_to_those_named(camp, what):
    assert (await camp(f'/gm request "{what}"')).data["waiting"] == ["Hob"]


async def test_a_modifier_with_its_reason_answers_a_call(camp):
    await camp('/gm request "Wren agility"')
    assert (await camp('mira> /check "agility +2 lockpicks"')).data["pending"] is False


async def test_initiative_is_not_rolled_again_in_a_fight(camp):
    await camp("/fight start")
    assert (await camp.refused("mira> /roll initiative")).labels == ["Show the fight"]
