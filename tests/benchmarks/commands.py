"""Every command, button and autocomplete, through both front ends and on both databases."""

from collections import defaultdict
from contextlib import AsyncExitStack
from itertools import product
from statistics import median

from bot import app
from bot.core.catalogue import catalogue
from tests.benchmarks import report
from tests.benchmarks.report import milliseconds, percentile
from tests.benchmarks.rig import probe
from tests.benchmarks.rig.databases import LARGE, NEW
from tests.benchmarks.rig.fronts import DiscordFront, TerminalFront
from tests.benchmarks.rig.scenes import SCENES
from tests.benchmarks.rig.tour import Tour, everything

SIZES = (NEW, LARGE)
EXPORTS = ("transcript export", "privacy-data")  # listed, but left out of the summary


async def run(folder, _quick):
    app.load()
    probe.install()
    databases = {size: await size.database(folder) for size in SIZES}
    for front in (DiscordFront, TerminalFront):
        tours = await _tours(front, databases)
        _summarise(front, tours)
        _itemise(front, tours)


async def _tours(front, databases):
    """The databases take turns at each command, so that any load falls on both alike."""
    async with AsyncExitStack() as stack:
        tours = {}
        for size, database in databases.items():
            opened = await stack.enter_async_context(front.opened(database, size.places))
            tours |= {(scene, size): Tour(opened, scene, seed=scene.name) for scene in SCENES}
        for scene, listing, size in product(SCENES, catalogue().values(), databases):
            await tours[scene, size].visit(listing)
        for tour in tours.values():
            await tour.press_the_rest()
    return tours


def _summarise(front, tours):
    groups = defaultdict(lambda: defaultdict(list))
    for (scene, size), tour in tours.items():
        for sample in tour.samples:
            if not sample.heavy and sample.name not in EXPORTS:
                kind = f"{sample.kind}{', cold' if sample.cold else ''}"
                name = f"{'Crowded' if scene.crowded else 'Ordinary'}: {kind}"
                groups[name][size].append(sample.seconds)
                groups["All"][size].append(sample.seconds)
    rows = []
    for name, times in sorted(groups.items(), reverse=True):
        figures = [[percentile(times[size], p) for size in SIZES] for p in (50, 99)]
        cells = [(*map(milliseconds, pair), f"{pair[1] / pair[0]:.2f}") for pair in figures]
        worst = milliseconds(max(map(max, times.values())))
        rows.append([name, f"{sum(map(len, times.values())):,}", *cells[0], *cells[1], worst])
    heading = ["Median, new", "large", "ratio", "p99, new", "large", "ratio", "Worst"]
    report.table([f"{front.name}, ms", "Runs", *heading], rows)


def _itemise(front, tours):
    items = defaultdict(lambda: defaultdict(list))
    heavy = set()
    for (scene, size), tour in tours.items():
        for sample in tour.samples:
            items[sample.name, sample.game][scene.crowded, size].append(sample.seconds)
            if sample.heavy:
                heavy.add((sample.name, sample.game))
    rows = []
    for item, times in sorted(items.items(), key=lambda each: -max(map(max, each[1].values()))):
        columns = [times[crowded, size] for crowded in (False, True) for size in SIZES]
        medians = [milliseconds(median(column)) if column else "" for column in columns]
        name = _named(*item) + (", in a worker" if item in heavy else "")
        runs = [seconds for column in columns for seconds in column]
        rows.append([name, len(runs), *medians, milliseconds(max(runs))])
    heading = ["Ordinary, new", "large", "Crowded, new", "large", "Worst"]
    report.table([f"{front.name}, median ms", "Runs", *heading], rows)
    missed = sorted(_named(*item) for item in everything() - items.keys())
    print(f"\nTimed {len(items)} of {len(everything())}.")
    print(f"Not reached: {', '.join(missed) or 'none'}.")


def _named(name, game):
    return f"`{name}` ({game})" if game else f"`{name}`"
