"""Gaining and describing gear, in any game."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Annotated, Any

from pydantic import Field, ValidationError

from bot.core.character import AnyCharacter
from bot.core.context import Context
from bot.core.options import Offered, Option
from bot.core.reply import Button, Reply
from bot.core.text import Text, counted, join, lines, md
from bot.core.validation import explain
from bot.services import links, name_options, new_names
from bot.services.approval import require_approval
from bot.services.characters import Change, announce_changes, refs, store
from bot.services.game import GAMES, Game, game_for, table_game
from bot.services.table_document import TableDocument
from bot.services.table_rules import content
from bot.services.toml_files import checked
from rules import gear_lists, hauls, inventory
from rules.gear_lists import PLAIN, Stock, Wanted
from rules.hauls import Haul
from rules.names import Name, Named, exact, find, fold, listed, matching, singular, suggest
from rules.new_names import THING
from rules.price_tags import PriceTag, price_tag
from rules.quantities import is_plural, read_money
from rules.refusal import MissingOption, NotAName, Refusal
from rules.remarks import remark
from rules.score_line import MAX_LISTED
from rules.sheet import MAX_MONEY, MAX_QUANTITY, Item, Sheet

OUR_PRICE = " (a house price)"  # a remark on one that is neither the book's nor the GM's
MAX_PRICES = 1000
_SORT_LAST = re.compile(r"([^()]+) \(([a-z]+)\)", re.IGNORECASE)  # sword (silver)
_DICE_OF_THINGS = re.compile(
    r"""\b(?P<count>[1-9][0-9]?)?d(?P<sides>[1-9][0-9]{0,2})
    (?: [ ]?[x×*][ ]?(?P<times>[0-9]{1,4}) | [ ]?\+[ ]?(?P<plus>[0-9]{1,4}) )?
    [ ](?P<unit>[^\W\d]+) (?=(?P<rest>[^,;\n]{0,60}))""",
    re.IGNORECASE | re.VERBOSE,
)


class Prices(TableDocument):
    """The prices that a table's GMs have named."""

    kind = "prices"

    prices: dict[Name, Annotated[int, Field(ge=0, le=MAX_MONEY)]] = Field(max_length=MAX_PRICES)


def _own_prices(ctx: Context) -> dict[str, int]:
    stored = Prices.here(ctx)
    return stored.prices if stored else {}


def set_prices(ctx: Context, changed: Mapping[str, int | None]) -> None:
    old = Named(_own_prices(ctx))
    merged = old | {exact(name, old) or name: price for name, price in changed.items()}
    prices = {name: price for name, price in merged.items() if price is not None}
    ctx.save(checked(Prices, {"table": ctx.open_table().id, "prices": prices}))


def make(ctx: Context, game: Game[Any], sheet: Sheet[Any], typed: str) -> Item:
    try:
        item: Item = game.gear.make(ctx, sheet, name := gear_lists.unmarked(typed))
    except ValidationError as error:
        raise Refusal(explain(error)) from error
    plain = name != typed and game.gear.describe(sheet, item)
    return checked(type(item), {"name": name}) if plain else item


def comes_with_figures(ctx: Context, game: Game[Any], sheet: Sheet[Any], name: str) -> bool:
    try:
        return bool(game.gear.describe(sheet, make(ctx, game, sheet, name)))
    except Refusal:
        return False


def price_list_name(ctx: Context, sheet: Sheet[Any], typed: str) -> str:
    """A thing's own name, unless figures were typed with it: those must not come at its price."""
    item = make(ctx, game := table_game(ctx), sheet, typed)
    return item.name if make(ctx, game, sheet, item.name) == item else typed


def own_price(ctx: Context, sheet: Sheet[Any], typed: str) -> int | None:
    if not (prices := _own_prices(ctx)) or not isinstance(sheet, table_game(ctx).sheet):
        return None
    return prices.get(exact(price_list_name(ctx, sheet, typed), prices) or "")


def on_sale(ctx: Context, game: Game[Any]) -> Named[None]:
    usual = Named(dict.fromkeys(game.gear.catalogue(ctx)))
    return Named({**dict.fromkeys(n for n in _own_prices(ctx) if not exact(n, usual)), **usual})


