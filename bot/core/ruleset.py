"""What the core must know of a game: its name, and the types that it stores."""

from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from rules.sheet import HasSpells, Record, Sheet

S = TypeVar("S", bound=Sheet[Any])


@dataclass(frozen=True, kw_only=True)
class Ruleset(Generic[S]):
    id: str
    title: str
    sheet: type[S]
    switches: type[Record] = Record
    content: type[HasSpells] = HasSpells  # what a setting may add


RULESETS: dict[str, Ruleset[Any]] = {}  # by id; `bot.app` fills it
