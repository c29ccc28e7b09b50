"""This game's gear: how an item reads, its price, and arms that the book does not list."""

import re
from typing import Annotated, Any, TypeVar

from pydantic import Field, ValidationError
from rapidfuzz import process
from rapidfuzz.distance import OSA

from bot.core.command import Command, Force, command
from bot.core.context import Context
from bot.core.options import Offered, Option, bounds_in
from bot.core.reply import Blank, Form, Reply
from bot.core.text import Text, dotted, md
from bot.core.validation import explain
from bot.games.simple3d6.lookup import GAME, here
from bot.services import name_options
from bot.services.approval import ask_gm, needs_approval
from bot.services.gear import Quantity, grant, in_catalogue, money, receive, some
from rules import inventory
from rules.names import MAX_NAME, Name, fold, listed, pick
from rules.refusal import Refusal
from rules.score_line import read_list, read_things
from rules.sheet import MAX_MONEY
from rules.simple3d6 import catalogue, hands
from rules.simple3d6.checks import forbid
from rules.simple3d6.gear import Armour, Gear, Size, Technology, Weapon
from rules.simple3d6.scores import lift
from rules.simple3d6.sheet import Sheet3d6

_RUN_TOGETHER = re.compile(r"\b(long|short|broad|battle|hand)(?=sword|bow|axe)", re.IGNORECASE)
_RATED = re.compile(r"(.*\D)\s*(?:(\d{1,3})|\(\s*(\d{1,3})\s*\))")
Figures = TypeVar("Figures", Weapon, Armour)

_TAGS = ["heavy", "light", "blunt", "slow loading", "transitional"]
_RANGE = re.compile(r"(\d{1,7})|str(?:ength)?(?: ?[x×*] ?(\d{1,4}))?")


def on_offer(ctx: Context) -> list[str]:
    return catalogue.on_offer(here.content(ctx), here.switches(ctx).technology)


def look_up(ctx: Context, name: str) -> Gear | None:
    """A weapon or an armour by name. A number after an armour is its rating: `steel mail 12`."""
    content, level = here.content(ctx), here.switches(ctx).technology
    if gear := catalogue.look_up(name, content, level):
        return gear
    rated = _RATED.fullmatch(name)
    if rated and (suit := catalogue.look_up(rated[1], content, level)) and suit.armour:
        return suit.but(armour=suit.armour.but(rating=int(rated[2] or rated[3])))
    return None


def make(ctx: Context, sheet: Sheet3d6, name: str) -> Gear:
    return hands.as_acquired(sheet, _called(ctx, name))


def _called(ctx: Context, name: str) -> Gear:
    """A name that ends in a known one, such as `rusty sword`, is kept, with that one's figures."""
    if gear := look_up(ctx, name) or look_up(ctx, name.removesuffix("s")):
        return gear
    words = _RUN_TOGETHER.sub(r"\1 ", name).split()
    endings = (look_up(ctx, " ".join(words[start:])) for start in range(1, len(words)))
    return next((like.but(name=name) for like in endings if like), Gear(name=name))


def equip(sheet: Sheet3d6, item: Gear) -> Sheet3d6:
    return hands.equip(sheet, item.name)


def outfit(ctx: Context, sheet: Sheet3d6, names: str) -> Sheet3d6:
    """An NPC's gear, all in hand or worn. A slip would leave them unarmed, so it is refused."""
    items = []
    for typed in read_things(names, lambda name: look_up(ctx, name)):
        quantity, name = inventory.split_quantity(typed)
        if len(name) > MAX_NAME:
            raise Refusal(f"Separate gear with commas. A name has at most {MAX_NAME} characters.")
        items.append(_called(ctx, name).but(quantity=quantity))
        _refuse_a_slip(ctx, name, items[-1])
    # The first weapon is the one that is used unless told, so grenades go last.
    items.sort(key=lambda item: bool(item.weapon and item.weapon.used_up))
    return inventory.with_items(sheet, [it.but(equipped=it.figures is not None) for it in items])[0]


def _refuse_a_slip(ctx: Context, name: str, item: Gear) -> None:
    words = name.split()
    if item.figures:
        splits = [(" ".join(words[:at]), " ".join(words[at:])) for at in range(1, len(words))]
        if not look_up(ctx, name) and any(look_up(ctx, a) and look_up(ctx, b) for a, b in splits):
            raise Refusal(f"“{name}” reads as two things. Put a comma between them.")
        return
    known = catalogue.common_names(here.content(ctx))
    typed = fold(name)
    within = [each for each in known if each in typed]
    mentioned = [each for each in within if re.search(rf"\b{re.escape(each)}s?\b", typed)]
    slips = process.extract(typed, list(known), scorer=OSA.distance, score_cutoff=1, limit=3)
    if close := [known[each] for each in mentioned[:1] or (slip[0] for slip in slips)]:
        raise Refusal(
            f"There is no weapon or armour called “{name}”. Did you mean {listed(close, 'or')}? "
            "Anything else can be given afterwards with /gear add."
        )


