import asyncio

import pytest

from bot.core import roster, state
from bot.core.call import Call
from bot.core.reply import Reply
from bot.core.text import text
from storage.writer import Write

GUARD = '/table open simgens\n/npc add Guard stats:"Fitness 90"'


def wound(ctx):
    guard = roster.find(ctx, "Guard")
    ctx.save(guard.but(sheet=guard.sheet.hurt(1)))
    ctx.record(text("Ouch"))


async def wounds(table):
    return (await table("/sheet Guard")).data["wounds"]


async def test_an_event_delivered_twice_rolls_once_even_across_a_restart(table):
    request, call = table.room.request("mira"), Call("roll", {"dice": "d6"})
    first, second = await asyncio.gather(*(table.dispatcher.run(request, call) for _ in range(2)))
    await table.restart()
    assert first.ok
    assert second is None
    assert await table.dispatcher.run(request, call) is None
    assert len(await table.entries()) == 1


async def test_a_double_tap_on_a_one_use_button_rolls_once(table):
    await table(GUARD)
    (button,) = (await table.refused("/check Strength who:Gaurd difficulty:5")).buttons
    taps = [table.dispatcher.press(table.room.request("gm"), button.token) for _ in range(2)]
    assert sorted(reply.ok for reply in await asyncio.gather(*taps)) == [False, True]
    await table.restart()
    assert "used already" in (await table.refused(":click Guard")).text
    assert [entry.kind for entry in await table.entries()].count("roll") == 1


async def test_a_call_too_long_for_a_button_outlives_a_restart_on_its_own_server_only(table):
    (button,) = (await table(f"/roll d6 {'far ' * 20}away {'still ' * 3}")).buttons
    await table.restart()
    assert "far away" in (await table(":click Roll again")).text
    await table(":server elsewhere")
    assert not (await table.dispatcher.press(table.room.request("gm"), button.token)).ok


async def test_commands_that_arrive_together_lose_no_update(table):
    await table(GUARD)
    call = Call("damage", {"who": "Guard", "amount": 1})
    await asyncio.gather(*(table.dispatcher.run(table.room.request("gm"), call) for _ in range(50)))
    await table.restart()
    assert await wounds(table) == 50


@pytest.mark.logs_errors
async def test_a_bug_changes_nothing_and_is_logged_and_answered(table, caplog):
    def buggy(ctx):
        wound(ctx)
        raise KeyError("a secret detail")

    await table(GUARD)
    before = await table.snapshot()
    reply = await table.dispatcher.perform(table.room.request("gm"), buggy)
    assert (reply.ok, reply.private) == (False, True)
    assert "secret detail" in caplog.text
    assert "secret detail" not in reply.text.shown
    assert await table.snapshot() == before
    assert await wounds(table) == 0


@pytest.mark.logs_errors
async def test_dice_cannot_be_left_out_of_the_transcript(table):
    request = table.room.request("gm")
    assert not (await table.dispatcher.perform(request, lambda c: Reply(text(c.dice.roll(6))))).ok


@pytest.mark.logs_errors
async def test_a_failed_commit_is_forgotten_in_memory_too(table):
    def unstorable(ctx):
        wound(ctx)
        ctx.write(Write("INSERT INTO nowhere VALUES (?)", [1]))
        return Reply()

    await table(GUARD)
    assert not (await table.dispatcher.perform(table.room.request("gm"), unstorable)).ok
    assert await wounds(table) == 0


async def test_a_waiting_command_that_was_overtaken_is_refused(table):
    async def slow(ctx):
        wound(ctx)
        await table("/damage Guard amount:5")
        return Reply()

    await table(GUARD)
    assert not (await table.dispatcher.perform(table.room.request("gm"), slow)).ok
    assert await wounds(table) == 5


async def test_a_server_dropped_from_memory_comes_back_whole(table, monkeypatch):
    monkeypatch.setattr(state, "CACHED_BYTES", 1)
    await table(f"{GUARD}\n/damage Guard amount:2")
    home = await table.state()
    await table(":server elsewhere\n/roll d6\n:server home")
    assert home.stale
    assert await wounds(table) == 2
