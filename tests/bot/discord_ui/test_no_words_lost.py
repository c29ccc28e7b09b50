"""Every part of a line typed in Discord is used or asked about, and outlasts any question."""

import re

import pytest


async def seated(server, game, wren="", tom=""):
    await server.gm.types(f"/table open {game}")
    await server.mira.types(f"/character create Wren scores:{wren}")
    await server.tom.types(f"/character create Hob scores:{tom}")
    await server.gm.types("/npc add Bandit count:2 gear:sword")
    await server.gm.types("/gear add rope, 3 torches, 20 gold who:Wren")
    return server


@pytest.fixture
async def d20(server):
    return await seated(server, "freeform", "HP 18/18, Dex +3, Stealth +5", "HP 24/24, Str +3")


@pytest.fixture
async def three_d6(server):
    return await seated(server, "3d6", "Strength 11, Climb 1", "Strength 13")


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


async def test_a_call_for_either_of_two_scores_is_answered_with_either(d20):
    await d20.mira.types("/character edit Athletics 1, Acrobatics 5")
    for skill in ("Athletics (1)", "Acrobatics (5)"):
        await d20.gm.types("/gm request athletics or acrobatics DC 12 players:Wren")
        rolled = (await d20.mira.types(f"/check {skill[:-4].lower()} to hold on")).text
        for part in (skill, "≥ **12**", "answers the GM's call", "“to hold on” changes nothing"):
            assert part in rolled


async def test_damage_takes_temporary_hit_points_first(d20):
    await d20.tom.types("/character edit temp hp 5")
    for left, health in [(2, "24/24"), (0, "23/24")]:
        hurt = (await d20.gm.types("/damage Hob 3")).text
        assert f"temp hp is now {left}" in hurt
        assert health in hurt


async def test_dice_for_each_are_rolled_for_each(d20):
    d20.dice(1, 4)
    hurt = (await d20.gm.types("/damage party 1d4 each")).text
    assert "17/18" in hurt
    assert "20/24" in hurt


async def test_words_that_tell_the_story_are_kept_or_remarked_on(d20):
    await d20.mira.types("/character edit Rapier +5 1d8+3, Bow +5 1d6")
    for person, line, shown in [
        (d20.mira, "/gear money -2 for the ferry", "spends 2 coins (for the ferry)"),
        (d20.mira, "/gear give 2 gp to Hob for ale", "2 coins (for ale)"),
        (d20.mira, "/gear drop a torch down the well", "“down the well” changes nothing"),
        (d20.gm, "/gear sell rope to Bess for 2 gp who:Wren", "“to Bess” changes nothing"),
        (d20.gm, "/gear money split 30 from the bandits", "**Hob** gains 15"),
        (d20.gm, "/time rest at the inn", "“at the inn” changes nothing"),
        (d20.gm, "/time pass until evening at the inn", "(18:00)"),
        (d20.mira, "/attack bandit 1 with rapier, free attack", "“free attack” changes nothing"),
        (d20.mira, "/attack Bandit 2 +5 1d6+3", "Damage: 1d6"),
        (d20.mira, "/character edit Bow: remove", "→ none"),
    ]:
        assert shown in (await person.types(line)).text, line


async def test_a_score_with_an_apostrophe_survives_a_question(d20):
    await d20.mira.types("/character edit Thieves' Tools 7")
    asked = await d20.mira.types("/roll thieves tools + 1d4")
    assert "Thieves' Tools (7)" in (await d20.mira.click(asked, "With 1d20")).text


@pytest.fixture
async def simgens(server):
    return await seated(server, "simgens", "Strength 6", "Boating 6 (Coordination)")


