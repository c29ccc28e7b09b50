"""Catching up, with the real process on loopback sockets."""

import asyncio
import json

import pytest

from tests.support.loopback import Bot, FakeDiscord, Network, until

CHAT = "SELECT text FROM entries WHERE kind = 'chat' ORDER BY session, action"


@pytest.fixture
async def evening(tmp_path):
    async with FakeDiscord() as discord:
        server = discord.server()
        gm, mira = server.person("gm", manages=True), server.person("mira")
        async with Bot(discord, tmp_path) as bot:
            await gm.slash("table open", system="3d6")
            yield discord, bot, mira
            assert bot.errors == []


async def test_251_messages_round_a_crash_are_found_once_and_in_order(evening):
    discord, bot, mira = evening
    await bot.kill()
    lines = [f"line {number}" for number in range(251)]
    for line in lines[:-1]:
        mira.say(line)
    identified = discord.gateway.identifies
    await bot.launch()
    await until(lambda: discord.gateway.identifies > identified)
    mira.say(lines[-1])  # arrives live, before the bot is ready
    await until(lambda: len(bot.query(CHAT)) >= len(lines))
    assert await bot.stop() == 0
    assert [text for (text,) in bot.query(CHAT)] == lines


async def test_chat_survives_a_lost_gateway_session(evening):
    discord, bot, mira = evening
    mira.say("before")
    await until(lambda: bot.query(CHAT))
    discord.gateway.invalidate()
    mira.say("never sent to the bot")
    await until(lambda: len(bot.query(CHAT)) == 2)
    assert discord.gateway.identifies == 2
    assert bot.query(CHAT) == [("before",), ("never sent to the bot",)]


async def test_an_evening_in_a_private_channel_from_a_home_network(tmp_path):
    """The bot has only its invite's permissions, so at first it cannot see the table."""
    async with FakeDiscord(Network.home()) as discord:
        server = discord.server()
        gm, mira = server.person("gm", manages=True), server.person("mira")
        server.allow(server.channel, server.id, view_channel=False)
        for person in (gm, mira):
            server.allow(server.channel, person.id, view_channel=True)
        async with Bot(discord, tmp_path) as bot:
            opened = await gm.slash("table open", system="3d6")
            assert "not being recorded" in opened.text
            assert "View Channel" in opened.text
            await mira.slash("character create", name="Mira", scores="Agility 10")
            gm.say("The gate is shut.")
            mira.say("I knock twice.")
            await mira.slash("roll", dice="3d6 patience")
            await gm.slash("say", words="Who knocks?", name="Porter")
            assert not bot.query(CHAT.replace("= 'chat'", "= 'narration'"))

            server.allow(server.channel, discord.backend.bot_user.id, view_channel=True)
            mira.say("A friend. [[d20 charm]]", files=[("seal.png", b"a seal")])
            cellar = discord.backend.create_thread(server.channel, "cellar", gm.id)
            gm.say("Steps lead down.", channel=cellar.id)
            await until(lambda: bot.query("SELECT 1 FROM images"))
            assert "Chat here is recorded" in (await mira.slash("table show")).text
            (export,) = (await mira.slash("transcript export", format="json")).files.values()
            assert bot.errors == []
    transcript = json.loads(export)
    entries = [entry for session in transcript["sessions"] for entry in session["entries"]]
    assert [entry["text"] for entry in entries if entry["kind"] in ("chat", "narration")] == [
        "The gate is shut.",
        "I knock twice.",
        "Who knocks?",
        "A friend. [[d20 charm]]",
        "Steps lead down.",
    ]
    assert [entry["kind"] for entry in entries if entry["kind"] in ("roll", "gap")] == ["roll"] * 2
    assert transcript["title"] == "table"
    assert discord.network.rate_limited == 0


async def test_a_new_session_with_many_tables_stays_inside_the_global_limit(tmp_path):
    async with FakeDiscord() as discord:
        gms = [discord.server().person("gm", manages=True) for _ in range(30)]
        async with Bot(discord, tmp_path) as bot:
            await asyncio.gather(*(gm.slash("table open", system="3d6") for gm in gms))
            discord.gateway.invalidate()
            missed = [gm.say("Anyone there?") for gm in gms]
            narration = "SELECT action FROM entries WHERE kind = 'narration' ORDER BY id"
            await until(lambda: len(bot.query(narration)) == len(gms))
            order = [action for (action,) in bot.query(narration)]
    assert discord.network.rate_limited == 0
    assert order.index(missed[-1].id) < order.index(missed[0].id)
