"""The part of each shared command that a game fills in.

A game subclasses one of these with its rules and any options of its own, and names the subclass in
its `Game`. The character that a method is given is always of that game.
"""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, NamedTuple, Self

from pydantic import Field

from bot.core.character import Character
from bot.core.command import Force, Options, Visibility
from bot.core.context import Context
from bot.core.events import Rolled, Tried
from bot.core.options import Offered, Option
from bot.core.reply import Reply, Suggestion
from bot.core.text import Text
from bot.services import name_options, table_rules
from bot.services.game import GAMES, game_for, magic_of
from bot.services.gear import Quantity, in_catalogue, in_pack
from rules.names import Name, suggest
from rules.sheet import MAX_MONEY, Item, Sheet
from storage.journal import Audience


def rollable(ctx: Context, typed: str, given: Mapping[str, Any]) -> Offered:
    character = name_options.given_character(ctx, given)
    checks = GAMES[character.system].sheets.checks(ctx, character.sheet)
    return [Suggestion(f"{name} · {checks[name]}", name) for name in suggest(typed, checks)]


def _castable(ctx: Context, _typed: str, given: Mapping[str, Any]) -> Offered:
    caster = name_options.given_character(ctx, given)
    return list(magic_of(caster).castable(caster.sheet))


def _in_setting(ctx: Context, _typed: str, given: Mapping[str, Any]) -> Offered:
    return list(table_rules.content(ctx, game_for(ctx, given).content).spellbook.known)


SpellName = Annotated[
    Name, Option("From the setting, or your own", _in_setting, open_ended=True, opens_form=True)
]
Bonus = Annotated[int, Option("A bonus, or a penalty"), Field(ge=-99, le=99)]
OpposingScore = Annotated[str | None, Option("What they oppose it with", rollable, open_ended=True)]


class Checked(NamedTuple):
    reply: Reply
    brief: Text
    event: Tried | Rolled


class Checking(Options):
    signed_difficulty: ClassVar[bool] = False  # a number is added, so a bare 6 makes it easier

    what: Annotated[str, Option("The skill or ability", rollable, open_ended=True)]
    difficulty: Annotated[str | None, Option("How hard it is")] = None
    who: name_options.Several = None
    visibility: Visibility = Audience.PUBLIC
    move: str = ""  # the words of `what` that `plainly` passed over

    def rolls_unlisted(self, _ctx: Context, _character: Character[Any], _name: str, /) -> bool:
        """Whether this can be rolled although it is not among the sheet's checks."""
        return False

    def reworded(self, _ctx: Context, /) -> Self | None:
        """With any words in `what` that stand for one of the game's own options moved there."""
        return None

    def plainly(self, _ctx: Context, _character: Character[Any], /) -> str:
        """`what`, without words that the game passes over, so that it can answer a GM's call."""
        return self.what

    @abstractmethod
    def roll(self, ctx: Context, character: Character[Any], /) -> Checked | Reply:
        """The result, to be recorded; or a reply, if something has yet to be decided."""


class Attacking(Options):
    target: Annotated[str, Option("Who is attacked", name_options.foes_first)]
    who: name_options.Who = None
    defense: Annotated[str | None, Option("GM: how the target defends")] = None
    force: Force = False

    @abstractmethod
    def attack(self, ctx: Context, attacker: Character[Any], /) -> Reply:
        """Resolve and record it, or pause it with `fights.await_defence`."""


class Price(NamedTuple):
    item: Item  # as it is sold
    each: int
    listed: bool  # both the thing and its price are the list's, so no GM need approve
    remark: str = ""


class Buying(Options):
    item: Annotated[str, Option("From the list, or anything else", in_catalogue, open_ended=True)]
    quantity: Quantity = 1
    price: Annotated[int | None, Option("The price of one"), Field(ge=0, le=MAX_MONEY)] = None
    who: name_options.Who = None
    force: Force = False

    def quote(self, ctx: Context, buyer: Character[Any], item: Any, /) -> Price | None:
        """None if it has no price but the one that the buyer must give."""
        return None


class Selling(Options):
    item: Annotated[str, Option("One thing or a list: rope, 3 arrows", in_pack, open_ended=True)]
    quantity: Quantity = 1
    who: name_options.Who = None
    price: Annotated[int | None, Option("The price of one"), Field(ge=0, le=MAX_MONEY)] = None

    @abstractmethod
    def fetches(self, ctx: Context, seller: Character[Any], item: Any, /) -> int | None:
        """What one sells for. None if a price has to be named."""

    def after_costs(self, value: int, /) -> int:
        return value


class Haggling(Selling):
    """For a game with no rule on what things sell for."""

    def fetches(self, _ctx: Context, _seller: Character[Any], _item: Any, /) -> int | None:
        return self.price


class Designing(Options):
    name: Annotated[Name, Option("What it is called", opens_form=True)]
    who: name_options.Several = None

    @abstractmethod
    def design(self, ctx: Context, owner: Character[Any], /) -> Item:
        """A weapon or an armour with the figures in the options."""


class Casting(Options):
    spell: Annotated[str, Option("Which spell, power or item", _castable)]
    target: Annotated[str | None, Option("On whom", name_options.several)] = None
    who: name_options.Who = None
    force: Force = False

    @abstractmethod
    def cast(self, ctx: Context, caster: Character[Any], /) -> Reply:
        """Resolve and record it."""


class Learned(NamedTuple):
    sheet: Sheet[Item]
    described: Text
    level: int
    earned: bool = False  # the sheet has paid for it in full, so no GM need approve
    note: str = ""


class Learning(Options):
    name: Annotated[Name, Option("Which spell or power", _in_setting)]
    who: name_options.Who = None
    force: Force = False

    @abstractmethod
    def learn(self, ctx: Context, student: Character[Any], /) -> Learned: ...
