"""What players of other games type, in their own games' words."""

import pytest

from rules.freeform.sheet import FreeSheet
from rules.freeform.sheet_line import as_line, with_line

VAL = "Fort +9, Ref +7, Will +8, Arcana +3, HP 18/44, Sword +12 (1d8+4)"


@pytest.fixture
async def game(table):
    await table(f"""/table open freeform setting:d20
        mira> /character create Val scores:"{VAL}"
        /npc add "Goblin Warrior" count:2 stats:"AC 16, HP 6"
        tom> /character create Doc scores:"Will 1"
    """)
    return table


@pytest.mark.parametrize(
    ("pasted", "read"),
    [
        ("AC 17; Skills Arcana +11, Society +9", "AC 17, Arcana 11, Society 9"),
        ("AC 17; Melee staff +5, Damage 1d4", "AC 17, staff d20 + 5; 1d4"),
        ("AC 16; knife +8 (agile, finesse), Damage 1d6", "AC 16, knife d20 + 8; 1d6"),
        ("Bow +5, 1d6+3, range 80/320", "Bow d20 + 5; 1d6+3"),
        ("Dex 1, Flame DC 13 Dex 1d8 radiant", "Dex 1, Flame 1d8 # DC 13 Dex radiant"),
        (
            "HP 9, 1st level slots 4/4, Level 2 slots 1/2",
            "HP 9/9, 1st level slots: 4/4, Level 2 slots: 1/2",
        ),
        ("Sly. Bow (d8 damage) 6 HP 2 Armor. Far", "Armor 2, HP 6/6, Bow d8, Sly, Far"),
        ("class thief, ancestry half orc", "class: “thief”, ancestry: “half orc”"),
        (
            "ATK 2 axe (close/near) +6 (1d10) or 1 horn +5 (1d12)",
            "ATK 2, axe d20 + 6; 1d10, horn d20 + 5; 1d12",
        ),
        ("S +4, D +1, C +2, I -1, W +0, Ch +1", "STR 4, DEX 1, CON 2, INT -1, WIS 0, CHA 1"),
        ("Will +3, Damage 1d6", "Will 3, Damage 1d6"),
        ("Bite (b[2d8]+3 damage, 1 piercing) 16 HP", "HP 16/16, Bite 2d8kh1+3"),
        ("AC 17; Items book, 2 potions", "AC 17"),
        ("Attributes: Vigor d6. Skills: Notice d4. Pace: 6", "Pace 6, Vigor d6, Notice d4"),
        (
            "Parry: 5. Hindrances: Loyal. Edges: Quick",
            "Parry 5, Hindrances: “Loyal”, Edges: “Quick”",
        ),
        ("Strength d10, Knife Str+d4", "Strength d10, Knife d10+d4"),
        ("Great (+4) Fight, Good (+3) Ride, Will, Luck 3", "Fight 4, Ride 3, Will 3, Luck 3"),
        ("+4 Lore\n+3 Rapport, Crafts", "Lore 4, Rapport 3, Crafts 3"),
        ("Will 1\nGear: rope, +1 Sword, +2 Shield", "Will 1"),
        ("STR (+3) DEX (+1), CON (+2) INT (+0)", "STR 3, DEX 1, CON 2, INT 0"),
        ("Body [x] [ ]\nMind: [1] [2] [3]\nLuck OOO", "Body 1/2, Mind 0/3, Luck 0/3"),
        ("4 HP, 8 STR 14 WIL, 12 gold, torch x3", "STR 8, WIL 14, HP 4/4"),
        ("STR DEX CON 16 (+3) 9 (0) 7 (-2) Max HP 9", "STR 3, DEX 0, CON -2, HP 9/9"),
        ("STR 16 +3, AC 7 [12], THAC0 18 [+1], CR 1/4", "STR 3, AC 7, THAC0 18, CR: “1/4”"),
        ("Pilot-2, Vacc Suit-0, Blade 2D, Cr 5,000", "Pilot 2, Vacc Suit 0, Cr 5000, Blade 2d6"),
        ("Cool+1 Hard-1 Hot-1 Weird-2", "Cool 1, Hard -1, Hot -1, Weird -2"),
        ("Physical: Wits ••, Brawl •; Mental: Lore ***", "Wits 2, Brawl 1, Lore 3"),
        ("Trouble: Owes Al, Good (+3) Ride, Fair (+2) Will", "Ride 3, Will 2, Trouble: “Owes Al”"),
        ("Axe 1d8+3 (+5 to hit), Club d6 +4 to hit", "Axe d20 + 5; 1d8+3, Club d20 + 4; d6"),
        ("Staff +4/1d6, Mace: 1d20+4 / 1d6+2", "Staff d20 + 4; 1d6, Mace 1d20+4; 1d6+2"),
        ("Pike d20+5 to hit d6+3, Blast 8d6 DC 15", "Pike d20+5; d6+3, Blast 8d6 # DC 15"),
        ("2 claws 1d4 and bite 1d8, Gear: none", "2 claws: 1d4, bite 1d8"),
        ("Cool - 1, Hard - 2, Hot - 0", "Cool 1, Hard 2, Hot 0"),
        (
            "cool 1 / hot -1 & sharp 0; Insight 2: Hunt 1",
            "cool 1, hot -1, sharp 0, Insight 2, Hunt 1",
        ),
        ("Level 3 dwarf. AC around 14. 9 HP. Shy", "AC 14, Level 3, HP 9/9, Shy, Class: “dwarf”"),
        ("HP 9 to hit +3, dmg 1d6", "HP 9/9, Attack d20 + 3; 1d6"),
        ("Axe (Str+d8), Strength d6", "Strength d6, Axe d6+d8"),
        ("Cleric 2 / Paladin 1, Wis 3", "Wis 3, Class: “Cleric 2, Paladin 1”"),
        ("ac16 hp27 dex+2", "ac 16, dex 2, hp 27/27"),
        ("Wisdom 1\nSaving Throws: Int +5, Wis +3", "Wisdom 1, Int save 5, Wis save 3"),
    ],
)
def test_a_stat_block(pasted, read):
    assert as_line(with_line(FreeSheet(), pasted, "d20 + @score")) == read


