"""What people type without looking up the options."""

import pytest


@pytest.mark.parametrize("name", ["3 Smugglers", "Smuggler x3", "3x Smuggler"])
async def test_a_number_in_an_npcs_name_is_a_count(party, name):
    assert "Smuggler 3" in (await party(f"/npc add {name}")).text


async def test_a_count_can_be_a_word(party):
    assert "revenue man 3" in (await party("/npc add Three revenue men")).text
    asked = await party.refused("/npc add Three Fingers")
    assert asked.labels == ["Finger ×3", "Keep “Three Fingers”"]
    assert "Three Fingers ·" in (await party(":click Keep")).text


async def test_an_irregular_plural_is_asked_about(party):
    assert (await party.refused("/npc add 2 Calves")).labels == ["Calve", "Calf"]
    assert "Calf 2" in (await party(":click Calf")).text


async def test_a_band_answers_to_its_last_word(party):
    await party('/npc add "Salt Hound" count:2 offstage:true\n/npc stage hounds')
    assert len((await party("/fight start Guard and the hounds")).data["order"]) == 4
    assert "Salt Hound 2" in (await party('/condition add prone who:"both hounds"')).text


async def test_a_stat_block_that_cannot_be_read_whole_is_sorted_out(party):
    await party.refused('/npc add Vane stats:"ST 14, DX 12. Armour: Leather | bite 2d6+2, Undead."')
    seen = await party(":click Add it that way")
    assert all(
        part in seen.text
        for part in ("Agility 12, Strength 14", "Leather · stops", "Teeth · 2d6+2", "Undead")
    )


async def test_dice_of_money_are_rolled(party):
    assert "7 coins" in (await party(":dice 3 4\n/gear loot 2d6 coins")).text
    assert "50 coins" in (await party(':dice 5\n/npc add Miser gear:"d6x10 gp"')).text


async def test_words_typed_straight_after_a_command_count(party):
    assert "3 days" in (await party("/time rest 3 days")).text
    assert "14 days" in (await party("/time rest 2 weeks")).text
    assert "8 hours" in (await party("/time rest 8 hours")).text
    ways = (await party.refused("/time rest 1 hour")).labels
    assert ways == ["Let 1 hour pass", "The night", "A day"]
    assert "Mira gains 3 XP" in (await party("/improve award 3")).text
    assert "Mira gains 2 XP" in (await party("/improve award 2 xp to Mira")).text
    assert "puts Long Bow" in (await party("mira> /gear stash add long bow")).text
    assert "takes Long Bow" in (await party("mira> /gear stash take long bow")).text
    assert (await party("/gm request Endurance -2 for Mira")).data["waiting"] == ["Mira"]


async def test_a_roll_called_secret_is_one(party):
    assert (await party("/roll 2d6 secret")).private
    assert not (await party("/roll 2d6 keep a secret")).private


@pytest.mark.parametrize("extra", ["Magic 14", "Lore 2"])
async def test_a_score_that_cannot_be_bought_can_be_left_out(party, extra):
    await party.refused(f'tom> /character create Oswin scores:"KNO 13, {extra}, Heal +1"')
    assert "Oswin" in (await party("tom> :click Leave out")).text


async def test_an_attack_and_its_answer_in_words(party):
    await party("/fight start\n:click Ask me each time\n:dice 2 2 2")
    assert (await party("mira> /attack guard with my long bow at 20 yards")).data["range"] == 10
    await party(":dice 6 6 6\n/fight end\n:dice 2 2 2\n/attack Mira who:Guard")
    assert (await party("mira> /fight defend take it")).data["hit"]
    assert "3" in (await party('/condition add dazed who:Guard lasts:"3 rds"')).text


async def test_a_settings_distances_take_units(party):
    seen = await party('/setting add list:weapons name:Dart details:"range 30 ft, reach 2 m"')
    assert "range 5" in seen.text
    await party.refused('/setting add list:spells name:Zap details:"damage, range 30 ft"')
    assert "impact damage, range 1" in (await party(":click range 1")).text


async def test_a_missiles_range_in_simgens_is_in_yards(table):
    await table("/table open simgens")
    line = '/setting add list:weapons name:Dart details:"DF 2, difficulty 3, speed 3, range 30 ft"'
    assert "range 10" in (await table(line)).text


