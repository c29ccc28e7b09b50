"""Selling, stock, treasure and repairs, all in value points (§4.1-4.2, §4.4)."""

from typing import Annotated

from pydantic import Field

from bot.core.command import Access, Command, Force, command
from bot.core.context import Context
from bot.core.options import Option
from bot.core.reply import Button, Reply
from bot.core.text import bold, dotted, join, lines, md
from bot.games.simgens.gear import BuyHook, Markup, Wanted
from bot.games.simgens.lookup import GAME, here
from bot.games.simgens.wording import about
from bot.services import name_options
from bot.services.approval import require_approval
from bot.services.characters import announce_change
from bot.services.gear import Carried, Quantity, money, some
from rules import inventory
from rules.refusal import Refusal
from rules.sheet import MAX_MONEY
from rules.simgens import upkeep, wealth
from rules.simgens.gear_line import read_gear

Fee = Annotated[int, Option("Per cent lost on the deal"), Field(ge=0, le=100)]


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
        require_approval(ctx, md("**{}** would like to sell {}.", seller, deal), who=seller.ref)
        sheet = sheet.but(money=sheet.money + gain)
        news = md("**{}** sells {}, and has {}.", seller, deal, money(seller, sheet.money))
        return announce_change(ctx, seller, sheet, news)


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
        buy = Button("Buy it", BuyHook(item=self.item, markup=self.markup), once=True)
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
    who: name_options.Party = None

    def run(self, ctx: Context) -> Reply:
        finders, value = here.party(ctx, self.who), wealth.after_fee(self.value, self.fee)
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
    who: name_options.Party = None

    def run(self, ctx: Context) -> Reply:
        told = []
        for person in here.party(ctx, self.who):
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
        require_approval(ctx, md("**{}** would like {}.", owner, job), who=owner.ref)
        return announce_change(ctx, owner, sheet, md("**{}** has {}.", owner, job))
