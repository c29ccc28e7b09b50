"""Gear and money: how an item reads, arms of a table's own, trade and repairs (§4, §5.6)."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Annotated, Any

from pydantic import Field

from bot.core import invocation
from bot.core.call import Link
from bot.core.command import Access, Command, Force, command
from bot.core.context import Context
from bot.core.options import Offered, Option, bounds_in
from bot.core.refusals import Ways
from bot.core.reply import Button, Reply, Suggestion, joined
from bot.core.text import Text, bold, dotted, lines, md
from bot.games.simgens import GAME, Person, here, wording
from bot.games.simgens.wording import about, spell_line
from bot.services import name_options
from bot.services.approval import require_approval
from bot.services.characters import announce_change
from bot.services.game import GAMES, GearHooks
from bot.services.gear import (
    Carried,
    blank_sheet,
    money,
    own_price,
    price_after,
    read_wanted,
    share_out,
)
from bot.services.hooks import Buying, Designing, Price, Selling
from rules import inventory
from rules.names import Name, suggest
from rules.price_tags import price_tags
from rules.refusal import Refusal
from rules.sheet import MAX_MONEY
from rules.simgens import arms, wealth
from rules.simgens.arms import as_acquired
from rules.simgens.content import Content
from rules.simgens.equipment import Armour, Gear, Goods, Weapon
from rules.simgens.gear_line import design_gear, is_listed, read_gear
from rules.simgens.sheet import SimgensSheet

Fee = Annotated[int, Option("Per cent lost on the deal"), Field(ge=0, le=100)]


class _Design(Designing):
    """Every further option is one of the item's figures."""

    like: str | None = None

    def made(self, ctx: Context, owner: Person, kind: type[Goods], lacking: str) -> Gear:
        figures = self.model_dump(exclude={"name", "like", "who"}, exclude_none=True)
        item = design_gear(self.name, self.like, figures, here.content(ctx), here.switches(ctx))
        if not isinstance(item.figures, kind):
            raise Refusal(f"Give {lacking}, or name one that it is like.")
        return as_acquired(owner.sheet, item)


def _like(kind: type[Goods]) -> Option:
    def listed(content: Content) -> list[str]:
        return [name for name, goods in content.all_goods().items() if isinstance(goods, kind)]

    return Option("Start from this one's figures", here.from_content(listed))


Weight = Annotated[float | None, Option("In pounds, or kilograms at a metric table"), Field(ge=0)]
Worth = Annotated[int | None, Option("From 1 to 10")]


class WeaponHook(_Design):
    examples = ("/gear weapon Axe like:sword deadliness:5 who:Mira",)
    limited_by = Weapon

    like: Annotated[str | None, _like(Weapon)] = None
    deadliness: Annotated[int | None, Option("Fist 1, dagger 3, sword 4, firearm 8")] = None
    difficulty: Annotated[int | None, Option("Easy 1, medium 3, hard 5")] = None
    seconds: Annotated[float | None, Option("Fast 1.5, medium 3, slow 6")] = None
    range: Annotated[int | None, Option("In yards, or feet if thrown")] = None
    thrown: Annotated[bool | None, Option("It strikes, and can be thrown")] = None
    bonus: Annotated[int | None, Option("Magical bonus to damage")] = None
    skill: Annotated[
        Name | None,
        Option(
            "The skill that it is used with",
            here.from_content(Content.weapon_skills),
            open_ended=True,
        ),
    ] = None
    weight: Weight = None
    worth: Worth = None

    def design(self, ctx: Context, owner: Person) -> Gear:
        return self.made(ctx, owner, Weapon, "the weapon a deadliness")


class ArmourHook(_Design):
    examples = ("/gear armour Brigandine rating:3 who:Mira",)
    limited_by = Armour

    like: Annotated[str | None, _like(Armour)] = None
    rating: Annotated[
        int | None, Option("Damage it stops from each blow", bounds=bounds_in(Armour, "absorbs"))
    ] = None
    metal: Annotated[bool | None, Option("A bare fist does nothing to it")] = None
    weight: Weight = None
    worth: Worth = None

    def design(self, ctx: Context, owner: Person) -> Gear:
        return self.made(ctx, owner, Armour, "the armour a rating")


def make(ctx: Context, sheet: SimgensSheet, typed: str) -> Gear:
    return as_acquired(sheet, read_gear(typed, here.content(ctx), here.switches(ctx)))


def describe(_sheet: SimgensSheet, item: Gear) -> str:
    figures = item.figures
    parts = (
        item.weapon and weapon_line(item.weapon),
        item.sharpened and f"+{item.sharpened} for now",
        item.armour and f"absorbs {item.armour.absorbs}",
        figures.shield and "a shield",
        figures.spell and f"magic, {spell_line(figures.spell)}",
        figures.single_use and "one use",
        item.broken and "damaged",
    )
    return ", ".join(part for part in parts if part)


def weapon_line(weapon: Weapon) -> str:
    parts = (
        wording.seconds(weapon.seconds),
        f"difficulty {weapon.difficulty}",
        f"deadliness {weapon.deadliness}" if weapon.damage is None else f"{weapon.damage} damage",
        weapon.bonus and f"{weapon.bonus:+} damage",
        weapon.range and f"{weapon.range} {weapon.range_unit}",
        weapon.grabs and "grabs",
    )
    return ", ".join(part for part in parts if part)


