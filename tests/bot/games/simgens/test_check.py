import pytest

from bot.core.audience import EVERYONE, view


async def test_a_check_shows_its_working(game):
    seen = await game(":dice 7 4\nmira> /check sword difficulty:7")
    assert seen.text.startswith(
        "Mira · Sword: 7 + 6 = 13 against the difficulty's 4 + 7 = 11 · Success by 2 · 45% chance"
    )
    assert seen.data == {"success": True, "margin": 2, "chance": "9/20"}


@pytest.mark.parametrize(
    ("options", "margin"),
    [
        ("Strength", 1),
        ("dexterity difficulty:door", 3),
        ('Strength difficulty:"locked door"', -1),
        ("climb", -2),
        ("Sword unfamiliar:true", -1),
        ("Sword modifier:-2", -1),
        ('"Sword (Reasoning)"', 0),
        ("Strength against:Tom", 1),
        ("Reasoning against:Tom against_what:Magic", -1),
        ("Stealth against:Guard", 1),
    ],
)
async def test_what_is_rolled(game, options, margin):
    assert (await game(f":dice 5 5\nmira> /check {options}")).data["margin"] == margin


async def test_an_unlisted_skill_is_tried_untrained_with_a_tap(game):
    await game.refused("mira> /check juggling")
    assert (await game(":dice 5 5\nmira> :click Coordination")).data["margin"] == -2


@pytest.mark.parametrize(
    "options",
    [
        "Swrod",
        "Sword difficulty:purple",
        "Sword against:Mira",
        "Sword against:Tom difficulty:3",
        "Strength unfamiliar:true",
    ],
)
async def test_bad_checks_change_nothing(game, options):
    await game.refused(f"mira> /check {options}")


async def test_a_near_miss_says_how_to_name_a_new_skill(game):
    seen = await game.refused("mira> /check Forge")
    assert seen.labels[:2] == ["Lore", "Forge (Strength)"]


async def test_optional_results(game):
    assert "spectacular, a very good roll" in (await game(":dice 10 1\nmira> /check Sword")).text
    draw = await game("/table rule draws value:on\n:dice 4 5\nmira> /check Sword")
    assert ("Draw" in draw.text, draw.data["success"]) == (True, False)


async def test_a_routine_action_is_rolled_only_by_the_feeble(game):
    assert "no roll" in (await game("mira> /check Lore difficulty:routine")).text
    await game('/table rule "routine rolls" value:on')
    assert "no roll" in (await game("mira> /check Sword difficulty:routine")).text
    assert not (await game(":dice 1 9\nmira> /check Lore difficulty:routine")).data["success"]


async def test_the_unconscious_roll_only_if_forced(game):
    await game("/damage Mira amount:6")
    await game.refused("/check Fitness who:Mira")
    assert (await game(":dice 5 5\n:click Force it")).data["margin"] == -5


async def players_side(game, script):
    """All that players get from a script: each reply, and each entry of their transcript."""
    earlier = len(await game.entries())
    replies = [
        (seen.text, seen.labels, seen.data if line.startswith("mira>") else None)
        for line in script
        if (seen := await game.attempt(line)) and not seen.private
    ]
    entries = (view(EVERYONE, entry) for entry in (await game.entries())[earlier:])
    return replies, [(e.kind, e.text, e.gm_text, e.brief, e.dice, e.data) for e in entries if e]


async def test_an_overruled_roll_looks_like_a_confirmed_one(game):
    roll = "mira> /check Sword half_secret:true"
    confirmed = await players_side(game, [":dice 5 1", roll, ":click Peek", ":click Confirm"])
    overruled = await players_side(game, [":dice 5 10", roll, ":click Peek", ":click Rule success"])
    assert confirmed == overruled
    assert confirmed[0][-1][0].endswith("Success")
    assert "overruled" in (await game.entries())[-1].gm_text


async def test_only_the_gm_peeks_or_rules_and_only_once(game):
    await game(":dice 5 10\nmira> /check Sword half_secret:true")
    await game.restart()
    await game.refused("mira> :click Peek")
    await game.refused("mira> :click Rule success")
    assert "10 + 5 = 15" in (await game(":click Peek")).text
    assert (await game(":click Confirm")).data == {"success": False}


async def test_a_player_who_resists_a_half_secret_roll_sees_their_own_die(game):
    seen = await game(":dice 3 8\n/check Strength who:Guard against:Mira half_secret:true")
    assert "a secret roll against 8 + 6 = 14" in seen.text


