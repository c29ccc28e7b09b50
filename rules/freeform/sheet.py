"""A sheet for a game that the bot does not know: scores, tracks, words and rolls, by name."""

from collections.abc import Mapping
from typing import Annotated, Self

from pydantic import Field, model_validator

from rules.dice.limits import MAX_LENGTH
from rules.names import Name, exact, fold
from rules.refusal import Refusal
from rules.score_line import MAX_SCORE
from rules.sheet import MAX_WOUNDS, Counter, Item, Record, Sheet, Status
from rules.short_forms import TEMPORARY_HP

MAX_SCORES = 75  # the sheet's three menus
MAX_ROLLS = MAX_WORDS = 25


class Health(Record):
    """The first track, which damage moves. It empties like HP, or else `fills` like Harm."""

    name: Name
    most: int = Field(ge=1, le=MAX_WOUNDS)
    fills: bool = False

    def opposite(self, number: int) -> int:
        """The wounds that a reading stands for, and the other way round."""
        return number if self.fills else self.most - number


class FreeSheet(Sheet[Item]):
    """Tracks after the first are `counters`."""

    scores: dict[Name, Annotated[int, Field(ge=-MAX_SCORE, le=MAX_SCORE)]] = Field(
        default={}, max_length=MAX_SCORES
    )
    health: Health | None = None
    rolls: dict[Name, Annotated[str, Field(max_length=MAX_LENGTH)]] = Field(
        default={}, max_length=MAX_ROLLS
    )
    words: dict[Name, Annotated[str, Field(max_length=300)]] = Field(
        default={}, max_length=MAX_WORDS
    )

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        names = [*self.scores, *self.rolls, *self.words]
        names += [self.health.name] if self.health else []
        if len(set(map(fold, names))) < len(names):
            raise ValueError("two things on the sheet have the same name")
        return self

    @property
    def max_health(self) -> int:
        return self.health.most if self.health else 0

    @property
    def status(self) -> Status:
        fells = self.health and "stress" not in fold(self.health.name)
        return Status.INCAPACITATED if fells and self.wounds >= self.max_health else Status.OK

    @property
    def condition(self) -> str:
        return "ok" if self.status is Status.OK else "down"

    @property
    def health_reading(self) -> int:
        return self.health.opposite(self.wounds) if self.health else 0

    @property
    def health_figures(self) -> str:
        return f"{self.health.name} {super().health_figures}" if self.health else ""

    def current_scores(self) -> dict[str, int]:
        return {name: it.value for name, it in self.all_counters().items()} | self.scores

    def hurt(self, damage: int) -> Self:
        """Temporary hit points go first. A track stops at its end."""
        for name, spare in self.current_scores().items():
            if fold(name) in TEMPORARY_HP and (spent := min(spare, damage)) > 0:
                left = self.counters.get(name, Counter(value=0)).but(value=spare - spent)
                return self.with_counter(name, left).hurt(damage - spent)
        return super().hurt(min(damage, self.max_health - self.wounds) if self.health else damage)

    def all_counters(self) -> Mapping[str, Counter]:
        if (track := self.health) is None:
            return self.counters
        first = Counter(value=track.opposite(self.wounds), most=track.most)
        return {track.name: first, **self.counters}

    def with_counter(self, name: str, counter: Counter | None) -> Self:
        if counter and name not in self.counters and exact(name, self.rolls):
            raise Refusal(f"{name} is a roll on this sheet. Give the counter another name.")
        if counter and name in self.scores:  # such as Coin 2, which has turned out to be counted
            scores = {key: score for key, score in self.scores.items() if key != name}
            return self.but(scores=scores).with_counter(name, counter)
        if self.health is None or name != self.health.name:
            return super().with_counter(name, counter)
        if counter is None:
            return self.but(health=None, wounds=0)
        track = self.health.but(most=counter.most or self.health.most)
        return self.but(health=track, wounds=track.opposite(counter.value))
