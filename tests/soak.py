"""`make soak`: kill -9 the bot again and again under load, and audit the database each time.

Then do the same to `move`, `restore` and `export`, at every step that each takes.
"""

import argparse
import asyncio
import tempfile
from pathlib import Path

from tests.hosting import interruptions
from tests.support.loopback import Bot, FakeDiscord
from tests.support.loopback.crashes import CONFIG, Crashes


async def soak(kills, seed, folder):
    async with FakeDiscord() as discord:
        server = discord.server()
        async with Bot(discord, folder, CONFIG, cold=True) as bot:
            crashes = Crashes(bot, server, seed)
            await crashes.set_up()
            for kill in range(1, kills + 1):
                await crashes.crash()
                if kill % 20 == 0:
                    print(f"{kill} kills audited", flush=True)
            print(f"Passed: {kills} kills, seed {seed}")
            for name, count in crashes.figures().items():
                print(f"{count:>8,}  {name}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(soak(arguments.kills, arguments.seed, Path(folder)))
    interruptions.warm_up()
    for command in interruptions.TRIALS:
        print(f"Passed: {command}, stopped at {interruptions.survive(command)} steps", flush=True)
