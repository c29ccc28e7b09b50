"""What people type without looking up how."""

import pytest


@pytest.fixture
async def game(game):
    await game('/npc add "Marsh Hound" count:2')
    return game


@pytest.mark.parametrize("typed", ["the second hound", "2nd hound", "hound2", "the hound #2"])
async def test_one_of_a_band(game, typed):
    assert "Marsh Hound 2" in (await game(f'/damage amount:1 who:"{typed}"')).text


async def test_a_name_with_other_words_is_asked_about(game):
    await game.refused('mira> /attack "nearest hound"')
    assert "Marsh Hound 1" in (await game("mira> :click Marsh Hound 1")).text


async def test_me(game):
    assert "Mira" in (await game("mira> /condition add prone who:me")).text


async def test_lists_with_and(game):
    fates = (await game('/fight fate "the hounds and Guard" state:dead')).text
    assert fates.count("is dead") == 3
    tried = (await game('/improve roll "sword and strength" who:Mira')).text
    assert "Sword:" in tried
    assert "Strength:" in tried
    await game('/gear add "axe, shield" who:Mira')
    assert "equips Axe and Shield" in (await game('mira> /gear equip "axe and shield"')).text


async def test_a_new_skill_is_given_its_ability_with_a_tap(game):
    await game.refused('/npc add Jory stats:"Boating 5, Tracking: 6, haggle 2"')
    await game.refused(":click Boating 5 (Coordination)")
    made = (await game(":click Tracking: 6 (Intuition)")).text
    assert "Boating 5, Tracking 6, Haggle 2" in made
    await game.refused("mira> /check boating")
    assert "Boating" in (await game("mira> :click Boating (Strength)")).text


async def test_whoever_a_fighter_attacks_joins_the_fight(game):
    await game("/fight start Guard\n/npc add Lurker")
    assert "attack Lurker" in (await game("mira> /attack Lurker")).text


async def test_a_declaration_in_words(game):
    await game("/fight start Guard")
    assert "attack Guard" in (await game("mira> /fight declare attack the guard")).text
    await game.refused("tom> /fight declare I hold up my hands and yield")
    assert "hold up my hands" in (await game("tom> :click Do that")).text


async def test_a_sleeper_rolls_only_if_the_gm_forces_it(game):
    await game("/condition add asleep who:Guard")
    assert "is asleep" in (await game.refused("/check Noticing who:Guard")).text
    assert "success" in (await game(":click Force it")).data


async def test_a_spell_that_says_it_heals_does(game):
    await game.refused('/magic learn Mend level:1 effect:"heals 1d6" who:Tom')
    await game(':click Heals 2\n/magic learn Knit level:1 effect:"Heals 1 wound" who:Tom')
    await game("/damage Mira amount:4")
    assert "4/6" in (await game(":dice 10 1\ntom> /magic cast Mend on Mira")).text
    assert "5/6" in (await game(":dice 10 1\ntom> /magic cast knit at mira")).text


async def test_a_stat_blocks_gear_is_a_list(game):
    seen = await game('/npc add Hag stats:"Magic: 6 | Armor: hide | Gear: dagger, iron key, 4 vp"')
    assert all(part in seen.text for part in ("Hide · absorbs", "Iron key · only", "4 VP"))


async def test_a_beast_has_the_weapon_that_it_is_skilled_with(game):
    await game('/npc add Boar stats:"Strength 6, Bite 5"')
    assert "Bite" in (await game("/attack Mira who:Boar defense:none")).text


@pytest.mark.parametrize(
    ("found", "sold", "fetches"),
    [
        ("3 rubies (50 gp each)", '"all rubies"', 150),
        ("3 rubies worth 50 each", "rubies", 50),
        ("gold mask worth 500", "mask", 500),
        ("crown (worth 1,200 gp, weight 3)", "crown", 1200),
        ("idol (worth 40)", "idol", 40),
        ("idol (worth 4)", "idol", 1000),
        ("idol (worth 4)", "idol price:7", 7),
        ("camel", "camel", 15),
        ("camel (worth 3)", "camel", 100),
        ("3 darts (as dagger)", '"2 darts"', 2),
    ],
)
async def test_treasure_sells_for_what_it_is_worth(game, found, sold, fetches):
    await game(f'/gear price camel price:15\n/gear add "{found}" who:Mira')
    assert f"for {fetches:,} VP" in (await game(f"/gear sell {sold} who:Mira")).text


async def test_treasure_is_bought_for_what_it_is_worth(game):
    assert "for 5 VP" in (await game('tom> /gear buy "ruby (5 gp)"')).text


async def test_one_of_a_stack_is_counted(game):
    await game('/gear add "6 torches" who:Mira')
    assert "Torches ×1" in (await game('mira> /gear drop "a torch"')).text
    await game('/gear add "3 rubies worth 50" who:Mira')
    assert "That is one." in (await game("mira> /gear sell rubies")).text


