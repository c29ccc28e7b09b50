"""A bar chart in fixed-width text, narrow enough for a phone."""

from collections.abc import Sequence

from bot.core.text import Text, block

COLUMNS = 28
_SHORTEST_BAR = 6
_EIGHTHS = " ▏▎▍▌▋▊▉"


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
