"""Lists that fit in a message, and bar charts narrow enough for a phone."""

from collections.abc import Sequence
from itertools import accumulate

from bot.core.text import Text, block, lines, small

COLUMNS = 28
_SHORTEST_BAR = 6
_EIGHTHS = " ▏▎▍▌▋▊▉"


def fitted(rows: list[Text], room: int = 1_800) -> tuple[list[Text], int]:
    """As many rows as there is room for, with a separator after each, and how many are left."""
    fitting = sum(used <= room for used in accumulate(len(row.full) + 3 for row in rows))
    return rows[:fitting], len(rows) - fitting


def menu_list(rows: list[Text]) -> Text:
    """A row for each choice of a menu, as far as they fit in a message."""
    shown, more = fitted(rows)
    return lines(*shown, small(f"{more} more in the menu.") if more else None)


def chart(rows: Sequence[tuple[str, float]]) -> Text:
    """A row for each (label, share). The bar comes last, as its width varies between fonts."""
    width = max(len(label) for label, _ in rows)
    heads = [f"{label:>{width}} {_share(share):>5} " for label, share in rows]
    eighths = 8 * max(COLUMNS - len(heads[0]), _SHORTEST_BAR) / max(share for _, share in rows)
    bars = [divmod(round(share * eighths), 8) for _, share in rows]
    drawn = [
        f"{head}{'█' * whole}{_EIGHTHS[part]}".rstrip()
        for head, (whole, part) in zip(heads, bars, strict=True)
    ]
    return block("\n".join(drawn))


def _share(share: float) -> str:
    if 0 < share < 0.0005:
        return "<0.1%"
    return "100%" if share >= 0.9995 else f"{share:.1%}"