def in_catalogue(ctx: Context, typed: str, given: Mapping[str, Any]) -> Offered:
    names = on_sale(ctx, game := game_for(ctx, given))
    if not find(typed, names) and find(typed, names, game.gear.synonyms):
        return []  # Enter must not take Pistole for a pistol
    return _last_of(typed, list(names))


def in_pack(ctx: Context, typed: str, given: Mapping[str, Any]) -> Offered:
    items = name_options.given_character(ctx, given).sheet.items
    names = [item.name for item in items]
    ones = (it for it in names if fold(singular(it)).partition(" of ")[0] == fold(typed))
    if (
        not is_plural(typed)
        and (stack := find(typed, names) or next(ones, ""))
        and is_plural(stack)
    ):
        return [typed, stack]  # or Enter would make `torch` into Torches, which may be all
    return _last_of(typed, names)


def _last_of(typed: str, names: list[str]) -> Offered:
    return name_options.list_suggestions(typed, names) if "," in typed else names


Carried = Annotated[str, Option("Which item", in_pack)]
Quantity = Annotated[int, Option("How many"), Field(ge=1, le=MAX_QUANTITY)]


def some(quantity: int, name: str) -> str:
    return name if quantity == 1 else f"{name} ×{quantity:,}"


def money(character: AnyCharacter, amount: int) -> str:
    return counted(amount, *GAMES[character.system].gear.currency)


def in_words(game: Game[Any], haul: Haul, sheet: Sheet[Any] | None = None) -> str:
    """`Sword, Rope ×2 and 10 coins`, with figures if it is known whose `sheet` they are for."""
    parts = []
    for item in haul.items:
        figures = game.gear.describe(sheet, item) if sheet else ""
        one_of = item.name in haul.singled and is_plural(item.name)  # not all the torches
        named = some(item.quantity, item.name) + " ×1" * one_of
        parts.append(named + f" ({figures})" * bool(figures))
    coins = [counted(haul.money, *game.gear.currency)] if haul.money else []
    return listed(parts + coins) or "nothing"


def blank_sheet(ctx: Context) -> Sheet[Any]:
    """An average person of the table's game, who has nothing."""
    sheet: Sheet[Any] = table_game(ctx).sheets.npc(ctx, "", "")
    return sheet.but(items=(), money=0)


