"""/gear buy, sell, shop and price. Where a game has no price for a thing, the GM names one."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Annotated, NamedTuple, Self, cast

from pydantic import Field

from bot.core import invocation, roster
from bot.core.call import Link
from bot.core.character import AnyCharacter, Character
from bot.core.command import Access, Command, command
from bot.core.context import Context
from bot.core.options import Option
from bot.core.reply import Blank, Button, Card, Form, Pressed, Reply, Tone, joined, menus_of
from bot.core.text import NOTHING, Text, bold, counted, dotted, lines, md
from bot.services import characters, gear, name_options
from bot.services.approval import require_approval
from bot.services.characters import Change, announce_changes
from bot.services.game import GAMES, game_for, table_game
from bot.services.gear import money, some
from bot.services.hooks import Buying, Price, Selling
from bot.services.recipients import for_whom
from rules import inventory
from rules.gear_lists import Wanted
from rules.names import exact, find, listed
from rules.price_tags import price_tag, price_tags
from rules.quantities import split_quantity
from rules.refusal import Impossible, MissingOption, Refusal
from rules.remarks import remark
from rules.sheet import MAX_MONEY
from storage.journal import Kind

_PAGE = 20
_ROUND_PRICES = (1, 2, 3, 5, 10, 20, 50, 100, 500)


class Order(Link, to="gear buy"):
    item: str
    quantity: int = 1
    who: str | None = None


@command("gear buy", needs="buy", examples=["/gear buy rope"])
class Buy(Buying, Command):
    """Buy something. At a table, the GM prices or approves what is not on the list."""

    asked: bool = False  # a player has asked the GM for a price
    odd: Annotated[int, Field(ge=0)] = 0  # what is left of an offer that does not divide evenly

    def run(self, ctx: Context) -> Reply | Self:
        if not self.who and (meant := for_whom(ctx, self.item, "Buy {}")):
            return self.but(**meant)
        game = game_for(ctx, {"who": self.who})
        as_named = self.price is not None or exact(self.item, gear.on_sale(ctx, game))
        if not as_named and (tag := price_tag(self.item, *game.gear.currency)):
            each, odd = divmod(tag.price, 1 if tag.each else split_quantity(tag.thing)[0])
            if each > MAX_MONEY:
                raise Refusal(f"A price is at most {MAX_MONEY:,}.")
            if tag.bare:
                remark(f"Read “{self.item[len(tag.thing) :].strip()}” as the price.")
            return self.but(item=tag.thing, price=each, odd=odd)
        buyers = characters.controlled(ctx, self.who)
        first, who = buyers[0], characters.refs(buyers)
        # A price shows that something unlisted is wanted, so a loose likeness is not queried.
        wanted, coins = gear.read_wanted(
            ctx, GAMES[first.system], first.sheet, self.item, buying=self.price is None
        )
        if coins or not wanted:
            raise Refusal("Give only what to buy in “item”. What one costs goes in “price”.")
        if self.price is not None and len(wanted) > 1:
            raise Refusal("A price is for one thing. Buy them one at a time, or leave it out.")
        gear.refuse_twice_counted(wanted[0], self.quantity)
        if unpriced := [each for each in wanted if not self.priced(ctx, first, each.described)]:
            return self._ask_the_price(ctx, first, who, unpriced[0], wanted)
        sales = [self._sale(ctx, buyer, wanted) for buyer in buyers]
        if wishes := [wish for _change, wish in sales if wish]:
            require_approval(ctx, lines(*wishes), who=who)
        return announce_changes(ctx, [change for change, _wish in sales])

    def priced(self, ctx: Context, buyer: AnyCharacter, name: str) -> Price | None:
        """The GM's own price is final, and comes before the game's."""
        item = gear.make(ctx, GAMES[buyer.system], buyer.sheet, name)
        own = gear.own_price(ctx, buyer.sheet, name)
        if own is None or self.price not in (None, own):
            offered = None if self.price is None else Price(item, self.price, listed=False)
            return self.quote(ctx, buyer, item) or offered
        sold = self.but(price=own).quote(ctx, buyer, item)
        return Price(sold.item if sold else item, own, listed=True)

    def _sale(
        self, ctx: Context, buyer: AnyCharacter, wanted: list[Wanted]
    ) -> tuple[Change, Text | None]:
        """The purchase, and what the GM has to approve of it."""
        sheet, held, prices, things, cost = buyer.sheet, [], [], [], self.odd * self.quantity
        for each in wanted:
            price = self.priced(ctx, buyer.but(sheet=sheet), each.described)
            if price is None:
                raise Refusal(f"{each.name} has no price for {buyer.name}. Give one in “price”.")
            count = each.quantity * self.quantity
            sheet, item = inventory.with_item(sheet, price.item.but(quantity=count))
            cost += price.each * count
            held.append(item)
            prices.append(price)
            things.append(some(count, price.item.name))
        if cost > sheet.money and not self.force and (wanted[1:] or wanted[0].quantity > 1):
            rates = listed([f"{it.item.name} at {it.each:,}" for it in prices])
            why = f"That costs {cost:,} ({rates} each), and the purse holds {sheet.money:,}."
            raise Impossible(why)
        sheet = inventory.paid(sheet, cost, force=self.force)
        each_remark = (it for price in prices for it in re.findall(r" \([^()]*\)", price.remark))
        remarks = "".join(dict.fromkeys(each_remark))
        deal = f"{listed(things)} for {money(buyer, cost)}{remarks}"
        news = md("**{}** buys {}, and has {}.", buyer, deal, money(buyer, sheet.money))
        wish = md("**{}** would like to buy {}.", buyer, deal)
        change = Change(buyer, sheet, news, gear.offers_to_equip(buyer, held))
        return change, None if all(price.listed for price in prices) else wish

    def _ask_the_price(
        self, ctx: Context, buyer: AnyCharacter, who: str, thing: Wanted, basket: list[Wanted]
    ) -> Reply:
        wanted = some(thing.quantity * self.quantity, thing.name)
        others = [some(it.quantity * self.quantity, it.name) for it in basket if it is not thing]
        too = md(", to buy with {}", listed(others)) if others else ""
        wish = md("**{}** asks the price of {}{}. Approve to name one.", buyer, wanted, too)
        require_approval(ctx, wish, who=who, asked=True)
        if not self.asked:
            blank = Blank("price", "The usual price of one", hint="It is on no price list")
            return Reply(form=Form(thing.name, self, [blank]), private=True)
        order = Order(item=self.item, quantity=self.quantity, who=who)
        naming = SetPrice(item=thing.described, order=order)
        buttons = [Button(f"{n:,}", naming.but(price=n)) for n in _ROUND_PRICES]
        count, purse = thing.quantity * self.quantity, money(buyer, buyer.sheet.money)
        asks = md("What is the price of **{}**? {} has {}.", thing.name, buyer, purse)
        if count > 1:
            several = "What is the price of one? {} wants **{}**, and has {}."
            asks = md(several, buyer, wanted, purse)
        return Reply(asks, buttons=[*buttons, Button("Another price", naming)], private=True)


@command("gear sell", needs="sell", examples=["/gear sell rope price:2"])
class Sell(Selling, Command):
    """Turn something into money. At a table, the GM approves."""

    def run(self, ctx: Context) -> Reply:
        seller = roster.controlled(ctx, self.who)
        game = GAMES[seller.system]
        tag = gear.price_after(seller, self.item) if self.price is None else None
        sheet, haul = gear.handed_over(
            seller, tag.thing if tag else self.item, self.quantity, ask=ctx.request.loose
        )
        if haul.money or not haul.items:
            raise Refusal("Name only the things to sell.")
        if self.price is not None and haul.items[1:]:
            raise Refusal("A price is for one thing. Sell them in turn, or leave “price” out.")
        if bodily := next(filter(game.gear.bodily, haul.items), None):
            raise Refusal(f"{bodily.name} is part of {seller.name}, and cannot be sold.")
        value = 0
        for item in () if tag else haul.items:
            if (each := self.fetches(ctx, seller, item)) is None:
                offers = {f"{n:,}": f"{self.item} for {n}" for n in _ROUND_PRICES}
                raise MissingOption("For how much? Write it last: rope for 2.", "item", offers)
            value += each * item.quantity
        if tag:
            value = tag.price * (
                sum(it.quantity for it in haul.items) if tag.each else self.quantity
            )
        gain = self.after_costs(value)
        deal = md("{} for {}", gear.in_words(game, haul), money(seller, gain))
        require_approval(ctx, md("**{}** would like to sell {}.", seller, deal), who=seller.ref)
        sheet = inventory.paid(sheet, -gain)
        news = md("**{}** sells {}, and has {}.", seller, deal, money(seller, sheet.money))
        return characters.announce_change(ctx, seller, sheet, news)


@command("gear price", access=Access.GM, examples=["/gear price lute price:12"])
class SetPrice(Command):
    """Set what something costs at this table, and put it in the shop."""

    item: Annotated[
        str, Option("From the list, or anything else", gear.in_catalogue, open_ended=True)
    ]
    price: Annotated[int | None, Option("The price of one"), Field(ge=0, le=MAX_MONEY)] = None
    remove: Annotated[bool, Option("Forget this table's own price for it")] = False
    order: Order | None = None  # what a player was trying to buy

    def run(self, ctx: Context) -> Reply:
        game, sheet = table_game(ctx), gear.blank_sheet(ctx)
        typed_on = self.price is None and not (self.remove or self.order)
        line = re.sub(r"(?i)^set (?!of )", "", self.item)
        if typed_on and (tags := price_tags(line, *game.gear.currency)):
            each = (self.but(item=tag.thing, price=tag.price) for tag in tags)
            return joined(invocation.run_now(ctx, it) for it in each)
        wanted, _coins = gear.read_wanted(ctx, game, sheet, self.item)
        if len(wanted) != 1 or wanted[0].quantity > 1:
            raise Refusal("Name one thing, and give the price of one in “price”.")
        name = gear.price_list_name(ctx, sheet, wanted[0].described)
        if self.remove:
            gear.set_prices(ctx, {name: None})
            return ctx.announce(md("**{}** has no price of the GM's.", name), kind=Kind.NOTICE)
        if self.price is None:
            return Reply(form=Form(name, self, [Blank("price", "The price of one")]), private=True)
        gear.set_prices(ctx, {name: self.price})
        reply = Reply(
            md("The price of **{}** is {}.", name, counted(self.price, *game.gear.currency))
        )
        listed_already = find(name, game.gear.catalogue(ctx)) or not game.gear.arms(ctx)
        if not (listed_already or gear.comes_with_figures(ctx, game, sheet, name)):
            remark(f"{name} has no figures. If it is a weapon, /gear weapon gives it some.")
        if self.order:
            reply.buttons = [Button("Buy it", self.order, Tone.MAIN, once=True)]
            buyers = characters.listed_tags(ctx, self.order.who or "")
            reply.pings = [buyer.owner for buyer in buyers if buyer.owner]
        reply.pressed = Pressed.RETIRE
        return ctx.announce(reply, kind=Kind.NOTICE)


@command("gear shop", examples=["/gear shop", "/gear shop who:Mira"])
class Shop(Command):
    """See what is for sale, and buy with a tap. A GM's shop is shown to the table."""

    who: name_options.Who = None
    start: Annotated[int, Field(ge=0)] = 0
    buy: str = ""

    def run(self, ctx: Context) -> Reply:
        order, sold, why_not = Order(item=self.buy, who=self.who), [], NOTHING
        try:
            sold = [invocation.run_now(ctx, order)] if self.buy else []
        except Impossible as refusal:
            why_not = md("{}: {}", self.buy, str(refusal))
        if sold and sold[0].form:
            return sold[0]
        for_all = ctx.table is not None and not self.who and not roster.active_tag(ctx)
        buyer = _passer_by(ctx) if for_all else roster.controlled(ctx, self.who)
        shop = Shop(who=None if for_all else buyer.ref, start=self.start)
        wares = list(islice(_wares(ctx, buyer, self.start), _PAGE + 1))
        rows, choices = [], []
        for _place, name, figures, price in wares[:_PAGE]:
            cost = (
                money(buyer, price.each) + "*" * (gear.OUR_PRICE in price.remark)
                if price
                else "ask the GM"
            )
            rows.append(dotted(bold(name), cost, figures))
            choices.append(Button(f"{name} · {cost}", shop.but(buy=name), note=figures))
        notes = [
            "Figures are for an average buyer."
            if for_all
            else f"{buyer.name} has {money(buyer, buyer.sheet.money)}. Figures are for this buyer.",
            "* The book has no prices, so this one is ours. A GM changes it with /gear price."
            * any(price and gear.OUR_PRICE in price.remark for *_, price in wares),
        ]
        empty = md("Nothing is for sale yet. A GM stocks it with `/gear price` or `/gear import`.")
        reply = Reply(
            why_not, card=Card("Shop", lines(*rows) or empty, footer=" ".join(notes).strip())
        )
        reply.menus, reply.then = menus_of("Buy", choices), sold
        reply.private = not (for_all and ctx.is_gm)
        if self.start or wares[_PAGE:]:  # one button, which stays in place and wraps round
            start = wares[-1].place if wares[_PAGE:] else 0
            reply.buttons = [
                Button("More" if start else "Back to the start", shop.but(start=start))
            ]
        reply.data = {"prices": {name: it and it.each for _, name, _, it in wares[:_PAGE]}}
        reply.pressed = Pressed.REPLACE
        return reply


def _passer_by(ctx: Context) -> AnyCharacter:
    system = ctx.open_table().system
    return Character(id=0, name="Anyone", system=system, sheet=gear.blank_sheet(ctx))


class _Ware(NamedTuple):
    place: int  # in the catalogue
    name: str
    figures: str
    price: Price | None


def _wares(ctx: Context, buyer: AnyCharacter, start: int) -> Iterator[_Ware]:
    game = GAMES[buyer.system]
    buying = cast("Buy", invocation.prepare(ctx, Order(item="?", who=buyer.ref).call()).command)
    for place, name in islice(enumerate(gear.on_sale(ctx, game)), start, None):
        with suppress(Refusal):  # it is of a later age, or its name no longer reads
            item = gear.make(ctx, game, buyer.sheet, name)
            if not game.gear.bodily(item):
                figures = game.gear.describe(buyer.sheet, item)
                yield _Ware(place, name, figures, buying.priced(ctx, buyer, name))
