"""A price typed with its thing: `torch 1 gp`, `shield for 10`, `3 shells at $2`."""

import re
from typing import NamedTuple

from rules.names import MAX_TYPED
from rules.quantities import in_figures, read_money, read_sum
from rules.refusal import Unclear
from rules.remarks import passed_over

_NEXT = re.compile(r"(?:[,;]|(?<=\d) and) (?![^()]{0,60}\)|[$£€]?\d+ ?[a-z]*$)")
_TAG = re.compile(
    r"""(?P<thing>.{1,200}?) (?: (?P<link>(?:[ ]now)?[ ](?:for|at|costs?|is|to)[ ]|[ ]?[@=][ ]?)
    | (?:[:,]|[ ][-–])?[ ] ) \(? (?P<sum>[$£€]?\d[\d,]{0,20}+(?:[ ]?[a-z]{1,20}+){0,2}?) \)?
    (?P<each>[ ]each|[ ]apiece)?
    (?P<trader>[ ](?:from|to)[ ](?:the[ ]|(?-i:[A-Z]))[a-z ]{1,40})?""",
    re.IGNORECASE | re.VERBOSE,
)
_TRADER = re.compile(r" (?:from|to) (?:the [a-z]+|[A-Z]\w+(?: [A-Z]\w+)?)$")
# Not `2 silver daggers`, `room for 2 nights`, or a value in brackets or after “worth”.
_A_PRICE = re.compile(
    r"(?<!worth )(?<![(\w])(?:[$£€]\d|(?:for (?=\d+(?:,| and )))?"
    r"(?P<sum>\d{1,9}(?: ?[a-z]{1,20})?)(?=$|,| (?:and|of|per|for|each)\b))",
    re.IGNORECASE,
)


class PriceTag(NamedTuple):
    thing: str
    price: int
    each: bool  # or else it is for the lot
    bare: bool  # no coin shows that it is a price


def price_tag(typed: str, *currency: str, counted: bool = True) -> PriceTag | None:
    """None if there is no price. Where things are `counted`, `torches 3` has none."""
    head, link, tail = typed.rpartition(" for ")
    found = _TAG.fullmatch(head + link + in_figures(tail)) if link else _TAG.fullmatch(typed)
    if found and not (read_money(found["sum"], *currency) or found["sum"].isdecimal()):
        found = None
    bare = bool(found and found["sum"].isdecimal())
    if found and re.search(r"\([^)]*$| worth$", found["thing"]):
        return None
    if found and bare and counted and found["link"] in (None, " to ") and not found["each"]:
        found = None
    for other in _A_PRICE.finditer(found["thing"] if found else typed):
        if other[0] != other["sum"] or read_money(other[0], *currency):
            why = "Name one thing, then its price as a whole number: lamp for 2."
            raise Unclear(why, other[0], [])
    if not found:
        return None
    each = bool(found["each"]) or (found["link"] or "").strip().lower() in ("at", "@")
    thing = _TRADER.sub("", found["thing"])
    passed_over(found["thing"].removeprefix(thing) + (found["trader"] or ""))
    return PriceTag(thing, read_sum(found["sum"], *currency), each, bare)


def price_tags(typed: str, *currency: str) -> list[PriceTag]:
    """A list of things with their prices, or nothing unless all have one. `rope 50 ft` has none."""
    parts = _NEXT.split(typed) if len(typed) <= MAX_TYPED else []
    tags = [tag for each in parts if (tag := price_tag(each, *currency, counted=False))]
    return tags if len(tags) == len(parts) else []
