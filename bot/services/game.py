"""What a game gives the shared commands."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib.resources import files
from typing import Any, Generic, Literal, NamedTuple, TypeVar, cast

from bot.core import roster
from bot.core.character import AnyCharacter, Character
from bot.core.command import Options
from bot.core.context import Context
from bot.core.reply import Button, Reply, Section
from bot.core.request import File
from bot.core.ruleset import RULESETS, Ruleset
from bot.core.text import NOTHING, Text
from bot.services.fight_card import Line, layout
from bot.services.fights import PendingAttack, fighters
from bot.services.positions import Stride
from rules.clock import Clock
from rules.dice.tree import Roll
from rules.doubt import Doubt
from rules.inventory import with_changed
from rules.names import Synonyms, exact
from rules.sheet import Item, Sheet

S = TypeVar("S", bound=Sheet[Any])


@dataclass(frozen=True, kw_only=True)
class SheetHooks(Generic[S]):
    # A new PC, playable at once, from a typed line of scores if there is one.
    create: Callable[[Context, str | None], S]
    # An NPC from a line of scores and a list of gear, which is in hand or worn.
    npc: Callable[[Context, str, str], S]
    # The sheet with a typed line of scores applied. It refuses what this user may not change.
    edit: Callable[[Context, Character[S], str], S]
    # The sheet's scores as a line that `edit` and `npc` accept.
    score_line: Callable[[S], str]
    # The body of the sheet card, below the health bar. Empty sections are left out.
    sections: Callable[[Context, Character[S]], Sequence[Section]]
    # What `/check` can roll, most useful first, each with a short note such as its score.
    checks: Callable[[Context, S], Mapping[str, str]] = lambda _ctx, _sheet: {}
    # Other words for those.
    synonyms: Synonyms = field(default_factory=dict)
    # What a skill that is added to the setting can be based on.
    bases: Callable[[Context], Sequence[str]] = lambda _ctx: ()
    # Dice that are written on the sheet, by name. They count as the character's saved rolls.
    rolls: Callable[[Context, S], Mapping[str, str]] = lambda _ctx, _sheet: {}
    # Where a check is one roll of dice: that roll, for the score that was typed. For /odds.
    check_roll: Callable[[Context, Character[S], str], Roll] | None = None
    # For a sheet that has more than numbers: each thing on it, by name, as it is written.
    entries: Callable[[S], Mapping[str, str]] | None = None
    # The sheet as a whole line has it, where a thing that is left out should go. Else `edit`.
    rewrite: Callable[[Context, Character[S], str], S] | None = None
    # What else a line may have meant, given the sheet before it, if any, and the sheet after.
    doubts: Callable[[Context, S | None, S, str], Sequence[Doubt]] = lambda *_: ()
    # The current step of guided creation, or None once it is over.
    guide: Callable[[Context, Character[S]], Reply | None] = lambda _ctx, _character: None
    # A line of scores for a random NPC, rolled with `ctx.dice`.
    random_scores: Callable[[Context], str] = lambda _ctx: ""


@dataclass(frozen=True, kw_only=True)
class GearHooks(Generic[S]):
    currency: tuple[str, str] = ("coin", "coins")  # as it follows 1, and any other number
    catalogue: Callable[[Context], Iterable[str]] = lambda _ctx: ()
    # The item that a name means: one from the catalogue, or else a plain thing.
    make: Callable[[Context, S, str], Item] = lambda _ctx, _sheet, name: Item(name=name)
    # The names of everything that has figures, on sale here or not. A near miss of one is queried.
    arms: Callable[[Context], Iterable[str]] = lambda _ctx: ()
    # Other words for what is in the catalogue, which count only as they are typed.
    synonyms: Synonyms = field(default_factory=dict)
    # Whether an item is part of a creature, and so neither loot nor for sale.
    bodily: Callable[[Any], bool] = lambda _item: False
    # What armour takes off a blow, for /damage. A score called Armour, unless the game has suits.
    stops: Callable[[Context, S], int] = lambda _ctx, sheet: _armour_score(sheet)
    # An item's figures, in a few words.
    describe: Callable[[S, Any], str] = lambda _sheet, _item: ""
    # The sheet with one of its items in hand or worn, and whatever that displaces put away.
    equip: Callable[[S, Any], S] = lambda sheet, it: with_changed(sheet, it.but(equipped=True))
    # In place of `equip` for a template's gear, where the weapon listed first has to stay first.
    fit_out: Callable[[S, Any], S] | None = None
    # What the gear does to its carrier, in a line.
    burden: Callable[[Context, S], Text] = lambda _ctx, _sheet: NOTHING


def _armour_score(sheet: Sheet[Any]) -> int:
    scores = sheet.current_scores()
    return scores.get(exact("armour", scores) or "", 0)


def _roll_call(ctx: Context) -> Reply:
    return layout(ctx, "The fight", [Line(each) for each in fighters(ctx)])


@dataclass(frozen=True, kw_only=True)
class FightHooks:
    # Called once a fight has started or its roster has changed.
    reorder: Callable[[Context], None] = lambda _ctx: None
    tracker: Callable[[Context], Reply] = _roll_call
    # Deletes whatever the game stored about the fight, as it ends, and says what to offer then.
    finish: Callable[[Context], Sequence[Button] | None] = lambda _ctx: None
    # The id of the character whose turn it is, where turns have an order.
    on_turn: Callable[[Context], int | None] = lambda _ctx: None
    round_number: Callable[[Context], int] = lambda _ctx: 1
    # How far a fighter may move now. None leaves it to the table.
    stride: Callable[[Context, Character[Any]], Stride | None] = lambda _ctx, _character: None
    # After any change at the table: plays out what is due, such as a turn's end, into the reply.
    play_on: Callable[[Context, Reply], None] = lambda _ctx, _reply: None
    # Takes a typed defence, and whose it is, where the game asks for those once a turn.
    answer: Callable[[Context, str, str | None], Reply | None] = lambda *_: None


@dataclass(frozen=True, kw_only=True)
class TimeHooks(Generic[S]):
    round_seconds: int = 6
    # The sheet once the clock has gone from one time to another, and what has worn off it.
    elapse: Callable[[S, Clock, Clock], tuple[S, Sequence[str]]] = lambda sheet, *_: (sheet, ())
    # The sheet after a night's rest, and then so many whole days of it.
    rest: Callable[[S, int], S] = lambda sheet, _days: sheet
    rest_note: str = ""  # what a rest does


class Aiming(NamedTuple):
    harms: bool
    # One character, all who are in an area, or any number of them, even none.
    takes: Literal["one", "area", "any"]


@dataclass(frozen=True, kw_only=True)
class MagicHooks(Generic[S]):
    # Each thing that can be cast, by name, with a line that describes it.
    castable: Callable[[S], Mapping[str, Text]]
    # How much casting is left, as a number and in words.
    left: Callable[[Context, S], tuple[int, str]]
    aiming: Callable[[S, str], Aiming]
    forget: Callable[[S, str], S]


@dataclass(frozen=True, kw_only=True)
class Game(Ruleset[S]):
    package: str  # where its commands, its `topics.toml` and its `settings` folder are
    standard_roll: str | Callable[[Context], str]
    sheets: SheetHooks[S]
    card_rules: Sequence[str] = ()  # the switches that the table's card shows
    # Given the switch that a GM has just set: refuses what cannot work here, or adds a remark.
    vet_rule: Callable[[Context, str], str | None] = lambda _ctx, _switch: None
    # The table's name for a total, if the roll that made it is a check written out as dice.
    outcome: Callable[[Context, Roll, int], str | None] | None = None
    # Where a score is a number of dice: the notation for a pool of that many.
    pool: Callable[[Context, int], str | None] = lambda _ctx, _count: None
    groups: Mapping[str, str] = field(default_factory=dict)  # first words that only it uses
    gear: GearHooks[S] = field(default_factory=GearHooks)
    fights: FightHooks = field(default_factory=FightHooks)
    time: TimeHooks[S] = field(default_factory=TimeHooks)

    # Without one of these, the commands that need it are no part of the game.
    magic: MagicHooks[S] | None = None
    # With `turn_order.HOOKS` as its `fights`: dice or a score for each fighter, `fixed` or `free`.
    initiative: Callable[[Context], str] | None = None
    # Resolves an attack once its defence has been chosen.
    defend: Callable[[Context, PendingAttack, str], Reply] | None = None
    # Each is a subclass of its class in `bot.services.hooks`.
    check: type[Options] | None = None
    attack: type[Options] | None = None
    buy: type[Options] | None = None
    sell: type[Options] | None = None
    weapon: type[Options] | None = None
    armour: type[Options] | None = None
    cast: type[Options] | None = None
    learn: type[Options] | None = None

    def shipped(self, folder: str) -> list[File]:
        """The files in a folder of its package, if it has that, in alphabetical order."""
        found = files(self.package) / folder
        paths = sorted(found.iterdir(), key=lambda path: path.name) if found.is_dir() else []
        return [File(path.name, path.read_bytes()) for path in paths]

    def usual_roll(self, ctx: Context) -> str:
        roll = self.standard_roll
        return roll if isinstance(roll, str) else roll(ctx)


GAMES = cast("dict[str, Game[Any]]", RULESETS)


def game_for(ctx: Context, given: Mapping[str, Any]) -> Game[Any]:
    return GAMES[roster.ruleset_for(ctx, given).id]


def table_game(ctx: Context) -> Game[Any]:
    return GAMES[ctx.open_table().system]


def magic_of(character: AnyCharacter) -> MagicHooks[Any]:
    """For a command that needs magic, and so runs only in a game that has it."""
    magic = GAMES[character.system].magic
    assert magic is not None
    return magic
