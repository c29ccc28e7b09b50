"""Catching up, with the real process on loopback sockets."""

import pytest

from tests.support.loopback import Bot, FakeDiscord, until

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
