"""This game's gear: how an item reads, its price, and arms of a table's own (§4.1-4.2, §5.6)."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Field

from bot.core.context import Context
from bot.core.options import Offered, Option, bounds_in
from bot.core.reply import Suggestion
from bot.core.text import Text, dotted, md
from bot.games.simgens import wording
from bot.games.simgens.lookup import Person, here
from bot.games.simgens.wording import spell_line
from bot.services.gear import in_catalogue
from bot.services.hooks import Buying, Designing, Price
from rules.names import Name, suggest
from rules.refusal import Refusal
from rules.simgens import wealth
from rules.simgens.arms import as_acquired
from rules.simgens.equipment import Armour, Gear, Goods, Weapon
from rules.simgens.gear_line import design_gear, is_listed, read_gear
from rules.simgens.sheet import SimgensSheet


def _skills(ctx: Context, _typed: str, _given: Mapping[str, Any]) -> Offered:
    return here.content(ctx).weapon_skills()


class _Design(Designing):
    """Every further option is one of the item's figures."""

    like: Annotated[str | None, Option("Start from this one's figures", in_catalogue)] = None

    def made(self, ctx: Context, owner: Person, kind: type[Goods], lacking: str) -> Gear:
        figures = self.model_dump(exclude={"name", "like", "who"}, exclude_none=True)
        item = design_gear(self.name, self.like, figures, here.content(ctx), here.switches(ctx))
        if not isinstance(item.figures, kind):
            raise Refusal(f"Give {lacking}, or name one that it is like.")
        return as_acquired(owner.sheet, item)


Weight = Annotated[float | None, Option("In pounds, or kilograms at a metric table"), Field(ge=0)]
Worth = Annotated[int | None, Option("From 1 to 10")]


class WeaponHook(_Design):
    examples = ("/gear weapon Axe like:sword deadliness:5 who:Mira",)
    limited_by = Weapon

    deadliness: Annotated[int | None, Option("Fist 1, dagger 3, sword 4, firearm 8")] = None
    difficulty: Annotated[int | None, Option("Easy 1, medium 3, hard 5")] = None
    seconds: Annotated[float | None, Option("Fast 1.5, medium 3, slow 6")] = None
    range: Annotated[int | None, Option("In yards, or feet if thrown")] = None
    thrown: Annotated[bool | None, Option("It strikes, and can be thrown")] = None
    bonus: Annotated[int | None, Option("Magical bonus to damage")] = None
    skill: Annotated[
        Name | None, Option("The skill that it is used with", _skills, open_ended=True)
    ] = None
    weight: Weight = None
    worth: Worth = None

    def design(self, ctx: Context, owner: Person) -> Gear:
        return self.made(ctx, owner, Weapon, "the weapon a deadliness")


class ArmourHook(_Design):
    examples = ("/gear armour Brigandine rating:3 who:Mira",)
    limited_by = Armour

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


def _price_list(ctx: Context, typed: str, _given: Mapping[str, Any]) -> Offered:
    goods = {name: it for name, it in here.content(ctx).all_goods().items() if not it.natural}
    prices = {name: wealth.value_points(goods[name].worth) for name in suggest(typed, goods)}
    return [Suggestion(f"{name} · {price:,} VP", name) for name, price in prices.items()]


Wanted = Annotated[Name, Option("From the list, or anything else", _price_list, open_ended=True)]
Markup = Annotated[int, Option("Per cent added to the price"), Field(ge=0, le=100_000)]


class BuyHook(Buying):
    item: Wanted
    markup: Markup = 0

    def quote(self, ctx: Context, buyer: Person, item: Gear) -> Price:
        if item.figures.natural:
            raise Refusal(f"{item.name} cannot be bought. A GM gives it with /gear add.")
        switches = here.switches(ctx)
        usual = wealth.price_of(item.figures, buyer.sheet, switches, self.markup)
        each = usual if self.price is None else self.price
        return Price(item, each, each == usual and is_listed(item, here.content(ctx), switches))