async def test_a_score_by_any_of_its_names(game):
    for what, score in {
        "Fortitude": 9,
        "Reflex save": 7,
        "Will at -2": 6,
        "Ref or Will +1": 9,
    }.items():
        assert (await game(f':dice 1\nmira> /check "{what}"')).data["totals"] == [1 + score]
    for what, score in {"basic Reflex save": "Ref", "Recall Knowledge (Arcana)": "Arcana"}.items():
        assert (await game.refused(f'mira> /check "{what}"')).labels == [score, f"{what} (0)"]
    assert (await game(':dice 1\nmira> :click "Recall"')).data["totals"] == [1]


async def test_a_score_that_is_rolled_under_can_be_scaled(table):
    await table("""/table open freeform setting:percentile
        mira> /character create Ada scores:"POW 13, DEX 60, Spot Hidden 45, Listen 50" """)
    for what, target in {"POW x5": 65, "Spot Hidden/2": 22, "pow*5 -10": 55}.items():
        assert (await table(f':dice 1\nmira> /check "{what}"')).data["margin"] == target - 1
    await table.refused('mira> /check "DEX hard"')
    assert (await table(":dice 1\nmira> :click DEX/2")).data["margin"] == 29
    await table('/gm request "Spot Hidden or Listen"')
    assert "Listen 50" in (await table("mira> :click Roll")).text
    assert "initiative 60" in (await table('/npc add Rat stats:"DEX 5"\n/fight start')).text


async def test_a_rival_without_the_die_rolls_the_smallest(table):
    await table("""/table open freeform
        /table rule check "d(score)"
        mira> /character create Red scores:"Taunt d8, Pace 6"
        /npc add Bart stats:"Vigor d8" """)
    assert (await table(":dice 5 4\nmira> /check Taunt against:Bart")).data["success"]
    assert (await table.refused("mira> /attack Bart weapon:Colt")).labels == ["Taunt"]


async def test_the_parts_of_a_weapons_roll(game):
    for typed, totals in {"sword-5": [8, 5], "sword damage": [5], "sword to hit": [13]}.items():
        dice = "1 " * len(totals)
        assert (await game(f":dice {dice}\nmira> /roll {typed}")).data["totals"] == totals


async def test_damage_and_conditions_read_well(game):
    assert "takes 10 damage · hurt" in (await game('/damage Doc "half of 21"')).text
    assert "takes 2 damage · 12 in all" in (await game("/damage Doc 2")).text
    assert "Fatigue +1" in (await game.refused('/damage Doc "1 fatigue"')).labels
    added = await game('/condition add "level 2 harm: broken arm" who:Doc')
    assert "Doc has level 2 harm: broken arm" in added.text
    assert "Doc no longer has level" in (await game("/condition remove all who:Doc")).text
    await game.refused('/condition add prone who:Doc lasts:"until end of next turn"')
    assert "prone (1 turn)" in (await game(':click "1 turn"')).text


async def test_groups_and_lists(game):
    said = (await game('/condition add "distracted and knocked down" who:crew')).text
    assert "Val, Doc are distracted." in said
    assert "are prone." in said
    assert (await game('/damage "all goblins" 1')).text.count("takes 1") == 2


async def test_a_number_past_a_tracks_end_may_be_its_new_maximum(game):
    asked = await game.refused('mira> /character edit scores:"HP 56, Will 9"')
    assert asked.labels == ["HP 56/56", "HP 18/56"]
    assert "18/56" in (await game('mira> :click "HP 18/56"')).text