async def test_a_blast_centres_on_an_empty_square(party):
    await party(
        """/character edit who:Mira scores:"Magic 14"
        /setting add list:spells name:Burst details:"damage, range 1, area 3"
        /magic learn Burst who:Mira
        /npc add Wolf
        /map new 12x8
        /map move A1 who:Mira
        /map move E3 who:Guard
        /map move G5 who:Wolf"""
    )
    assert "C1" in (await party("mira> /map move 2 squares east")).text
    assert "nobody" in (await party.refused("mira> /magic cast Burst at K8")).text
    seen = await party(":dice 6 6 6\nmira> /magic cast Burst at f4")
    assert ("at F4, on Guard, Wolf" in seen.text, seen.data["range"]) == (True, 3)


async def test_a_refused_attack_offers_the_way_round(party):
    await party("/fight start")
    assert (await party.refused("mira> /attack Guard weapon:sword range:6")).labels == ["Charge"]
    await party(":dice 6 6 6\nmira> :click Charge\n/gear equip long bow who:Mira")
    await party.refused("mira> /attack Guard weapon:bow range:6")
    assert "reaction" in (await party(":dice 6 6 6\nmira> :click Fire as a reaction")).text


async def test_a_rule_and_its_value_typed_straight_on(server):
    await server.gm("/table open", system="3d6")
    assert "magic: on" in (await server.gm.types("/table rule magic on")).text


@pytest.mark.parametrize(
    ("stats", "shown"),
    [
        ("Str 11 Agi 12 HP 9 bite 2d6+2", "Teeth · 2d6+2"),
        ("Fight 3, Cutlass (3d6+2), Dagger", "Cutlass · 3d6+2"),
        ("STR 12 Watch 1 Attacks: tail 4d6−1 Armour: leather (3)", "Tail · 4d6−1"),
        ("Strength: 9 | Weapons: sabre | Armor: none", "Sabre · 3d6"),
    ],
)
async def test_a_stat_blocks_attacks_are_weapons(party, stats, shown):
    seen = await party(f'/npc add Vane stats:"{stats}"')
    assert shown in seen.text
    assert "only carried" not in seen.text


async def test_dice_make_no_weapon_of_a_potion_and_no_bargain_of_a_sword(party):
    assert "only carried" in (await party('/npc add Vane gear:"healing potion (2d6)"')).text
    assert "asks the price" in (await party('mira> /gear buy "sword 9d6"')).text


async def test_a_typed_check_answers_the_call_for_it(party):
    await party("/gm request Watch difficulty:-2")
    assert "Everyone" not in (await party("mira> /check climb")).text
    seen = await party("mira> /check watch")
    assert all(part in seen.text for part in ("☑ Mira", "needing 8", "Everyone has rolled"))
    assert "☑" not in (await party("mira> /check watch")).text


async def test_one_roll_answers_one_call(party):
    await party("/gm request Watch\n/gm request Watch everyone")
    for _call in range(2):
        assert (await party("mira> /check watch")).text.count("needing") == 1


async def test_a_check_can_end_in_its_secrecy(party):
    seen = await party("mira> /check Stealth +1 secret")
    assert seen.private
    assert "Sneak" in seen.text


async def test_the_card_says_whose_turn_it_is_and_offers_surrender(party):
    await party('tom> /character create Tom scores:"Speed 8"\n/fight start Guard')
    assert "It is Mira's turn" in (await party.refused("tom> :click Guard")).text
    assert "surrender" in (await party("mira> :click Surrender")).text


async def test_an_npcs_name_is_a_body_to_loot(party):
    await party('/npc add "Sword Master"')
    assert "Found on Guard: Medieval Sword" in (await party("/gear loot guard")).text
    assert "Found: Medieval Sword" in (await party("/gear loot sword")).text


@pytest.mark.parametrize(
    ("typed", "ways"), [("30 shillings", ["30 coins"]), ("3 for ale", ["+3", "-3"])]
)
async def test_a_sum_that_is_nearly_money_gets_a_button(party, typed, ways):
    assert (await party.refused(f'/gear money "{typed}" who:Mira')).labels == ways


