"""Discord's three seconds include the time that an upload takes."""

import asyncio

from tests.support.loopback import Bot, FakeDiscord, Network


async def test_an_upload_that_outlasts_the_deadline_still_answers_its_command(tmp_path):
    async with FakeDiscord() as discord:
        gm = discord.server().person("gm", manages=True)
        async with Bot(discord, tmp_path) as bot:
            await gm.slash("character create", name="Mira", system="3d6", scores="Strength 10")
            discord.network = Network(0.1, uplink=4000)  # most of a second for this file
            asked = gm.slash("character export")
            await asyncio.sleep(0.5)
            asked.expire()
            assert list((await asked).files) == ["mira.toml"]
            assert asked.private
            assert bot.errors == []