async def test_the_gm_sets_a_token_down_next_to_another(game):
    await game('/map new 6x6 tokens:"Val C3"\n/map move "next to Val" who:Doc')
    assert "1 square away" in (await game("mira> /attack Doc weapon:d4")).text


async def test_a_save_is_the_ability_unless_the_sheet_has_its_own(game):
    await game("""mira> /character edit scores:"DEX 2, Dex save 5"
        tom> /character edit scores:"Dexterity 3" """)
    assert (await game(':dice 1\nmira> /check "dexterity saving throw"')).data["totals"] == [6]
    assert (await game(':dice 1\ntom> /roll "dex save"')).data["totals"] == [4]
    assert (await game(":dice 1\ntom> /roll d20+DEX")).data["totals"] == [4]


async def test_an_edge_or_a_weapon_in_the_same_line(game):
    for typed, total in {"Arcana adv": 12, "Arcana with disadvantage +1": 6}.items():
        assert (await game(f':dice 2 9\nmira> /check "{typed}"')).data["totals"] == [total]
    hit = await game(':dice 1 9 3\nmira> /attack "Goblin Warrior 1 with sword advantage"')
    assert hit.data["damage"] == 7
    assert (await game(':dice 1\nmira> /check Arcana difficulty:"Good (+3)"')).data["margin"] == 1


async def test_a_score_and_a_die_may_be_a_check(game):
    for label, faces, total in (("With", "10 2", 15), ("As typed", "2", 5)):
        await game.refused('mira> /roll "Arcana + 1d4 guidance"')
        assert (await game(f':dice {faces}\nmira> :click "{label}"')).data["totals"] == [total]
    assert (await game(":dice 2\nmira> /roll Arcana+d20")).data["totals"] == [5]


async def test_a_score_that_is_a_die_adds_to_other_dice(table):
    await table("""/table open freeform
        /table rule check "d(score)"
        mira> /character create Red scores:"Strength d8, Fate Points 3" """)
    assert (await table(":dice 7 4 1\nmira> /roll Strength+d4!")).data["totals"] == [12]
    assert (await table("mira> /roll fate+3")).data["notation"] == "4dF + 3"


async def test_only_a_gm_rolls_on_a_random_table(game):
    await game('/random save Injury outcomes:"Limp, Scar"')
    assert (await game(":dice 2\n/roll injury")).data["outcome"] == "Scar"
    assert "no score" in (await game.refused("mira> /roll Injury")).text


async def test_one_of_a_stack_and_money_with_its_sign(game):
    await game('/gear add "3 potions of healing, boots, $20" who:Val')
    for item in ("potion of healing", "potions", "potion"):
        given = await game(f'mira> /gear give Doc item:"{item}" money:$5')
        assert "potion of healing and 5 coins" in given.text
    await game("mira> /gear give Doc item:all")
    assert (await game("tom> /gear list")).data["items"] == ["potion of healing", "boots"]
    assert "from 1 to" in (await game.refused("tom> /gear give Val money:-5")).text


async def test_a_condition_after_a_name_and_before_a_time(game):
    assert (await game('/condition add "Val rattled 1 minute"')).data["conditions"] == ["rattled"]
    assert (await game('/condition remove "Val rattled"')).data["conditions"] == []
    asked = await game.refused('/condition add "Val frightened until end of next turn"')
    assert (await game(f':click "{asked.labels[0]}"')).data["conditions"] == ["frightened"]


async def test_feet_are_offered_as_squares(game):
    await game.refused('/map new "30x40 ft"')
    await game(':click "6x8 squares"\n/map move C5 who:Val')
    await game.refused('mira> /map move "15 ft north"')
    assert "C2" in (await game('mira> :click "3 squares"')).text


async def test_a_piece_that_could_mean_two_things_offers_the_other(game):
    typed = "Dwarf Fighter 3, STR 16, DEX 9, CON 14, 4 terms, Gold 15, AC 18 (mail), Harm 0"
    [doubts] = (await game(f'ann> /character create Bo scores:"{typed}"')).then
    assert "Not kept in full: AC 18 (mail)" in doubts.text.full
    assert (await game("ann> /sheet")).data["scores"]["STR"] == 3
    for label in ("As typed", "Dwarf Fighter 3", "4 terms", "Gold is", "Harm 0/6"):
        await game(f'ann> :click "{label}"')
    await game.refused('ann> :click "Gold is"')
    scores = {"Dwarf Fighter": 3, "STR": 16, "DEX": 9, "CON": 14, "terms": 4, "AC": 18, "Harm": 0}
    assert (await game("ann> /sheet")).data["scores"] == scores
    pack = await game("ann> /gear list")
    assert (pack.data["items"], pack.data["money"]) == ([], 15)


