"""The pages of `/rules`."""

from bot.services.game import Topic

TOPICS = (
    Topic(
        "Checks",
        "§3.4, §3.5",
        "Roll d10 and add your **competency**. The other side rolls d10 and adds the "
        "**difficulty**: the GM's 1 to 10, or an opponent's competency. You succeed on a tie.\n"
        "Competency is an ability, or the mean of a skill and its ability, rounded down. "
        "Untrained, that is half the ability. With an unfamiliar tool the skill is halved first.\n"
        "A door is 3 or 4 to force, bars or a gate 5 or 6, and a locked door 7 or more. Noticing "
        "finds a secret door and Devices works it. Stealth against Noticing settles surprise.\n"
        "A sure thing needs no roll. In a **half-secret** roll only the GM sees the other die, "
        "and may overrule it unseen.",
        "The difficulty is 5 unless one is given, and 1 for a routine action that must be rolled. "
        "Margins and ties go by the totals, not the bare dice.",
        ("routine_rolls", "degrees", "extremes", "draws"),
    ),
    Topic(
        "Characters",
        "§3.1 to §3.3, §3.8, §6.3",
        "Strength, Coordination, Fitness, Reasoning, Intuition and Empathy run from 1 to 10; "
        "4 or 5 is average. Share **31 + 2d10 ÷ 2** points among them.\n"
        "Share **33 + 2d10** points among skills of your own choosing, each tied to an ability: "
        "`Juggling 3 (Coordination)`. 3 is a skilled amateur, 4 or 5 a professional and 10 the "
        "best there is.\n"
        "A GM sets any score with `/character edit`: 10 more for each super tier, or "
        "`Force 6 (ability)` for a new ability. A creature may have `Slowness 2`, `Quickness 2` "
        "or `Reach 2`, and claws, teeth, a tentacle, fur or hide as its gear.",
        "Halves round down. Each ability that a setting adds brings 6 more points. The abilities "
        "for Climbing, Lore, Medicine, Negotiation, Riding, Stealth and Survival are our choice.",
        ("dnd_names", "vet_skills"),
    ),
    Topic(
        "Attacks",
        "§5.5",
        "An attack is up to three opposed rolls, and stops at the first that fails.\n"
        "1. **Cover**, if there is any, rated 1 to 10.\n"
        "2. **The defence.** To *evade* is to roll Coordination, and a *shield* uses its skill. "
        "Each foe after the first takes 2 off either, up to half your Coordination in foes. In a "
        "*duel* of like weapons the winner keeps their die for the blow, whoever began it; to "
        "*parry* is to duel and do no harm. Nobody defends from behind or unawares.\n"
        "3. **The blow**, against the weapon's difficulty.\n"
        "A grab holds its victim until they win a Strength roll: `/fight escape`.",
        "A tied duel is a draw. Weapons are alike if they are equally fast, unless the GM says "
        "otherwise. The limit on foes rounds up, and leaves out one being duelled. A grip is as "
        "strong as the holder's Strength, and someone held cannot move, attack or defend.",
        ("raw_skill", "reuse_die", "npcs_answer"),
    ),
    Topic(
        "Weapons and armour",
        "§4.2, §5.6",
        "**Damage** is the blow's margin (at least 1) × the weapon's deadliness ÷ 10, rounded "
        "up. Armour then takes off 1 for cloth, 2 for leather, 3 for chain or half plate and 4 for "
        "full plate, and weighs 15 lb a point, up to 45.\n"
        "Seconds, difficulty and deadliness: fist 1.5, 1, 1 · dagger 1.5, 1, 3 · sword 3, 3, 4 · "
        "pole arm 6, 3, 6 · bow 1.5, 5, 3 · crossbow 3, 3, 4 · firearm 1.5, 1, 8.\n"
        "**Range** is 100 yd, or 100 ft thrown. Its second third adds 2 to the blow's difficulty "
        "and its last third 4.\n"
        "Make your own with `/gear weapon` or `/gear armour`, and mend things with `/gear repair`.",
        "We take the low end of each range in the book, and fill in the figures that it lacks. "
        "Armour can bring a hit to nothing. An item resists breakage with its owner's competency.",
        ("breakage", "wear"),
    ),
    Topic(
        "Turns",
        "§5.3, §5.4",
        "A turn is three seconds, with **no initiative**. Everyone declares, everyone starts "
        "together, and quicker actions land first. Do several things that fit in the turn, or one "
        "that runs over several. A square takes a second, a dagger strikes twice, a sword once "
        "and a pole arm every other turn.\n"
        "When you are attacked and have a choice of defence, you are asked, and your choice "
        "stands. An NPC duels a foe with a like weapon, and otherwise uses a shield or evades.\n"
        "An ambush earns a free turn: `/fight surprise`. In a chase the faster wins, and equals "
        "roll Coordination: `/fight chase`. `/fight first` settles who is quicker.",
        "Spare seconds are lost. Blows that land together both count, unless the GM splits them. "
        "An NPC repeats its last declaration, or else turns on whoever attacks it.",
        ("reach",),
    ),
    Topic(
        "Wounds and healing",
        "§5.7, §5.8",
        "Damage comes off **Fitness**. Every 2 wounds cost 1 Strength and 1 Coordination, and if "
        "either reaches 0 you are incapacitated. At Fitness 0 you are unconscious; below it, "
        "dying. A bare fist does nothing to metal armour.\n"
        "Two days of complete rest heal one wound: `/time rest`. Medicine saves the dying or "
        "speeds recovery: `/time treat`. For magic or technology, use `/heal`.",
        "Dying has no countdown: aid ends it, or the GM does with `/fight fate`. Medicine rolls "
        "against 5, and a success stabilises the dying or doubles the rate of healing.",
    ),
    Topic(
        "Magic",
        "§3.7, §4.3",
        "A spell's **level** is 1 for each person it disables and 2 for each it kills, less 1 if "
        "it allows a save; a ward costs the level that it stops. A cantrip is 1 and a wish 10. "
        "`/magic price` works it out.\n"
        "You can know a spell if your Magic skill is at least its level, and you start with "
        "d10 + 10 levels. **Casting** is a check against the level. Each day you can cast as many "
        "levels as you know. A **save** is an ability against the level.\n"
        "A magic item is cast in the same way, and some need only an ability.",
        "A failed casting still uses up its levels; an item uses none. A spell's damage or "
        "healing is whatever the GM approves, and it takes 3 seconds unless it says otherwise.",
        ("daily_magic", "daily_magic_percent", "mishaps", "save_against", "raw_skill"),
    ),
    Topic(
        "Money and gear",
        "§4.1, §4.2, §4.4",
        "Everything has a **worth** from 1 to 10: a lantern 1, a sword 2, armour 3, magic from 4 "
        "up. Worth 1 costs one **value point** (VP), and each step costs ten times more. You "
        "start with 5 + d10 ÷ 2 VP, which seldom buys a sword.\n"
        "Treasure is counted in VP: `/gear treasure`. Selling or changing money may cost a fee. "
        "Away from towns the GM rolls for stock and may raise prices: `/gear stock`.",
        "Axes, clubs and maces count as swords. Daggers, slings, spears and javelins are worth 1, "
        "a firearm 3 and full plate 4.",
        ("starting_prices", "coin_weight"),
    ),
    Topic(
        "Time, travel and load",
        "§5.1, §5.2",
        "People walk at 4 mph and horses trot at about 9. Resting one hour in four leaves three "
        "quarters of that, and bad ground leaves less: `/time travel`.\n"
        "Each half-day of **hunger or fatigue** takes d3 − 1 off Coordination, Fitness, Reasoning "
        "and Intuition: `/time hunger`.\n"
        "You carry 10 lb (5 kg) for each point of Strength. Each further 10 lb adds a second to "
        "every square, and slows travel to match.",
        "Food and a night's rest clear hunger and fatigue, which never wound. Only whole steps of "
        "10 lb count, and only armour has a weight unless one is given.",
        ("metric", "load_penalty"),
    ),
    Topic(
        "Improvement",
        "§3.6",
        "After an adventure the GM names the scores that you put to good use. For each, roll "
        "10 − the score against the score, and a success raises it by 1: `/improve roll`.\n"
        "New skills come from a trainer, or from points that the GM awards: `/improve learn`.",
        "Each score has one try an adventure, and wounds do not count.",
        ("training", "super_improvement"),
    ),
    Topic(
        "Battles",
        "§5.9",
        "**By regiment:** ten like fighters count as one, and fight by the usual rules on 3 m "
        "squares until their Fitness is 0. A siege weapon does a set amount: "
        "`catapult (damage 6, range 300)`. See `/battle regiment`.\n"
        "**By strength:** rate each force from 1 to 10. Every ten minutes they roll against each "
        "other and the loser drops by 1, until one is at 0. A divided force shares its strength. "
        "See `/battle force`.",
        "A tie costs neither side.",
    ),
)
