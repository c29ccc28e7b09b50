import pytest

from bot.terminal.room import id_of


def users(*names):
    return [id_of("user", name) for name in names]


async def test_each_answers_with_one_tap_and_the_card_keeps_count(party):
    card = await party("/gm request watch")
    assert card.text == "gm calls for Watch\n☐ Merrin · waiting\n☐ Aldith · waiting"
    assert card.pings == users("mira", "tom")

    seen = await party(":dice 4 4 4\nmira> :click Roll")
    assert "☑ Merrin · success\n☐ Aldith · waiting" in seen.text
    assert (seen.data["margin"], seen.data["waiting"]) == (2, ["Aldith"])
    assert not seen.pings
    assert "rolled already" in (await party.refused("mira> :click Roll")).text

    seen = await party(":dice 4 4 4\ntom> :click Roll")
    assert "☑ Aldith · failure" in seen.text
    assert not seen.buttons
    [result] = seen.then
    assert list(result.pings) == users("gm")


async def test_a_request_outlasts_three_days_and_a_restart(party):
    await party("/gm request Watch players:Merrin\n:wait 3d")
    await party.restart()
    assert (await party(":dice 6 6 3\nmira> :click Roll")).data["margin"] == -1


async def test_the_gm_rolls_for_an_absentee_from_her_live_sheet(party):
    await party('/gm request Watch\n/character edit scores:"Watch 3" who:Merrin')
    seen = await party(":dice 4 4 4\n:click Merrin")
    assert seen.data["margin"] == 4
    assert "Merrin · success (by gm)" in seen.text
    roll = (await party.entries())[-1]
    assert (roll.user_name, roll.speaker) == ("gm", "Merrin")


async def test_the_gm_rolls_for_everyone_left(party):
    seen = await party("/gm request Watch\n:dice 1 1 1 6 6 6\n:click Everyone left")
    assert "Merrin · success (by gm)\n☑ Aldith · failure (by gm)" in seen.text


@pytest.mark.parametrize("label", ["Nudge", "Cancel", "Everyone left", "Aldith"])
async def test_a_player_cannot_use_the_gms_controls(party, label):
    await party("/gm request Watch")
    await party.refused(f"mira> :click {label}")


async def test_someone_who_was_not_asked_is_told_so(party):
    await party("/gm request Watch players:Merrin")
    assert "No character of yours" in (await party.refused("tom> :click Roll")).text


async def test_a_nudge_notifies_only_those_outstanding(party):
    seen = await party("/gm request Watch\nmira> :click Roll\n:click Nudge")
    assert seen.pings == users("tom")


async def test_cancelling_keeps_the_rolls_made(party):
    seen = await party("/gm request Watch\n:dice 1 1 1\nmira> :click Roll\n:click Cancel")
    assert "Merrin · success\n☐ Aldith · cancelled" in seen.text
    assert "Waiting" not in (await party("/gm party")).text


@pytest.mark.parametrize("visibility", ["secret", "blind"])
async def test_the_card_of_a_hidden_request_tells_nothing(party, visibility):
    card = await party(f"/gm request Watch difficulty:-3 visibility:{visibility}")
    assert not card.private
    assert "3" not in card.text
    seen = await party(":dice 6 6 6\nmira> :click Roll")
    assert "**Merrin** · rolled" in seen.reply.text.shown
    assert "success" not in seen.data
    [own] = seen.then
    assert own.private
    assert ("Failure" in own.text.shown) == (visibility == "secret")
    results = await party("tom> :click Roll\n:click GM: results")
    assert results.private
    assert "Failure by 7" in results.text


async def test_a_half_secret_request_waits_for_the_gms_ruling(table):
    await table("/table open simgens\nmira> :click Corvin")
    seen = await table("/gm request Stealth difficulty:9 visibility:half-secret\n:dice 1 10")
    assert "9" not in seen.text
    assert "Corvin · rolled" in (await table("mira> :click Roll")).text
    assert (await table(":click Rule success")).data["success"]


async def test_a_request_can_be_opposed(table):
    await table('/table open simgens\nmira> :click Corvin\n/npc add Guard stats:"Noticing 9"')
    seen = await table("/gm request Stealth against:Guard\n:dice 5 6\nmira> :click Roll")
    assert seen.data["margin"] == -1


async def test_asking_draws_none_of_the_dice(party):
    await party(":dice 1 2 3\n/gm request Watch")
    assert (await party("mira> :click Roll")).data["margin"] == 8


async def test_the_gm_meets_a_slip_and_puts_it_right_with_a_tap(party):
    assert "Did you mean Watch" in (await party.refused("/gm request Wacth")).text
    assert "gm calls for Watch" in (await party(":click Watch")).text
    await party.refused("/gm request Watch difficulty:silly")


async def test_an_unlisted_skill_is_paired_once_by_the_gm(table):
    await table("/table open simgens\nmira> :click Corvin")
    await table.refused("/gm request juggling")
    seen = await table(":click Juggling (Coordination)\n:dice 5 5\nmira> :click Roll")
    assert seen.data["margin"] == -1


async def test_the_start_of_a_skill_and_a_players_name_are_enough(party):
    seen = await party("/gm request watc players:@Tom")
    assert seen.text == "gm calls for Watch\n☐ Aldith · waiting"


async def test_the_gm_calls_for_a_roll_from_the_overview(party):
    seen = await party("/gm party\n:click Watch")
    assert (seen.private, seen.data["waiting"]) == (False, ["Merrin", "Aldith"])


async def test_the_games_difficulties_are_suggested(party):
    offered = await party.suggestions("/gm request Watch", "difficulty")
    assert offered == await party.suggestions("mira> /check Watch", "difficulty") != []


async def test_the_fallen_are_left_out(party):
    seen = await party("/damage who:Aldith amount:30\n/gm request Watch")
    assert seen.data["waiting"] == ["Merrin"]
    assert seen.then[0].private
    assert "Aldith cannot roll" in (await party.refused("/gm request Watch players:Aldith")).text


async def test_undo_passes_over_a_request_and_its_answers(party):
    await party("/damage who:Aldith amount:3\n/gm request Watch\nmira> :click Roll\n/undo")
    assert (await party("/sheet Aldith")).data["wounds"] == 0
    await party.refused("mira> :click Roll")


async def test_one_tap_answers_in_discord_and_a_blind_roll_stays_blind(server):
    card = await server.gm("/table open", system="3d6")
    await server.mira.click(card, "Merrin")
    request = await server.gm("/gm request", what="Watch", visibility="blind")
    server.dice(6, 6, 5)
    await server.mira.click(request, "Roll")
    assert "Rolled blind" in server.mira.sees()
    assert "Rolled blind" not in server.tom.sees()
    assert "Merrin** · rolled" in server.tom.sees()
    secrets = await server.gm("/gm secrets")
    assert secrets.private
    assert "**Failure** by 3" in secrets.text
    assert "Failure" not in server.mira.sees()
