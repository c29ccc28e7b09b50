"""A roll by its totals alone, for when the working is too long, secret or not wanted."""

from itertools import islice

from bot.commands.dice.fitting import clipped
from bot.commands.dice.working import Plan, number
from bot.core.references import unclaimed
from bot.core.text import escape
from rules.dice.echo import formula
from rules.dice.results import Rolled

_QUOTED = 200  # characters of notation and labels, shared among a command's rolls


def totals(plan: Plan, results: list[Rolled], *, formulas: bool) -> str:
    """Every total, with whether it succeeded. At most 3,500 characters, whatever was rolled."""
    if len(results) == 1 and not formulas and not plan.rolls[0].label:
        return _total(results[0], 1)
    room = _QUOTED // len(plan.rolls)
    parts, remaining = [], iter(results)
    for roll in plan.rolls:
        shown = ", ".join(
            _total(result, len(results)) for result in islice(remaining, roll.repeats)
        )
        label = roll.label and unclaimed(escape(clipped(roll.label, room)))
        words = filter(None, [label, escape(clipped(formula(roll), room)) if formulas else ""])
        heading = " · ".join(words) if room >= 10 else ""
        parts.append(f"{heading}: {shown}" if heading else shown)
    return "; ".join(parts)


def _total(result: Rolled, among: int) -> str:
    total = f"**{number(result.total)}**"
    if result.margin is None:
        return total
    if among == 1:
        return f"{total} · **{'Success' if result.success else 'Failure'}**"
    return f"{total} {'✓' if result.success else '✗'}"
