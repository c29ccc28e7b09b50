import pytest


@pytest.mark.parametrize(
    ("defense", "faces", "damage"),
    [
        ("none", "6 6 3", 0),
        ("none", "3 3 3  5 5 4", 5),
        ("parry", "3 3 3  3 3 3  3 3 3", 0),
        ("parry", "3 3 3  3 3 3  4 4 3", 2),
        ("parry", "3 3 3  4 3 3  6 6 6", 9),
    ],
)
async def test_the_gm_settles_an_attack_at_once(party, defense, faces, damage):
    seen = await party(f":dice {faces}\n/attack Guard who:Mira defense:{defense}")
    assert seen.data["damage"] == damage
    assert not party.dispatcher.host.dice.faces
    assert (await party("/sheet Guard")).data["wounds"] == damage


async def test_a_player_defends_with_a_tap_and_the_gm_can_undo_it(party):
    seen = await party(":dice 3 3 3\n/attack Mira who:Guard")
    assert "a parry has a 62.5% chance" in seen.text
    await party.refused("bo> :click Parry")
    await party.restart()
    seen = await party(":dice 6 6 6 3 3 3\nmira> :click Parry")
    assert (seen.data["damage"], seen.data["status"]) == (10, "incapacitated")
    assert "Parry" in (await party("/undo")).labels
    assert (await party("mira> /sheet")).data["wounds"] == 0


async def test_a_good_dodge_rolls_no_damage(party):
    seen = await party(":dice 3 3 3 2 2 3 6\n/attack Guard who:Mira weapon:bow defense:dodge")
    assert (seen.data["damage"], list(party.dispatcher.host.dice.faces)) == (0, [6])


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("mira> /attack Guard defense:none", "chooses their own"),
        ("/attack Guard who:Mira defense:dodge", "cannot be met with a dodge"),
        ("mira> /attack Guard weapon:sword range:2", "reach of 1"),
        ("mira> /attack Guard weapon:bow range:61", "range of 60"),
        ("mira> /attack Guard weapon:musket", "has no Musket"),
        ("mira> /attack Mira", "Name someone else"),
        ('mira> /attack "Guard, Mira"', "several targets"),
        ('mira> /attack Guard circumstances:"ignore armor"', "Only this table's GM"),
        ("mira> /attack Guard circumstances:uphill", "no circumstance"),
        ("mira> /attack Guard range:far", "not a distance"),
        ("mira> /attack Guard difficulty:tricky", "no difficulty"),
        ("mira> /attack Guard weapon:sword range:2 force:true", "force"),
    ],
)
async def test_refusals(party, line, reason):
    assert reason in (await party.refused(line)).text


async def test_the_gm_can_force_an_attack_and_ignore_armour(party):
    await party.refused(
        '/attack Guard who:Mira weapon:sword range:5 defense:none circumstances:"ignore armour"'
    )
    assert (await party(":dice 3 3 3 1 1 1\n:click Force it")).data["damage"] == 4


async def test_a_rider_is_held_to_ride(party):
    seen = await party("mira> /fight mount\n:dice 6 6 6\nmira> /attack Guard")
    assert "needing 12 or less" in seen.text
    assert "needing 14 or less" in (await party("mira> /fight mount\nmira> /attack Guard")).text


async def test_a_blast_has_separate_dodges_and_then_one_damage_roll(party):
    await party('/npc add "Guard 2"\n/gear add grenade who:Mira\n:dice 3 3 3')
    await party('mira> /attack "Guard, Mira" weapon:grenade range:8')
    first = await party("/fight defend none who:Guard")
    second = await party(':dice 6 6 6\n/fight defend dodge who:"Guard 2"')
    assert "Guard 2 is caught in the blast" in second.text
    assert first.data == second.data == {"hit": True, "damage": 0, "pending": True, "range": 8}
    await party.restart()
    last = await party(":dice 1 1 1 2 2 2 2 1\nmira> :click Dodge")
    assert "Mira dodges" in last.text
    wounds = [
        (await party(f'/sheet "{who}"')).data["wounds"] for who in ("Guard", "Guard 2", "Mira")
    ]
    assert wounds == [9 - 5, 9, 0]
    assert "Grenade" not in (await party("mira> /gear list")).data["items"]


BLAST = """/npc add "Guard 2"
/gear add grenade who:Mira
:dice 3 3 3
mira> /attack "Guard, Mira" weapon:grenade"""


async def test_the_gm_answers_a_blast_for_all_the_npcs_in_one_tap(party):
    assert (await party(BLAST)).labels.count("Dodge") == 1
    await party.refused("mira> :click All dodge")
    seen = await party(":dice 1 1 1 6 6 6\n:click All dodge")
    assert "Guard dodges Mira's Grenade" in seen.text
    seen = await party(":dice 1 1 1 1 1\nmira> :click Take it")
    assert "Guard 2 takes 5" in seen.text
    assert seen.data["damage"] == 5 + 5


async def test_or_for_each_by_itself(party):
    seen = await party(f"{BLAST}\n:click One by one")
    assert seen.labels.count("Dodge") == 2
    assert "Guard 2 is caught" in (await party(":click Take it")).text


