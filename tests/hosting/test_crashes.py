from tests.support.loopback import Bot
from tests.support.loopback.crashes import CONFIG, Crashes


async def test_kill_9_under_load_loses_nothing_that_anyone_saw(discord, server, tmp_path):
    async with Bot(discord, tmp_path, CONFIG) as bot:
        crashes = Crashes(bot, server, seed=1)
        await crashes.set_up()
        for _ in range(3):
            await crashes.crash()
        assert crashes.figures()["answered, and stored once"] >= 3
