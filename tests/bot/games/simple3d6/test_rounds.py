async def test_the_card_orders_by_speed_and_pings_whoever_is_next(party):
    await party('/npc add Hound stats:"Speed 12, Agility 13"\n/npc add Door stats:"Size 5"')
    seen = await party("/fight start")
    assert seen.data["order"] == ["Hound", "Mira", "Guard"]
    await party.refused("mira> :click End turn")
    seen = await party(":click End turn")
    assert (seen.data["turn"], len(seen.pings)) == ("Mira", 1)
    await party("mira> :click End turn")
    assert (await party("/fight next")).data["round"] == 2
    await party("/undo")
    assert (await party("/fight show")).data["turn"] == "Guard"


async def test_a_turn_has_one_action(party):
    await party("/fight start")
    assert "Mira's turn, not Guard's" in (await party.refused("/attack Mira who:Guard")).text
    await party(":dice 3 3 3\nmira> :click Guard")
    assert "yet to be answered" in (await party.refused("mira> /fight next")).text
    await party(":dice 1 1 1\n:click Take it")
    assert "already spent" in (await party.refused("mira> /attack Guard")).text


async def test_an_old_button_cannot_end_another_turn(party):
    card = await party("/fight start")
    token = next(button.token for button in card.buttons if button.label == "End turn")
    await party("/fight next\n/fight next")
    reply = await party.dispatcher.press(party.room.request("mira"), token)
    assert "over already" in reply.text.shown


async def test_a_dodge_costs_the_next_turn_and_cannot_be_owed_twice(party):
    await party('/npc add Archer stats:"Speed 9" gear:bow\n/fight start\n/fight next')
    await party(":dice 3 3 3 1 1 1\n/attack Mira who:Archer circumstances:reaction defense:dodge")
    seen = await party(":dice 3 3 3 1 1 1\n/attack Mira who:Archer force:true")
    assert seen.data["damage"] == 1
    seen = await party("/fight next")
    assert "Archer spent this turn on a reaction" in seen.text
    assert "Mira spent this turn on a reaction" in seen.text
    assert (seen.data["round"], seen.data["turn"]) == (2, "Guard")


async def test_a_runner_is_a_moving_target_until_their_next_turn(party):
    await party('/npc add Archer stats:"Speed 11" gear:bow\n/fight start')
    assert "up to 24 spaces" in (await party("mira> :click Run")).text
    await party.refused("mira> /attack Guard")
    await party("/fight next\n:dice 6 6 6\n:click Mira\n:fill range:5")
    assert "moving target −2" in (await party(":click GM view")).text


async def test_flight(party):
    assert "Wings" in (await party.refused("mira> /fight move fly")).text
    await party("/character edit Wings who:Mira")
    assert "up to 28 spaces" in (await party("mira> /fight move fly climb:-4")).text


async def test_a_heavy_weapon_is_readied_from_the_card(party):
    await party('/gear add "great sword" who:Mira\n/fight start\n:dice 6 6 6')
    await party("mira> /attack Guard weapon:great\n/fight next\n/fight next")
    assert "needs readying" in (await party.refused("mira> /attack Guard")).text
    await party("mira> :click Ready Great Sword\n/fight next\n/fight next\nmira> /attack Guard")


async def test_two_weapons_attack_twice_and_the_second_parry_is_harder(party):
    await party("/gear add dagger who:Mira\n:click Equip\n/fight start\n:dice 3 3 3")
    seen = await party('mira> /attack Guard circumstances:"two weapons"')
    assert "two weapons −3" in seen.text
    await party(":dice 3 3 3 1 1 1\n:click Parry\n:dice 3 3 3")
    assert "two weapons −3" in (await party("mira> :click Second attack: Dagger")).text
    await party(":dice 3 3 3 1 1 1\n:click Parry")
    assert "outnumbered −3" in (await party(":click GM view")).text
    await party.refused("mira> /attack Guard")


async def test_those_who_are_down_are_passed_over(party):
    await party("/fight start\n/damage Guard amount:10")
    assert (await party("/fight next")).data["turn"] == "Mira"
    await party("/damage Mira amount:10")
    assert "Nobody has the turn" in (await party("/fight next")).text
    await party("/heal Guard amount:1")
    assert (await party("/fight next")).data["turn"] == "Guard"


async def test_a_second_shot_keeps_the_range_and_the_circumstances(party):
    await party('/gear add "auto pistol" quantity:2 who:Mira\n:click Equip\n/fight start')
    await party("mira> /gear drop sword\n:dice 6 6 6 6 6 6")
    await party('mira> /attack Guard weapon:auto range:30 circumstances:"two weapons, darkness"')
    await party("mira> :click Second attack: Auto Pistol")
    assert "range −2, darkness −3)" in (await party.entries())[-1].text
    await party.refused("mira> /attack Guard")


async def test_a_charge_from_the_card(party):
    seen = await party("/fight start\n:dice 6 6 6\nmira> :click Charge Guard")
    assert "Mira charges Guard" in seen.text
    assert "running" in (await party("/fight show")).text


async def test_both_weapons_from_the_card(party):
    await party("/gear add dagger who:Mira\n:click Equip\n/fight start\n:dice 6 6 6")
    assert "Second attack: Dagger" in (await party("mira> :click Both weapons on Guard")).labels


async def test_the_gm_need_not_name_the_npc_whose_turn_it_is(party):
    await party("/fight start")
    await party.refused("/attack Guard")
    await party("/fight next\n:dice 6 6 6")
    assert (await party.suggestions("/attack Mira", "weapon"))[0] == "Medieval Sword"
    assert "Guard attacks Mira" in (await party("/attack Mira")).text


async def test_the_card_says_when_a_side_is_down_and_offers_the_fallen_nothing(party):
    assert "standing" not in (await party("/fight start")).text
    seen = await party("/damage Mira amount:10\n/fight show")
    assert "nobody left standing" in seen.text
    assert seen.labels == ["End turn", "GM: End fight"]


async def test_a_shot_from_the_card_asks_for_the_range(party):
    await party("mira> /gear equip bow\n/fight start\nmira> :click Guard\n:dice 6 6 6")
    seen = await party('mira> :fill range:"30 Spaces" circumstances:"aim half cover"')
    assert "range −2, aim +3, half cover −1" in seen.text
