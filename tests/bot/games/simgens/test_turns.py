import pytest

MISSES = ":dice " + "2 10 " * 20


@pytest.fixture
async def fight(game):
    await game("/fight start")
    return game


async def test_the_card_shows_who_has_yet_to_declare(fight):
    assert (await fight("mira> /attack Guard")).data["waiting"] == ["Tom"]
    assert "Waiting for Tom" in (await fight.refused(":click GM: Resolve")).text
    await fight.refused("mira> /fight resolve")
    seen = await fight(":dice 9 5 2\n:click Force it")
    assert "Duel: 9 + 6 = 15 against 10" in seen.text
    assert (await fight("/sheet Guard")).data["wounds"] == 2


async def test_a_turn_is_resolved_once_and_can_be_undone(fight):
    await fight(
        "mira> :click Attack Guard\ntom> :click Stand and defend\n:dice 9 5 2\n/fight resolve"
    )
    assert (await fight("/undo\n/fight show")).data == {"turn": 1, "waiting": []}
    assert (await fight("/sheet Guard")).data["wounds"] == 0


async def test_six_guards_take_a_tap_or_two_a_turn(game):
    await game("/npc add Thug count:6 gear:sword\n/fight start Thug")
    engaged = await game(":click GM: Send in NPCs")
    assert engaged.text.count("attack Mira") == engaged.text.count("attack Tom") == 3
    for _ in range(2):
        await game("mira> /fight declare defense:evade\ntom> :click Stand and defend")
        assert (await game(f"{MISSES}\n:click GM: Resolve")).text.count("Evasion (3 foes)") == 6


async def test_the_gm_is_asked_who_and_may_name_a_band(game):
    await game("/npc add Thug count:2\n/fight start Thug\n:click Attack Tom")
    assert (await game(":click All NPCs")).text.count("attack Tom") == 2
    assert (await game("/fight declare who:Thug move:3")).text.count("move 3 squares") == 2
    await game.refused("mira> /fight declare who:Thug")


async def test_a_long_action_spans_turns_and_survives_a_second_tap(fight):
    deed = 'tom> /fight declare do:"bar the door" seconds:4'
    assert "turn 1 of 2" in (await fight(deed)).text
    assert "not done yet" in (await fight("/fight resolve force:true")).text
    assert "turn 2 of 2" in (await fight(deed)).text
    assert "After 1 s\nTom: bar the door" in (await fight("/fight resolve force:true")).text


async def test_too_much_for_one_turn(fight):
    assert (
        "takes 5 seconds" in (await fight.refused("mira> /fight declare move:2 target:Guard")).text
    )


async def test_a_choice_of_defence_lasts(fight):
    await fight(f"mira> :click Defend: evade\nmira> :click Attack Guard\n{MISSES}")
    assert "Duel" not in (await fight("/fight resolve force:true")).text
    assert "defence: evade" in (await fight("mira> :click Same again")).text


async def test_choosing_a_defence_is_not_declaring_and_counts_for_the_undeclared(fight):
    assert (await fight("mira> :click Defend: parry")).data["waiting"] == ["Mira", "Tom"]
    seen = await fight(f"/fight declare who:Guard target:Mira\n{MISSES}\n/fight resolve force:true")
    assert "Mira turns it aside" in seen.text


@pytest.fixture
async def asked(fight):
    """The GM has called the turn, and Mira has yet to say how she meets the guard's sword."""
    seen = await fight("mira> :click Attack Guard\ntom> :click Stand and defend\n/fight resolve")
    assert seen.labels == ["Duel", "Parry", "Evade", "GM: Roll now"]
    return fight


async def test_a_defender_with_a_choice_rolls_the_turn_with_a_tap_and_is_asked_once(asked):
    await asked.refused("tom> :click Duel")
    await asked.refused("mira> :click GM: Roll now")
    assert "Duel: 9 + 6 = 15" in (await asked(":dice 9 5 2\nmira> :click Duel")).text
    await asked("mira> :click Same again\ntom> :click Same again")
    assert "Duel: 5 + 6 = 11" in (await asked(":dice 5 7\n/fight resolve")).text


