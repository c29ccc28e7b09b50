"""Build the current format's database, through commands alone. Run it before a release."""

import asyncio
import base64
import tempfile
from pathlib import Path

from storage import backups, schema
from tests.formats import FOLDER, fixture_of
from tests.support.loopback import Bot, FakeDiscord, until

PIXEL = base64.b64decode("R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7")


async def populate(bot):
    status, output = await bot.command("play", FOLDER / "campaign.txt", "--db", bot.database)
    assert status == 0, output

    # Only Discord has messages, images and webhooks.
    gm = bot.discord.server().person("gm", manages=True)
    async with bot:
        await gm.slash("table open", system="3d6")
        await gm.slash("npc add", name="Ferryman", stats="Strength 12")
        gm.slash("say", words="Mind the step.", who="Ferryman")
        gm.say("The far bank:", files=[("bank.gif", PIXEL)])
        await until(lambda: bot.query("SELECT 1 FROM images"), "the image")
        await until(lambda: bot.query("SELECT 1 FROM entries WHERE text LIKE 'Mind%'"), "speech")
        assert await bot.stop() == 0
    assert not bot.errors, bot.log


async def build(folder):
    async with FakeDiscord() as discord:
        bot = Bot(discord, folder)
        await populate(bot)
    fixture = fixture_of(schema.latest())
    fixture.unlink(missing_ok=True)
    backups.copy(bot.database, fixture)
    print(fixture)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(build(Path(scratch)))