async def test_a_spell_can_run_on_into_its_target(mage):
    await mage("tam> /magic design Mend impact:healing\ntam> :click Learn it\n:click Approve")
    assert "Wolf 1" in (await mage("tam> /magic cast mend Wolf 1")).text


async def test_a_name_can_follow_a_condition_or_a_gift(party):
    assert "Guard is prone" in (await party("/condition add prone Guard")).text
    assert "no longer prone" in (await party("/condition remove prone guard")).text
    assert "gives Guard Long Bow" in (await party("mira> /gear give long bow to Guard")).text


async def test_several_rolls_can_each_drop_the_lowest(party):
    assert len((await party("/roll 6 4d6 drop lowest")).data["totals"]) == 6


async def test_an_unknown_target_or_difficulty_is_answered_with_the_known_ones(party):
    await party("/npc add Lurker offstage:true")
    assert (await party.refused("mira> /attack the dog")).labels == ["Guard"]
    assert "Difficult" in (await party.refused("/gm request climb difficulty:tricky")).labels


async def test_bare_dice_are_a_new_weapons_damage(party):
    await party('/setting add weapons Gaff details:"3d6+2, reach 2"')
    assert "3d6+2, reach 2" in (await party("/gear add gaff who:Mira")).text


async def test_a_synonym_is_owned_up_to(party):
    assert "Read “Sailing” as Drive" in (await party("mira> /check Sailing")).text
    assert "Read “" not in (await party("mira> /check driving")).text
    seen = await party('tom> /character create Tom scores:"Str 12, Agi 12, Sailing 2, Stealth 1"')
    assert "sailing" in seen.text
    assert "stealth" not in seen.text


async def test_a_score_from_another_game_is_asked_about(party):
    seen = await party.refused('tom> /character create Tom scores:"Str 12, WIS 12"')
    assert seen.labels == ["Perception", "Willpower"]
    seen = await party.refused('tom> /character create Tom scores:"Str 12, Herbalism 2"')
    assert seen.labels == ["Leave out Herbalism"]
    seen = await party('/npc add Bear stats:"STR 18 (+4) DEX 8 (-1)"')
    assert "Agility 8, Strength 18" in seen.text


async def test_a_group_rolls_a_check_each(server):
    await server.gm("/table open", system="3d6")
    await server.gm("/npc add", name="3 revenue men")
    await server.gm("/damage", who="revenue man 3", amount="50")
    seen = await server.gm.types("/check what:Watch who:revenue men")
    assert [f"revenue man {n}" in seen.text for n in (1, 2, 3)] == [True, True, False]
    assert "needing" not in seen.text


async def test_a_player_cannot_roll_for_the_party(party):
    await party("tom> /character create Tom")
    assert "another player" in (await party.refused("mira> /check watch who:party")).text
    assert (await party("/check watch who:party")).text.count("needing") == 2


async def test_a_name_can_follow_a_check(party):
    await party("/npc add Wolf count:2")
    assert "Heal" in (await party("mira> /check heal Wolf 2")).text
    assert (await party.refused("mira> /check strength guard")).labels == ["Opposed", "Not opposed"]
    assert "against Guard" in (await party("mira> :click Opposed")).text


@pytest.mark.parametrize(
    ("typed", "weapon"),
    [
        ("shoot Guard", "Long Bow"),
        ("fire at the guard from 10", "Long Bow"),
        ("stab guard", "Sword"),
        ("kick guard", "Kick"),
        ("hit guard with sword", "Sword"),
        ("charge guard", "Sword"),
    ],
)
async def test_an_attack_can_begin_with_its_verb(party, typed, weapon):
    assert weapon in (await party(f":dice 6 6 6\nmira> /attack {typed}")).text


async def test_nobody_shoots_with_a_sword(party):
    await party("mira> /gear drop long bow")
    assert "Medieval Sword" in (await party.refused("mira> /attack shoot Guard")).labels


async def test_a_name_can_come_before_a_condition_or_a_square(party):
    assert (
        "Mira is bleeding (3 turns)"
        in (await party("/condition add Mira bleeding for 3 rounds")).text
    )
    assert "Guard is seasick" in (await party("/condition add Guard is seasick")).text
    assert "Mira is guard duty" in (await party("mira> /condition add guard duty")).text
    assert "Guard is at B2" in (await party("/map new 8x8\n/map move Guard to b2")).text


