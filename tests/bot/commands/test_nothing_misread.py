"""Words in a play command are acted on, remarked on or asked about, in either game."""

import pytest

from rules.quantities import split_quantity


@pytest.fixture(params=["simgens", "3d6"])
async def camp(table, request):
    await table(f"""/table open {request.param}
        mira> /character create Mira scores:Strength {"5" if request.param == "simgens" else "11"}
        /gear add who:Mira item:sword, bow, 12 arrows, rope, 900 coins
        /npc add name:Guard count:3 gear:spear
        /npc add name:Rusk gear:dagger""")
    return table


async def says(table, cases):
    for line, words in cases.items():
        assert words.lower() in (await table(line)).text.lower(), line


async def asks(table, cases):
    for line, label in cases.items():
        assert label in (await table.refused(line)).labels, line


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("One Ring", (1, "One Ring")),
        ("A Study in Scarlet", (1, "A Study in Scarlet")),
        ("twenty-five arrows", (25, "arrows")),
        ("half a dozen flasks of oil", (6, "flasks of oil")),
        ("two hundred gold", (200, "gold")),
        ("one dagger", (1, "dagger")),
        *((name, (1, name)) for name in ("two handed swords", "ten foot poles", "nine tails whip")),
    ],
)
def test_a_count_in_words(typed, read):
    assert split_quantity(typed) == read


async def test_gear_is_counted_and_never_named_for_its_count(camp):
    add = "/gear add who:Mira item:"
    await says(
        camp,
        {
            f"{add}a dozen nails": "nails ×12",
            f"{add}pegs 20, none": "gains pegs ×20.",
            f"{add}a pair of daggers": "dagger ×2",
            f":dice 4\n{add}1d6 candles": "×4",
            f"{add}twig. 2k gold. 5g": "twig and 2,005",
            f"{add}9 gold worth of gems": "gains 9 gold worth of gems.",
            f"{add}string and bell": "is one thing",
            f"{add}picks and 30 feet of twine": "gains picks and 30 feet of twine.",
            "mira> /gear drop picks": "parts with picks.",
            "/gear add whistle to Mira": "Mira gains whistle.",
            "mira> /gear drop arrows": "that is one",
            "mira> /gear drop half my arrows": "arrows ×5",
            "mira> /gear drop the arrows": "arrows ×6",
            "mira> /gear drop r": "Read “r” as Rope",
            "mira> /gear buy toy sword": "as a real sword",
        },
    )
    await asks(
        camp,
        {
            f"{add}quiver of 20 arrows": "quiver, 20 arrows",
            f"{add}a few coins": "5 coins",
            f"{add}sword spear dagger": "sword, spear, dagger",
            f"{add}sword whistle rope": "sword, whistle, rope",
            f"{add}dagger or club": "club",
            f"{add}50 xp": "Keep “50 xp”",
        },
    )
    await camp.refused(f"{add}sword (silver)")
    await camp("/gear buy who:Mira item:tin sword (plain) price:1")
    assert "\ntin sword\n" in (await camp("mira> /gear list")).text.lower()
    await camp("mira> /gear give to:Rusk item:all my money")
    assert (await camp("mira> /gear list")).data["money"] == 0


async def test_bodies_are_never_laid_out_as_treasure(camp):
    await says(
        camp,
        {
            "/gear loot the bodies": "nobody in this scene has fallen",
            "/damage who:Guard 2 amount:99\n/gear loot the dead guard": "found on Guard 2:",
            "/gear loot Rusk's body, 3 pearls": "found on Rusk: pearls ×3 and dagger",
            "mira> /gear loot take all pearls": "Mira takes pearls ×3",
        },
    )


async def test_some_of_a_group(camp):
    for who, hurt in {
        "Guard 1 and 3": "13",
        "Guards 2-3": "23",
        "guards but Guard 2": "13",
    }.items():
        text = (await camp(f"/damage who:{who} amount:1")).text
        assert "".join(n for n in "123" if f"Guard {n}" in text) == hurt


async def test_an_instruction_is_never_a_silent_label(camp):
    await says(
        camp,
        {
            "/damage who:Mira amount:1 minus armour": "armour stops",
            "/damage who:Mira amount:1 per round": "happens once",
            "/condition add Mira poisoned for an hour": "Mira is poisoned (1 hour)",
            "/condition add guards stunned (2 rounds)": "Guard 3 are stunned (2 turns)",
            "/condition add Guard 1 no longer stunned": "Guard 1 is no longer stunned",
            "/condition add weary 2 for 3 who:Mira\n/condition add weary +1 who:Mira": "weary 3 (3",
            "/condition remove weary 1 who:Mira": "weary 2",
            "/condition add weary -2 who:Mira": "no longer weary",
            "/condition add Rusk dead": "only a label",
            ":dice 3\n/time pass 1d6 hours": "\n3 hours later",
            "/time pass 2 hours hours:2": "2 hours later",
        },
    )
    assert "only a label" in (await camp.refused("/damage who:Mira amount:2 to Rusk")).text
    await asks(camp, {"/condition add fast asleep who:Mira": "asleep"})
    await asks(camp, {"/time rest 8": "The night", "/condition add stuned who:Mira": "stunned"})
    assert (await camp(":click Keep")).data["conditions"][-1] == "stuned"


