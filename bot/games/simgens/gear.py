"""This game's gear: how an item reads, its price, and arms of a table's own (§4.1-4.2, §5.6)."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Field

from bot.core.command import Command, command
from bot.core.context import Context
from bot.core.options import Offered, Option, bounds_in
from bot.core.reply import Reply
from bot.core.text import Text, dotted, md
from bot.games.simgens import wording
from bot.games.simgens.lookup import GAME, here
from bot.games.simgens.wording import spell_line
from bot.services import name_options
from bot.services.gear import grant, in_catalogue
from rules.names import Name
from rules.refusal import Refusal
from rules.simgens.arms import as_acquired
from rules.simgens.equipment import Armour, Gear, Goods, Weapon
from rules.simgens.gear_line import design_gear, read_gear
from rules.simgens.sheet import SimgensSheet


def _skills(ctx: Context, _typed: str, _given: Mapping[str, Any]) -> Offered:
    return here.content(ctx).weapon_skills()


class Design(Command):
    """Every option but these three is one of the item's figures."""

    name: Annotated[Name, Option("What it is called")]
    like: Annotated[str | None, Option("Start from this one's figures", in_catalogue)] = None
    who: name_options.Who = None

    def give(self, ctx: Context, kind: type[Goods], lacking: str) -> Reply:
        owner = here.acting(ctx, self.who)
        figures: dict[str, Any] = self.model_dump(
            exclude={"name", "like", "who"}, exclude_none=True
        )
        item = design_gear(self.name, self.like, figures, here.content(ctx), here.switches(ctx))
        if not isinstance(item.figures, kind):
            raise Refusal(f"Give {lacking}, or name one that it is like.")
        return grant(ctx, self, owner, as_acquired(owner.sheet, item))


Weight = Annotated[float | None, Option("In pounds, or kilograms at a metric table"), Field(ge=0)]
Worth = Annotated[int | None, Option("From 1 to 10", bounds=bounds_in(Weapon, "worth"))]


@command("gear weapon", game=GAME, examples=["/gear weapon Axe like:sword deadliness:5 who:Mira"])
class MakeWeapon(Design):
    """Make up a weapon, and give it to a character."""

    deadliness: Annotated[
        int | None,
        Option("Fist 1, dagger 3, sword 4, firearm 8", bounds=bounds_in(Weapon, "deadliness")),
    ] = None
    difficulty: Annotated[
        int | None, Option("Easy 1, medium 3, hard 5", bounds=bounds_in(Weapon, "difficulty"))
    ] = None
    seconds: Annotated[
        float | None, Option("Fast 1.5, medium 3, slow 6", bounds=bounds_in(Weapon, "seconds"))
    ] = None
    range: Annotated[
        int | None, Option("In yards, or feet if thrown", bounds=bounds_in(Weapon, "range"))
    ] = None
    thrown: Annotated[bool | None, Option("It strikes, and can be thrown")] = None
    bonus: Annotated[
        int | None, Option("Magical bonus to damage", bounds=bounds_in(Weapon, "bonus"))
    ] = None
    skill: Annotated[
        Name | None, Option("The skill that it is used with", _skills, open_ended=True)
    ] = None
    weight: Weight = None
    worth: Worth = None

    def run(self, ctx: Context) -> Reply:
        return self.give(ctx, Weapon, "the weapon a deadliness")


@command("gear armour", game=GAME, examples=["/gear armour Brigandine rating:3 who:Mira"])
class MakeArmour(Design):
    """Make up an armour, and give it to a character."""

    rating: Annotated[
        int | None, Option("Damage it stops from each blow", bounds=bounds_in(Armour, "absorbs"))
    ] = None
    metal: Annotated[bool | None, Option("A bare fist does nothing to it")] = None
    weight: Weight = None
    worth: Worth = None

    def run(self, ctx: Context) -> Reply:
        return self.give(ctx, Armour, "the armour a rating")


def make_gear(ctx: Context, sheet: SimgensSheet, typed: str) -> Gear:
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
