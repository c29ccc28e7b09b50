"""Every part of a line typed in Discord is used or asked about, and outlasts any question."""

import re

import pytest

from tests.support.seated import seated


async def test_an_answer_about_a_name_keeps_the_scores_after_it(d20):
    asked = await d20.gm.types("/npc add 3 calves AC 8 HP 22, slam +3 1d6+1")
    added = (await d20.gm.click(asked, "calf")).text
    assert all(part in added for part in ("calf 3", "HP 22/22", "AC 8", "slam")), added


async def test_a_proposal_is_approved_as_it_was_understood(three_d6):
    await three_d6.gm.types("/fight start")
    proposed = await three_d6.mira.types("/condition add me in cover")
    await three_d6.gm.click(proposed, "Approve")
    assert "in cover" in (await three_d6.mira.types("/sheet")).text
    assert "yet to rule" not in (await three_d6.gm.types("/recap")).text


async def test_a_player_proposes_a_condition_for_others(d20):
    proposed = await d20.tom.types("/condition add bless on Wren and me, 10 rounds")
    assert "bless" not in (await d20.mira.types("/sheet")).text
    await d20.gm.click(proposed, "Approve")
    for player in (d20.mira, d20.tom):
        assert "bless (10 turns)" in (await player.types("/sheet")).text


async def test_a_number_in_a_name_is_no_level(d20):
    await d20.gm.types("/condition add Wren grappled by Bandit 2")
    ended = await d20.gm.types("/condition remove Wren grappled and blessed")
    assert "no longer grappled by bandit 2" in ended.text


async def test_a_check_with_a_bonus_die_answers_the_call(d20):
    await d20.gm.types("/gm request Wren dex save 13")
    rolled = (await d20.mira.types("/check dex save +1d4")).text
    assert all(part in rolled for part in ("+ 1d4", "≥ **13**", "answers the GM's call")), rolled


async def test_lines_with_one_meaning_are_done(d20):
    await d20.gm.types("/damage party amount:5")
    for person, line, shown in [
        (d20.gm, "/roll dex save for bandit 2 dc 10", "**Bandit 2**"),
        (d20.mira, "/roll dex save +1d4 bless", "+ 1d4"),
        (d20.mira, "/check dex save dc 10 concentration", "≥ **10**"),
        (d20.mira, "/check stealth creep along the wall", "Stealth (5)"),
        (d20.mira, "/attack bandit 1 d20+3; 2d6 radiant", "Damage: 2d6"),
        (d20.gm, "/condition add Wren poisoned till noon", "hours)"),
        (d20.gm, "/gear add 100 gold split between the party", "**Hob** gains 50"),
        (d20.gm, "/gear sell 2 torches for 3 gp who:Wren", "×2 for 3 coins, and has 73"),
        (d20.gm, "/gm request stealth from everyone", "☐ **Hob**"),
        (d20.gm, "/heal both 2", "**Hob** heals"),
    ]:
        assert shown in (await person.types(line)).text, line


async def test_each_question_has_a_button_that_finishes_the_line(d20):
    for line, button, shown in [
        ("/gm request bandit 2 stealth dc 13", "Roll it", "**Bandit 2**"),
        ("/condition add Wren blessed +1 for 10 min", "Keep", "blessed +1 (10 minutes)"),
        ("/condition add Wren cured", "End blessed", "no longer blessed"),
        ("/condition add Hob weary +1", "weary 1", "is weary 1"),
        ("/counter gold +10 who:Wren", "Money +10", "has 30"),
        ("/gear sell rope who:Wren", "5", "has 35"),
        ("/gear loot Bandit 1's sword", "All that", "Found on"),
        ("/random draw rain, sun and fog", "Two outcomes", "1d3"),
        ("/random draw secret rain, sun", "Draw in secret", "players cannot see"),
        ("/roll d20 with bless who:Wren", "d20 + 1d4", "+ 1d4"),
        ("/roll 2 hit dice who:Wren", "2d8", "hit dice: 2d8"),
        ("/damage nobody 3", "Hob", "takes **3**"),
    ]:
        assert shown in (await d20.gm.click(await d20.gm.types(line), button)).text, line