def read_wanted(
    ctx: Context, game: Game[Any], sheet: Sheet[Any], line: str, *, buying: bool = False
) -> tuple[list[Wanted], int]:
    """The things and the money in a typed list. A buyer is asked about looser likenesses too."""
    names, arms = on_sale(ctx, game), list(game.gear.arms(ctx))
    has_figures = partial(comes_with_figures, ctx, game, sheet)

    def likely(name: str) -> list[str]:
        if (sort := _SORT_LAST.fullmatch(name)) and has_figures(sort[1]):
            make(ctx, game, sheet, name)  # a game that reads figures in brackets explains them
            return [f"{sort[2]} {sort[1]}"]
        if "(" in name or exact(name, content(ctx, game.content).spellbook.known):
            return []
        if buying and (tag := price_tag(name, counted=False)):  # horse 50
            return [f"{tag.thing} for {tag.price}"]
        close = matching(name, names, game.gear.synonyms) or gear_lists.kinds_of(name, arms)
        close = close or gear_lists.slips_for(name, arms)
        return close or (
            gear_lists.slips_for(name, names) or suggest(name, names) if buying else []
        )

    def rolled(found: re.Match[str]) -> str:
        leads = line[: found.start()].rstrip().endswith((",", ";", " and")) or not found.start()
        counts = leads and is_plural(found["unit"] + found["rest"].partition(" and ")[0])
        if not (counts or read_money(f"1 {found['unit']}", *game.gear.currency)):
            return found[0]
        total = sum(ctx.dice.pool(int(found["count"] or 1), int(found["sides"])))
        return f"{total * int(found['times'] or 1) + int(found['plus'] or 0)} {found['unit']}"

    if ctx.is_gm:  # a player's dice are rolled when the GM approves
        line = _DICE_OF_THINGS.sub(rolled, line, MAX_LISTED)
    ctx.spend_on_text(*[line] * (1 + len(names) // 100))  # each thing is looked for among them all
    stock = Stock(names, game.gear.currency, has_figures, likely, game.gear.synonyms)
    wanted, coins = gear_lists.read_wanted(line, stock)
    _vet_props(ctx, wanted, stock)
    for each in wanted if buying else ():  # a receipt shows no figures
        kind = each.name.rpartition(" ")[2]
        borrows = not each.plain and kind != each.name and has_figures(kind)
        if borrows and not find(each.name, [*names, *arms]) and has_figures(each.name):
            remark(f"Read “{each.name}” as a real {kind}. For a prop, add{PLAIN}.", each.name)
    return wanted, coins


def _vet_props(ctx: Context, wanted: list[Wanted], stock: Stock) -> None:
    for each in wanted if ctx.request.loose else ():
        if not (each.plain or find(each.name, stock.names) or stock.has_figures(each.name)):
            coins = " ".join(each.typed.split()[:2])  # `50 gold reward`, but not `3 gold rings`
            if each.quantity > 1 and not is_plural(each.name) and read_money(coins):
                raise NotAName(f"Is “{each.typed}” money?", each.typed, [coins], ())
            new_names.vet(ctx, each.name, THING)


def refuse_twice_counted(wanted: Wanted, times: int) -> None:
    if wanted.quantity == times > 1:
        ask = f"“{wanted.typed}” has its count already. For {times**2:,}, give that number once."
        raise MissingOption(ask, "quantity", {f"{times:,} in all": "1"})


def made(
    ctx: Context, game: Game[Any], sheet: Sheet[Any], wanted: Iterable[Wanted], times: int = 1
) -> list[Item]:
    """Each is made for the sheet with the earlier ones on it, so only a first weapon is drawn."""
    items = []
    for each in wanted:
        ctx.spend_on_text(each.name)
        refuse_twice_counted(each, times)
        item = make(ctx, game, sheet, each.described).but(quantity=each.quantity * times)
        sheet, _held = inventory.with_item(sheet, item)
        items.append(item)
    return items


def handed_over(
    giver: AnyCharacter, line: str, times: int = 1, *, ask: bool = False
) -> tuple[Sheet[Item], Haul]:
    """The giver's sheet without what a list names, and those things."""
    return hauls.taken(giver.sheet, line, GAMES[giver.system].gear.currency, times, ask=ask)


def price_after(owner: AnyCharacter, typed: str) -> PriceTag | None:
    """The price typed after something carried, unless it is part of the name."""
    with suppress(Refusal):
        handed_over(owner, typed)
        return None
    return price_tag(typed, *GAMES[owner.system].gear.currency)


def share_out(ctx: Context, amount: int, people: Sequence[AnyCharacter]) -> Text:
    """Pay each an even share. Says who got what."""
    told = []
    for each, share in zip(people, inventory.shares(amount, len(people)), strict=True):
        store(ctx, each, each.sheet.but(money=each.sheet.money + share))
        told.append(md("**{}** {}", each, money(each, share)))
    return join(", ", told)


def offers_to_equip(character: AnyCharacter, held: Sequence[Item]) -> list[Button]:
    describe = GAMES[character.system].gear.describe
    return [
        Button(
            "Equip" if len(held) == 1 else f"Equip {item.name}",
            links.Equip(item=item.name, who=character.ref),
        )
        for item in held
        if not item.equipped and describe(character.sheet, item)
    ]


def grant(ctx: Context, character: AnyCharacter, item: Item) -> Reply:
    return grant_each(ctx, [(character, Haul([item]))])


def grant_each(ctx: Context, gifts: Sequence[tuple[AnyCharacter, Haul]]) -> Reply:
    """Give things for nothing. A player needs the GM's approval."""
    changes, wishes = [], []
    for character, haul in gifts:
        things = in_words(GAMES[character.system], haul, character.sheet)
        richer = character.sheet.but(money=character.sheet.money + haul.money)
        sheet, held = inventory.with_items(richer, haul.items)
        news = md("**{}** gains {}.", character, things)
        changes.append(Change(character, sheet, news, offers_to_equip(character, held)))
        wishes.append(md("**{}** would like: {}.", character, things))
    require_approval(ctx, lines(*wishes), who=refs(character for character, _haul in gifts))
    return announce_changes(ctx, changes)
