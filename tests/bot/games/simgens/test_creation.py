import pytest

START = "/table open simgens\n:dice 5 5 5 6 5 10\nmira> /character create Mira"


async def test_a_character_is_made_by_taps_across_a_restart(table):
    seen = await table(START)
    assert seen.data == {"ability_points": 6, "skill_points": 44}
    await table("mira> :click + Strength\nmira> :click − Empathy")
    await table.restart()
    seen = await table("mira> :click Next: skills\nmira> :click Stealth\nmira> :click 7")
    assert seen.data == {"ability_points": 6, "skill_points": 37}
    assert "Sword" in (await table("mira> :click Next: gear\nmira> :click Sword")).text
    scores = (await table("mira> :click Finish")).data["scores"]
    assert (scores["Strength"], scores["Empathy"], scores["Stealth"]) == (6, 4, 7)
    public = [entry.text for entry in await table.entries() if entry.audience == "public"]
    assert any("31 + (5 + 5) ÷ 2 = **36** ability points" in text for text in public)
    assert "Stealth 7" in public[-1]


async def test_an_overspent_pool_changes_nothing(table):
    await table(f"{START}\nmira> :click Type them")
    seen = await table.refused('mira> :fill scores:"Strength 10, Fitness 10"')
    assert "costs 10 ability points and 6 are left" in seen.text


@pytest.mark.parametrize(
    "line",
    [
        "Coordination 7, Sword 4, Juggling 2 (Empathy)",
        "DEXTERITY: 7; sword=4; juggling 2 (charisma)",
        "\ufeffcoord 7  Sword 4 (str),Juggling 2(Emp).",
    ],
)
async def test_a_line_of_scores_as_people_type_it(table, line):
    await table(f'{START} scores:"{line}"')
    sheet = await table("mira> /sheet")
    assert "Juggling 2 (Empathy) · d10 + 3" in sheet.text
    assert (sheet.data["scores"]["Coordination"], sheet.data["scores"]["Sword"]) == (7, 4)


async def test_a_finished_sheet_is_lowered_or_made_super_only_by_the_gm(game):
    await game.refused('mira> /character edit scores:"Strength 5"')
    await game.refused('mira> /character edit scores:"Strength +10"')
    await game('/character edit who:Mira scores:"Strength +10, Force 4 (ability)"')
    scores = (await game("mira> /sheet")).data["scores"]
    assert (scores["Strength"], scores["Force"]) == (16, 4)


async def test_the_edit_form_takes_its_own_line_back(game):
    await game('/character edit who:Mira scores:"Force 4 (ability), Lifting 3 (Force), Reach 1"')
    form = (await game("mira> /character edit")).form
    await game(f'mira> :fill scores:"{form.blanks[0].value}, Bow 2"')
    assert (await game("mira> /sheet")).data["scores"]["Bow"] == 2


async def test_a_table_may_vet_invented_skills(table):
    await table(f'{START}\n/table rule "vet skills" value:on\nmira> :click Type them')
    assert "Approve" in (await table('mira> :fill scores:"Juggling 3 (Coordination)"')).labels
    assert "Juggling" not in (await table("mira> /sheet")).data["scores"]
    assert "41 skill points" in (await table(":click Approve\nmira> /sheet")).text


async def test_a_monster_in_one_line(game):
    seen = await game(
        '/npc add Troll stats:"Str 12, Fitness 15, Club 4" gear:"big club, thick hide, 3 bones"'
    )
    assert "15/15" in seen.text
    assert "Bones ×3" in seen.text
    assert (await game(":dice 9 2\n/attack Troll who:Mira defense:none")).data["damage"] == 2
    hit = await game(":dice 9 1\n/attack Mira who:Troll defense:none")
    assert "Big club" in hit.text


async def test_the_sheet_shows_what_wounds_and_load_do(game):
    await game('/damage Mira amount:2\n/gear add "anvil (weight 80)" who:Mira')
    text = (await game("mira> /sheet")).text
    for expected in (
        "Strength 5/6",
        "Sword 6 (Strength) · d10 + 5",
        "overloaded, 3 s a square",
        "4 days",
    ):
        assert expected in text
    assert "load 40 kg of 30 kg" in (await game("/table rule metric value:on\nmira> /sheet")).text


async def test_creation_in_discord_and_a_sheet_of_sixty_skills(server):
    server.dice(10, 10, 10, 10, 10, 10)
    step = await server.mira("/character create", name="Mira", system="simgens")
    step = await server.mira.click(step, "Next: skills")
    form = await server.mira.click(step, "Type them")
    step = await server.mira.fill(form, scores="Magic 5\nJuggling 2 (Empathy)")
    assert "46 points" in step.text
    await server.mira.click(step, "Finish")
    names = [f"Lore of {a}{b} matters" for a in "abcdef" for b in "abcdefghij"]
    await server.mira("/character edit", scores=", ".join(f"{n} 3 (Reasoning)" for n in names))
    sheet = await server.mira("/sheet")
    assert all(name in sheet.text for name in names)


async def test_a_refused_list_of_skills_comes_back_to_be_corrected(table):
    await table("""
        /table open simgens
        mira> /character create Mira
        mira> :click Next: skills
        mira> :click Type them
    """)
    await table.refused('mira> :fill scores:"Sword 5, Juggling 2"')
    (blank,) = (await table("mira> :click Correct it")).form.blanks
    assert blank.value == "Sword 5, Juggling 2"
    assert "Juggling 2" in (await table('mira> :fill scores:"Juggling 2 (Coordination)"')).text


@pytest.mark.parametrize(
    ("gear", "items"),
    [
        ("a sword and leather armor", ["Sword", "Leather armor"]),
        ("sword & chain mail", ["Sword", "Chain mail"]),
        ("sword, half plate, and leather boots", ["Sword", "Half plate", "Leather boots"]),
        ("leather shield (as shield), plate mail", ["Leather shield", "Plate mail"]),
    ],
)
async def test_an_npcs_gear_as_people_list_it(game, gear, items):
    assert (await game(f'/npc add Thug gear:"{gear}"\n/gear list Thug')).data["items"] == items


async def test_gear_with_a_comma_left_out_is_refused(game):
    assert "two things" in (await game.refused('/npc add Thug gear:"sword leather"')).text


async def test_a_caster_learns_a_spell_from_the_guide(table):
    await table("""/table open simgens setting:fantasy
        mira> /character create Mira scores:"Magic 4"
        mira> :click Next: skills
        mira> :click Next: gear""")
    assert "Drowse" not in (await table("mira> :click Drowse")).labels
    assert (await table("mira> /magic list")).data["spells"] == ["Drowse"]
