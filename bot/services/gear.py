"""Gaining and describing gear, in any game."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Field

from bot.core.character import AnyCharacter
from bot.core.context import Context
from bot.core.options import Offered, Option
from bot.core.reply import Button, Reply
from bot.core.text import Text, counted, md
from bot.services import links, name_options
from bot.services.approval import require_approval
from bot.services.characters import announce_change
from bot.services.game import GAMES, game_for
from rules import inventory
from rules.sheet import MAX_QUANTITY, Item


def in_catalogue(ctx: Context, _typed: str, given: Mapping[str, Any]) -> Offered:
    return game_for(ctx, given).gear.catalogue(ctx)


def in_pack(ctx: Context, _typed: str, given: Mapping[str, Any]) -> Offered:
    return [item.name for item in name_options.given_character(ctx, given).sheet.items]


Carried = Annotated[str, Option("Which item", in_pack)]


Quantity = Annotated[int, Option("How many"), Field(ge=1, le=MAX_QUANTITY)]


def some(quantity: int, name: str) -> str:
    return name if quantity == 1 else f"{name} ×{quantity:,}"


def money(character: AnyCharacter, amount: int) -> str:
    return counted(amount, *GAMES[character.system].gear.currency)


def receive(ctx: Context, character: AnyCharacter, item: Item, news: Text) -> Reply:
    """Store `character` with `item` added and announce it, with a button to put it to use."""
    sheet, held = inventory.with_item(character.sheet, item)
    return announce_change(
        ctx, character, sheet, Reply(news, buttons=offer_to_equip(character, held))
    )


def offer_to_equip(character: AnyCharacter, held: Item) -> list[Button]:
    idle = not held.equipped and GAMES[character.system].gear.describe(character.sheet, held)
    return [Button("Equip", links.Equip(item=held.name, who=character.ref))] if idle else []


def grant(ctx: Context, character: AnyCharacter, item: Item) -> Reply:
    """Give `item` for nothing. A player needs the GM's approval."""
    thing = some(item.quantity, item.name)
    if figures := GAMES[character.system].gear.describe(character.sheet, item):
        thing = f"{thing} ({figures})"
    require_approval(ctx, md("**{}** would like: {}.", character, thing), who=character.ref)
    return receive(ctx, character, item, md("**{}** gains {}.", character, thing))