async def test_a_check_may_add_scores_or_dice(game):
    for what, faces, total in (
        ("Arcana+1d4", "10 2", 15),
        ("Arcana - d4 bane +1", "10 2", 12),
        ("Will + Arcana -1", "10", 20),
        ("d20+3", "10", 13),
        ("Arcana [+]", "2 9", 12),
    ):
        assert (await game(f':dice {faces}\nmira> /check "{what}"')).data["totals"] == [total]
    assert (await game(':dice 1 20\nmira> /check "Will+Arcana vs Doc"')).data["margin"] == -9
    assert (await game(':dice 5\nmira> /check "Arcana 8+"')).data["margin"] == 0
    assert (await game(':dice 5\nmira> /check "Arcana +1 forward"')).data["totals"] == [9]


async def test_a_rival_may_roll_another_score(game):
    assert (await game(':dice 1 1\ntom> /check "Will check vs Val Arcana"')).data["margin"] == -2
    assert (await game(":dice 1\ntom> /roll initiative +2")).data["totals"] == [3]


async def test_a_lone_roll_of_the_tables_own_die_is_to_hit(game):
    assert "damage" not in (await game(":dice 15\nmira> /attack Doc weapon:d20+5")).data
    assert (await game(':dice 5\nmira> /attack Doc weapon:"Arcana +2"')).data["totals"] == [10]
    twice = await game(":dice 2 5\nmira> /attack Doc weapon:d6 edge:advantage")
    assert twice.data["damage"] == 5
    assert "“smite” changes nothing" in (await game('mira> /attack Doc weapon:"Sword smite"')).text


async def test_an_attack_shows_its_own_dice_and_takes_more(game):
    attack = 'mira> /attack "Goblin Warrior 1" weapon:'
    hit = await game(f":dice 20 1\n{attack}Sword")
    assert "1d20 (20) + 12 = 32 · Success" in hit.text
    assert "16" not in hit.text
    for way, totals in {"to hit": [24, 7], "damage": [22, 9]}.items():
        await game.refused(f'{attack}"Sword +d4"')
        assert (await game(f':dice 10 2 3\nmira> :click "Sword +d4 {way}"')).data[
            "totals"
        ] == totals
    for way, damage in {"Its dice": 9, "Its total": 12}.items():
        await game.refused(f'{attack}"Sword crit"')
        faces = "2 3" if way == "Its dice" else "2"
        assert (await game(f':dice {faces}\nmira> :click "{way}"')).data["damage"] == damage
    assert (await game(f":dice 10 9\n{attack}Sword damage:d10+4")).data["damage"] == 13
    assert (await game(f":dice 10 1 2\n{attack}Sword damage:d6")).data["damage"] == 7


async def test_a_skill_that_a_sheet_lacks_is_rolled_at_its_ability(game):
    await game('tom> /character edit "Int 2, Wis 3, Passive Perception 13, Cha save 1"')
    for what, total in {"arcana": 12, "perception": 13, "death save": 10}.items():
        assert (await game(f":dice 10\ntom> /roll {what}")).data["totals"] == [total]
    await game('/gm request "Survival DC 12" players:Doc')
    answer = await game(':dice 10\ntom> /check "survival +1"')
    assert (answer.data["margin"], "so Wis" in answer.text) == (2, True)


async def test_healing_reads_the_healers_sheet(game):
    await game('tom> /character edit "Wisdom 3, Healing Word d4+2"')
    for amount, wounds in {"healing word": 23, "d4+wis": 19}.items():
        await game(f'tom> /heal Val amount:"{amount}"')
        assert (await game(':dice 1\n:click "Approve"')).data["wounds"] == wounds


async def test_a_maximum_can_be_raised(game):
    assert "18/44 → 26/52" in (await game('mira> /character edit "max HP +8"')).text
    assert (await game.refused('mira> /character edit "HP +30"')).labels == ["HP 52/52", "HP 56/56"]
    await game("/gear add rope who:Val")
    assert "See the sheet" in (await game.refused("mira> /undo")).labels


def test_coins_of_two_kinds_are_two_things():
    sheet = with_line(FreeSheet(), "Gear: rope, 15 gp 4 sp")
    assert (sheet.money, sheet.items[1].name, sheet.items[1].quantity) == (15, "sp", 4)


async def test_words_after_an_amount_are_not_passed_over(game):
    assert "Arcana -2" in (await game.refused('/damage Val "2 arcana damage"')).labels
    assert (await game(':click "HP"')).data["wounds"] == 28
    assert "Temp HP +5" in (await game.refused('/heal Val "5 temp hp"')).labels
    assert "takes 3 damage" in (await game('/damage Val "7 fire, halved"')).text
    assert "only a label" in (await game('/damage Val "1 and prone"')).text
    assert "is new, beside HP" in (await game('mira> /counter "hitpoints 7"')).text
    assert "only a label" in (await game("mira> /roll 2d8 Arcana")).text


