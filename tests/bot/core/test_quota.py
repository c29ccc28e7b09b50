"""The storage limits: a clear refusal, nothing deleted, and every way of making room still open."""

import pytest

from bot.core import quota
from bot.core.host import Limits

HUGE_ROLL = "/roll 10000d1000000"
COUNTED = """SELECT server, coalesce(user, 0), sum(200 + length(CAST(content AS BLOB))) FROM (
    SELECT server, user, printf('%s%s%s%s%s', text, gm_text, brief, dice, data) AS content
    FROM entries
    UNION ALL SELECT server, user, printf('%s%s', before, after) FROM changes
    UNION ALL SELECT server, user, call FROM calls) GROUP BY 1, 2 ORDER BY 1, 2"""


@pytest.fixture
async def table(table):
    await table("/table open system:simgens\n/npc add Guard\nmira> /character create name:Mira")
    return table


async def fill(table, user, **limits):
    table.dispatcher.host.limits = Limits(**limits)
    for _ in range(20):
        if not (await table.attempt(f"{user}> {HUGE_ROLL}")).ok:
            return
    pytest.fail("the limit was never reached")


async def test_one_user_at_their_limit_stops_nobody_else(table):
    await fill(table, "mira", record_megabytes_per_user=1)
    refusal = await table.refused("mira> /roll d6")
    assert "mira has reached one person's storage limit of 1 MB" in refusal.text
    await table("/roll d6\nsam> /roll d6\nmira> /sheet\n:server other\nmira> /roll d6")


async def test_the_limit_outlives_a_restart(table):
    await fill(table, "mira", record_megabytes_per_user=1)
    await table.restart()
    table.dispatcher.host.limits = Limits(record_megabytes_per_user=1)
    await table.refused("mira> /roll d6")


async def test_a_full_server_can_export_and_delete_and_then_plays_on(table):
    await fill(table, "mira", record_megabytes_per_server=1)
    assert "This server has reached" in (await table.refused("/damage Guard amount:1")).text
    assert (await table("/transcript export format:md")).files
    await table("/npc remove Guard\n/session pause\n/session end\n/table close")
    await table.refused("/roll d6")
    await table("/transcript delete session:all\n:click Delete for good\n/roll d6")


async def test_a_full_user_can_opt_out_and_erase(table):
    await fill(table, "mira", record_megabytes_per_user=1)
    await table("mira> /privacy\nmira> :click Opt out\nmira> :click Get my data")
    await table("mira> :click Erase my data\nmira> :click Erase for good\nmira> /roll d6")


async def test_a_refusal_at_the_limit_stores_no_buttons(table):
    await fill(table, "gm", record_megabytes_per_user=1)
    before = await table.database.fetch("SELECT * FROM usage")
    assert (await table.refused("/damage who:Gaurd amount:1")).labels == ["Guard"]
    assert await table.database.fetch("SELECT * FROM usage") == before


async def test_chat_that_is_turned_away_is_marked_and_its_channel_told_once(table):
    await fill(table, "mira", record_megabytes_per_user=1)
    before = len(await table.entries())
    assert "mira's chat is not being recorded" in (await table("mira> I open the door.")).text
    assert await table("mira> And go in.") is None
    await table("It creaks.")
    assert [entry.kind for entry in (await table.entries())[before:]] == ["gap", "narration"]
    await table(":wait 1d")
    assert "not being recorded" in (await table("mira> /say Still here.")).text


async def test_sheets_have_a_limit_that_does_not_stop_play(table, monkeypatch):
    await table("/npc add Thug count:30")
    monkeypatch.setattr(quota, "MEGABYTE", 200)
    limits = Limits(record_megabytes_per_server=10**6, record_megabytes_per_user=10**6)
    table.dispatcher.host.limits = limits
    assert "limit of 100 MB" in (await table.refused("/npc add Thug count:30")).text
    await table("/gear add sword who:Mira\n/fight start\n/damage Guard amount:10")
    await table("/npc remove Thug\n/npc add Rat count:5")


async def test_the_totals_follow_every_way_that_rows_change(table):
    await table("mira> Héllo ((aside))\nmira> /roll d6\n/damage who:Mira amount:1\n/undo")
    await table.refused("/damage who:Gaurd amount:1")
    await table(":click Guard\n/table co-gm user:sam\nsam> /damage Guard amount:1")
    await table("/table co-gm user:sam remove:true\n/gm note text:Hm\n:server other\n/roll d6")
    await table(":server home\nmira> /privacy\nmira> :click Erase my\nmira> :click Erase for")
    fetch = table.database.fetch
    assert await fetch("SELECT * FROM usage ORDER BY 1, 2") == await fetch(COUNTED)
