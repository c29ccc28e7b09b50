"""A reply says how a line was understood: what was done, left aside, replaced or still awaited."""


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
    asked = await server.mira.click(await server.mira.types("/privacy"), "Erase my data")
    await server.mira.click(asked, "Erase for good")
    assert "volley" not in repr(await server.entries())


async def test_a_whole_word_is_taken_before_a_longer_one(simgens):
    await simgens.gm.types("/gear add silver torc who:Wren")
    assert (await simgens.mira.types("/gear drop torc")).labels == ["Silver torc", "Torches"]


async def test_a_check_says_whether_it_answers_the_call(simgens):
    await simgens.gm.types("/gm request fitness save vs 6 for the foul air")
    assert "does not answer the GM's call" in (await simgens.mira.types("/check strength")).text
    assert "GM's call" not in (await simgens.mira.types("/check strength")).text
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
    assert "“Hob” is healed with /heal" in (await three_d6.mira.types("/check heal on Hob")).text
    await three_d6.gm.types("/gear add 3 casks of brandy who:Wren")
    assert "That is one" in (await three_d6.mira.types("/gear drop brandy")).text
    starved = await three_d6.gm.types("/condition add Bandit 1 starving")
    assert "**Bandit 1** is starving" in starved.text


async def test_a_purchase_a_sale_and_an_award_in_simple_3d6(three_d6):
    for person, line, shown in [
        (three_d6.mira, "/gear buy spear", "Ancient Spear"),
        (three_d6.mira, "/gear sell torches for 4 each", "How many torches?"),
        (three_d6.mira, "/check sing, easy", "is Simple, which adds nothing"),
        (three_d6.gm, "/improve award hob 2 for the otter shot", "**Hob** gains 2 XP"),
    ]:
        assert shown in (await person.types(line)).text, line
    await three_d6.gm.click(await three_d6.gm.types("/gm request swim difficulty 6"), "Harder")
    assert "That answers the GM's call" in (await three_d6.mira.types("/check swim")).text


async def test_a_fight_says_who_is_in_it_and_on_which_side(three_d6):
    await three_d6.gm.types("/npc add Bandit archer")
    await three_d6.gm.types("/npc add Carter")
    assert "leaves out" not in (await three_d6.gm.types("/fight start bandits and the archer")).text
    assert "against the party" in (await three_d6.gm.types("/fight join Carter")).text


async def test_the_answer_about_a_bite_or_a_plural_finishes_the_line(three_d6):
    for person, line, button, shown in [
        (three_d6.gm, "/attack bandit 1 bites Wren", "Fist", "Fist"),
        (three_d6.mira, "/gear stash torches", "All 3", "×3 in the stash"),
        (three_d6.tom, "/gear stash take torches", "All 3", "×3 from the stash"),
    ]:
        done = await person.click(await person.types(line), button)
        assert shown.lower() in done.text.lower(), line
        assert not done.private, line