async def test_rolls_add_up_and_keep_their_names(game):
    await game('mira> /character edit "Sneak 2d6, Bow 1d6 piercing"')
    assert (await game(":dice 1 2 3 4\nmira> /roll sword + sneak")).data["totals"] == [13, 13]
    assert "Bow, piercing" in (await game("mira> /roll bow")).text
    assert "is a roll" in (await game.refused('mira> /counter "Bow 3"')).text


async def test_what_a_rule_or_a_saved_roll_will_not_do_is_said(game):
    assert "comes first" in (await game("mira> /saved add Sword d20+7")).text
    assert "With 1d20" in (await game.refused("mira> /odds Arcana+d4")).labels
    assert "has no AC" in (await game("mira> /attack Doc weapon:Sword")).text
    await game("/table rule defence 13")
    assert (await game(":dice 1 1\nmira> /attack Doc weapon:Sword")).data["margin"] == 0
    assert "No score changes" in (await game("/table rule check 3d6")).text


async def test_a_sheets_own_initiative_is_used_in_a_fight(game):
    await game('tom> /character edit "DEX 1, Init +6"\n:dice 5 5 5 5')
    assert "initiative 11" in (await game("/fight start")).text


async def test_the_other_reading_is_for_every_npc_alike(game):
    await game('/npc add Rat count:2 stats:"AC 7 [12], HP 1d4+1"\n:click "AC 12"\n:click "HP 3"')
    assert (await game('/sheet "Rat 2"')).data["scores"] == {"AC": 12, "HP": 3}


async def test_refereed_games_own_up_too(table):
    await table("/table open 3d6")
    made = await table('mira> /character create Al scores:"Sailing 1, Heal 1 (Agility)"')
    assert "Heal stays with Knowledge" in made.text
    assert "Read “Sailing” as Drive" in made.text
    for stats, own in {"Sword 2, Brawl 1": "Brawl 1 (Agility)", "Lore 2": "Lore 2 (Know"}.items():
        await table.refused(f'/npc add "{own[:4]}" stats:"{stats}"')
        assert (await table(f':click "{own}"')).data["scores"][own.split()[0]] < 3
    await table('/npc add Ogre stats:"Size 20, Fight 12"\n:click "It is"\n:click "Fight: 12"')
    ogre = await table("/sheet Ogre")
    assert (ogre.data["scores"]["Fight"], "Object" in ogre.text) == (2, False)
    await table(":server other\n/table open simgens")
    made = await table('/npc add Ann stats:"Wis 4, Int 7, Club 4"')
    assert (made.data["scores"]["Reasoning"], made.data["scores"]["Intuition"]) == (7, 4)
    assert "Club is only a skill" in made.then[0].text.full


async def test_an_edit_never_makes_a_slip_into_something_new(game):
    await game('mira> /character edit scores:"Arcanna 5, Will +1, remove Fort, set Ref to 2"')
    await game('mira> :click "I meant Arcana"\nmira> :click "Will 9"')
    scores = {"HP": 18, "Ref": 2, "Will": 9, "Arcana": 5}
    assert (await game("mira> /sheet")).data["scores"] == scores
    await game.refused('mira> /character edit "Sword +13"')
    await game('mira> :click "Sword d20"')
    assert (await game(":dice 1 1\nmira> /roll Sword")).data["totals"] == [14, 5]
    assert (await game.refused('mira> /character edit "HP -3 fire"')).labels[0] == "HP -3"


@pytest.fixture
async def moves(table):
    await table("""/table open freeform setting:2d6
        mira> /character create Kit scores:"STR 2, DEX 1, HP 4/21, Armor 2, Damage d8, Hack 2d6+STR"
        /gear add "rations (5 uses, 1 weight), 9 coins" who:Kit
        /npc add Goblin stats:"Spear (d6 damage) 9 HP 1 Armor"
    """)
    return table


@pytest.mark.parametrize(
    ("typed", "total", "outcome"),
    [
        ("2d6+STR", 9, "Mixed"),
        ("2d6+3 parley", 10, "Hit"),
        ("Hack", 9, "Mixed"),
        ("+DEX", 8, "Mixed"),
        ("+3", 10, "Hit"),
        ("Defy Danger +DEX +2", 10, "Hit"),
        ("defy danger with dex", 8, "Mixed"),
        ("STR bend bars +1 forward", 10, "Hit"),
        ("+dex to pick the lock", 8, "Mixed"),
        ("-1", 6, "Miss"),
        ("+2 spout lore", 9, "Mixed"),
        ("+1 str", 10, "Hit"),
        ("2d6 damage", 7, None),
        ("2d6*2", 14, None),
        ("b[2d6]+1", 5, None),
        ("w[2d6]", 3, None),
    ],
)
async def test_a_move_names_its_outcome_however_it_is_typed(moves, typed, total, outcome):
    rolled = await moves(f':dice 3 4\nmira> /roll "{typed}"')
    assert (rolled.data["totals"], rolled.data.get("outcome")) == ([total], outcome)


