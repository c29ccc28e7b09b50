"""Carrying things and paying for them, which works alike in every game."""

import re
from typing import Any, TypeVar

from rules.names import exact, fold, pick
from rules.refusal import Impossible, Refusal
from rules.sheet import Item, ItemT, Sheet

S = TypeVar("S", bound=Sheet[Any])

_MEASURE = r"(?:ft|foot|feet|m|met(?:re|er)|yard|inch|mm|lb|pound|kg|gauge|day)s?\b"
_QUANTITY = re.compile(
    rf"^([1-9][0-9]{{0,5}}) ?[x×]? (?=\S)(?!{_MEASURE})| [x×] ?([1-9][0-9]{{0,5}})$", re.IGNORECASE
)


def split_quantity(typed: str) -> tuple[int, str]:
    """`3 torches` or `torch x3` as a number and a name. `50 ft rope` is one thing."""
    found = _QUANTITY.search(typed)
    return (int(found[1] or found[2]), _QUANTITY.sub("", typed, 1)) if found else (1, typed)


def carried(sheet: Sheet[ItemT], typed: str) -> ItemT:
    items = {item.name: item for item in sheet.items}
    if not items:
        raise Refusal(f"There is no item called “{typed}”. They carry nothing.")
    return items[pick(typed, items, "item")]


def with_item(sheet: S, item: Item) -> tuple[S, Item]:
    """The sheet carrying `item`, and the item as carried.

    It joins a stack of the same thing. One that only shares a name, such as a sound sword beside
    a broken one, is numbered so that each can be told apart.
    """
    for held in sheet.items:
        as_held = item.but(name=held.name, quantity=held.quantity, equipped=held.equipped)
        if fold(held.name) == fold(item.name) and as_held == held:
            stack = held.but(quantity=held.quantity + item.quantity)
            return with_changed(sheet, stack), stack
    names = [held.name for held in sheet.items]
    numbered = (f"{item.name} {number}" for number in range(2, len(names) + 3))
    item = item.but(name=next(n for n in (item.name, *numbered) if exact(n, names) is None))
    return sheet.but(items=(*sheet.items, item)), item


def with_changed(sheet: S, item: Item) -> S:
    """The sheet with `item` in place of the one of the same name."""
    return sheet.but(items=tuple(item if held.name == item.name else held for held in sheet.items))


def without(sheet: S, item: Item, quantity: int) -> S:
    if quantity > item.quantity:
        raise Refusal(f"They have only {item.quantity:,} of {item.name}.")
    if quantity < item.quantity:
        return with_changed(sheet, item.but(quantity=item.quantity - quantity))
    return sheet.but(items=tuple(held for held in sheet.items if held.name != item.name))


def paid(sheet: S, price: int, *, force: bool = False) -> S:
    """The sheet after paying. A forced purchase takes whatever there is."""
    if price > sheet.money and not force:
        raise Impossible(f"That costs {price:,}, and the purse holds {sheet.money:,}.")
    return sheet.but(money=max(sheet.money - price, 0))
