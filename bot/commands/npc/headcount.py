"""What is typed as an NPC's name and is more than one: `3 guards`, `Bandit with a sword`."""

import re
from collections.abc import Collection
from typing import NamedTuple

from rules.names import find
from rules.quantities import in_figures, is_plural, split_quantity
from rules.refusal import MissingOption, Refusal

MAX_AT_ONCE = 30

_PLURALS = [
    (re.compile(f"{ending}$"), base)
    for ending, base in {
        "(?<![su])s": "",
        "ies": "y",
        "ves": "f",
        "(?:(?<=[sxo])|(?<=[cs]h))es": "",
        "men": "man",
    }.items()
]
_PLAINLY_ONE_WAY = ("wolves", "elves", "dwarves", "thieves", "zombies", "pixies", "witches")


class Headcount(NamedTuple):
    number: int
    name: str
    sure: bool  # “Three bandits” are three, but “Three Fingers” may be one


def headcount(typed: str, templates: Collection[str]) -> Headcount | None:
    """The number in `Wolf x3`, `3 Guards` or `a dozen rats`, and what they are called."""
    count, name = split_quantity(typed)
    if name == typed or (count == 1 and typed.lower().startswith("a ")):
        return None
    spelt = in_figures(typed) != typed
    listed = bool(find(name, templates))
    sure = not spelt or listed or name[0].islower() or typed[0].islower()
    sure = sure and not typed.endswith(")")  # Guard (2) may be the second
    if count > MAX_AT_ONCE and sure and is_plural(name):
        raise Refusal(f"At most {MAX_AT_ONCE} can be added at once.")
    if count > MAX_AT_ONCE or (count == 1 and not (name[0].islower() or is_plural(name))):
        return None  # Agent (47), One Eye
    if (count > 1 or is_plural(name)) and not (listed or typed.startswith(name)):
        ones = [each.sub(base, name) for each, base in _PLURALS if each.search(name)]
        if len(ones) > 1 and name.lower().endswith(_PLAINLY_ONE_WAY):
            ones = ones[:1] if name.lower().endswith("ies") else ones[1:]
        if len(ones) > 1:
            choices = {one: f"{one} x{count}" for one in ones}
            raise MissingOption("What is one of them called?", "name", choices)
        name = ones[0] if ones else name
    return Headcount(count, name, sure)