@pytest.mark.parametrize("writer", ["gm", "mira"])
async def test_a_note_marked_secret_is_kept_from_the_party(d20, writer):
    person = getattr(d20, writer)
    asked = await person.types("/page note the mayor is a vampire (secret)")
    await person.click(asked, "For the GM alone")
    assert "vampire" not in (await d20.tom.types("/page journal")).text + d20.tom.sees()
    read = "/page read the mayor" if writer == "gm" else "/page journal"
    assert "vampire" in (await d20.gm.types(read)).text


async def test_figures_after_a_new_name_find_their_options(three_d6):
    gm = three_d6.gm
    asked = await gm.types("/gear weapon Blackjack 3d6-1 blunt for Hob")
    assert "**Hob** gains Blackjack (3d6−1, blunt" in (await gm.click(asked, "name")).text
    for skill in ("Gambling, based on perception", "Gambling (Perception)"):
        assert "**Gambling** · Perception" in (await gm.types(f"/setting add skill {skill}")).text
    assert "Count it apart" in (await three_d6.mira.types("/counter hp 9/11")).labels


async def test_an_attack_s_extra_damage_adds_to_the_sheet_s(d20):
    await d20.mira.types("/character edit scores:Damage d8")
    for line in ("/attack bandit 1 damage +1d6", "/attack bandit 1 dex damage +1d6"):
        text = (await d20.mira.types(line)).text
        assert re.search(r"Damage: 1d8 \(\d\) \+ 1d6", text), text
    asked = await d20.mira.types("/attack bandit 1 with my rope")
    assert re.search(r"Dex: 1d20.*\nDamage: 1d8", (await d20.mira.click(asked, "Roll Dex")).text)


async def test_a_rest_lasts_the_hours_that_were_typed(d20):
    assert "(14:00)" in (await d20.gm.types("/time rest 8 hours")).text


async def test_gear_is_moved_only_as_far_as_was_meant(d20):
    assert (await d20.mira.types("/gear drop 1 use of rope")).labels == ["All of it"]
    shared = await d20.gm.click(await d20.gm.types("/gear add 2 cloaks to the party"), "2 in all")
    assert "**Hob** gains cloak." in shared.text
    for person, line, shown in [
        (d20.gm, "/gear give Wren sword from Bandit 1", "**Bandit 1** gives **Wren** sword"),
        (d20.mira, "/gear give rope Hob", "gives **Hob** rope"),
        (d20.mira, "/gear give 2 coins to Hob for my share", "gives **Hob** 2 coins"),
        (d20.mira, "/gear buy antidote from Agnes for 4 coins", "buy antidote for 4"),
        (d20.gm, "/gear money Bandit 1 pays them 24 coins to split", "**Hob** gains 12"),
    ]:
        assert shown in (await person.types(line)).text, line


async def test_figures_may_come_before_their_names(d20):
    added = (await d20.gm.types("/npc add 3 thugs 3 hp 1 armor dirk d6")).text
    assert all(part in added for part in ("thug 3", "hp 3/3", "armor 1", "dirk d6")), added


async def test_a_kit_s_name_does_not_become_a_prop(server):
    await server.gm.types("/table open simgens setting:space opera")
    await server.mira.types("/character create Wren scores:Strength 5")
    asked = await server.mira.types("/gear add boarder kit")
    assert "takes the Boarder kit" in (await server.mira.click(asked, "The Boarder kit")).text


async def test_each_answer_keeps_a_check_s_terms_and_a_weapon_can_be_picked(three_d6):
    gm, mira = three_d6.gm, three_d6.mira
    asked = await gm.types("/gm request everyone strength easy or take 1 damage")
    assert "easy" in (await gm.click(asked, "strength")).text
    assert "On Hob" in (await mira.types("/check heal to bandage Hob")).labels
    asked = await mira.types("/attack bandit 1 with my axe")
    assert "Fist" in (await mira.click(asked, "Fist")).text
    assert (await mira.types("/page add Clues")).labels == ["Write a note for the party"]