@pytest.mark.parametrize(
    ("typed", "tap", "then"),
    [
        ("/check listen who:Mira", "Noticing", "Noticing"),
        ("/gm request dodge", "Coordination", "calls for Coordination"),
        ('/npc add Asp gear:"fangs (deadliness 3, poison)"', "fangs (deadliness 3)", "Fangs"),
        ("/improve learn Runes who:Mira fee:0", "Runes 1 (Reasoning)", "learns Runes 1"),
    ],
)
async def test_a_tap_leads_on(game, typed, tap, then):
    await game.refused(typed)
    assert then in (await game(f":click {tap}")).text


async def test_what_is_in_hand_already(game):
    assert "equipped already" in (await game("mira> /gear equip sword")).text
    assert "Mira's gear" in (await game("mira> :click See the gear")).text


async def test_a_check_against_a_hazard(game):
    assert "Fitness" in (await game('mira> /check "fitness vs poison" difficulty:6')).text
    await game.refused('mira> /check "fitness vs Guard" difficulty:6')


async def test_other_words_for_a_circumstance(game):
    told = await game("/attack Mira who:Guard circumstances:backstab")
    assert "Read “backstab” as from behind" in told.text


async def test_a_typed_defence_answers_the_turn(game):
    await game("/fight start Guard\nmira> /attack Guard\ntom> /fight declare")
    await game("/attack Mira who:Guard")
    assert "how do you answer" in (await game("/fight resolve")).text
    assert "No attack is waiting" in (await game.refused("tom> /fight defend dodge")).text
    assert "Turn 1" in (await game("mira> /fight defend dodge")).text
    assert "Turn 2" in (await game("/fight show")).text


async def test_dodging_is_evading(game):
    await game("/attack Mira who:Guard")
    assert "evasion" in (await game("mira> /fight defend dodge")).text


async def test_speaking_as_someone_with_no_sheet(game):
    await game.refused("/say as Marl: Cast off!")
    said = (await game(":click As Marl")).text
    assert "Marl" in said
    assert "Narrator" not in said
    await game.refused("/say As night falls: silence.")
    assert "As night falls: silence." in (await game(":click As typed")).text
    assert "as Guard" not in (await game("/say as Guard: Halt!")).text


async def test_npcs_listed_with_and(game):
    await game.refused('/npc add "Salt and Pepper"')
    await game(":click Keep")
    gone = (await game('/npc stage "Guard and the hounds, Salt and Pepper" off:true')).text
    assert all(name in gone for name in ("Guard", "Hound 1", "Hound 2", "Salt and Pepper"))


async def test_a_creature_in_another_games_words(game):
    await game.refused('/npc add Pike stats:"DX 8, HP 3" gear:"teeth, scales 1"')
    await game.refused(":click Coordination 8")
    made = (await game(":click Fitness 3")).text
    assert "3/3" in made
    assert "Scales · absorbs 1" in made


@pytest.mark.parametrize(
    ("typed", "tapped", "rolled"),
    [
        ("Fitness or Swimming", "Swimming", "Swimming"),
        ("insight", "Empathy", "Empathy"),
        ("herbs", "Herbcraft", "Herbcraft"),
    ],
)
async def test_the_likely_score_is_offered(game, typed, tapped, rolled):
    await game('/character edit scores:"Herbcraft 3 (Reasoning)" who:Mira')
    await game.refused(f'mira> /check "{typed}"')
    assert f"Mira · {rolled}:" in (await game(f"mira> :click {tapped}")).text


async def test_a_gm_who_names_nobody_is_offered_the_party(game):
    await game.refused("/gear money 5")
    assert (await game(":click The party")).text.count("gains 5") == 2


async def test_a_spell_on_a_thing(table):
    await table("/table open simgens\nann> :click Isaude")
    await table.refused("ann> /magic cast kindle on the lantern")
    assert "casts Kindle" in (await table("ann> :click Cast it on a thing")).text
    assert (
        "Cast it on a thing" not in (await table.refused("ann> /magic cast drowse on xyz")).labels
    )


async def test_a_whole_npc_typed_as_its_name(game):
    line = "Black Annis, pirate chief, Str 7, Coord 7, Fit 7, Axe 4, Shield 2, chain mail, shield"
    made = (await game(f'/npc add "{line}"')).text
    assert all(part in made for part in ("Black Annis · 7/7", "absorbs 3", "pirate chief"))
    assert "at most 60" in (await game.refused(f"/npc add {'x' * 61}")).text


async def test_a_few_hours(game):
    await game.refused("/time pass a few hours")
    assert "3 hours later" in (await game(":click 3 hours")).text


async def test_a_question_about_the_rules(game):
    assert (await game('/rules "How do I parry?"')).text == (await game("/rules parry")).text


async def test_secret_before_a_label_is_asked_about(game):
    await game.refused("/roll 1d6 secret how long until the tide")
    assert (await game(":click Roll it secret")).private
    await game.refused("/roll 1d6 + 1 secret door")
    assert "secret door" in (await game(":click Roll in the open")).text
    assert not (await game(":click Roll again")).private


async def test_figures_go_to_the_thing_that_was_only_carried(game):
    await game('/gear add "big hammer" who:Guard\n/gear weapon "big hammer" who:Guard like:sword')
    carried = (await game("/gear list who:Guard")).text
    assert carried.count("Big hammer") == 1
    assert carried.count("deadliness 4") == 2