@pytest.mark.parametrize("label", ["Duel", "GM: Roll now"])
async def test_the_gm_answers_for_an_absent_defender(asked, label):
    assert "2 damage" in (await asked(f":dice 9 5 2\n:click {label}")).text


async def test_a_changed_declaration_gives_the_turn_back_to_the_gm(asked):
    await asked("tom> /attack Guard")
    assert "moved on" in (await asked.refused("mira> :click Duel")).text


async def test_the_last_defender_to_answer_rolls(game):
    await game("/gear add shield who:Tom\n/npc add Thug gear:sword\n/fight start")
    await game("mira> /fight declare\ntom> /fight declare move:1\n:click GM: Send in NPCs")
    await game("/fight resolve")
    assert "Choose shield or evade" in (await game.refused("tom> :click Duel")).text
    assert (await game("tom> :click Shield")).data["pending"]
    assert "Shield:" in (await game(f"{MISSES}\nmira> :click Evade")).text


async def test_the_gm_takes_the_victims_of_a_spell_out_of_the_fight(game):
    await game("/magic learn Sleep disables:2 save:Intuition who:Tom\n/npc add Thug count:2")
    await game("/fight start Thug\ntom> :click Magic\ntom> :click Sleep\ntom> :click Name several")
    await game("tom> :fill target:Thug\n:dice 5 5 1 10 10 1\n/fight resolve force:true")
    card = (await game(":click GM: Take out the spellbound")).text
    assert "Thug 1" not in card
    assert "Thug 2" in card


async def test_an_ambush(fight):
    await fight("/fight surprise Guard\nmira> :click Attack Guard")
    await fight.refused("/fight declare who:Guard target:Mira")
    assert "undefended" in (await fight(f"{MISSES}\n/fight resolve force:true")).text
    assert "attack Mira" in (await fight("mira> :click Same again")).text


async def test_a_spell_is_declared_by_taps(game):
    await game("/magic learn Bolt level:2 damage:3 who:Tom\n/fight start")
    await game("tom> :click Magic\ntom> :click Bolt\ntom> :click Guard")
    assert "3 damage" in (await game(":dice 5 5\n/fight resolve force:true")).text
    assert "0 left today" in (await game.refused("tom> :click Same again")).text


async def test_a_target_who_leaves_takes_the_declaration_with_them(fight):
    seen = await fight("mira> :click Attack Guard\n/fight leave Guard")
    assert seen.data["waiting"] == ["Mira", "Tom"]


async def test_a_deleted_fighter_does_not_stop_the_fight(fight):
    await fight("mira> :click Attack Guard\n/character delete Guard\n:click Delete\n/fight show")
    assert "cannot go through with it" in (await fight("/fight resolve force:true")).text


async def test_pursuit_and_who_is_first(game):
    assert (await game(":dice 5 5\nmira> /fight chase Guard")).data["outcome"] == "caught"
    await game('/character edit who:Guard scores:"Quickness 2"')
    assert (await game("mira> /fight chase Guard")).data["outcome"] == "escaped"
    assert (await game(':dice 4 5 1 9\n/fight first "Mira, Guard"')).data["order"] == [
        "Guard",
        "Mira",
    ]


async def test_a_fight_of_thirty_fits_in_discord(server):
    await server.gm("/table open", system="simgens")
    for band in ("Red", "Blue"):
        await server.gm("/npc add", name=band, count=15, stats="Fitness 99", gear="dagger")
    await server.gm("/fight start")
    await server.gm("/fight declare", who="Red", target="Blue 1")
    await server.gm("/fight declare", who="Blue", target="Red 1", circumstances="from behind")
    server.dice(*[2, 10] * 60)
    turn = await server.gm("/fight resolve")
    assert turn.text.count(" attacks ") == 60
    assert "GM: Resolve" in turn.labels