async def test_an_order_in_a_fight_is_told_back(simgens):
    await simgens.gm.types("/fight start")
    await simgens.gm.types("/condition add Hob held")
    for person, line, shown in [
        (simgens.mira, "/fight defend dodge", "**Wren** will defend: evade"),
        (simgens.mira, "/attack bandit 2", "declares: attack Bandit 2"),
        (simgens.tom, "/fight declare break free", "declares: break free\n"),
        (simgens.gm, "/fight surprise Hob", "losing this turn: **Hob**"),
    ]:
        assert shown in (await person.types(line)).text, line
    asked = await simgens.mira.types("/attack stab the sleeping bandit")
    assert "declares: attack Bandit 1" in (await simgens.mira.click(asked, "Bandit 1")).text


async def test_one_characters_own_skill_can_be_asked_of_all(simgens):
    await simgens.gm.types("/gm request boating difficulty 6")
    rolled = (await simgens.mira.types("/check boating")).text
    assert "Boating untrained and Coordination" in rolled
    assert "answers the GM's call" in rolled


async def test_a_healing_spell_answers_to_heal(simgens):
    await simgens.gm.types("/magic learn Mend heals:2 level:2 who:Wren force:true")
    await simgens.gm.types("/damage Hob 2")
    assert "casts Mend" in (await simgens.mira.types("/magic cast heal Hob")).text


async def test_a_command_of_another_game_names_its_counterpart(simgens):
    assert (await simgens.gm.types("/improve award party")).labels == ["/improve adventure"]
    asked = await simgens.mira.types("/gear give Hob 2 silver")
    assert "gives **Hob** 2 VP" in (await simgens.mira.click(asked, "2 VP")).text


async def test_what_a_line_leaves_out_or_replaces_is_said(simgens):
    await simgens.gm.types("/npc add Bandit Chief")
    for person, line, shown in [
        (simgens.gm, "/condition add bleeding to Wren for 3 rounds", "is bleeding (3 turns)"),
        (simgens.gm, "/condition add shivering to Hob who:Hob", "is shivering."),
        (simgens.gm, "/time rest until 2am", "(02:00)"),
        (simgens.gm, "/time rest overnight in town", "only 4 hours away"),
        (simgens.gm, "/time pass until 1am", "(01:00)"),
        (simgens.gm, "/time rest long rest", "(09:00)"),
        (simgens.mira, "/check intimidate Fenn", "Which is rolled?"),
        (simgens.mira, "/gear give 15 gp to the bandits", "comes to 30"),
        (simgens.gm, "/fight start the bandits", "leaves out Bandit Chief"),
        (simgens.mira, "/attack bandit 1", "declares"),
        (simgens.mira, "/attack bandit 2", "replaces what Wren had declared"),
        (simgens.gm, "/npc remove all the bandits", "leaves out Bandit Chief"),
    ]:
        shown_now = await person.types(line)
        assert shown in shown_now.text + person.sees(), line


async def test_d20_attacks_holds_and_contests_as_they_are_said(d20):
    for person, line, shown in [
        (d20.tom, "/saved add Mace dice:+5 to hit 1d6+3", "1d20 + 5; 1d6 + 3"),
        (d20.tom, "/attack bandit 1 weapon:5; 1d6", "rolls no dice to hit"),
        (d20.tom, "/check athletics vs Wren's acrobatics", "Acrobatics (3)"),
        (d20.gm, "/condition add Hob grappled and restrained", "is restrained"),
        (d20.gm, "/condition remove Hob grappled", "no longer grappled"),
        (d20.gm, "/gear add mail, shield and holy symbol who:Hob", "gains"),
        (d20.tom, "/gear drop shield", "parts with shield."),
    ]:
        assert shown in (await person.types(line)).text, line
    bolt = await d20.tom.types("/attack bandit 1 with guiding bolt d20+5 damage:4d6")
    assert "only damage" not in bolt.text


async def test_a_number_with_its_unit_is_no_difficulty(simgens):
    for line in ("climb 20 feet up the wall", "negotiation 20 gold for the room"):
        assert "No difficulty was given" in (await simgens.mira.types(f"/check {line}")).text