async def test_an_edge_counts_wherever_it_stands_among_the_words(d20):
    await d20.mira.types("/character edit scores:Bow +5 1d8+3, Sneak Attack 2d6")
    for line, kept in {
        "/attack bandit 1 bow advantage, sneak attack": "kh1",
        "/attack bandit 1 bow, sneak attack, advantage": "kh1",
        "/roll bow with disadvantage long range": "kl1",
        "/roll bow long range disadvantage": "kl1",
        "/roll stealth disadvantage chain mail": "kl1",
    }.items():
        assert kept in (await d20.mira.types(line)).text, line
    asked = await d20.mira.types("/attack bandit 1 bow +2 rage")
    assert "+ 3 + 2" in (await d20.mira.click(asked, "bow +2 damage")).text
    assert "(1d8+3) * 2 crit" in (await d20.mira.types("/roll 1d8+3 x2 crit")).labels


async def test_an_attack_may_be_written_out(d20):
    text = (await d20.tom.types("/attack bandit 1 guiding bolt +5 4d6 radiant")).text
    assert re.search(r"guiding bolt: 1d20 \(\d+\) \+ 5.*\nDamage: 4d6", text), text
    assert "bite" in (await d20.gm.types("/attack bandit 1 bites Wren +4 2d4+2")).text


async def test_a_verb_is_no_part_of_what_it_acts_on(server):
    game = await seated(server, "simgens", "Strength 5", "Strength 6")
    for line, shown in {
        "/character edit who:Wren scores:add lockpicking 5": "· Lockpicking 0 → ",
        "/character edit who:Wren scores:+1 empathy": "Empathy 5 → ",
        "/gear drop used one torch who:Wren": "parts with Torch",
        "/gear loot search the bandits": "Found on",
        "/fight fate Bandit 1 gives up": "has surrendered",
        "/condition add Wren tipsy for 1 hour": "is tipsy",
        "/time rest": "no longer tipsy",
        "/undo": "Undone: Rest for the night",
    }.items():
        assert shown in (await game.gm.types(line)).text, line


async def test_words_that_may_set_a_roll_s_terms_are_never_only_story(d20):
    assert (await d20.mira.types("/check stealth only gm sees")).private
    for line in ("/check stealth up the stairs, tricky", "/check stealth while Hob helps"):
        assert (await d20.mira.types(line)).labels[0] == "stealth", line


async def test_scores_after_a_weapon_do_not_become_gear(three_d6):
    asked = await three_d6.gm.types("/npc add 2 archers with bows, agility 7, up in the trees")
    added = (await three_d6.gm.click(asked, "Add it that way")).text
    assert "Agility 7" in added
    assert "only carried" not in added


async def test_days_of_rations_are_counted(d20):
    await d20.gm.types("/gear add three days of rations who:Wren")
    await d20.mira.types("/gear give Hob a day of rations")
    assert "rations ×2" in (await d20.mira.types("/gear list")).text


async def test_a_shared_surname_is_asked_about(d20):
    for name in ("Martha Crane", "Elias Crane"):
        await d20.gm.types(f"/npc add {name}")
    assert (await d20.gm.types("/fight start Crane")).labels == ["Martha Crane", "Elias Crane"]
    assert "As Elias Crane" in (await d20.gm.types("/say Crane: Go home")).labels


async def test_a_plural_with_no_count_is_asked_about(d20):
    assert "parts with torch" in (await d20.mira.types("/gear drop torch")).text
    asked = await d20.mira.types("/gear give Hob rope and torches")
    assert "rope and torches ×2" in (await d20.mira.click(asked, "All 2")).text