async def test_a_deed_that_names_someone(game):
    await game("/fight start")
    await game.refused("mira> /fight declare protect Guard")
    assert "protect Guard" in (await game("mira> :click Do that")).text


@pytest.mark.parametrize("typed", ["3 days of rest", "3 days in bed", "3 days recovering"])
async def test_time_spent_resting_is_asked_about(game, typed):
    await game.refused(f"/time pass {typed}")
    assert "3 days later" in (await game(":click Only pass the time")).text
    await game.refused(f"/time pass {typed}")
    assert "Rest for 3 days" in (await game(":click Rest for 3 days")).text


async def test_a_rest_that_is_short_or_has_no_length(game):
    assert "nobody recovers" in (await game("/time pass 1 hour of rest")).text
    await game.refused("/time pass long rest")
    assert "Rest for the night" in (await game(":click Rest for the night")).text


async def test_a_mended_spell_keeps_its_target(game):
    await game("/magic learn Glimmer level:1 who:Mira force:True")
    await game("/fight start")
    await game.refused('/magic cast "light Guard" who:Mira force:True')
    assert "Glimmer on Guard" in (await game(":click Glimmer")).text


@pytest.mark.parametrize("story", ["from the boathouse", "that I found", "to my pack", "for later"])
async def test_the_story_of_a_thing_is_not_its_name(game, story):
    await game.refused(f'/gear add "rusty key {story}" who:Mira')
    assert story not in (await game(":click rusty key")).text


async def test_names_that_are_plainly_names(game):
    assert "Letter from the abbot" in (await game("/gear loot letter from the abbot")).text
    assert "sells for 50 VP" in (await game("/gear loot chalice worth 50")).text


async def test_a_payment_may_say_what_it_is_for(game):
    await game("/gear money 5 who:Mira")
    assert "2 VP" in (await game("mira> /gear give Guard 2 vp for the fare")).text


async def test_a_name_within_a_sentence_is_offered(game):
    await game.refused('mira> /attack "shove hound 2 into the water below"')
    assert "Marsh Hound 2" in (await game("mira> :click Marsh Hound 2")).text


async def test_one_of_a_band_attacks_by_the_end_of_its_name(game):
    await game("/fight start")
    assert "attack Mira" in (await game("/attack hound 2 attacks Mira")).text


async def test_a_declaration_takes_no_modifier(game):
    await game("/fight start")
    assert "by /attack" in (await game.refused("mira> /fight declare attack Guard +2")).text


async def test_a_title_in_place_of_the_game_is_kept(game):
    await game("/table close")
    await game.refused("/table open The Salt Ferry")
    assert "The Salt Ferry" in (await game(":click Freeform")).text


async def test_a_name_and_then_what_they_do(game):
    await game("/fight start")
    await game.refused("/fight declare hound 2 bars the door")
    assert "bars the door" in (await game(":click Do that")).text
    await game.refused("/fight leave Guard runs off with Mira")
    card, _, left = (await game("/fight leave hounds flee")).text.partition("Leaving the fight")
    assert "Marsh Hound 1" in left
    assert "Marsh Hound 1" not in card.partition("Turn")[2]


async def test_whoever_is_aimed_at_does_not_aim(game):
    await game("/fight start")
    assert "Who does that?" in (await game("/fight declare aim at Mira")).text
    assert "as “surrender”" in (await game("/fight declare Guard surrenders to Mira")).text
    assert "as “aim”" in (await game("mira> /fight declare aim at the guard")).text


async def test_attacking_again(game):
    await game("/fight start")
    assert "attack Guard" in (await game("mira> /attack guard again")).text


@pytest.mark.parametrize(
    ("typed", "after"),
    [("add 2 to riding", 6), ("-1 to riding", 3), ("lower riding by 2", 2), ("set riding to 7", 7)],
)
async def test_a_score_changed_in_a_sentence(game, typed, after):
    await game('/character edit "riding 4" who:Mira')
    assert f"Riding 4 → {after}" in (await game(f'/character edit "{typed}" who:Mira')).text


@pytest.mark.parametrize(
    ("term", "shown"), [(", hard", "+ 7 ="), (" difficulty 9", "+ 9 ="), (" +2", "+2 modifier")]
)
async def test_terms_after_what_a_check_is_for(game, term, shown):
    assert shown in (await game(f'mira> /check "strength to hold the door{term}"')).text


async def test_time_in_a_sentence(game):
    assert "Rest for 8 hours" in (await game("/time rest the party sleeps for 8 hours")).text
    assert "1 hour later" in (await game("/time pass we wait for an hour")).text
    assert "evening" in (await game("/time pass rest of the day")).text
    assert "/time pass" in (await game.refused("/time travel 3 hours")).text
    for distance in ("12", "900 m", "900M", "12 miles", "5 km"):
        assert "takes" in (await game(f'/time travel "{distance}"')).text


async def test_undo_says_that_several_were_hurt(game):
    await game("/damage amount:1 who:hounds")
    assert "and 1 more" in (await game("/undo")).text
