"""What a game gives the shared commands."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar, cast

from bot.core import roster
from bot.core.character import Character
from bot.core.context import Context
from bot.core.reply import Reply, Section
from bot.core.ruleset import RULESETS, Ruleset
from bot.core.text import Text
from bot.services.fights import Fight, PendingAttack
from rules.sheet import Item, Sheet

S = TypeVar("S", bound=Sheet[Any])


@dataclass(frozen=True, kw_only=True)
class SheetHooks(Generic[S]):
    # A new PC, playable at once, from a typed line of scores if there is one.
    create: Callable[[Context, str | None], S]
    # The current step of guided creation, or None once it is over.
    guide: Callable[[Context, Character[S]], Reply | None]
    # An NPC from a line of scores and a list of gear, which is in hand or worn.
    npc: Callable[[Context, str, str], S]
    # A line of scores for a random NPC, rolled with `ctx.dice`.
    random_scores: Callable[[Context], str]
    # The sheet with a typed line of scores applied. It refuses what this user may not change.
    edit: Callable[[Context, Character[S], str], S]
    # The sheet's scores as a line that `edit` and `npc` accept.
    score_line: Callable[[S], str]
    # The body of the sheet card, below the health bar.
    sections: Callable[[Context, Character[S]], Sequence[Section]]
    # What `/check` can roll, most useful first, each with a short note such as its score.
    checks: Callable[[Context, S], Mapping[str, str]]


@dataclass(frozen=True, kw_only=True)
class GearHooks(Generic[S]):
    currency: tuple[str, str]  # as it follows 1, and any other number
    catalogue: Callable[[Context], Iterable[str]]
    # The item that a name means: one from the catalogue, or else a plain thing.
    make: Callable[[Context, S, str], Item]
    # An item's figures, in a few words.
    describe: Callable[[S, Any], str]
    # The sheet with one of its items in hand or worn, and whatever that displaces put away.
    equip: Callable[[S, Any], S]
    # What the gear does to its carrier, in a line.
    burden: Callable[[Context, S], Text]


@dataclass(frozen=True, kw_only=True)
class FightHooks:
    # Called once a fight has started or its roster has changed.
    reorder: Callable[[Context, Fight], None]
    tracker: Callable[[Context, Fight], Reply]
    # Deletes whatever the game stored about the fight.
    finish: Callable[[Context, Fight], None]
    # Resolves an attack once its defence has been chosen.
    defend: Callable[[Context, PendingAttack, str], Reply]


@dataclass(frozen=True)
class Topic:
    """A page of `/rules`, in markdown of our own."""

    name: str
    source: str  # where to find it in the book
    body: str
    house_rules: str = ""  # what we added, which the book does not say
    switches: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Game(Ruleset[S]):
    package: str  # where its commands and its `settings` folder are
    standard_roll: str
    topics: Sequence[Topic]
    sheets: SheetHooks[S]
    gear: GearHooks[S]
    fights: FightHooks
    groups: Mapping[str, str] = field(default_factory=dict)  # first words that only it uses


GAMES = cast("dict[str, Game[Any]]", RULESETS)


def game_for(ctx: Context, given: Mapping[str, Any]) -> Game[Any]:
    return GAMES[roster.ruleset_for(ctx, given).id]