async def test_new_notes_do_not_replace_the_old_unasked(d20):
    await d20.mira.types("/character edit notes:owes Hob")
    asked = await d20.mira.types("/character edit notes:fears the dark")
    assert "owes Hob\nfears the dark" in (await d20.mira.click(asked, "Add to them")).text


async def test_taking_cover_is_played_however_it_is_said(server):
    game = await seated(server, "simgens", "Strength 5", "Strength 6")
    await game.gm.types("/fight start")
    await game.mira.types("/fight declare take cover")
    asked = await game.tom.types("/fight declare I duck behind the wall")
    await game.tom.click(asked, "Take cover")
    await game.gm.types("/fight resolve")
    for player in (game.mira, game.tom):
        assert "in cover 5" in (await player.types("/sheet")).text


async def test_settling_how_words_are_spread_settles_no_other_doubt(d20):
    asked = await d20.gm.types("/condition add Bandit 1 burning 1 damage a turn for 3 turns")
    if "Only “burning”" not in asked.labels:
        asked = await d20.gm.click(asked, "who")
    assert "would be only a label" in asked.text


async def test_a_charge_that_cannot_be_paid_is_never_a_gain(d20):
    assert "Hob has only 0" in (await d20.gm.types("/gear money 5 each from the party")).text
    assert "**Hob** gains 5" in (await d20.gm.types("/gear money 5 each from Bandit 1")).text


async def test_at_a_table_of_pools_the_usual_words_are_read(server):
    game = await seated(server, "freeform setting:highest die", "Skirmish 2", "Command 2, xp 0/8")
    await game.gm.types("/counter Vault door 0/6")
    for person, line, shown in [
        (game.gm, "/npc add Captain Roake Skirmish 3, Command 2", "**Captain Roake** ·"),
        (game.gm, "/roll engagement 2d", "engagement: 2d6kh1"),
        (game.mira, "/roll skirmish with 1 extra die", "(Skirmish (2) + 1)d6"),
        (game.mira, "/attack Roake skirmish +1d", "(Skirmish (2) + 1)d6"),
        (game.gm, "/counter vault tick 2", "Vault door **●●○○○○ 2/6**"),
        (game.gm, "/counter give everyone 2 xp", "xp **●●○○○○○○ 2/8**"),
        (game.gm, "/condition add tom frightened", "**Hob** is frightened"),
    ]:
        assert shown in (await person.types(line)).text, line
    for person, line, button, shown in [
        (game.gm, "/roll 2d6 fortune", "The table's", "2d6kh1"),
        (game.mira, "/check skirmish push myself", "skirmish +1", "+ 1)d6"),
        (game.gm, "/npc add Lord Scurlock Duel 3, Command 2", "A score", "Duel 3, Command 2"),
        (game.gm, "/counter vault 5", "Vault door 5", "5/6"),
    ]:
        assert shown in (await person.click(await person.types(line), button)).text, line


async def test_figures_go_to_the_thing_that_is_carried_and_a_band_attacks_together(server):
    game = await seated(server, "simgens", "Strength 5", "Strength 6")
    await game.gm.types("/gear add iron crowbar who:Hob")
    await game.gm.types("/gear add crowbar (as sword) who:Hob")
    [crowbar] = re.findall(r".*rowbar.*", (await game.tom.types("/gear list")).text)
    assert crowbar.startswith("**Iron crowbar**")
    assert "deadliness" in crowbar
    await game.gm.types("/fight start")
    await game.gm.types("/attack bandits attack Hob")
    assert (await game.gm.types("/fight show")).text.count("attack Hob") == 2


