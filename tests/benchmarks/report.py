"""Figures as Markdown."""

from math import ceil


def percentile(values, percent):
    """By nearest rank, so it is always a value that was measured."""
    return sorted(values)[ceil(len(values) * percent / 100) - 1]


def milliseconds(seconds):
    return f"{seconds * 1000:,.1f}"


def table(heading, rows):
    print(f"\n| {' | '.join(heading)} |\n|---|{'--:|' * (len(heading) - 1)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