def describe(sheet: Sheet3d6, item: Gear) -> str:
    figures = item.figures
    if figures is None:
        return ""
    if isinstance(figures, Weapon):
        words = _weapon_words(figures, sheet.strength)
    else:
        words = [f"stops {figures.protection(sheet.strength)}"]
    age = f"early {figures.technology}" if figures.transitional else figures.technology
    return ", ".join(words if item.name.startswith(age) else [*words, age])


def _weapon_words(weapon: Weapon, strength: int) -> list[str]:
    words = {
        str(weapon.damage_dice(strength)).replace("-", "−"): True,
        f"reach {weapon.reach}": weapon.reach > 1,
        f"range {weapon.longest_range(strength)}": weapon.longest_range(strength),
        f"{weapon.area} × {weapon.area} area": weapon.area > 1,
        "two-handed": weapon.hands > 1,
        "heavy": weapon.heavy,
        "blunt": weapon.blunt,
        "slow loading": weapon.slow_loading,
        f"rate of fire {weapon.rate_of_fire}": weapon.rate_of_fire,
    }
    return [word for word, applies in words.items() if applies]


def burden(_ctx: Context, sheet: Sheet3d6) -> Text:
    slowed = md("armour costs {} Speed", sheet.burden) if sheet.burden else None
    return dotted(f"lifts {lift(sheet.strength):,} lb", slowed)


def _tags(_ctx: Context, typed: str, _given: object) -> Offered:
    return name_options.list_suggestions(typed, _TAGS)


class Custom(Command):
    name: Annotated[Name, Option("What it is called")]
    technology: Annotated[Technology | None, Option("Its level; the table's if left out")] = None
    who: name_options.Who = None

    def figures(self, ctx: Context, model: type[Figures], **given: Any) -> Figures:
        technology = self.technology or here.switches(ctx).technology
        try:
            stated = {field: value for field, value in given.items() if value is not None}
            return model.model_validate({"technology": technology, **stated})
        except ValidationError as error:
            raise Refusal(explain(error)) from error

    def hand_over(self, ctx: Context, item: Gear) -> Reply:
        character = here.acting(ctx, self.who)
        return grant(ctx, self, character, hands.as_acquired(character.sheet, item))


@command("gear weapon", game=GAME, examples=["/gear weapon Flail tags:heavy reach:2"])
class CustomWeapon(Custom):
    """Make up a weapon, and give it to a character."""

    size: Annotated[Size | None, Option("Small: −1 a die. Large: two hands")] = None
    reach: Annotated[
        int | None, Option("Spaces that it reaches in melee", bounds=bounds_in(Weapon, "reach"))
    ] = None
    range: Annotated[str | None, Option("Spaces, or a multiple such as Strength x 4")] = None
    damage: Annotated[str | None, Option("Fixed dice, such as 3d6; else by Strength")] = None
    area: Annotated[
        int | None, Option("The side of its blast, in spaces", bounds=bounds_in(Weapon, "area"))
    ] = None
    tags: Annotated[str, Option("Heavy, light, blunt, slow loading, transitional", _tags)] = ""

    def run(self, ctx: Context) -> Reply:
        tags = {pick(tag, _TAGS, "tag").replace(" ", "_"): True for tag in read_list(self.tags)}
        given = self.model_dump(include={"size", "reach", "damage", "area"})
        weapon = self.figures(ctx, Weapon, **given, **tags, **self._range())
        return self.hand_over(ctx, Gear(name=self.name, weapon=weapon))

    def _range(self) -> dict[str, int]:
        if self.range is None:
            return {}
        found = _RANGE.fullmatch(fold(self.range))
        if found is None:
            raise Refusal("A range is a number of spaces, or Strength, or such as Strength x 4.")
        return {"range": int(found[1])} if found[1] else {"range_per_strength": int(found[2] or 1)}


@command("gear armour", game=GAME, examples=['/gear armour "Buff Coat" rating:4'])
class CustomArmour(Custom):
    """Make up an armour, and give it to a character."""

    rating: Annotated[
        int | None,
        Option(
            "Damage it stops; the wearer's Strength if left out", bounds=bounds_in(Armour, "rating")
        ),
    ] = None
    powered: Annotated[bool, Option("It stops double, with no more weight")] = False

    def run(self, ctx: Context) -> Reply:
        armour = self.figures(ctx, Armour, rating=self.rating, powered=self.powered)
        return self.hand_over(ctx, Gear(name=self.name, armour=armour))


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
