"""Carrying things and paying for them, which works alike in every game."""

import re
from collections.abc import Iterable
from itertools import count
from typing import Any, TypeVar

from rules.names import fold, pick, singular, starting_with
from rules.refusal import Impossible, Refusal
from rules.sheet import MAX_ITEMS, Item, ItemT, Sheet

S = TypeVar("S", bound=Sheet[Any])


def carried(sheet: Sheet[ItemT], typed: str) -> ItemT:
    items = {item.name: item for item in sheet.items}
    if not items:
        raise Refusal(f"There is no item called “{typed}”. There is nothing to choose from.")
    if re.search(r" (?:except|but|instead of) ", typed) and not starting_with(typed, items):
        raise Refusal("Name only the things that are meant.")  # the likest is the one to spare
    return items[pick(typed, items, "item")]


def with_item(sheet: S, item: Item) -> tuple[S, Item]:
    """The sheet carrying `item`, and the item as carried."""
    sheet, [held] = with_items(sheet, [item])
    return sheet, held


def with_items(sheet: S, items: Iterable[Item]) -> tuple[S, list[Item]]:
    """The sheet carrying `items`, and each as carried.

    One joins a stack of the same thing. One that only shares a name, such as a sound sword beside
    a broken one, is numbered so that each can be told apart.
    """
    pack, as_carried = list(sheet.items), []
    places = {fold(held.name): place for place, held in enumerate(pack)}
    ones = {one: place for place, held in enumerate(pack) if (one := _one(held))}
    for item in items:
        place = places.get(fold(item.name), ones.get(_one(item)))
        if place is not None and _stacks(item, held := pack[place]):
            pack[place] = held.but(quantity=held.quantity + item.quantity)
        elif len(pack) >= MAX_ITEMS:
            raise Refusal(f"A sheet can hold at most {MAX_ITEMS} different items.")
        else:
            if place is not None:
                numbered = (f"{item.name} {number}" for number in count(2))
                item = item.but(name=next(name for name in numbered if fold(name) not in places))
            place = places[fold(item.name)] = len(pack)
            pack.append(item)
        as_carried.append(pack[place])
    return sheet.but(items=tuple(pack)), as_carried


def _one(item: Item) -> str:
    """What a thing is called singly. A game's own gear keeps the name that its lists give it."""
    return fold(singular(item.name)) if type(item) is Item else ""


def part_of(stack: Item, quantity: int) -> Item:
    """One out of `3 potions` is a potion."""
    alone = quantity == 1 < stack.quantity and _one(stack)
    return stack.but(quantity=quantity, name=singular(stack.name) if alone else stack.name)


def _stacks(item: Item, held: Item) -> bool:
    return item.but(name=held.name, quantity=held.quantity, equipped=held.equipped) == held


def with_changed(sheet: S, item: Item) -> S:
    """The sheet with `item` in place of the one of the same name."""
    return sheet.but(items=tuple(item if held.name == item.name else held for held in sheet.items))


def without(sheet: S, item: Item, quantity: int) -> S:
    if quantity > item.quantity:
        raise Refusal(f"They have only {item.quantity:,} of {item.name}.")
    if quantity < item.quantity:
        left = part_of(item, item.quantity - quantity)
        return sheet.but(items=tuple(left if it.name == item.name else it for it in sheet.items))
    return sheet.but(items=tuple(held for held in sheet.items if held.name != item.name))


def shares(value: int, people: int) -> list[int]:
    """Even shares, with the odd points going to the first."""
    each, odd = divmod(value, people)
    return [each + (place < odd) for place in range(people)]


def paid(sheet: S, price: int, *, force: bool = False) -> S:
    """The sheet after paying. A forced purchase takes whatever there is."""
    if price > sheet.money and not force:
        raise Impossible(f"That costs {price:,}, and the purse holds {sheet.money:,}.")
    return sheet.but(money=max(sheet.money - price, 0))