def burden(ctx: Context, sheet: SimgensSheet) -> Text:
    switches = here.switches(ctx)
    load, limit = (
        wording.weight(w, switches) for w in (sheet.load(switches), sheet.comfortable_load)
    )
    pace = f"{wording.seconds(sheet.seconds_per_square(switches))} a square"
    overloaded = "**overloaded**, " if sheet.overload(switches) else ""
    return dotted(md("load {} of {}", load, limit), md(overloaded + "{}", pace))


def _arms(ctx: Context) -> list[str]:
    goods = here.content(ctx).all_goods().items()
    return [name for name, it in goods if not it.natural and (type(it) is not Goods or it.shield)]


def _stops(_ctx: Context, sheet: SimgensSheet) -> int:
    worn = sheet.worn_armour
    return worn.armour.absorbs if worn and worn.armour else 0


HOOKS = GearHooks(
    currency=("VP", "VP"),
    catalogue=lambda ctx: here.content(ctx).all_goods(),
    make=make,
    describe=describe,
    equip=arms.equip,
    burden=burden,
    arms=_arms,
    bodily=lambda item: item.figures.natural,
    stops=_stops,
)


def _price_list(ctx: Context, typed: str, _given: Mapping[str, Any]) -> Offered:
    goods = {name: it for name, it in here.content(ctx).all_goods().items() if not it.natural}
    prices = {name: wealth.value_points(goods[name].worth) for name in suggest(typed, goods)}
    return [Suggestion(f"{name} · {price:,} VP", name) for name, price in prices.items()]


Wanted = Annotated[str, Option("From the list, or anything else", _price_list, open_ended=True)]
Markup = Annotated[int, Option("Per cent added to the price"), Field(ge=0, le=100_000)]


class BuyHook(Buying):
    item: Wanted
    markup: Markup = 0

    def quote(self, ctx: Context, buyer: Person, item: Gear) -> Price:
        if item.figures.natural:
            raise Refusal(f"{item.name} cannot be bought. A GM gives it with /gear add.")
        switches = here.switches(ctx)
        usual = wealth.price_of(item.figures, buyer.sheet, switches, self.markup)
        if stated := wealth.stated_value(item.name):
            usual = wealth.marked_up(stated, self.markup)
        each = usual if self.price is None else self.price
        return Price(item, each, each == usual and is_listed(item, here.content(ctx), switches))


class SellHook(Selling):
    summary = "Turn something into value points. At a table, the GM approves."
    examples = ("/gear sell rope fee:50",)

    fee: Fee = 0

    def fetches(self, ctx: Context, seller: Person, item: Gear) -> int:
        """The table's price is for the thing as it is sold, and not for a finer one of its name."""
        sheet, prices = seller.sheet, [self.price, wealth.stated_value(item.name)]
        with suppress(Refusal):  # not every name can be read as gear
            if make(ctx, sheet, item.name).figures == item.figures:
                prices.append(own_price(ctx, sheet, item.name))
        usual = wealth.price_of(item.figures, sheet, here.switches(ctx))
        return next((price for price in prices if price is not None), usual)

    def after_costs(self, value: int) -> int:
        return wealth.after_fee(value, self.fee)


class _Pricing(Link, to="gear price"):
    item: str


@command(
    "gear stock", game=GAME, access=Access.GM, examples=["/gear stock sword chance:40 markup:50"]
)
class Stock(Command):
    """Roll for whether an out-of-the-way place has something for sale."""

    item: Wanted
    chance: Annotated[int, Option("Per cent"), Field(ge=1, le=100)] = 50
    markup: Markup = 0

    def run(self, ctx: Context) -> Reply:
        tags = price_tags(self.item, *GAMES[GAME].gear.currency)
        if tags and not tags[0].thing.lower().endswith((" chance", " markup")):
            ask = "This rolls for whether one thing is to be had. Put that in the shop instead?"
            raise Ways(ask, {"Set the prices": _Pricing(item=self.item)})
        wanted, _coins = read_wanted(ctx, GAMES[GAME], blank_sheet(ctx), self.item)
        if len(wanted) > 1:
            return joined(self.but(item=each.described).run(ctx) for each in wanted)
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
        shares = share_out(ctx, value, finders)
        found = md("{}, worth **{} VP**{}", self.what, f"{value:,}", " after fees" * bool(self.fee))
        return ctx.announce(lines(found, shares), brief=found)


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
        if not self.price and (tag := price_after(owner, self.item)):
            return invocation.run_now(ctx, self.but(item=tag.thing, price=tag.price))
        item = inventory.carried(owner.sheet, self.item)
        if not (item.broken or item.adventures):
            raise Refusal(f"{item.name} needs no repair.")
        sheet = arms.repair(inventory.paid(owner.sheet, self.price, force=self.force), item.name)
        job = md("{} repaired for {}", item.name, money(owner, self.price))
        require_approval(ctx, md("**{}** would like {}.", owner, job), who=owner.ref)
        return announce_change(ctx, owner, sheet, md("**{}** has {}.", owner, job))
