"""Words after an amount of damage or healing that may change it, such as `8 fire, resisted`."""

import re
from collections.abc import Iterable
from dataclasses import replace

from rules.dice.echo import formula
from rules.dice.tree import Roll
from rules.names import fold

_HALVES = re.compile(r"\b(?:half|halved|resist(?:s|ed|ant|ance)?|saved)\b")
_DOUBLES = re.compile(r"\b(?:doubled?|vulnerab\w+)\b")
_CRITICAL = re.compile(r"\bcrit(?:ical)?\b")
_MOST = re.compile(r"\bmax(?:ed|imum|imi[sz]ed)?\b")
_POOL = re.compile(r"\b(\d*)d(\d+)\b")
# Not one that measures or numbers something, as in `fell 20 ft` or `round 2`.
_NUMBER = re.compile(
    r"(?<!round )(?<!turn )(?<!level )(?<!room )(?<!day )\b\d{1,4}\b"
    r"(?![- ]?(?:ft|f[eo]+t|m|met(?:re|er)|yard|floor|storey|round|turn|hour|day)s?\b)"
)
_NO_ARMOUR = re.compile(r"\b(?:ignor|bypass|pierc|no\b|without|through|after)")


def other_amounts(roll: Roll, names: Iterable[str]) -> list[str]:
    """What else the amount may be, given its label. A number in one of `names` is no amount."""
    amount, label = formula(replace(roll, label="")), fold(roll.label)
    whole = f"({amount})" if re.search(r"[-+]", amount) else amount
    found = [f"{whole}/2"] * bool(_HALVES.search(label))
    found += [f"{whole}*2"] * bool(_DOUBLES.search(label))
    if _CRITICAL.search(label):  # a bare number has been doubled already
        found.append(doubled_dice(amount))
    if _MOST.search(label):
        found.append(_POOL.sub(lambda pool: str(int(pool[1] or 1) * int(pool[2])), amount))
    for name in names if _NUMBER.search(label) else ():
        label = label.replace(" ".join(fold(name).split()[-2:]), "")
    if number := _NUMBER.search(label):
        found += [f"{amount} {sign} {number[0]}" for sign in "+-"]
    return [each for each in found if each != amount]


def doubled_dice(dice: str) -> str:
    return re.sub(r"\b(\d*)d(?=\d)", lambda pool: f"{2 * int(pool[1] or 1)}d", dice)


def speaks_of_armour(label: str) -> bool:
    return fold("armour") in fold(label) and not _NO_ARMOUR.search(fold(label))