@pytest.mark.parametrize("typed", ["defy danger dex", "+dex", "2d6+dex"])
async def test_a_move_answers_a_call_for_its_score(moves, typed):
    await moves("/gm request DEX")
    assert "answers the GM's call" in (await moves(f'mira> /roll "{typed}"')).text


@pytest.mark.parametrize("typed", ["dex", "+dex", "defy danger dex"])
async def test_a_score_answers_a_call_for_its_move(moves, typed):
    await moves('/gm request "defy danger with DEX"')
    assert "answers the GM's call" in (await moves(f'mira> /roll "{typed}"')).text


@pytest.mark.parametrize("typed", ["lose hp", "defy danger str dex", "defy danger dex plus rope"])
async def test_words_that_may_change_a_move_are_asked_about(moves, typed):
    assert (await moves.refused(f'mira> /check "{typed}"')).labels


async def test_damage_moves_hp_that_is_added_beside_the_templates_harm(moves):
    await moves('tom> /character create Aldo\ntom> /character edit "HP 21"')
    assert "HP 18/21" in (await moves("/damage Aldo 3")).text


async def test_add_is_not_part_of_a_counters_name(moves):
    await moves('mira> /counter "add hold 2"')
    assert (await moves('mira> /counter "add hold 1"')).data["value"] == 3
    assert "add" not in (await moves('/counter "add The Drowning 0/6"')).text


@pytest.mark.parametrize("weapon", ["STR", "Hack"])
async def test_a_move_deals_the_sheets_damage_less_armour(moves, weapon):
    missed = await moves(f":dice 1 1\nmira> /attack Goblin weapon:{weapon}")
    assert (missed.data["outcome"], missed.labels) == ("Miss", [])
    hit = await moves(f":dice 5 5 6\nmira> /attack Goblin weapon:{weapon}")
    assert (hit.data["outcome"], hit.data["damage"]) == ("Hit", 6)
    await moves(":dice 3\n/attack Kit who:Goblin")
    assert "HP 3/21" in (await moves("mira> :click Apply less armour")).text


async def test_a_night_in_camp(moves):
    assert "(1 use, 1 weight)" in (await moves('mira> /gear drop "1 ration"')).text
    await moves('mira> /gear drop "2 uses of rations"')
    assert "rations (2 uses, 1 weight)" in (await moves("mira> /gear list")).text
    assert "only" in (await moves.refused('mira> /gear drop "3 rations"')).text
    assert "(2 uses" in (await moves("mira> /gear drop rations")).text
    assert "14/21" in (await moves("/heal party amount:half")).text
    assert "14/21 → 14/23" in (await moves('mira> /character edit "max HP 23"')).text
    assert "has 7 coins" in (await moves('/gear buy "lamp for 2 coins" who:Kit')).text


async def test_a_template_of_bare_names_is_asked_about(moves):
    await moves.refused('/table rule name:template value:"STR, DEX, HP"')
    assert "STR 0, DEX 0, HP 10/10" in (await moves(":click Scores")).text


async def test_an_order_in_an_edit_is_carried_out(game):
    async def edited(line):
        return (await game(f'mira> /character edit "{line}"')).text

    assert "· Mace none → d20 + 3; 1d4" in await edited("add Mace +3 to hit, 1d4")
    assert "Mace d20 + 3; 1d4 → none, Flail none → d20" in await edited("rename mace to Flail")
    assert "already" in (await game.refused('mira> /character edit "rename Flail to Sword"')).text
    await game.refused('mira> /character edit "level up"')
    await game("mira> :click Level 2")
    assert "Level 2 → 3" in await edited("level up")


@pytest.mark.parametrize("name", ["Mace +1:", "Mace +1", "+1 Mace", "+1 Mace:", "Mace (+1)"])
async def test_a_magic_weapon_keeps_its_plus_in_its_name(game, name):
    reply = await game(f'mira> /character edit "{name} +6 to hit, 1d6+4"')
    assert "(+1) none → d20 + 6; 1d6+4" in reply.text


async def test_a_new_counter_goes_to_the_players_named_before_it(game):
    assert "Doc · XP 75" in (await game('/counter "everyone XP +75"')).text
    assert "Val · Grit 1" in (await game('/counter "Val Grit 1"')).text
    assert (await game('/counter "All clear 0/4"')).text.startswith("All clear")


async def test_a_call_is_answered_by_either_form_of_an_ability(game):
    await game("""mira> /character edit "INT 1"
        tom> /character edit "Intelligence 2"
        /gm request INT difficulty:15
    """)
    assert (await game(":dice 13\ntom> /check int")).data["success"]