async def test_npcs_with_different_scores_but_equal_totals_look_the_same(game):
    """Each die of the NPC's is given as the total that it should make."""

    async def evening(level):
        scores = ", ".join(
            f"{name} {level}"
            for name in ("Strength", "Coordination", "Intuition", "Reasoning", "Sword", "Magic")
        )
        await game(f"""
            /character edit who:Guard scores:"{scores}, Fitness {level + 20}"
            /magic learn Hex level:2 save:Intuition who:Guard
        """)

        def dice(*faces):
            return ":dice " + " ".join(
                str(int(f) - level if isinstance(f, str) else f) for f in faces
            )

        seen = await players_side(
            game,
            [
                *(dice(5, "14"), "mira> /check Strength against:Guard"),
                *(dice("14", 5), "/check Sword who:Guard"),
                *(dice(9, "8", 1), "mira> /attack Guard", ":click Duel"),
                *(dice("9", 1, "8", 10), "/attack Mira who:Guard", "mira> :click Evade"),
                *(dice("14", 1, 5, 5), "/magic cast Hex target:Mira who:Guard"),
                *(dice(5, "9"), "mira> /fight chase Guard"),
                *(dice(5, "9"), '/fight first "Mira, Guard"'),
                *("/fight start", "mira> :click Attack Guard", "tom> :click Stand and defend"),
                *(dice(9, "8", 1), ":click GM: Resolve", "mira> :click Duel"),
                *("/fight end", "/time hunger who:Guard"),
            ],
        )
        await game("/magic forget Hex who:Guard\n/time rest days:99 who:Guard")
        return seen

    weak, strong = await evening(4), await evening(7)
    assert weak == strong
    assert len(weak[0]) == 16


async def test_a_players_slip_does_not_reveal_an_npcs_skills(game):
    await game('/character edit who:Guard scores:"Poisoning 7 (Reasoning)"')
    seen = await game.refused("mira> /check Strength against:Guard against_what:Poisonin")
    assert "Poisoning" not in seen.text
    assert await game.suggestions(
        "mira> /check Strength against:Guard against_what:Poi", "against_what"
    ) == ["Poi"]


@pytest.mark.parametrize(
    ("typed", "margin"),
    [("sword 2", 4), ("Sword  vs 2", 4), ("sword+2", 3), ("sword -1 3", 2), ("fitness VS. tom", 1)],
)
async def test_a_check_typed_in_one_go(game, typed, margin):
    assert (await game(f":dice 5 5\nmira> /check {typed}")).data["margin"] == margin


async def test_a_difficulty_given_twice_is_refused(game):
    assert "given twice" in (await game.refused("mira> /check sword 2 difficulty:4")).text


@pytest.mark.parametrize(
    ("line", "margin"),
    [
        ("/check fitness to hold her drink", 1),
        ("/check strength +2 for the lever", 3),
        ("/check lore who built this?", -3),
        ("/check lore 5 about the bell", -3),
        ("/check fitness, rowing us home", 1),
        ("/check climb her garden wall", -2),
        ("/roll climb to reach the door", -2),
    ],
)
async def test_a_purpose_changes_nothing(game, line, margin):
    seen = await game(f":dice 5 5\nmira> {line}")
    assert seen.data["margin"] == margin
    assert "changes nothing in the roll" in seen.text


@pytest.mark.parametrize("purpose", ["to slip past the guard", "to hide with advantage"])
async def test_a_purpose_that_may_set_terms_is_asked_about(game, purpose):
    await game.refused(f"mira> /check stealth {purpose}")


async def test_a_new_skill_takes_in_neither_a_name_nor_a_question(game):
    assert "Opposed" in (await game.refused("mira> /check pickpocket Guard")).labels
    assert "Empathy" in (await game.refused("mira> /check insight is he lying?")).labels


@pytest.mark.parametrize("terms", ["difficulty 7", "7", "7 to keep up"])
async def test_a_secret_request_keeps_back_terms_typed_in_one_line(game, terms):
    await game(f'/gm request "fitness {terms}" visibility:blind')
    for line in (":click Nudge", "mira> /recap", "mira> /check fitness", "tom> :click Roll"):
        seen = (await game(line)).text
        assert "fitness" in seen
        assert "7" not in seen


@pytest.mark.parametrize(
    ("asked", "typed", "margin"),
    [
        ("climbing hard", "climb", -4),
        ("fitness 7", "fitness", -1),
        ("everyone roll fitness, difficulty 7", "fitness to keep up", -1),
        ("strength to lift the beam", "strength +1", 2),
        ("strength vs Guard", "strength", 1),
    ],
)
async def test_a_check_answers_a_request_made_in_one_line(game, asked, typed, margin):
    await game(f"/gm request {asked}")
    seen = await game(f":dice 5 5\nmira> /check {typed}")
    assert (seen.data["margin"], seen.data["waiting"]) == (margin, ["Tom"])
    assert "answers the GM's call" in seen.text
