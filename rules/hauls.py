"""Gear and money that change hands, named as people type them: `half my arrows, 10 gp`."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeVar

from rules import inventory
from rules.gear_lists import things_in
from rules.names import (
    MAX_TYPED,
    Named,
    exact,
    fold,
    matching,
    starting_with,
    suggest,
)
from rules.quantities import COUNTS, is_plural, read_money, read_sum, split_quantity
from rules.refusal import Misspelt, Refusal
from rules.remarks import passed_over, remark
from rules.sheet import Item, Sheet

S = TypeVar("S", bound=Sheet[Any])

_SHARE = re.compile(
    r"(?:(all|half|(?:the )?rest(?= of ))(?: of)? )?(?:(my|the|his|her|their) (?:last )?)?(.+)",
    re.IGNORECASE,
)
_SOME_OF = re.compile(
    rf"^(\d{{1,6}}|one|{'|'.join(COUNTS)}) of (?:my|the|his|her|our) (?=.*s\b)", re.IGNORECASE
)
_USES = re.compile(r"(?:(?<=\()|(?<=, ))([0-9]{1,3}) uses?\b", re.IGNORECASE)
_USES_OF = re.compile(r"^uses? of ", re.IGNORECASE)
_WHERE = re.compile(
    r" (?:in|into|on|at|down|over|off|under|behind)"
    r" (?:the|an?|my|our|his|her|\w+['’]s) (?P<what>\D+)$| back$",
    re.IGNORECASE,
)
_AN_ASIDE = re.compile(r"(?:I|it|we|they|s?he)\b", re.IGNORECASE)
PURSE = ("money", "coins", "gold", "cash")


class Haul(NamedTuple):
    items: Sequence[Item] = ()
    money: int = 0
    singled: Collection[str] = ()  # the names of those that are one out of a stack


def taken(
    sheet: S, line: str, currency: Sequence[str], times: int = 1, *, ask: bool = False
) -> tuple[S, Haul]:
    """The sheet without what a list names, and those things. `all arrows` is the whole stack."""
    named = partial(_counted, names=Named(dict.fromkeys(item.name for item in sheet.items)))
    if fold(line) in ("all", "everything") and not named(line):
        return sheet.but(items=(), money=0), Haul(sheet.items, sheet.money)
    items, money, singled = [], 0, []
    for part in [line] if named(line) else _carried_in(line, named, sheet, currency):
        # What a payment is for, as in `2 gp for the fare`, is no part of it.
        sum_ = part.partition(" for ")[0]
        coins = None if named(part) else read_money(sum_, *currency)
        if coins and coins.other_coin and not _may_be_carried(sum_, sheet):
            read_sum(sum_, *currency)  # which asks whether it is the game's own coin
        if coins and not coins.other_coin and coins.amount > 0:
            passed_over(part.removeprefix(sum_))
            sheet, money = inventory.paid(sheet, coins.amount), money + coins.amount
            continue
        if not named(part) and (share := _share_of_purse(part, sheet.money, currency)):
            sheet, money = inventory.paid(sheet, share), money + share
            continue
        count, name = named(part) or _count_and_name(part)
        item = inventory.carried(sheet, name if named(part) else _USES_OF.sub("", name))
        if spent := _uses_spent(item, part, (count or 0) * times):
            sheet = inventory.without(sheet, item, 1)
            sheet = inventory.with_items(sheet, spent[1:])[0]
            items.append(spent[0])
            continue
        if (
            _USES_OF.match(name)
            and not named(part)
            and item.quantity == 1
            and not _USES.search(item.name)
        ):
            why = (
                f"No uses of {item.name} are counted. /counter can count them. Part with all of it?"
            )
            raise Misspelt(why, part, 0, len(part), part, {"All of it": item.name})
        count = _how_many(item, part, count, times, ask=ask)
        sheet = inventory.without(sheet, item, count)
        items.append(inventory.part_of(item, count))
        singled += [items[-1].name] * (count == 1 < item.quantity)
    return sheet, Haul(items, money, singled)


def _may_be_carried(words: str, sheet: Sheet[Any]) -> bool:
    return bool(suggest(_count_and_name(words)[1], [item.name for item in sheet.items]))


def _carried_in(
    line: str, named: Callable[[str], object], sheet: Sheet[Any], currency: Sequence[str]
) -> list[str]:
    """A list's parts. `rope down the well` is rope, and `drank it` stands for nothing carried."""
    pack = [item.name for item in sheet.items]

    def is_carried(words: str) -> bool:
        name = _count_and_name(words)[1]
        return bool(matching(name, pack) or starting_with(name, pack))

    def may_be_had(word: str) -> bool:
        return bool(not word.isalpha() or suggest(word, pack) or exact(word, [*PURSE, *currency]))

    parts = things_in(line, named, bool, currency)
    for place, part in enumerate(parts):
        if len(part) > MAX_TYPED or named(part) or is_carried(part):
            continue
        where = _WHERE.search(part)
        if (
            where
            and is_carried(part[: where.start()])
            and not (where["what"] and is_carried(where["what"]))
        ):
            parts[place] = part[: where.start()]
            passed_over(where[0].removesuffix(" back"))
        elif place and (_AN_ASIDE.match(part) or not any(map(may_be_had, part.split()))):
            rest = ", ".join(parts[:place] + parts[place + 1 :])
            ask = f"There is no item called “{part}”."
            raise Misspelt(ask, part, 0, len(part), line, {"Leave it out": rest})
    return parts


