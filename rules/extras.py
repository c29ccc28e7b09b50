"""Words after a saved roll that add to its dice: `Rapier with Sneak Attack`, `Rapier crit`."""

import re
from collections.abc import Mapping

from rules.check_line import split_edge
from rules.names import MAX_NAME
from rules.refusal import Misspelt
from rules.short_forms import named_in

PLAIN_SUM = re.compile(r"\d*d\d+[-+\dd ]*")
_DICE_LAST = re.compile(r",? ([a-z ]+), (\+ ?\d*d\d+)( [a-z ]+|)", re.IGNORECASE)  # hidden, +2d6
_JOINT = re.compile(r"(?i),? (?:(?:with|using|and|plus|\+) (?:my )?)?(?!damage|dmg|bane)|\+")
_MAY_CHANGE = re.compile(
    r"(?i)^(?:with|using|and|plus)\b|\b(?:(?P<crit>crit(?:ical)?)|(?P<grip>handed|2h|versatile)"
    r"|(?P<later>map|(?:2nd|3rd|second|third) attack)|level|lvl|upcast|[2-9](?:nd|rd|th)$|raise"
    r"|smite|rag(?:e|ing)|sneak attack|bless|(?:dis)?advantage)\b"
)


def added(typed: str, saved: Mapping[str, str]) -> str:
    """The line with other saved rolls as a sum. Words that may change the dice are asked about."""
    if not (found := named_in(typed, saved)):
        return typed
    (rest, edge), extra, own = split_edge(found[1]), "", saved[found[0]].rpartition(";")[2]
    sums = [name for name, dice in saved.items() if PLAIN_SUM.fullmatch(dice)]
    while (joint := _JOINT.match(rest)) and (more := named_in(rest[joint.end() :], sums)):
        extra, rest = f"{extra} + {saved[more[0]]}[{more[0]}]", more[1]
    if later := _DICE_LAST.fullmatch(rest):
        extra, rest = f"{extra} {later[2]}", f"{later[3]}, {later[1]}".removeprefix(",")
    words, dice = rest.strip(", "), re.search(r"\d*(d\d+)", own)
    if (
        dice
        and not later
        and not re.search(r"[-+]|d\d", words)
        and (term := _MAY_CHANGE.search(words))
    ):
        steps = {"crit": [f"+ {dice[0]}"], "later": ["-4", "-5", "-8", "-10"], "grip": []}
        usual = [f"+ 1{dice[1]}", f"+ 2{dice[1]}", "+ 1d6", "+ 1d4"]
        ways = {it: it for it in steps.get(term.lastgroup or "", usual)} | {"Nothing": ""}
        ask = f"What does “{words[:MAX_NAME]}” add to {found[0]}? For other dice, type them."
        raise Misspelt(ask, words, 0, len(words), words, ways)
    return f"{found[0]}{f' {edge}' if edge else ''}{extra}{rest}" if extra or edge else typed