async def test_counts_and_payments_go_the_way_that_they_are_said(simgens):
    for line, shown in [
        ("/gear add Wren 2 dozen arrows", "×24"),
        ("/gear money take 1 from each", "**Hob** spends 1"),
        ("/gear money Hob steals 5 from Wren", "**Wren** gives **Hob** 5"),
        ("/gear add Hob takes the sword", "Is “takes” part of its name?"),
        ("/gear buy a horse 50 who:Wren", "Did you mean horse for 50?"),
        ("/time travel 20 miles on horseback", "6.75 mph"),
    ]:
        assert shown in (await simgens.gm.types(line)).text, line


async def test_a_deed_that_has_a_rule_is_offered_it(simgens):
    await simgens.gm.types("/gear add sword, bow who:Hob")
    await simgens.gm.types("/fight start")
    for deed, button in [
        ("switch to bow", "Equip Bow"),
        ("draw sword and attack Bandit 1", "Attack Bandit 1"),
        ("retreat", "Flee the fight"),
    ]:
        assert button in (await simgens.tom.types(f"/fight declare {deed}")).labels, deed


async def test_a_move_keeps_its_name(server):
    await server.gm.click(await server.gm.types("/table open freeform"), "2d6")
    await server.mira.types("/character create Wren scores:Str +1, Dex +2")
    for line, shown in [
        ("volley +dex", "· volley: 2d6"),
        ("defy danger with dex -1", "· defy danger: 2d6"),
        ("hack and slash +str +1 forward", "(Str (1) + 1)"),
    ]:
        assert shown in (await server.mira.types(f"/roll {line}")).text, line
    assert any("volley" in entry.text for entry in await server.entries())


async def test_a_whole_word_is_taken_before_a_longer_one(simgens):
    await simgens.gm.types("/gear add silver torc who:Wren")
    assert (await simgens.mira.types("/gear drop torc")).labels == ["Silver torc", "Torches"]


async def test_a_check_says_whether_it_answers_the_call(simgens):
    await simgens.gm.types("/gm request fitness save vs 6 for the foul air")
    assert "does not answer the GM's call" in (await simgens.mira.types("/check strength")).text
    assert "That answers the GM's call" in (await simgens.mira.types("/check fitness")).text


async def test_what_is_not_done_as_expected_is_explained(simgens):
    await simgens.gm.types("/gear add sword who:Wren")
    assert (await simgens.gm.types("/time pass until dawn")).labels == ["Let a day pass"]
    await simgens.gm.types("/fight start")
    assert "out of reach" in (await simgens.mira.types("/attack bandit 1 range:60 ft")).text
    struck = await simgens.gm.types("/attack Hob who:Bandit 2 defense:evade")
    assert "struck at once" in struck.text


async def test_enter_does_not_choose_among_numbered_foes(simgens):
    assert (await simgens.mira.types("/attack bandit")).labels == ["Bandit 1", "Bandit 2"]
    await simgens.gm.types("/magic learn Bolt damage:2 level:2 who:Wren force:true")
    for person, line, done in [
        (simgens.gm, "/condition add bandit prone", "**Bandit 2** is prone"),
        (simgens.mira, "/magic cast bolt at the bandit", "casts Bolt"),
    ]:
        assert done in (await person.click(await person.types(line), "Bandit 2")).text


async def test_a_call_is_answered_in_other_words_for_its_score(simgens):
    await simgens.gm.types("/gm request coordination or fall in the bog")
    assert "That answers the GM's call" in (await simgens.tom.types("/check dex")).text


async def test_a_journey_a_basket_and_a_rest_say_what_they_left_aside(simgens):
    await simgens.gm.types("/damage Bandit 1 2")
    for line, shown in [
        ("/time travel 8 miles over moorland", "“over moorland” changes nothing"),
        ("/gear buy 90 arrows who:Wren", "Arrows at 1 each"),
        ("/time rest 3 days", "To heal Bandit 1"),
    ]:
        assert shown in (await simgens.gm.types(line)).text, line