async def test_a_price_is_asked_with_the_rest_of_the_order(party):
    assert "to buy with" in (await party("mira> /gear buy a samovar and a lantern")).text


async def test_a_skill_that_cannot_be_raised_yet_offers_study(party):
    await party("/improve award Mira")
    assert "/improve study" in (await party.refused("mira> /improve spend first aid +1")).labels


async def test_dice_are_repeated_in_words_and_still_multiplied(party):
    assert len((await party("/roll 3d6 three times")).data["totals"]) == 3
    for typed, total in (("3d6x10", 30), ("3d6 x2", 6), ("3d6kh2 * 6", 12)):
        assert (await party(f":dice 1 1 1\n/roll {typed}")).data["totals"] == [total]


@pytest.mark.parametrize("name", ["Ezekiel “Zeke” Boone", "Ezekiel 'Zeke' Boone"])
async def test_a_nickname_in_quotes_is_a_name(party, name):
    await party(f"/npc add {name}")
    for typed in ("Zeke", "zeke boone"):
        assert "Boone takes 1" in (await party(f'/damage who:"{typed}" amount:1')).text


async def test_the_weapon_last_equipped_leads_unless_it_is_small(party):
    await party("/gear add mace, dagger who:Mira")
    assert "use Medieval Sword first" in (await party("mira> /gear equip my dagger")).text
    assert "use Dagger first" in (await party("mira> /gear equip dagger")).text
    assert "use Mace first" in (await party("mira> /gear equip my mace")).text
    assert "with Mace" in (await party(":dice 6 6 5\nmira> /attack Guard")).text


async def test_a_templates_first_weapon_stays_first(party):
    await party('/npc add Reeve gear:"mace, hatchet"\n/npc save Reeve')
    await party("/npc add Bailiff template:Reeve")
    assert "with Mace" in (await party(":dice 6 6 5\n/attack Mira who:Bailiff")).text


async def test_an_unknown_circumstance_can_be_left_out(party):
    for typed in ("flanking", "darkness, Flanking"):
        await party.refused(f'mira> /attack Guard circumstances:"{typed}"')
        assert "misses" in (await party(":dice 6 6 5\nmira> :click Without flanking")).text


async def test_a_weapons_range_can_have_a_unit(party):
    assert "range 23" in (await party('/gear weapon Carbine who:Mira range:"50 yards"')).text


async def test_time_is_told_as_in_a_story(party):
    assert "Day 4, morning" in (await party("/time pass three days' ride")).text
    assert "Day 4, evening" in (await party("/time pass till sundown")).text
    assert "(12 hours)" in (await party('/condition add cold who:Mira lasts:"till dawn"')).text
    for lasts in ("until they find water", "rest of the fight"):
        await party.refused(f'/condition add thirsty who:Mira lasts:"{lasts}"')
        assert "Mira is thirsty." in (await party(":click until removed")).text


async def test_a_square_can_come_with_what_is_there(party):
    asked = await party.refused('/map new 8x8 cover:"rocks at F4, F5 and a cart on B7"')
    assert "F4, F5 AND B7" in asked.labels
    await party(":click F4")
    assert "Mira is at E5" in (await party('/map move who:Mira to:"behind the rocks at E5"')).text


async def test_a_name_among_other_words_is_offered(party):
    for typed in ("the guard in the doorway", "Guard's left hand"):
        assert (await party.refused(f'/damage who:"{typed}" amount:1')).labels == ["Guard"]


async def test_modern_arms_are_read_as_the_books(party):
    await party("/table rule technology Modern")
    seen = await party('/npc add Cop stats:"Pistol 2" gear:"revolver, submachine gun, body armor"')
    for part in ("Shoot 2", "Auto Pistol ·", "SMG ·", "Kevlar ·", "“revolver” as Auto Pistol"):
        assert part in seen.text
    assert "Auto Pistol ×2" in (await party("/gear add 2 pistols who:Mira")).text
    attack = ":dice 6 6 5\nmira> /attack Guard weapon:gun"
    assert "with Auto Pistol" in (await party(attack)).text
    assert "gains revolver." in (await party('/gear add "revolver (plain)" who:Mira')).text
    assert "Blunderbuss" in (await party.refused("/gear add shotgun who:Mira")).labels


