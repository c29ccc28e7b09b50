"""The bots that Tablescribe is measured against, written as discord.py's guide would have them.

`plain` rolls with d20, reads one row, and commits one row in a transaction of its own. `unlocked`
leaves out the lock that this takes, so one roll's commit carries whatever others have written on
the connection: cheaper, but wrong for any command of two statements. `reply` only replies.
"""

import argparse
import asyncio
import os
import time
from contextlib import nullcontext

import aiosqlite
import d20
import discord

from bot.hosting import runtime
from tests.support.launcher import point_at, skip_pauses

SCHEMA = """
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = FULL;
    CREATE TABLE characters (server INTEGER, user INTEGER, name TEXT, PRIMARY KEY (server, user));
    CREATE TABLE rolls (id INTEGER PRIMARY KEY, channel INTEGER, user INTEGER, at REAL, text TEXT);
"""


class Peer(discord.Client):
    def __init__(self):
        super().__init__(intents=discord.Intents.default())
        self.tree = discord.app_commands.CommandTree(self)

    async def on_ready(self):
        print(f"Ready, in {len(self.guilds)} servers.", flush=True)


def reply_only(client):
    @client.tree.command()
    async def roll(interaction: discord.Interaction, dice: str):
        await interaction.response.send_message(f"**{interaction.user.display_name}** · {dice}")


def plain(client, database, transaction):
    @client.event
    async def on_guild_available(guild):
        await database.execute("INSERT INTO characters VALUES (?, ?, 'Mira')", (guild.id, 1))

    @client.tree.command()
    async def roll(interaction: discord.Interaction, dice: str):
        user = interaction.user
        rows = await database.execute_fetchall(
            "SELECT name FROM characters WHERE server = ? LIMIT 1", (interaction.guild_id,)
        )
        text = f"**{rows[0][0]}** · {d20.roll(dice)}"
        async with transaction:
            await database.execute(
                "INSERT INTO rolls VALUES (?, ?, ?, ?, ?)",
                (interaction.id, interaction.channel_id, user.id, time.time(), text),
            )
            await database.commit()
        await interaction.response.send_message(text)


async def serve(options):
    async with Peer() as client, aiosqlite.connect(options.database) as database:
        await database.executescript(SCHEMA)
        if options.kind == "reply":
            reply_only(client)
        else:
            plain(client, database, asyncio.Lock() if options.kind == "plain" else nullcontext())
        await client.start(os.environ["DISCORD_TOKEN"])


def main():
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("port", type=int)
    arguments.add_argument("kind", choices=["plain", "unlocked", "reply"])
    arguments.add_argument("database")
    arguments.add_argument("--tuned", action="store_true", help="with Tablescribe's run-time")
    options = arguments.parse_args()
    point_at(options.port)
    skip_pauses()
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    discord.utils.setup_logging()
    if options.tuned:
        runtime.run(serve(options))
    else:
        asyncio.run(serve(options))


if __name__ == "__main__":
    main()
