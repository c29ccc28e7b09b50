"""200 commands a second on the large database, with chat arriving and an export running.

Commands are sent by the clock, whether or not earlier ones have been answered. They fall evenly on
every server, so most find theirs cold.
"""

import asyncio
import random
import sqlite3
import time
from contextlib import closing

from bot.core.call import Call
from tests.benchmarks import campaign, report
from tests.benchmarks.report import milliseconds, percentile
from tests.benchmarks.rig import payloads
from tests.benchmarks.rig.databases import LARGE, LONG_TABLE
from tests.benchmarks.rig.process import tablescribe
from tests.benchmarks.rig.scenes import PLAYERS, SCENES

COMMANDS_A_SECOND = 200
COMMANDS_PER_LINE_OF_CHAT = 2
DEADLINE_SECONDS = 3
PERIODS = 5
EXPORT = Call("transcript export", {"format": "html", "session": "all"})
# Each with its share in twenty.
PLAY = [
    *[Call("roll", {"dice": "3d6+2 climb"})] * 9,
    *[Call("check", {"what": "Strength", "difficulty": "4"})] * 5,
    *[Call("sheet", {})] * 2,
    *[Call("gear money", {"amount": 1})] * 2,
    Call("character list", {}),
    Call("fight show", {}),
]


class Load:
    def __init__(self, bot):
        self.bot = bot
        self.discord = bot.discord
        self.random = random.Random(1)
        self.venues = LARGE.venues[len(SCENES) :]
        self.talk = (e.text for e in campaign.entries(10**9, [(0, 0)]) if e.kind == "chat")
        self.lines = []
        self.exports = 0
        self.over = False

    async def period(self, seconds):
        """How long each command waited, from when it was due to be sent."""
        started, commands = time.perf_counter(), []
        for turn in range(seconds * COMMANDS_A_SECOND):
            due = started + turn / COMMANDS_A_SECOND
            await asyncio.sleep(due - time.perf_counter())
            commands.append(asyncio.create_task(self._command(due)))
            if turn % COMMANDS_PER_LINE_OF_CHAT == 0:
                self.lines.append(request := self._request())
                said = payloads.chat(request, next(self.talk))
                self.discord.chat[request.place.channel].append(said)
                await self.discord.publish("MESSAGE_CREATE", said)
        return await asyncio.gather(*commands)

    async def keep_exporting(self):
        while not self.over:
            request = LONG_TABLE.request(self.discord.next_id(), "gm")
            _, answer = await self.discord.interact(
                request, payloads.COMMAND, payloads.command(EXPORT)
            )
            assert answer.get("attachments"), answer
            self.exports += 1

    async def _command(self, due):
        request, call = self._request(), self.random.choice(PLAY)
        late = time.perf_counter() - due
        seconds, answer = await self.discord.interact(
            request, payloads.COMMAND, payloads.command(call)
        )
        # A refusal is private, and has no card.
        assert not answer.get("flags") or answer.get("embeds"), (call, answer)
        return late + seconds

    def _request(self):
        venue = self.random.choice(self.venues)
        return venue.request(self.discord.next_id(), self.random.choice(PLAYERS))


async def run(folder, quick):
    database, seconds = await LARGE.database(folder), 8 if quick else 60
    rows, waits = [], []
    async with tablescribe(database, LARGE.places) as bot:
        await bot.until_idle()
        load = Load(bot)
        exporting = asyncio.create_task(load.keep_exporting())
        for period in range(1, PERIODS + 1):
            cpu = bot.cpu_seconds()
            waits += (times := await load.period(seconds))
            costs = f"{(bot.cpu_seconds() - cpu) / seconds:.0%}", round(bot.megabytes())
            rows.append(
                [f"To {period * seconds} s", *_waits(times), *costs, round(bot.workers_megabytes())]
            )
        load.over = True
        await exporting
        await bot.until_idle()
        peak = bot.megabytes("VmHWM")
    heading = ["Commands", "Missed", "Median, ms", "p99", "Worst", "CPU", "MB", "Worker's MB"]
    report.table(["Sustained", *heading], [*rows, ["All", *_waits(waits), "", "", ""]])
    print(f"\n{_recorded(database, load.lines):,} of {len(load.lines):,} lines of chat recorded.")
    print(f"The bot's own process peaked at {peak:.0f} MB.")
    print(f"{load.exports} exports of {LARGE.long_table:,} entries delivered.")


def _waits(times):
    missed = sum(seconds > DEADLINE_SECONDS for seconds in times)
    return f"{len(times):,}", missed, *(milliseconds(percentile(times, p)) for p in (50, 99, 100))


def _recorded(database, lines):
    with closing(sqlite3.connect(database)) as connection:
        rows = connection.execute("SELECT action FROM entries WHERE action >= ?", (lines[0].id,))
        return len({action for (action,) in rows} & {line.id for line in lines})
