"""Search, its index's cost to a roll, and erasure: `python -m tests.benchmarks.search`.

Ten tables of equal size take turns to write one database. The times are of whole commands.
"""

import argparse
import asyncio
import sqlite3
from contextlib import closing
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter, process_time

from bot.core.command import Call
from bot.terminal.interpreter import open_interpreter
from bot.terminal.room import Room
from storage import journal, schema
from tests.benchmarks import campaign

PLACE = Room(0).place[:2]
TABLES = 10
SEARCHES = {
    "The commonest word": "the",
    "A rare word": campaign.VOCABULARY[-1],
    "No match": "xylophone",
    "Common words that never meet": "climb failure lantern chance",
    "A common phrase": '"the door"',
    "A phrase of common words, absent": '"the a and of to the a"',
}


def storing_cost(rolls, together, migrations):
    """Microseconds of CPU for a roll's insert and its share of a commit."""
    with TemporaryDirectory() as folder:
        campaign.store(f"{folder}/cost.db", (), migrations=migrations)
        with closing(sqlite3.connect(f"{folder}/cost.db")) as connection:
            connection.executescript("PRAGMA journal_mode = WAL; PRAGMA secure_delete = ON")
            insert, started = journal.append(rolls[0]).sql, process_time()
            for start in range(0, len(rolls), together):
                connection.executemany(insert, rolls[start : start + together])
                connection.commit()
            return (process_time() - started) / len(rolls) * 1e6


def index_cost(rounds=7):
    rolls = [entry for entry in campaign.entries(10_000, [PLACE]) if entry.kind == "roll"]
    every = schema.migrations()
    without = {number: script for number, script in every.items() if "fts5" not in script}
    print("| Rolls to a commit | µs a roll without the index | With it |\n|--:|--:|--:|")
    for together in (1, 16):
        pairs = [
            [storing_cost(rolls, together, m) for m in (without, every)] for _ in range(rounds)
        ]
        bare, indexed = map(min, zip(*pairs, strict=True))
        print(f"| {together} | {bare:.0f} | {indexed:.0f} |")


async def timed(table, line):
    started = perf_counter()
    reply = (await table.execute(line)).reply
    assert reply.ok, reply.text.shown
    return (perf_counter() - started) * 1000


async def on_a_large_database(path, count):
    others = [(number, 10**17 + number) for number in range(1, TABLES)]
    campaign.store(path, campaign.entries(count, [PLACE, *others]))
    print(f"\n| In {count // TABLES:,} of {count:,} entries | Median, ms |\n|---|--:|")
    async with open_interpreter(path) as table:
        lines = {name: f"/transcript search {words}" for name, words in SEARCHES.items()}
        for name, line in (lines | {"/recap": "/recap", "The list": "/transcript list"}).items():
            print(f"| {name} | {median([await timed(table, line) for _ in range(7)]):.1f} |")
        request = table.room.request("gm")
        request = request._replace(actor=request.actor._replace(manages_server=True))
        erase = Call("privacy-erase", {"user": next(iter(campaign.PLAYERS))})
        started, erasure = perf_counter(), asyncio.create_task(table.dispatcher.run(request, erase))
        table.room.server, waits = "elsewhere", []
        while not erasure.done():
            waits.append(await timed(table, "/roll 3d6"))
            await asyncio.sleep(0.02)
        assert erasure.result().ok
        print(
            f"\nErasing a player took {perf_counter() - started:.1f} s. Of {len(waits)} rolls made"
            f" meanwhile, the median was {median(waits):.1f} ms, the slowest {max(waits):.0f} ms."
        )


def main():
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--entries", type=int, default=2_000_000)
    options = arguments.parse_args()
    index_cost()
    with TemporaryDirectory() as folder:
        asyncio.run(on_a_large_database(Path(folder) / "large.db", options.entries))


if __name__ == "__main__":
    main()