async def test_a_templates_unlisted_gear_stays_as_it_was_stored(party):
    await party("/table rule technology Modern")
    await party("/setting add list:npcs name:Actor gear:revolver")
    assert "revolver · only carried" in (await party("/npc add Actor")).text


async def test_cash_is_money(party):
    assert "12,500 coins" in (await party('/gear add "$12,000 cash, 500 bucks" who:Mira')).text
    assert "spends 200" in (await party('mira> /gear money amount:"-$200 bribe"')).text


async def test_time_passes_until_an_hour(party):
    times = {"11pm": "23:00", "midnight": "00:00", "12:30 a.m.": "00:30", "12 PM": "12:00"}
    for typed, shown in (times | {"14:05": "14:05"}).items():
        assert f"({shown})" in (await party(f'/time pass span:"until {typed}"')).text
    assert "55 minutes" in (await party('/condition add cold who:Mira lasts:"until 3pm"')).text
    await party.refused('/time pass span:"until 13pm"')


async def test_a_new_skills_characteristic_is_read_like_any_name(party):
    for name, details in (("Lockpicking", "based on Agility"), ("Juggling", "AGI")):
        added = await party(f'/setting add list:skills name:{name} details:"{details}"')
        assert f"{name} · Agility" in added.text
    await party.refused("/setting add list:skills name:Hacking")
    assert "Hacking · Knowledge" in (await party(":click Knowledge")).text
    assert (await party.refused('mira> /check what:"pick lock"')).labels == ["Lockpicking"]


async def test_too_many_skills_do_not_lose_the_characteristics(party):
    await party.refused('ann> /character create Brick scores:"STR 13, END 11, Fight 3, Pistol 3"')
    assert "skills (2 of 3)" in (await party("ann> :click Keep only the characteristics")).text
    assert "12/12" in (await party("ann> /sheet")).text


async def test_a_topic_has_other_names(party):
    assert "no rule for healing" in (await party("/rules healing")).text
    assert "racial base" in (await party("/rules character creation")).text


async def test_a_name_and_a_colon_may_be_a_speaker_with_no_sheet(party):
    assert (await party.refused("/say Old Maud: Only the carters.")).labels[0] == "As Old Maud"
    said = (await party(":click As Old Maud")).text
    assert "Only the carters." in said
    assert "Narrator" not in said
    assert "The sign reads: shut" in (await party("/say The sign reads: shut")).text
    assert "Rule: no names" in (await party("mira> /say Rule: no names")).text


async def test_a_whisper_that_begins_with_a_name_is_offered_without_it(party):
    asked = await party.refused("/whisper Mira the man has salt on his boots")
    assert asked.labels[0] == "Mira: the man has salt on his boots…"
    assert "Mira" in asked.labels  # it may only be about her
    await party(":click Mira: the man")
    read = (await party("mira> :click Read")).text
    assert "the man has salt" in read
    assert "Mira the man" not in read


async def test_prose_after_a_scenes_title_is_its_narration(party):
    seen = await party("/scene Dusk at the inn. Rain drums on the thatch.")
    assert "Dusk at the inn\nRain drums on the thatch." in seen.text
    for title in ("St. Ives on a wet market day", "With Capt. Marl on the lower deck"):
        assert title in (await party(f"/scene {title}")).text


async def test_a_verb_gives_money_its_sign(party):
    assert "gains 40" in (await party("/gear money Mira gets 40 coins")).text
    assert "spends 4" in (await party("mira> /gear money spend 4")).text
    asked = await party.refused("mira> /gear money pay Maud 2 coins for the ale")
    assert asked.labels == ["+2", "-2"]
    assert "spends 2" in (await party("mira> :click -2")).text


@pytest.mark.parametrize(
    ("typed", "label"),
    [
        ("/map new 10x8 mill floor", "10x8"),
        ("/improve award 2 xp to Mira for climbing", "2 XP to Mira"),
        ("/sheet Guard by now", "Guard"),
    ],
)
async def test_words_to_spare_leave_a_button_that_finishes(party, typed, label):
    assert label in (await party.refused(typed)).labels
    await party(f":click {label}")


