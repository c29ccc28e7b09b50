"""Shortening words and lists to what a message has room for."""

from itertools import accumulate

from bot.core.text import Text, lines, small


def clipped(words: str, room: int) -> str:
    return words if len(words) <= room else f"{words[: room - 1]}…"


def fitted(rows: list[Text], room: int = 1_800) -> tuple[list[Text], int]:
    """As many rows as there is room for, with a separator after each, and how many are left."""
    fitting = sum(used <= room for used in accumulate(len(row.full) + 3 for row in rows))
    return rows[:fitting], len(rows) - fitting


def menu_list(rows: list[Text]) -> Text:
    """A row for each choice of a menu, as far as they fit in a message."""
    shown, more = fitted(rows)
    return lines(*shown, small(f"{more} more in the menu.") if more else None)