@pytest.mark.parametrize(
    "typed", ["d20+3 adv hide dc 15", "d20+3 hide with advantage", "d20+3 adv hide"]
)
async def test_advantage_and_a_dc_are_read_beside_a_label(game, typed):
    rolled = await game(f':dice 2 12\nmira> /roll "{typed}"')
    assert rolled.data["totals"] == [15]
    assert "· hide:" in rolled.text
    assert rolled.data.get("success", False) == ("dc" in typed)


@pytest.mark.parametrize("rest", ["sword adv", "with my sword with advantage", "adv"])
async def test_an_attack_takes_its_weapon_and_edge_from_one_line(game, rest):
    hit = await game(f':dice 1 10 3\nmira> /attack "Goblin Warrior 1 {rest}"')
    assert hit.data["totals"] == [22, 7]


async def test_a_price_may_follow_its_thing(game):
    priced = (await game('/gear price "shield 10gp, rope 50 ft for 2 gold"')).text
    assert "shield is 10 coins" in priced
    assert "rope 50 ft is 2 coins" in priced
    await game.refused('/gear price "torch 5 sp"')
    assert "torch is 5 coins" in (await game(":click 5 coins")).text


async def test_words_after_a_counters_value(game):
    assert (await game('/counter "XP +1 party"')).text.count("XP 1") == 2
    asked = await game.refused('/counter "torch 60 minutes"')
    assert asked.labels == ["torch 60", "torch minutes 60"]
    assert (await game(":click torch 60")).data["value"] == 60


@pytest.mark.parametrize("purpose", ["to stay awake", "for a ward", "cast Light", "vs poison gas"])
async def test_a_purpose_may_follow_a_dc(game, purpose):
    assert (await game(f':dice 7\nmira> /check "Will dc 15 {purpose}"')).data["margin"] == 0
    await game(f'/gm request "everyone Will check DC 14 {purpose}"')
    assert (await game(":dice 7\nmira> /check Will")).data["margin"] == 1


async def test_an_edge_may_follow_a_purpose(game):
    rolled = await game(':dice 2 7\nmira> /check "Will to stay awake adv"')
    assert rolled.data["totals"] == [15]


async def test_secret_after_a_comma_is_no_label(game):
    assert (await game('/roll "1d6 random encounter, secret"')).private


@pytest.fixture
async def crew(table):
    await table("""/table open freeform setting:"highest die"
        mira> /character create Vey scores:"Prowl 2, Hunt 1, Sway 1, Harm 0/4, Stress 3/9"
    """)
    return table


@pytest.mark.parametrize(
    ("typed", "dice", "total"),
    [
        ("/roll 3d", "1 5 2", 5),
        ('/roll "2 dice gather information"', "4 3", 4),
        ('/roll "1d +1d"', "4 3", 4),
        ("/roll 1d+1", "4 3", 4),
        ('/roll "2d secret"', "4 3", 4),
        ("/roll 0d", "6 4", 4),
        ("/roll 2d6kh1", "4 3", 4),
        ("/check 2", "4 3", 4),
    ],
)
async def test_a_count_of_dice_is_the_tables_pool(crew, typed, dice, total):
    rolled = await crew(f":dice {dice}\nmira> {typed}")
    assert (rolled.data["totals"], rolled.data["outcome"]) == ([total], "Partial")


async def test_dice_with_their_sides_are_still_a_sum(crew):
    rolled = await crew(":dice 4 3\nmira> /roll 2d6")
    assert rolled.data["totals"] == [7]
    assert "outcome" not in rolled.data


@pytest.mark.parametrize(
    ("order", "done"),
    [
        ("remove Prowl, Hunt and Sway", "Sway 1 → none"),
        ("add a dot in Hunt", "Hunt 1 → 2"),
        ("add a dot in Wreck", "Wreck none → 1"),
        ("Prowl +1", "Prowl 2 → 3"),
        ("lower Prowl by 1", "Prowl 2 → 1"),
        ("mark 1 xp", "xp none → 1"),
        ("mark 1 xp, take 2 stress", "5/9"),
        ("clear 9 stress", "0/9"),
        ("add 2 daggers", "daggers"),
        ("my vice is gambling", "vice none → “gambling”"),
        ("Tier II", "Tier none → 2"),
    ],
)
async def test_an_order_is_carried_out_and_not_written_down(crew, order, done):
    assert done in (await crew(f'mira> /character edit "{order}"')).text


async def test_an_order_about_something_missing_is_asked_about(crew):
    assert "take 1 Harm" in (await crew.refused('mira> /character edit "take 1 damage"')).labels


@pytest.mark.parametrize(
    ("typed", "value"),
    [("take 1 stress", 4), ("stress+3", 6), ("tick stress", 4), ("stress clear", 0)],
)
async def test_a_step_may_stand_either_side_of_a_counter(crew, typed, value):
    assert (await crew(f'mira> /counter "{typed}"')).data["value"] == value


