"""Buying, selling, treasure and repairs, all in value points (§4.1-4.2, §4.4)."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Field

from bot.core.command import Access, Command, Force, command
from bot.core.context import Context
from bot.core.options import Offered, Option
from bot.core.reply import Button, Reply, Suggestion
from bot.core.text import bold, dotted, join, lines, md
from bot.games.simgens import gear
from bot.games.simgens.lookup import GAME, Party, about, here, party
from bot.services import name_options
from bot.services.approval import ask_gm, needs_approval
from bot.services.characters import audience_for
from bot.services.gear import Carried, Quantity, money, receive, some
from rules import inventory
from rules.names import MAX_CANDIDATES, Name, listed, suggest
from rules.refusal import Refusal, Unclear
from rules.sheet import MAX_MONEY
from rules.simgens import upkeep, wealth
from rules.simgens.content import Content
from rules.simgens.gear_line import read_gear


def _price_list(ctx: Context, typed: str, _given: Mapping[str, Any]) -> Offered:
    goods = {name: it for name, it in here.content(ctx).all_goods().items() if not it.natural}
    prices = {name: wealth.value_points(goods[name].worth) for name in suggest(typed, goods)}
    return [Suggestion(f"{name} · {price:,} VP", name) for name, price in prices.items()]


Wanted = Annotated[Name, Option("From the list, or anything else", _price_list, open_ended=True)]
Markup = Annotated[int, Option("Per cent added to the price"), Field(ge=0, le=100_000)]
Fee = Annotated[int, Option("Per cent lost on the deal"), Field(ge=0, le=100)]


@command("gear buy", game=GAME, examples=["/gear buy rope"])
class Buy(Command):
    """Buy something."""

    item: Wanted
    quantity: Quantity = 1
    price: Annotated[int | None, Option("The price of one"), Field(ge=0, le=MAX_MONEY)] = None
    markup: Markup = 0
    who: name_options.Who = None
    force: Force = False

    def run(self, ctx: Context) -> Reply:
        buyer, content = here.acting(ctx, self.who), here.content(ctx)
        typed = self._meant(content)
        item = gear.make_gear(ctx, buyer.sheet, typed).but(quantity=self.quantity)
        if item.figures.natural:
            raise Refusal(f"{item.name} cannot be bought. A GM gives it with /gear add.")
        each = wealth.price_of(item.figures, buyer.sheet, here.switches(ctx), self.markup)
        cost = self.quantity * (each if self.price is None else self.price)
        sheet = inventory.paid(buyer.sheet, cost, force=self.force)
        deal = md("{} for {}", some(self.quantity, item.name), money(buyer, cost))
        if needs_approval(ctx) and (self.price is not None or not content.listed_as(typed)):
            wish = md("**{}** would like to buy {}.", buyer, deal)
            return ask_gm(ctx, wish, self.but(who=buyer.ref))
        news = md("**{}** buys {}, and has {}.", buyer, deal, money(buyer, sheet.money))
        return receive(ctx, buyer.but(sheet=sheet), item, news)

    def _meant(self, content: Content) -> str:
        """A near miss is queried, unless a price shows that something unlisted is wanted."""
        if self.price is not None or "(" in self.item or content.listed_as(self.item):
            return self.item
        if close := suggest(self.item, content.all_goods())[:MAX_CANDIDATES]:
            question = f"Did you mean {listed(close, 'or')}? For anything else, give its price."
            raise Unclear(question, self.item, close)
        return self.item


@command("gear sell", game=GAME, examples=["/gear sell rope fee:50"])
class Sell(Command):
    """Turn something into value points. At a table, the GM approves."""

    item: Carried
    quantity: Quantity = 1
    fee: Fee = 0
    who: name_options.Who = None

    def run(self, ctx: Context) -> Reply:
        seller = here.acting(ctx, self.who)
        item = inventory.carried(seller.sheet, self.item)
        if item.figures.natural:
            raise Refusal(f"{item.name} is part of {seller.name}, and cannot be sold.")
        sheet = inventory.without(seller.sheet, item, self.quantity)
        value = wealth.price_of(item.figures, sheet, here.switches(ctx)) * self.quantity
        gain = wealth.after_fee(value, self.fee)
        deal = md("{} for {}", some(self.quantity, item.name), money(seller, gain))
        if needs_approval(ctx):
            wish = md("**{}** would like to sell {}.", seller, deal)
            return ask_gm(ctx, wish, self.but(who=seller.ref))
        seller = here.store(ctx, seller, sheet.but(money=sheet.money + gain))
        news = md("**{}** sells {}, and has {}.", seller, deal, money(seller, seller.sheet.money))
        return ctx.announce(news, who=seller, audience=audience_for(seller))


@command(
    "gear stock", game=GAME, access=Access.GM, examples=["/gear stock sword chance:40 markup:50"]
)
class Stock(Command):
    """Roll for whether an out-of-the-way place has something for sale."""

    item: Wanted
    chance: Annotated[int, Option("Per cent"), Field(ge=1, le=100)] = 50
    markup: Markup = 0

    def run(self, ctx: Context) -> Reply:
        item = read_gear(self.item, here.content(ctx), here.switches(ctx))
        found, face = wealth.in_stock(self.chance, ctx.dice)
        price = wealth.marked_up(wealth.value_points(item.figures.worth), self.markup)
        answer = md("**For sale** at {} VP", f"{price:,}") if found else bold("None to be had")
        rolled = md(
            "{} ({}): {} on d100, needing {} or less",
            item.name,
            wealth.worth_label(item.figures.worth),
            face,
            self.chance,
        )
        buy = Button("Buy it", Buy(item=self.item, markup=self.markup), once=True)
        reply = Reply(
            dotted(rolled, answer), buttons=[buy] if found else [], data={"success": found}
        )
        return ctx.announce(reply, brief=dotted(item.name, answer))


@command(
    "gear treasure", game=GAME, access=Access.GM, examples=['/gear treasure 250 what:"old coins"']
)
class Treasure(Command):
    """Share out treasure as value points."""

    value: Annotated[int, Option("In value points"), Field(ge=1, le=MAX_MONEY)]
    what: Annotated[str, Option("What it is"), Field(max_length=200)] = "Treasure"
    fee: Fee = 0
    who: Party = None

    def run(self, ctx: Context) -> Reply:
        finders, value = party(ctx, self.who), wealth.after_fee(self.value, self.fee)
        told = []
        for finder, share in zip(finders, wealth.shares(value, len(finders)), strict=True):
            here.store(ctx, finder, finder.sheet.but(money=finder.sheet.money + share))
            told.append(md("**{}** {}", finder, money(finder, share)))
        found = md("{}, worth **{} VP**{}", self.what, f"{value:,}", " after fees" * bool(self.fee))
        return ctx.announce(lines(found, join(", ", told)), brief=found)


@command("gear exchange", game=GAME, access=Access.GM, examples=["/gear exchange 10"])
class ChangeMoney(Command):
    """Take a share of everyone's money, as when it is changed in a new land."""

    fee: Fee
    who: Party = None

    def run(self, ctx: Context) -> Reply:
        told = []
        for person in party(ctx, self.who):
            left = wealth.after_fee(person.sheet.money, self.fee)
            here.store(ctx, person, person.sheet.but(money=left))
            told.append(about(person, md("has {}", money(person, left))))
        return ctx.announce(lines(md("Changing money costs {}%.", self.fee), *told))


@command("gear repair", game=GAME, examples=["/gear repair sword price:1 who:Guard"])
class Repair(Command):
    """Mend a damaged or worn item. At a table, the GM approves."""

    item: Carried
    price: Annotated[int, Option("What it costs"), Field(ge=0, le=MAX_MONEY)] = 0
    who: name_options.Who = None
    force: Force = False

    def run(self, ctx: Context) -> Reply:
        owner = here.acting(ctx, self.who)
        item = inventory.carried(owner.sheet, self.item)
        if not (item.broken or item.adventures):
            raise Refusal(f"{item.name} needs no repair.")
        sheet = upkeep.repair(inventory.paid(owner.sheet, self.price, force=self.force), item.name)
        job = md("{} repaired for {}", item.name, money(owner, self.price))
        if needs_approval(ctx):
            wish = md("**{}** would like {}.", owner, job)
            return ask_gm(ctx, wish, self.but(who=owner.ref))
        news = md("**{}** has {}.", owner, job)
        return ctx.announce(news, who=here.store(ctx, owner, sheet), audience=audience_for(owner))
