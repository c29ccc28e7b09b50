"""The pages of /rules for this game, in our own words."""

from bot.services.game import Topic

TOPICS = (
    Topic(
        "Checks",
        "Resolution",
        "Roll 3d6 and succeed on the target or less. The target is a characteristic, plus a skill "
        "if one applies, plus the difficulty: **Simple** 0, **Average** −3, **Challenging** −6 or "
        "**Difficult** −9. An untrained skill adds nothing and costs nothing. There are no "
        "criticals. Poison and disease test Endurance, and mental strain tests Willpower.\n"
        "`/check climb difficulty:average`",
        "The book promises automatic success and never defines it. Here, a roll no higher than "
        "the skill's level succeeds whatever the penalties.",
        ("automatic_success",),
    ),
    Topic(
        "Characters",
        "Characteristics; Optional Characteristics",
        "The eight characteristics start at a racial base, 7 for humans. Either add 1d6 to each, "
        "or share out 28 points. Luck, Magic and Status are rolled on 3d6 if the table uses them, "
        "and Status is also starting money. You can lift Strength × Strength pounds.\n"
        "`/character create`",
        "The book caps each purchase at +3, which leaves 4 of the 28 points with nowhere to go. "
        "We cap it at +6, the best that a die can give.",
        ("point_cap", "luck", "magic", "status"),
    ),
    Topic(
        "Skills",
        "Skills",
        "A new character has 3 skill points, a level each, to place freely.\n"
        "**Agility:** Climb, Dance, Fight, Ride, Shoot, Sneak, Tumble\n"
        "**Charisma:** Act, Lead, Sell\n**Endurance:** Sing, Swim\n"
        "**Knowledge:** Analyze, Design, Fabricate, Heal, Manage, Repair, Research\n"
        "**Perception:** Drive, Farm, Forage, Play, Watch\n"
        "Note a speciality in brackets: `Fight 2 (swords)`. The GM may make a roll outside it "
        "harder. While you are mounted (`/fight mount`), Fight and Shoot count for no more than "
        "your Ride.",
    ),
    Topic(
        "Traits",
        "Physiological Differences",
        "**Fast:** run at three times Speed.\n**Natural Armour:** as much as Strength.\n"
        "**Natural Weapons:** never unarmed.\n**Night Vision:** darkness is no hindrance.\n"
        "**Wings:** fly at twice Speed. A space climbed costs two, and a space dived adds one.\n"
        "The GM grants them: `/character edit scores:Wings`, or `no Wings`.",
        "The book gives darkness no figure, so the table sets one. Traits cost nothing.",
        ("darkness",),
    ),
    Topic(
        "Experience",
        "Experience",
        "Succeed against a target of 9 or less with something real at stake, and you have a "
        "learning experience, worth 1 XP. The GM confirms it with **Award XP**. Long study with a "
        "trainer who knows as much counts too (`/improve study`).\nA skill level takes 1 XP and a "
        "learning experience in that skill. A characteristic takes 5 XP (`/improve spend`).\n"
        "A veteran has 3 XP for each year, and each rise in a skill waits as many years as its "
        "level (`/improve veteran`).",
    ),
    Topic(
        "Rounds",
        "Action Sequence; Running",
        "A round is six seconds, and a space about two metres. Turns go by Speed, then Agility. "
        "On yours, move up to your Speed and take one action. Running spends the action on a "
        "second move, and a charge is a run that ends in a melee attack. A reaction, which is a "
        "dodge or a shot out of turn, costs your whole next turn, and only one can be owed.\n"
        "`/fight start`, `/fight move`, `/fight next`",
        "Initiative ties that remain go to Perception, and then to a lot drawn once. Actions and "
        "readying are counted only while a fight is under way.",
    ),
    Topic(
        "Spotting and sneaking",
        "Spotting",
        "Roll Perception + Watch, less the range penalty, to spot someone who is hiding. "
        "Anyone who runs is seen.\n`/check watch against:Guard range:30`",
        "The hider rolls Agility + Sneak first, and is seen at once on a failure.",
        ("darkness",),
    ),
    Topic(
        "Fighting",
        "Fighting; Weapons and Armour",
        "Roll Agility + Fight to hit someone within reach in melee. With a weapon in each hand "
        "you can attack with both, at −3 unless both are Small. Against a fist or a kick, the "
        "target's Strength serves as armour.\n"
        '`/attack Guard circumstances:"charge, two weapons"`',
        "Contact, Long and Very Long weapons reach 1, 2 and 3 spaces. Large ones take both hands.",
    ),
    Topic(
        "Shooting",
        "Shooting; Range Penalties",
        "Roll Agility + Shoot, for thrown weapons too.\n"
        "**Range:** nothing to 10 spaces, −1 to 20, −2 to 40, and −1 more for each doubling.\n"
        "**Moving target:** its pace replaces the range, if that is worse.\n"
        "**Aim:** +3 if you do not move.\n**Size:** ±1 for each doubling or halving.\n"
        "**Cover:** half −1, three-quarter −2. In total cover, only the cover can be shot.\n"
        "**Reaction:** fire a ready weapon during someone else's move.\n"
        "**Area:** name everyone in the blast. There is one roll to hit and one for damage.\n"
        '`/attack Guard range:30 circumstances:"aim, half cover"`',
        "A reaction shot cannot be aimed. The GM places a blast that misses. Rate of Fire is "
        "only a label.",
        ("reload_actions", "darkness"),
    ),
    Topic(
        "Parrying and dodging",
        "Parrying; Dodging",
        "You choose a defence after a hit and before damage.\n"
        "**Parry** a melee attack on Agility + Fight − 3, with another −3 if you are unarmed or "
        "have already parried once for each weapon this round. It is free, but damage above your "
        "Strength swats it aside.\n"
        "**Dodge** a shot or a blast on Agility − 3. Pass or fail, it costs your next turn.",
        "A dodge covers up to Speed spaces, which has to be enough to leave a blast.",
        ("swatted_parry", "npc_parries"),
    ),
    Topic(
        "Damage and wounds",
        "Damage",
        "Damage is about a die for every 3 Strength: 8 gives 3d6−1, 9 gives 3d6, 10 gives 3d6+1, "
        "and so on. Guns have dice of their own. Armour comes off, and the rest is wounds. You "
        "are incapacitated at half of Strength + Endurance, and dead at the whole. Your "
        "health bar runs down to the first.\n"
        "An object's size is the square root of its pounds. It breaks at that much damage and is "
        'destroyed at twice that: `/npc add Door stats:"100 lb"`.',
        "The book has no rule for healing. Test Heal, and the GM gives an amount with `/heal`.",
    ),
    Topic(
        "Armour",
        "Damage; Technology",
        "A suit stops as much as its wearer's Strength, unless it has a rating of its own: "
        "`/gear add steel mail 12`. Each point above Strength costs a point of Speed. Armour is "
        "halved against a weapon of a later technology, and doubled against an earlier one. "
        "Powered armour stops double.",
        "Iron's softness and a force field's weakness have no figures. The GM can give an attack "
        "the circumstance `ignore armour`.",
        ("armour_layers",),
    ),
    Topic(
        "Weapons",
        "Weapons and Armour",
        "Small or Light weapons do 1 less for each die. Heavy ones do 1 more, but take an action "
        "to ready after each attack (`/fight ready`). A weapon's printed dice are final. Its range "
        "is the furthest it can hit, in spaces. Blunt is only a label.\n"
        "`/gear add`, `/gear equip`, `/gear weapon`",
        "Reloading a Slow Loading weapon takes actions. Drawing a weapon is free.",
        ("reload_actions",),
    ),
    Topic(
        "Technology and prices",
        "Technology",
        "The levels are Natural, Primitive, Ancient, Medieval, Age of Reason, Modern, Advanced, "
        "Master and Transcendent. Older gear is half price, and transitional gear double. The book "
        "has no price list, so the GM or the setting gives the price.\n`/gear buy sword price:10`",
        "Gear from the level after the table's is sold as transitional. A halved price rounds up.",
        ("technology",),
    ),
    Topic(
        "Powers",
        "Powers",
        "Add four costs.\n"
        "**Range:** touch 0; a characteristic's worth of spaces 1; +1 for each doubling.\n"
        "**Area:** one space 0; otherwise the side of the square.\n"
        "**Duration:** instant 0; a round 1; +1 for each doubling.\n"
        "**Impact:** trivial 1; minor 1 (damage, healing, armour, a skill), +1 for each doubling; "
        "major 2; incredible 3.\n"
        "An innate power is paid for with a new character's characteristic points.\n"
        "`/magic design`",
        "An innate power takes no roll and no magic points. A skill changes by 1 unless the GM "
        "agrees otherwise. The round in which a power is used does not count against its duration.",
    ),
    Topic(
        "Magic",
        "Magic; Optional Characteristics",
        "A spell's level is its cost as a power. To cast it, spend that many magic points and roll "
        "Magic less the level. Magic stands in for Strength in a spell's damage, and a magical "
        "defence stops as much as the caster's Magic. Technology makes no difference.\n"
        "`/magic cast`",
        "You have as many magic points as Magic. A failed spell still costs them, and they return "
        "when the GM calls `/time rest`. A touch is parried, and other harmful spells are dodged.",
        ("magic",),
    ),
)