async def test_terms_after_a_person_or_a_reason_still_count(d20):
    await d20.mira.types("/character edit scores:Bow +5 1d8+3, Wis +2")
    for person, line, shown in [
        (d20.mira, "/check medicine on Hob dc 10", ["≥ **10**"]),
        (d20.mira, "/check stealth to get past, advantage for the robes", ["kh1"]),
        (d20.mira, "/attack bandit 1 with my bow, advantage from hiding, +2d6", ["kh1", "+ 2d6"]),
        (d20.gm, "/roll stealth for the bandits secretly", ["Bandit 2", "players cannot see"]),
    ]:
        text = (await person.types(line)).text
        assert all(each in text for each in shown), text
    asked = await d20.gm.types("/gm request stealth, Wren at disadvantage")
    assert asked.labels == ["Call for stealth"]


async def test_a_speaker_may_be_named_at_either_end(d20):
    await d20.gm.types("/npc add Mother Tench")
    await d20.gm.types("/say Fine. Twenty now. as:Tench")
    await d20.gm.types("/say as:Mother Tench Three are gone since the moon.")
    spoken = d20.channel.history(viewer=d20.tom.member)[-2:]
    assert [(it.author.name, it.content) for it in spoken] == [
        ("Mother Tench", "Fine. Twenty now."),
        ("Mother Tench", "Three are gone since the moon."),
    ]


async def test_an_npc_s_armour_and_spells_are_read_from_one_line(server):
    game = await seated(server, "simgens", "Strength 5", "Strength 6")
    assert "absorbs 1" in (await game.gm.types("/npc add Toad str 8 bite 5 armor 1")).text
    for line in ("/magic learn Toad croak", "/magic learn croak for Toad"):
        assert (await game.gm.types(line)).form["title"] == "croak"


async def test_a_fight_s_orders_are_not_guessed_at(server):
    game = await seated(server, "simgens", "Strength 5", "Strength 6")
    assert "deadliness" in (await game.gm.types("/npc add Bandit 3 sword 5")).text
    await game.gm.types("/gear add sword who:Wren")
    await game.gm.types("/fight start")
    asked = await game.gm.types("/damage both bandits amount:1")
    assert "Bandit 1 and Bandit 2" in asked.labels
    asked = await game.gm.types("/fight declare bandit 2 runs away")
    assert "has fled" in (await game.gm.click(asked, "Flee the fight")).text
    await game.mira.types("/attack bandit 1 with fist")
    game.dice(*[5] * 20)
    await game.gm.types("/fight resolve force:true")
    assert (await game.mira.types("/attack bandit 3")).labels == ["Fist", "Sword"]


async def test_a_gm_s_sentence_is_not_turned_into_its_opposite(server):
    game = await seated(server, "simgens", "Strength 5", "Strength 6")
    for line, shown in {
        "/gear money 30 to each of them": "**Hob** gains 30",
        "/gear add Bandit 1 has a spear": "gains Spear",
        "/fight fate Bandit 2 is knocked out but alive": "is unconscious",
    }.items():
        assert shown in (await game.gm.types(line)).text, line


async def test_an_order_typed_while_a_turn_waits_does_not_replace_the_last_unasked(server):
    game = await seated(server, "simgens", "Strength 5", "Strength 6")
    await game.gm.types("/gear add sword, shield who:party")
    card = await game.gm.types("/fight start")
    await game.gm.types("/attack bandits 1 and 2 attack Hob")
    await game.mira.types("/attack bandit 1")
    await game.tom.types("/attack bandit 1")
    await game.gm.click(card, "GM: Resolve")
    assert "Replace that order" in (await game.mira.types("/attack bandit 2")).labels


async def test_a_roll_under_attack_uses_the_sheet_s_own_skill(server):
    sheet = "Fighting (Brawl) 50, Cane 1d6, Sanity 55/55"
    game = await seated(server, "freeform setting:percentile", sheet, "STR 50")
    for line in ("/attack bandit 1 with fighting damage:1d6", "/attack bandit 1 brawl 1d3"):
        assert "Fighting (Brawl): 1d100" in (await game.mira.types(line)).text, line
    asked = await game.mira.types("/attack bandit 1 with cane")
    game.dice(20, 4)
    assert "Damage: 1d6 (4)" in (await game.mira.click(asked, "Fighting")).text