async def test_rolling_a_parry_offers_the_defence(party):
    await party(":dice 1 1 1\n/attack Mira who:Guard")
    assert "answer to this attack" in (await party.refused("mira> /fight defend dodge")).text
    assert (await party.refused("mira> /roll parry")).labels == ["Parry"]
    assert "parry" in (await party("mira> :click Parry")).text


@pytest.mark.parametrize("end", ["secret", "(secret)", "in secret", "- GM only", "hidden"])
async def test_secrecy_after_a_label_is_asked_about(party, end):
    await party.refused(f"/roll 1d6 wandering monsters {end}")
    seen = await party(":click Roll it secret")
    assert seen.private
    assert "wandering monsters:" in seen.text


async def test_a_label_may_end_in_a_word_of_secrecy(party):
    assert not (await party("/roll d20 keep a secret")).private
    await party.refused("/roll d20 strike him blind")
    assert "strike him blind" in (await party(":click Roll in the open")).text
    assert not (await party(":click Roll again")).private


@pytest.mark.parametrize(
    "typed",
    ["a spy called Wren", "Wren, a spy", "Wren (a spy)", "Wren - a spy", "Wren who is a spy"],
)
async def test_a_description_is_kept_out_of_an_npcs_name(party, typed):
    await party.refused(f'/npc add "{typed}"')
    assert "Wren ·" in (await party(":click Add Wren")).text
    assert "a spy" in (await party("/sheet Wren")).text


async def test_a_name_is_offered_without_what_follows_its_comma(party):
    assert "Tam" in (await party.refused('/character create "Tam, a dwarf priest"')).labels


async def test_dice_in_a_saved_rolls_name_are_asked_about(party):
    await party.refused('/saved add name:"prayer 3d6 vs 12" dice:2d6')
    await party(":click prayer: 3d6 vs 12")
    assert "3d6" in (await party("/roll prayer")).text


async def test_a_modifier_in_a_condition_is_said_to_do_nothing(party):
    seen = await party('/condition add "poisoned, -2 to everything" who:Guard')
    assert "changes no roll" in seen.text


@pytest.mark.parametrize(
    "typed",
    [
        "knowledge about the abbey",
        "sneak follow him outside",
        "climb the wall",
        "agility -1 because of the robes",
        "watch at -2 because of the rain",
        "sneak up to the window",
        "sing a hymn",
        "agility or slip in the mud",
    ],
)
async def test_a_purpose_needs_no_to(party, typed):
    assert "changes nothing in the roll" in (await party(f"/check {typed} who:Guard")).text


async def test_a_purpose_does_not_swallow_a_difficulty(party):
    seen = await party("/check climb the wall, challenging who:Guard")
    assert "Challenging" in seen.reply.text.full
    await party.refused("/check climb the challenging wall who:Guard")


@pytest.mark.parametrize("scores", ["str 13 end 12 know 9", "know 9, str 13"])
async def test_scores_after_a_new_characters_name_are_scores(party, scores):
    await party(f'/character create "Big Osric {scores}"')
    await party('/character rename who:"Big Osric" name:Osric')
    assert "Strength   13" in (await party("/sheet Osric")).text


async def test_all_calls_on_the_party(party):
    assert "waiting" in (await party('/gm request "all willpower or be frightened"')).text


async def test_a_number_may_end_a_new_characters_name(party):
    assert "Old Will 2" in (await party('/character create "Old Will 2"')).text


@pytest.mark.parametrize(
    "line", ["str 14, has a great sword", "armed with a crossbow, wears steel mail"]
)
async def test_how_an_npc_holds_a_thing_is_no_part_of_its_name(party, line):
    seen = (await party(f'/npc add "Sexton {line}"')).text
    assert "Great Sword ·" in seen or "Steel Mail ·" in seen


@pytest.mark.parametrize("what", ["poisoned 1 damage per round", "bleeding 1d6 each turn"])
async def test_damage_in_a_condition_is_said_to_do_nothing(party, what):
    assert "changes no wounds" in (await party(f'/condition add "{what}" who:Guard')).text


async def test_a_sum_in_a_sentence_is_offered(party):
    asked = await party.refused('/gear money "hand over 30 coins" who:Guard')
    assert asked.labels[:2] == ["+30", "-30"]