def _uses_spent(item: Item, part: str, count: int) -> list[Item]:
    """`1 ration` out of `rations (5 uses)`: that much, and what is left. Empty for all of it."""
    found = _USES.search(item.name)
    whole = count == 1 and fold(part) in map(fold, (item.name, item.name.partition(" (")[0]))
    if not (found and count) or whole or item.quantity > 1 or fold(item.name) in fold(part):
        return []
    if count > int(found[1]):
        raise Refusal(f"They have only {item.name}.")
    shares = filter(None, (count, int(found[1]) - count))
    return [item.but(name=_USES.sub(f"{n} use{'s' * (n > 1)}", item.name, 1)) for n in shares]


def _share_of_purse(part: str, purse: int, currency: Sequence[str]) -> int:
    """What `all my money` or `half the coins` comes to."""
    found = _SHARE.fullmatch(part)
    if not (found and (found[1] or found[2]) and exact(found[3], [*PURSE, *currency])):
        return 0
    return purse // 2 if fold(part).startswith("half ") else purse


def _count_and_name(part: str) -> tuple[int | None, str]:
    """The count is None for a share of the stack: `all arrows`, `half my arrows`, `the arrows`."""
    part = re.sub(r"(?i)^both(?: of)?(?: my| the)? ", "2 ", part)
    part = _SOME_OF.sub(lambda it: "1 " if it[1].lower() == "one" else f"{it[1]} ", part)
    share, whose, name = found.groups() if (found := _SHARE.fullmatch(part)) else ("", "", part)
    count, thing = split_quantity(name)
    return (
        (None, name) if share or (whose and thing == name and is_plural(name)) else (count, thing)
    )


def _how_many(stack: Item, part: str, count: int | None, times: int, *, ask: bool) -> int:
    """A plural with no count may be all, or just the thing's name. Unless we `ask`, it is one."""
    if count is None:
        return max(stack.quantity // 2, 1) if fold(part).startswith("half ") else stack.quantity
    several = is_plural(part) or fold(stack.name).endswith(f" of {fold(part)}")  # casks of brandy
    if count == times == 1 < stack.quantity and several and split_quantity(part)[1] == part:
        if ask and is_plural(part):
            ways = {"One": f"1 {part}", f"All {stack.quantity:,}": f"all {part}"}
            raise Misspelt(f"How many {part}?", part, 0, len(part), part, ways)
        remark(f"That is one. For more, give a number, or write “all {part}”.")
    return count * times


def _counted(part: str, names: Iterable[str]) -> tuple[int | None, str] | None:
    """The same, if it is exactly one of `names`, which may hold a comma, a number or an `and`."""
    whole = (None, part[4:]) if part[:4].lower() == "all " else (1, part.removesuffix(" x1"))
    ways = ((1, part), whole, _count_and_name(part))
    return next((it for it in ways if exact(it[1], names)), None)


def given(sheet: S, haul: Haul) -> tuple[S, list[Item]]:
    """The sheet with things that have changed hands, and each as it is now carried."""
    stowed = (item.but(equipped=False) for item in haul.items)
    return inventory.with_items(sheet.but(money=sheet.money + haul.money), stowed)
