import pytest


@pytest.fixture
async def fantasy(table):
    await table("/table open simgens setting:fantasy\nmira> /character create Mira")
    return table


@pytest.mark.parametrize(
    ("system", "kind", "details", "shown"),
    [
        ("simgens", "skill", "Empathy", "Empathy"),
        ("simgens", "ability", "", ""),
        (
            "simgens",
            "weapon",
            "Deadliness: 5, against rush 1, grabs",
            "deadliness 5, against rush 1, grabs",
        ),
        ("simgens", "armor", "absorbs=2, metal", "absorbs 2, metal"),
        ("simgens", "items", "spell (level 2, heals 3)", "spell (level 2, heals 3)"),
        (
            "simgens",
            "spell",
            "level 2, effect (slow, then stop)",
            "level 2 · slow, then stop",
        ),
        ("simgens", "house rule", "No rerolls, ever", "No rerolls, ever"),
        (
            "3d6",
            "race",
            "bases (Agility 9, Speed 8), traits wings",
            "bases (Agility 9, Speed 8), traits Wings",
        ),
        ("3d6", "price", "12", "12"),
    ],
)
async def test_the_gm_adds_to_any_list_in_one_line(table, system, kind, details, shown):
    await table(f'/table open {system}\n/setting add "{kind}" name:Novel details:"{details}"')
    listing = await table(f'mira> /setting show "{kind}"')
    assert listing.text.splitlines()[1] == f"Novel · {shown}".strip(" ·")
    await table(f'/setting remove "{kind}" name:novel')
    assert "None yet" in (await table(f'/setting show "{kind}"')).text


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("weapon name:Whip", "weapons › Whip › deadliness” is needed"),
        ('weapon name:Whip details:"sharpness 3"', "is not a figure"),
        ('weapon name:Whip details:"deadliness"', "needs a value"),
        ('weapon name:Whip details:"deadliness 2, deadliness 3"', "twice"),
        ("skill name:Dancing", "needs “details”"),
        ("skill name:Dancing details:Grace", "Grace is not an ability"),
        ('npc name:Imp details:"Flying 3"', "npcs › Imp"),
    ],
)
async def test_a_wrong_entry_changes_nothing(fantasy, line, named):
    assert named in (await fantasy.refused(f"/setting add {line}")).text


async def test_a_players_proposal_takes_one_tap_to_approve(fantasy):
    seen = await fantasy('mira> /setting add weapon name:Whip details:"deadliness 2, reach 3"')
    assert seen.data["pending"]
    assert "Whip" not in (await fantasy("/setting show weapons")).text
    await fantasy.refused("mira> :click Approve")
    await fantasy(":click Approve")
    assert "Whip" in await fantasy.suggestions("mira> /gear add wh", "item")


async def test_a_wrong_proposal_never_reaches_the_gm(fantasy):
    await fantasy.refused("mira> /setting add weapon name:Whip")


async def test_templates_are_the_gms_alone(fantasy):
    seen = await fantasy('/setting add npc name:Imp details:"Strength 2" gear:claws')
    assert seen.private
    assert (await fantasy("/npc add Imp")).data["scores"]["Strength"] == 2
    assert "Imp" not in (await fantasy("mira> /setting show")).text
    await fantasy.refused("mira> /setting show npcs")
    await fantasy.refused("mira> /setting add npc name:Imp")


async def test_what_a_template_needs_cannot_be_removed(fantasy):
    assert "Hedge witch" in (await fantasy.refused("/setting remove spells name:Drowse")).text


async def test_a_long_list_is_paged(fantasy):
    await fantasy("\n".join(f"/setting add items name:Thing{n}" for n in range(20)))
    assert "Thing19" not in (await fantasy("/setting show items")).text
    assert "Thing19" in (await fantasy(":click More")).text


async def test_the_first_kit_is_free_and_a_second_needs_the_gm(fantasy):
    await fantasy("mira> :click Soldier")
    gear = await fantasy("mira> /gear list")
    assert sorted(gear.data["items"]) == ["Dagger", "Leather", "Sword"]
    assert "Sword · equipped" in gear.text
    assert (await fantasy("mira> /setting kit Hunter")).data["pending"]
    gear = await fantasy(":click Approve\nmira> /gear list")
    assert "Bow" in gear.data["items"]
    assert "Sword · equipped" in gear.text


async def test_a_pregenerated_character_has_had_their_kit(fantasy):
    assert (await fantasy("tom> :click Pell\ntom> /setting kit Soldier")).data["pending"]


async def test_changing_one_figure_keeps_the_others(fantasy):
    changed = await fantasy("/setting add spells name:ember dart details:level 4")
    now, before = changed.text.splitlines()
    assert "damage" in now
    assert now.partition("level 4")[2] == before.partition("level 3")[2]


async def test_an_entrys_figures_are_suggested(fantasy):
    offered = await fantasy.suggestions('/setting add weapon details:"reach 2, dead"', "details")
    assert offered == ["reach 2, deadliness"]
    assert await fantasy.suggestions("/setting add skills details:R", "details") == []


async def test_the_overview_names_the_random_tables(fantasy):
    await fantasy("/random save Weather outcomes:fog, rain")
    assert "Weather" in (await fantasy("/setting show")).text