async def test_a_rough_time_passes(party):
    assert "30 minutes" in (await party("/time pass about half an hour")).text


async def test_a_whisper_may_begin_with_the_players_name(party):
    asked = await party.refused("/whisper mira the man by the fire is armed")
    assert ": the man by the fire" in asked.labels[0]


async def test_the_usual_dice_and_a_skill_answer_a_call_for_it(party):
    assert "pending" not in (await party("mira> /roll 3d6 sneak")).data
    await party('/gm request "sneak -1 to get close"')
    assert "pending" not in (await party("mira> /roll 3d6 climb")).data
    for label in ("2d6 sneak", "3d6 # sneak"):
        assert "needing" not in (await party(f"mira> /roll {label}")).text
    assert (await party("mira> /roll 3d6 sneak")).data["pending"] is False


@pytest.mark.parametrize(
    "some", ["smugglers 2 and 3", "Smuggler 2-3", "smugglers except smuggler 1"]
)
async def test_a_condition_reaches_only_the_part_of_a_band_that_is_named(party, some):
    await party("/npc add 3 Smugglers")
    assert (
        "Smuggler 2, Smuggler 3 are prone" in (await party(f'/condition add "{some} prone"')).text
    )


async def test_a_mended_condition_says_how_many_it_reaches(party):
    await party("/npc add 3 Smugglers")
    assert "all 3" in (await party.refused('/condition add "smugglers nearby prone"')).text


@pytest.mark.parametrize(
    ("typed", "meaning"),
    [("always parry", "only blasts"), ("dodge", "dodge everything"), ("never", "every hit")],
)
async def test_a_standing_defence_in_its_menus_words(party, typed, meaning):
    assert meaning in (await party(f"mira> /fight standing {typed}")).text


async def test_a_defence_may_name_its_weapon(party):
    await party(":dice 2 2 2\n/attack Mira who:Guard")
    seen = await party(":dice 1 1 1\nmira> /fight defend parry with my sword")
    assert "what is in hand" in seen.text


@pytest.mark.parametrize("typed", ["Mira strength -3 to haul it out", "Mira, roll Climb"])
async def test_a_request_may_begin_with_a_name(party, typed):
    await party("tom> /character create Oswin")
    assert (await party(f'/gm request "{typed}"')).data["waiting"] == ["Mira"]


async def test_experience_is_given_and_spent_in_sentences(party):
    assert "Mira gains 5 XP" in (await party("/improve award 5 xp each for the ambush")).text
    seen = await party("mira> /improve spend raise speed to 15")
    assert "Speed to 13" in seen.text
    assert "one at a time" in seen.text


@pytest.mark.parametrize("arms", ["with a mace", "mace", "wielding a mace and leather armour"])
async def test_scores_before_a_weapon_are_not_its_name(party, arms):
    seen = await party(f'/npc add Abbot stats:"str 15 end 14 {arms}"')
    assert "Strength 15" in seen.text
    assert "Mace ·" in seen.text


async def test_a_bare_roll_says_that_it_leaves_a_call_waiting(party):
    assert "still waiting" not in (await party("mira> /roll")).text
    await party("/gm request Sneak")
    assert "The call to roll Sneak is still waiting" in (await party("mira> /roll")).text


async def test_a_modifier_may_give_its_reason(party):
    assert "modifier +1" in (await party("mira> /check sneak after him, +1 for the crowd")).text
    await party.refused("mira> /check sneak past them, -1 for each lamp")


async def test_a_name_in_the_reason_for_an_award_is_not_who_gets_it(party):
    awarded = (await party("/improve award 3 xp each for stopping the guard")).text
    assert "Mira gains 3 XP" in awarded
    assert "Guard" not in awarded


@pytest.mark.parametrize("typed", ["reload", "reload my crossbow", "crossbow"])
async def test_readying_may_be_said_with_its_verb(party, typed):
    await party(
        "/gear add crossbow who:Mira\n/fight start\n:dice 6 6 6\n"
        "mira> /attack Guard weapon:crossbow\n/fight next\n/fight next"
    )
    assert "readies the Crossbow" in (await party(f"mira> /fight ready {typed}")).text
