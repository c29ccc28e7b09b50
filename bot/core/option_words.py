"""Which of a command's options each of some unnamed words could be for."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bot.core.options import Parameter
from rules.names import fold, singular
from rules.quantities import MEASURED

SUM = r"[-+]?[\dd][\w./%!]*(?: ?[-+*/] ?[\w@]+)*"
FIGURES = ("amount", "value", "dice")  # options that take a number or dice as text
OTHER_WORDS = {"md": ["markdown"], "html": ["web"], "epub": ["ebook"], "Party": ["everyone"]}
OTHER_WORDS |= {
    "surrendered": ["surrender", "surrenders", "yields", "gives up"],
    "evade": ["dodge"],
}
OTHER_WORDS |= {"fled": ["flee", "flees", "runs away", "runs off", "escapes"], "dead": ["dies"]}

# What people call an option, and the options that they may mean by it, likeliest first.
_CALLED = {
    word: options.split()
    for words, options in {
        "who character char player players": "who players names patient to",
        "as": "who name format",
        "by": "who",
        "attack attacks hits strikes": "target",
        "to": "to target who",
        "on at": "target against who",
        "for": "who players lasts price",
        "target vs versus against": "target against",
        "with using": "weapon gear",
        "from": "who",
        "text words message": "words text",
        "dc tn diff": "difficulty",
        "mod bonus": "modifier",
        "duration time": "lasts span",
        "qty number count quantity amount": "quantity count amount points",
        "stats scores": "scores stats",
        "name title": "title name",
        "skill": "what",
        "takes": "amount",
        "xp": "points",
        "cost": "price",
        "game": "system",
    }.items()
    for word in words.split()
}
_JOINERS = ("to", "on", "at", "for", "by", "as", "with", "using", "vs", "versus", "against")
FIGURE = re.compile(rf"(?=\D?\d){SUM}")
DICE = re.compile(r"(?<!\S)\d*d\d")
_WITH_CAUSE = re.compile(rf"({FIGURE.pattern}),? [^\W\d]\D*")
_NUMBER = re.compile(r"x?([-+]?\d{1,9}(?:\.\d{1,3})?)[x%]?")
_UNFINISHED = (*_JOINERS, "of", "from", "about", "the", "and")
_SIGNED = ("modifier", "bonus")  # an unnamed number is for these if, and only if, it has a sign
_SCORES = re.compile(r"[^\W\d]+:? [-+]?d?\d+(?:,? [^\W\d][^\d,]*[-+]?d?\d+)*")
_SPEAKER = re.compile(r"(?:as |to )?([^:\n]{1,60}): +(\S.*)", re.DOTALL)
_MOST_STEPS = 300


def options_called(word: str, names: Collection[str]) -> list[str]:
    """The option of this name, or else those that it is another word for."""
    word = fold(word)
    own = [name for name in names if word in (fold(name), singular(name))]
    return own or [name for name in _CALLED.get(word, ()) if name in names]


def vocabulary(values: Sequence[str]) -> dict[str, str]:
    """Each value by its folded name, its other words, and any word of it that no other has."""
    words = Counter(word for value in values for word in set(fold(value).split()))
    known = {
        word: value
        for value in values
        for word in fold(value).split()
        if words[word] == 1 and word.isalpha() and word not in _UNFINISHED
    }
    ends = {value: " ".join(fold(value).split()[-2:]) for value in values if value[-1:].isdecimal()}
    shared = Counter(ends.values())
    known |= {end: value for value, end in ends.items() if shared[end] == 1}  # Marsh Bandit 3
    known |= {word: value for value in values for word in OTHER_WORDS.get(value, ())}
    known |= {singular(fold(value)): value for value in values}
    return known | {fold(value): value for value in values}


class Reading(NamedTuple):
    options: dict[str, str | bool]
    unlisted: bool = False  # it holds words that are on no list, and may be a new name
    faint: bool = False  # it takes a plain word for a name, as in `wolf pelt`


def addressed(typed: str) -> tuple[str, str] | None:
    """`Rusk: Halt!` as a name and some words."""
    return (found[1], found[2]) if (found := _SPEAKER.fullmatch(typed)) else None


@dataclass
class Reader:
    lead: Parameter
    free: Sequence[Parameter]
    known: Mapping[str, Mapping[str, str]]  # each option's `vocabulary`
    words: Sequence[str]
    steps: int = 0

    def readings(self) -> list[Reading]:
        """The ways to place every word, from the lists if possible, and in the fewest options."""
        lead, typed = self.lead, " ".join(self.words)
        found = [
            it
            for it in self._from(0, Reading({}))
            if (lead.name in it.options or not lead.required) and it.options != {lead.name: typed}
            if not (it.unlisted and it.faint and lead.open_ended)
        ]
        best = min(map(self._rank, found), default=None)
        alike = [it for it in found if self._rank(it) == best]
        return list({frozenset(it.options.items()): it for it in alike}.values())

    @property
    def _designs(self) -> bool:
        """Whether this makes up a weapon, so that any dice are its damage and not its name."""
        return self.lead.opens_form and "damage" in self.known

    def _holds_figures(self, name: str) -> bool:
        """In the name of something new, `level 1` or a weapon's dice belong to other options."""
        numbered = (word for word in re.findall(r" (\w+) \d", name) if word in self.known)
        return bool(
            (self._designs and DICE.search(name)) or (self.lead.name == "name" and any(numbered))
        )

    def _rank(self, reading: Reading) -> tuple[int, bool, bool, int]:
        missing = sum(it.required and it.name not in reading.options for it in self.free)
        return (
            missing,
            reading.unlisted,
            self.lead.name not in reading.options,
            len(reading.options),
        )

    def _from(self, start: int, so_far: Reading) -> Iterator[Reading]:
        if start == len(self.words):
            yield so_far
        self.steps += 1
        if self.steps > _MOST_STEPS:
            return
        left = {it.name: it for it in self.free if it.name not in so_far.options}
        for end in range(len(self.words), start, -1):
            unlabelled = (self._unlabelled(start, end, option) for option in left.values())
            for piece in [*self._labelled(start, end, left), *filter(None, unlabelled)]:
                yield from self._from(
                    end,
                    Reading(
                        so_far.options | piece.options,
                        so_far.unlisted or piece.unlisted,
                        so_far.faint or piece.faint,
                    ),
                )

    def _labelled(self, start: int, end: int, left: Mapping[str, Parameter]) -> Iterator[Reading]:
        """Words that say which option they are for: `for Tom`, `range 30`, `3 days`."""
        first, *rest = self.words[start:end]
        said = " ".join(rest).rstrip(",")
        open_ended = end == len(self.words) and (
            first in ("as", "with") or fold(first) not in _JOINERS
        )
        for name in options_called(first, left) if rest else ():
            option = left[name]
            takes_any = option.kind is str and not (option.complete or option.choices)
            if (value := self._value(option, said)) is not None:
                yield Reading({name: value})
            elif name == "amount" and (caused := self._amount_and_cause(option, said, start + 1)):
                yield from [caused] if end == len(self.words) else ()
            elif open_ended and (takes_any or option.open_ended):
                yield Reading({name: said}, unlisted=not FIGURE.fullmatch(said))
        for name in options_called(said, left) if len(rest) == 1 else ():
            if left[name].kind in (int, float) and (value := self._value(left[name], first)):
                yield Reading({name: value})

    def _unlabelled(self, start: int, end: int, option: Parameter) -> Reading | None:
        name, text = option.name, " ".join(self.words[start:end]).rstrip(",")
        if option.kind is bool:
            return Reading({name: True}) if fold(text) == fold(option.title) else None
        if start and self.words[start - 1].endswith(",") and not FIGURE.fullmatch(text):
            return None  # the next in a list
        if (value := self._value(option, text)) is not None:
            if FIGURE.fullmatch(text.removeprefix("x")):
                return Reading({name: value}) if self._takes_unnamed(option, text, start) else None
            plain = text.islower() and not text[-1].isdecimal()  # as `wolf` is, but not `wolf 2`
            return Reading({name: value}, faint=plain and name == "who")
        closing = name == "amount" and start and end == len(self.words)
        if closing and (caused := self._amount_and_cause(option, text, start)):
            return caused
        if option.kind is not str or option.choices or fold(self.words[end - 1]) in _UNFINISHED:
            return None
        if end < len(self.words) and self.words[end - 1] in self.known:
            return None  # its last word names the option that follows
        if option is self.lead and self._holds_figures(text):
            return None
        if option is self.lead:
            return Reading({name: re.sub("^(?:to|as) ", "", text) if start else text}, True)
        if name in ("scores", "stats") and end == len(self.words):
            after_name = start and not any(map(str.isdecimal, "".join(self.words[:start])))
            return Reading({name: text}) if after_name and _SCORES.fullmatch(text) else None
        comes_next = [option] == self.free[1:2] and not option.required
        if comes_next and option.open_ended and not self.lead.open_ended:
            return Reading({name: text}, True) if start and end == len(self.words) else None
        takes_any = option.required and not (self.known[name] or name in FIGURES)
        return Reading({name: text}) if takes_any and start else None

    def _amount_and_cause(self, option: Parameter, text: str, start: int) -> Reading | None:
        """`1d4 falling`, whose words the command reads as a label."""
        found = _WITH_CAUSE.fullmatch(text) if option.required and option.kind is str else None
        fits = found and self._takes_unnamed(option, found[1], start)
        return Reading({option.name: text}) if fits else None

    def _value(self, option: Parameter, text: str) -> str | None:
        if option.kind in (int, float):
            return number[1] if (number := _NUMBER.fullmatch(text)) else None
        if option.name in FIGURES and (FIGURE.fullmatch(text) or fold(text) in ("all", "full")):
            return text
        if (
            option.name == "damage"
            and self._designs
            and DICE.match(text)
            and FIGURE.fullmatch(text)
        ):
            return text
        known, name = self.known[option.name], fold(text).removeprefix("the ")
        return known.get(fold(text)) or known.get(name) or known.get(singular(name))

    def _takes_unnamed(self, option: Parameter, figure: str, start: int) -> bool:
        """Where there is a Guard 1, the number in `Guard 3` is part of a name."""
        before = fold(self.words[start - 1]) if start and figure.isdecimal() else ""
        numbered = re.compile(rf"(?:^| ){re.escape(before)} \d+$")
        if before and any(numbered.search(it) for each in self.known.values() for it in each):
            return False
        if MEASURED.match(" ".join(self.words[start + 1 :])) and option.name != "range":
            return False  # 50 ft of rope
        if option.name == "count" and before:
            return False
        return option.kind is str or (option.name in _SIGNED) == (figure[0] in "+-")