async def test_the_rests_saves_and_levels_of_d20_games(d20):
    await d20.gm.types("/gm request dex save 12 players:Wren")
    for person, line, shown in [
        (d20.mira, "/check dexterity saving throw", "That answers the GM's call"),
        (d20.gm, "/time rest long rest", "(14:00)"),
        (d20.gm, "/time rest short", "(15:00)"),
        (d20.gm, "/roll d20+4 scimitar vs Wren", "“vs Wren” is only a label"),
        (d20.tom, "/counter temp hp 5", "temp hp **5**"),
        (d20.tom, "/character edit level 3 dwarf cleric", "dwarf cleric"),
        (d20.tom, "/character edit level 4", "Level 3 → 4"),
    ]:
        assert shown in (await person.types(line)).text, line


async def test_several_attackers_all_get_the_order(simgens):
    await simgens.gm.types("/gear add dagger who:Wren")
    await simgens.mira.types("/gear equip dagger away:true")
    await simgens.gm.types("/fight start")
    for who in ("bandits", "Bandit 1, Bandit 2"):
        assert (await simgens.gm.types(f"/attack Hob who:{who}")).text.count("attack Hob") == 2
        assert simgens.tom.sees().count("attack Hob") == 2, who
        await simgens.gm.types("/fight declare bandits")
    assert "with Fist" in (await simgens.mira.types("/attack bandit 1")).text
    await simgens.tom.types("/attack bandit 2")
    assert "**Turn 1**" in (await simgens.gm.types("/fight npcs")).text


async def test_what_is_for_each_player_never_goes_to_the_table(d20):
    await d20.mira.types("/character edit Shortbow +5 1d6")
    await d20.gm.types("/gear add 2 potions of healing who:Wren")
    await d20.gm.types("/condition add Hob poisoned")
    for person, line, shown in [
        (d20.gm, "/counter xp +450 each", "**Hob** · xp **450**"),
        (d20.gm, "/counter xp +50", "Whose xp is that?"),
        (d20.gm, "/gear money 150 gold split between them", "**Hob** gains 75 coins,"),
        (d20.gm, "/condition remove poisoned", "**Hob** is no longer"),
        (d20.gm, "/npc add King stats:Scythe +5 to hit, reach 10 ft, 2d6+3", "d20 + 5; 2d6+3"),
        (d20.mira, "/attack King with my bow", "Shortbow"),
        (d20.mira, "/gear drop potion", "parts with potion of healing"),
        (d20.gm, "/gm request stealth players:everyone", "☐ **Hob**"),
    ]:
        assert shown in (await person.types(line)).text, line


async def test_the_next_is_called_when_whoever_is_on_turn_is_gone(d20):
    await d20.gm.types("/table rule initiative fixed")
    await d20.gm.types("/fight start Bandit 1, Bandit 2")
    assert "**Hob**, your turn" in (await d20.gm.types("/damage Wren 30")).text
    assert (await d20.gm.types("/fight next")).text.count("your turn") == 1
    assert "**Bandit 2**, your turn" in (await d20.gm.types("/npc remove Bandit 1")).text


async def test_an_attack_from_before_the_fight_holds_up_no_turn(three_d6):
    await three_d6.gm.types("/npc add Lookout gear:sword")
    await three_d6.gm.types("/fight standing ask who:Lookout")
    three_d6.dice(1, 2, 2)
    assert "Parry" in " ".join((await three_d6.mira.types("/attack Lookout")).labels)
    await three_d6.gm.types("/fight start Bandit 1")
    for _ in range(4):
        assert "yet to be answered" not in (await three_d6.gm.types("/fight next")).text


async def test_a_patient_and_the_rest_of_a_stack_are_spoken_of(three_d6):
    assert "use /heal for Hob" in (await three_d6.mira.types("/check heal on Hob")).text
    await three_d6.gm.types("/gear add 3 casks of brandy who:Wren")
    assert "That is one" in (await three_d6.mira.types("/gear drop brandy")).text
    starved = await three_d6.gm.types("/condition add Bandit 1 starving")
    assert "**Bandit 1** is starving" in starved.text