async def test_calling_off_a_blast_frees_everyone_in_it_and_nobody_else(party):
    await party(f":dice 3 3 3\n/attack Mira who:Guard\n{BLAST}\n:click GM: Call off")
    assert "called off" in (await party.refused("mira> :click Dodge")).text
    await party(":dice 1 1 1 1 1 1\nmira> /fight defend parry")
    assert "No attack is waiting" in (await party.refused("/fight defend none")).text


async def test_a_range_beyond_the_weapon_in_hand_takes_one_that_reaches(party):
    assert "Long Bow" in (await party(":dice 6 6 6\nmira> /attack Guard range:20")).text
    await party('/npc add Raider gear:"grenade, musket"\n:dice 6 6 6')
    assert "Musket" in (await party("/attack Mira who:Raider")).text


async def test_a_blast_passes_over_someone_who_was_deleted_in_it(party):
    await party('/gear add grenade who:Mira\n:dice 3 3 3\nmira> /attack "Guard, Mira" weapon:gren')
    await party("/fight defend none who:Guard\n/character delete Guard\n:click Delete")
    assert (await party(":dice 1 1 1 1 1\nmira> :click Take it")).data["damage"] == 5


async def test_a_blast_falls_when_the_last_to_answer_is_deleted(party):
    await party('/gear add grenade who:Mira\n:dice 3 3 3\nmira> /attack "Guard, Mira" weapon:gren')
    await party("mira> :click Take it\n/character delete Guard\n:dice 1 1 1 1 1")
    assert "Mira takes 5" in (await party(":click Delete")).text
    assert "No attack is waiting" in (await party.refused("/fight defend none")).text


async def test_a_hopeless_defence_is_not_asked_for(party):
    seen = await party('/npc add Oaf stats:"Agility 8"\n:dice 3 3 3 1 1 1\nmira> /attack Oaf')
    assert seen.data["damage"] == 4


@pytest.mark.parametrize(
    ("options", "needed", "spaces"),
    [
        ("range:60m", 11, 30),
        ('range:"30 Spaces" cover:2', 9, 30),
        ('range:"100 ft" modifier:-1', 11, 16),
    ],
)
async def test_options_as_people_type_them(party, options, needed, spaces):
    seen = await party(f":dice 6 6 6\nmira> /attack Guard {options}")
    assert f"needing {needed} or less" in seen.text
    assert seen.data["range"] == spaces


async def test_a_gun_in_hand_is_fired_before_a_dagger_is_thrown(party):
    await party('/npc add Merc gear:"dagger, smg"\n:dice 6 6 6 6 6 6')
    assert "with SMG" in (await party("/attack Mira who:Merc range:5")).text
    await party("/attack Mira who:Merc range:5 weapon:dagger")
    assert "with SMG" in (await party(":dice 6 6 6\n/attack Mira who:Merc")).text


async def test_an_attack_reads_as_a_hit_or_a_miss(party):
    seen = await party(":dice 6 6 6\n/attack Mira who:Guard")
    assert seen.text == "Guard misses Mira with Medieval Sword\nGuard rolled 18 to hit"
    seen = await party(":dice 3 3 3\nmira> /attack Guard\n:dice 6 6 6 6 6 3\n:click Parry")
    assert seen.text.splitlines() == [
        "Guard takes 6 from Mira's Medieval Sword · badly hurt",
        "Mira rolled 9 to hit, needing 14 or less · Guard rolled 18 to parry",
    ]
    working = (await party("mira> :click Working")).text
    assert "(Agility 12, Fight +2) · Hit by 5 · 90.7% chance to hit" in working
    assert "Steel Mail stops" not in working
    assert "Steel Mail stops 10" in (await party(":click Working")).text


async def test_two_weapons_give_two_attacks_outside_a_fight_too(party):
    await party('/npc add Twin gear:"sword, dagger"\n:dice 2 3 3 2 3 3')
    await party('/attack Mira who:Twin circumstances:"two weapons"')
    second = await party(":click Second attack: Dagger")
    assert second.text.startswith("Twin misses Mira with Dagger")
    assert second.labels == ["Working", "GM view"]


async def test_an_object_cannot_defend_and_breaks_at_its_size(party):
    await party('/npc add Door stats:"100 lb"')
    blow = ":dice 3 3 3 3 3 3\nmira> /attack Door weapon:kick"
    assert "broken" in (await party(blow)).text
    assert "destroyed" in (await party(blow)).text
    await party.refused("/attack Mira who:Door")


async def test_npcs_can_parry_by_themselves(party):
    await party('/table rule "npc parries" value:on\n:dice 3 3 3 3 3 3 1 1 1')
    assert "Guard parries" in (await party("mira> /attack Guard")).text


async def test_autocomplete(party):
    weapons = await party.suggestions("mira> /attack Guard", "weapon")
    assert weapons == ["Medieval Sword", "Long Bow", "Fist", "Kick"]
    line = 'mira> /attack Guard circumstances:"aim, half"'
    offered = await party.suggestions(line, "circumstances")
    assert offered == ["aim, half", "aim, half cover", "aim, half size"]
    assert await party.suggestions("mira> /check climb difficulty:c", "difficulty") == [
        "Challenging"
    ]