async def test_an_attack_in_one_line(camp):
    await asks(camp, {"mira> /attack nearest guard": "Guard 3"})
    await camp("/map new 9x9\n/map move who:Mira to:A1\n/map move who:Guard 1 to:H8")
    await camp("/map move who:Guard 2 to:A4")
    text = (await camp("mira> /attack shoot the nearest guard +2")).text
    assert "Guard 2" in text
    assert "Bow" in text
    assert "no range is measured for Guard 3 and Rusk" in (await camp("/fight start")).text


async def test_what_is_typed_in_an_npcs_name(camp):
    await says(
        camp,
        {
            "/npc add a dozen rats": "rat 12",
            ":dice 2\n/npc add 1d6 bats": "bat 2",
            "/npc add 2 thugs with clubs": "club",
            "/npc add Ogre Strength 14": "Ogre ·",
            "/npc add Agent 47": "Agent 47 ·",
        },
    )
    await asks(camp, {"/npc add Cook (2)": "Cook ×2", "/npc add Bill and Ted": "Add Ted"})
    await says(camp, {":click Add Bill": "Bill ·", ":click Add Ted": "Ted ·"})


async def test_simgens_spells_skills_and_declarations(table):
    await table("""/table open simgens setting:fantasy
        /npc add name:Ash stats:Magic 9 gear:sword, bow
        /npc add name:Rusk""")
    learn = "/magic learn who:Ash level:1 name:"
    await says(
        table,
        {
            f"{learn}Zap effect:deals 3 fire damage": "3 damage",
            f"{learn}Drowse effect:they sleep": "not the setting's Drowse",
            "/setting add list:weapons name:Dart details:DF 2, range 30 ft": "as 10, since range",
            "/magic cast Zap who:Ash": "nobody is affected",
            "/improve learn who:Ash skill:Climbing and Stealth fee:0": "and Stealth 1",
            "/fight start\n/fight declare who:Ash do:shoot Rusk": "attack Rusk, with Bow",
            "/fight declare who:Ash do:kick the door": "kick the door",
        },
    )
    await asks(table, {f"{learn}Bolt effect:2d6 damage": "Deals 4"})


async def test_a_remark_beside_a_secret_is_for_the_asker_alone(table):
    await table("""/table open freeform
        mira> /character create Mira scores:Strength 3, HP 9/9
        /npc add Guard stats:"Strength 3, Sword d20+3; d8"
        /gm request Strength visibility:secret""")
    for line, typed in {
        "/attack Mira who:Guard damage:3d6+7": "3d6+7",
        '/check "Strength +d4 cursed" who:Guard': "cursed",
    }.items():
        reply = await table(line)
        assert typed not in reply.reply.text.full
        assert [typed in it.text.full for it in reply.then if it.private] == [True]
    assert (
        "blessed"
        in (await table("mira> /check Strength +d4 blessed visibility:public")).reply.text.shown
    )


async def test_what_is_done_with_a_pile_is_never_laid_on_it(camp):
    await says(
        camp,
        {
            "/gear loot split shield, share certificate, 9 coins": "found: split shield",
            "mira> /gear loot split the coins": "shared out",
            "mira> /gear loot grab the split shield": "Mira takes split shield",
            "mira> /gear loot stash the rest": "into the stash: share certificate",
            "mira> /gear stash put the rope in": "Mira puts rope",
            "mira> /gear stash take the rope out": "Mira takes rope",
            "mira> /gear stash 8 coins\nmira> /gear stash share out the money": "shared out",
            "/gear loot anvil\n/gear loot leave the rest": "left behind: anvil",
        },
    )
    parts = ("split 5 gp", "leave the axe", "split half the gold", "share with Rusk")
    await asks(camp, {f"/gear loot {each}": "See the loot" for each in parts})


async def test_a_payment_goes_to_whoever_is_named(camp):
    await says(
        camp,
        {
            "mira> /gear money give 5 to Rusk": "Mira gives Rusk 5",
            "mira> /gear money pay Rusk 2 coins for the rooms": "Mira gives Rusk 2",
            "mira> /gear money donate 5 to the chapel": "Mira spends 5",
            "mira> /gear money tip the barmaid 1": "Mira spends 1",
        },
    )
    await asks(camp, {"mira> /gear money give me 5": "+5"})


async def test_a_night_may_say_where_it_is_spent(camp):
    places = ("overnight at the inn", "the night in town", "until dawn by the fire")
    await says(camp, {f"/time rest {each}": "rest for the night" for each in places})


async def test_a_player_who_names_what_is_in_the_loot_takes_it(camp):
    await camp("/gear loot 2 healing potions, idol")
    await says(
        camp,
        {
            "mira> /gear loot healing potion": "Mira takes healing potion",
            "mira> /gear loot crown": "would loot crown",
            "/gear loot idol": "Found: idol",
        },
    )


@pytest.mark.parametrize(
    "figures",
    [" hp 6 bite 2d6", ", bite 2d6, 6 hp, speed 14", " 6hp bite 2d6", " with 6 health"],
)
async def test_health_and_attacks_are_no_part_of_an_npcs_name(table, figures):
    await table("/table open 3d6")
    said = (await table(f"/npc add guard dog{figures}")).text
    assert "guard dog · 6/6" in said
    assert ("Teeth · 2d6" in said) == ("bite" in figures)