async def test_a_clock_is_made_in_one_line(crew):
    assert (await crew('/counter "Alarm 6 segment clock"')).data["most"] == 6


async def test_a_level_in_brackets_is_the_conditions_level(crew):
    added = await crew('mira> /condition add "Slashed arm (level 2)"')
    assert added.data["conditions"] == ["slashed arm"]


async def test_a_tier_stays_out_of_an_npcs_name(crew):
    assert "Inspector Rell ·" in (await crew('/npc add "Inspector Rell (Tier 3)"')).text


@pytest.mark.parametrize(
    "typed", ["Prowl risky standard", "Prowl (desperate, great effect)", "Hunt +1d assist from Bo"]
)
async def test_stakes_and_an_extra_dies_source_only_describe_a_check(crew, typed):
    assert "Partial" in (await crew(f':dice 4 3\nmira> /roll "{typed}"')).text


async def test_an_article_after_and_begins_another_thing(crew):
    assert "is one thing" not in (await crew('/gear loot "a jade idol and the ledger"')).text


async def test_a_score_of_two_letters_ends_an_npcs_name(game):
    assert "Bandit 3 · HP 5/5" in (await game('/npc add "3 Bandits AC 12, HP 5"')).text


@pytest.fixture
async def coterie(table):
    await table("""/table open freeform setting:successes
        mira> /character create Lena scores:"Dexterity 2, Brawl 1, Health 5/5, Hunger 2/5"
        /npc add Razor
    """)
    return table


@pytest.mark.parametrize(
    "typed", ["dex + brawl to break free", "Dexterity+Brawl what do I see", "dex + brawl hit him"]
)
async def test_a_purpose_may_follow_a_sum_of_scores(coterie, typed):
    assert (await coterie(f':dice 9 8 1\nmira> /roll "{typed}"')).data["totals"] == [2]


async def test_a_reason_may_follow_the_modifier_of_a_sum(coterie):
    rolled = await coterie(':dice 9 8 1 8\nmira> /roll "dex+brawl +1 blood surge"')
    assert rolled.data["totals"] == [3]


@pytest.mark.parametrize("typed", ['Razor weapon:"dex + brawl"', '"razor dex+brawl"'])
async def test_an_attack_may_pool_two_scores(coterie, typed):
    attack = await coterie(f":dice 9 8 1\nmira> /attack {typed}")
    assert attack.data["totals"] == [2]
    assert "damage" not in attack.data


async def test_a_difficulty_may_be_in_successes(coterie):
    rolled = await coterie(':dice 9 1\nmira> /check Dexterity difficulty:"2 successes"')
    assert rolled.data["success"] is False


@pytest.mark.parametrize(("way", "total"), [("Each die", 1), ("Their total", 9)])
async def test_a_pool_compared_with_one_face_asks_what_is_compared(coterie, way, total):
    await coterie.refused('/table rule check "(score)d10 >= 6"')
    rolled = await coterie(f':click "{way}"\n:dice 7 2\nmira> /check Dexterity')
    assert rolled.data["totals"] == [total]


@pytest.mark.parametrize(
    ("step", "value"),
    [("down 1", 1), ("up by 2", 4), ("up", 3), ("minus 2", 0), ("down to 1", 1), ("now 4", 4)],
)
async def test_a_step_in_words_may_follow_a_counters_name(coterie, step, value):
    assert "Hunger" in (moved := await coterie(f'mira> /counter "hunger {step}"')).text
    assert moved.data["value"] == value


async def test_a_sum_in_a_saved_rolls_name_is_asked_about(coterie):
    asked = await coterie.refused('mira> /saved add "punch dex + brawl" dice:7d10')
    assert "Which roll should be saved?" in asked.text


async def test_a_typed_sum_answers_a_request_that_gave_its_purpose(coterie):
    await coterie('/gm request "dex + brawl to escape"')
    assert "Everyone has rolled" in (await coterie('mira> /roll "dex + brawl"')).text


@pytest.mark.parametrize("line", ["persuasion to haggle", "sleight of hand to pick his pocket"])
async def test_a_purpose_may_follow_a_skill_that_the_sheet_lacks(game, line):
    await game('mira> /character edit "Dexterity 3, Charisma 2"')
    assert "Not on the sheet" in (await game(f'mira> /check "{line}"')).text


async def test_a_class_and_its_level_are_no_score(game):
    await game('mira> /character edit "High elf wizard level 1"')
    assert "Class" in (await game("mira> /sheet")).text


async def test_abilities_in_short_are_said_to_be_read_as_modifiers(server):
    await server.gm.types("/table open freeform setting:d20")
    await server.tom.types("/character create Doc")
    await server.tom.types("/character edit str 16, dex 12, con 15")
    assert "I read str 16 as +3" in server.tom.sees()
