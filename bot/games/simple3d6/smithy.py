"""/gear weapon and /gear armour: gear that the book does not list."""

import re
from typing import Annotated, Any, TypeVar

from pydantic import ValidationError

from bot.core.command import Command, command
from bot.core.context import Context
from bot.core.options import Offered, Option, bounds_in
from bot.core.reply import Reply
from bot.core.validation import explain
from bot.games.simple3d6.here import GAME, here
from bot.services import name_options
from bot.services.gear import grant
from rules.names import Name, fold, pick
from rules.refusal import Refusal
from rules.score_line import read_list
from rules.simple3d6 import hands
from rules.simple3d6.gear import Armour, Gear, Size, Weapon
from rules.simple3d6.technology import Technology

Figures = TypeVar("Figures", Weapon, Armour)

_TAGS = ["heavy", "light", "blunt", "slow loading", "transitional"]
_RANGE = re.compile(r"(\d{1,7})|str(?:ength)?(?: ?[x×*] ?(\d{1,4}))?")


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
