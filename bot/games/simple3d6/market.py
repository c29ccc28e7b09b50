"""/gear buy, at a price that follows the item's technology."""

from typing import Annotated

from pydantic import Field

from bot.core.command import Command, Force, command
from bot.core.context import Context
from bot.core.options import Option
from bot.core.reply import Blank, Form, Reply
from bot.core.text import md
from bot.games.simple3d6.gear import make
from bot.games.simple3d6.here import GAME, here
from bot.services import name_options
from bot.services.approval import ask_gm, needs_approval
from bot.services.gear import Quantity, in_catalogue, money, receive, some
from rules import inventory
from rules.names import Name
from rules.sheet import MAX_MONEY
from rules.simple3d6 import catalogue
from rules.simple3d6.checks import forbid
from rules.simple3d6.gear import Gear


@command("gear buy", game=GAME, examples=["/gear buy sword price:10"])
class Buy(Command):
    """Buy something."""

    item: Annotated[Name, Option("From the list, or anything else", in_catalogue, open_ended=True)]
    quantity: Quantity = 1
    price: Annotated[int | None, Option("The usual price of one"), Field(ge=0, le=MAX_MONEY)] = None
    who: name_options.Who = None
    force: Force = False

    def run(self, ctx: Context) -> Reply:
        character = here.acting(ctx, self.who)
        count, name = inventory.split_quantity(self.item)
        item = make(ctx, character.sheet, name).but(quantity=count * self.quantity)
        usual = catalogue.listed_price(item, here.content(ctx))
        price = usual if self.price is None else self.price
        if price is None:
            blank = Blank("price", "The usual price of one", hint="The book has no prices")
            return Reply(form=Form(item.name, self, [blank]), private=True)
        item = self._as_sold(ctx, item)
        each = catalogue.asking_price(item, price, here.switches(ctx).technology)
        sheet = inventory.paid(character.sheet, each * item.quantity, force=self.force)
        why = "transitional, so double" if each > price else "older technology, so half"
        deal = md(
            "{} for {}{}",
            some(item.quantity, item.name),
            money(character, each * item.quantity),
            f" ({why} price)" if each != price else "",
        )
        if needs_approval(ctx) and price != usual:
            wish = md("**{}** would buy {}.", character, deal)
            return ask_gm(ctx, wish, self.but(who=character.ref))
        news = md("**{}** buys {}, and has {}.", character, deal, money(character, sheet.money))
        return receive(ctx, character.but(sheet=sheet), item, news)

    def _as_sold(self, ctx: Context, item: Gear) -> Gear:
        """Gear of the next level is transitional here. Anything later is not to be had."""
        figures, level = item.figures, here.switches(ctx).technology
        if figures is None or figures.technology.rank <= level.rank:
            return item
        if figures.technology.rank > level.rank + 1 and not figures.transitional:
            reason = f"{item.name} is {figures.technology} technology, and this table is {level}."
            forbid([reason], self.force)
        early = figures.but(transitional=True)
        return item.but(weapon=early) if item.weapon else item.but(armour=early)
