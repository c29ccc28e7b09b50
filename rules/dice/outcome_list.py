"""Reading a list of outcomes and their weights, as typed or as pasted from a book or a sheet."""

import re
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import TypeAlias

from rules import pasted
from rules.dice.scanner import one_line, plain_form
from rules.names import fold
from rules.refusal import Misspelt, Refusal

MAX_OUTCOMES = 100
MAX_OUTCOME_LENGTH = 200
MAX_LIST_LENGTH = 4_000
_USUAL_SIDES = (4, 6, 8, 10, 12, 20)

Span: TypeAlias = tuple[int, int]

_IN_QUOTES = 'If a number is part of an outcome, put the outcome in quotes: "Room 1", "Room 2".'
_QUOTED = re.compile(r"""["“]([^"“”\n]*)["”]""")
_KEPT_WHOLE = re.compile(r"""["“][^"“”\n]*["”]|\([^()\n]*\)""")
# What is being decided is no part of the first outcome.
_QUESTION = re.compile(
    r"^(?:[^,?\n]+\? |(?:pick|choose)(?: one)?(?::| of| from| between) )(?=[^?]+$)"
)
_LINE = re.compile(r"[^\n]+")
# A bare number after a comma or a bar is the weight of what it follows, as in a spreadsheet.
_PIECE = re.compile(r"[^,;|\n、]+(?:(?<=[^\d\s%]) ?[,;|] ?[\d.]+ ?%?(?= ?(?:[,;|\n]|$)))?")
_WITHOUT_COMMAS = re.compile(r"(?:(?! or )[^/])+(?:/\d+)?")
_RUN_ON = re.compile(r"\D++(?<=. )\d[\d.]*+%?")  # one outcome of “fight 60 warn 35”
_ALL_RUN_ON = re.compile(f"(?:{_RUN_ON.pattern})++")
_NUMBERED = re.compile(r"1[.)] .* 2[.)] ")  # a list whose lines Discord has joined
_UP_TO_A_NUMBER = re.compile(r"(?<=\d[.)] ).+?(?= \d{1,3}[.)] |$)")
_TRIMMED = re.compile(r"[ |]*+(?:[-*•] |(?<=[,;] )(?:or|and) |(?<= )or )?(.*[^ |,;])?[ |,;]*")
_COMMA_IN_NUMBER = re.compile(r"[^\W\d] \d+,\d+ ?%?(?=$|[,;\n])|\b\d+,\d{3} [^\W\d]")

_NUMBER = r"(?P<weight>[0-9]{1,9}(?:\.[0-9]{1,4})?|\.[0-9]{1,4}) ?(?P<percent>%|per ?cent)?"
_BEFORE_WEIGHT = r"(?: ?[:=,;|](?<!\d,) ?| - | | ?[(\[]|(?<=[^\W\d])(?=[0-9.]{1,14}%))"
_AFTER_WEIGHT = r"(?: ?[:=,;|] ?| - |[.)]? )"
_WEIGHT_LAST = re.compile(rf"(?P<name>.+?){_BEFORE_WEIGHT}(?P<minus>-)?{_NUMBER}[)\]]?\.?")
_WEIGHT_FIRST = re.compile(rf"(?P<minus>-)?{_NUMBER}{_AFTER_WEIGHT}(?P<name>.+)")
# Numbers placed so are weights only if they make a whole: not those of “2 goblins, 3 orcs”.
_MAKING_A_WHOLE = {
    _WEIGHT_FIRST: 100,
    re.compile(r"(?P<name>.*[^\W\d])-?(?P<weight>[1-9][0-9]?)"): 100,
    re.compile(rf"(?P<name>.+?){_BEFORE_WEIGHT}(?P<weight>[1-9][0-9]?/[1-9][0-9]{{0,2}})\)?"): 1,
}
_FACES = r"(?P<low>[0-9]{1,6})(?: ?[-/] ?(?P<high>[0-9]{1,6}))?"
_LAID_OUT = re.compile(r"[\r\n]|\| \||```")
_DIE = re.compile(r"(?:roll )?\(?(\d*d(?:\d+|%)(?: ?[-+] ?\d*d?\d+)*)(?!\w)")
_HEADER = re.compile(rf"(?:{_DIE.pattern}|roll\b|die\b|dice\b|#)\D*")
_ROW = re.compile(r"\d+(?![\dd])")
_DIE_TABLES = (
    re.compile(rf"{_FACES}{_AFTER_WEIGHT}(?P<name>.+)"),
    re.compile(rf"(?P<name>.+?){_BEFORE_WEIGHT}{_FACES}\)?"),
)


@dataclass(frozen=True, slots=True)
class _Item:
    name: str
    span: Span
    weight: Fraction | None = None
    percent: bool = False


def is_a_list(typed: str) -> bool:
    return len(_Reader(typed).spans()) > 1


def read_outcomes(typed: str) -> list[tuple[str, Fraction]]:
    """Each outcome of a list such as `fight 60, warn 35, surrender 5`, with its weight."""
    return _Reader(typed).outcomes()


def read_table(typed: str) -> tuple[str, list[tuple[str, range]]]:
    """The dice that a book's table names, if any, and each row's outcome and numbers."""
    reader = _Reader(typed)
    spans = reader.spans()
    for pattern in _DIE_TABLES if 2 <= len(spans) <= MAX_OUTCOMES else ():
        rows = [
            (
                reader.bare(row.span("name")).name,
                range(_face(row["low"]), _face(row["high"] or row["low"]) + 1),
            )
            for row in reader.all_match(pattern, spans)
        ]
        numbers = [faces for _, faces in rows]
        if rows and reader.die:
            return reader.die[1], rows
        if rows and all(numbers) and all(a.stop == b.start for a, b in pairwise(numbers)):
            count, (sides, odd) = numbers[0][0], divmod(numbers[-1][-1], numbers[0][0])
            ranged = max(map(len, numbers)) > 1
            leading = pattern is _DIE_TABLES[0]
            if count == 1 and (ranged or (leading and (reader.headed or "|" in reader.masked))):
                return f"1d{sides}", rows
            if 1 < count <= 4 and not odd and sides in _USUAL_SIDES and (ranged or leading):
                return f"{count}d{sides}", rows
            if ranged:
                message = "Ranges start at 1, or name their dice on a first line, such as d4 + d8."
                raise Misspelt(message, reader.text, *spans[0])
    return "", []


def _face(typed: str) -> int:
    return int(typed) or 100  # 00 on percentile dice


class _Reader:
    def __init__(self, typed: str) -> None:
        if len(typed) > MAX_LIST_LENGTH:
            raise Refusal(f"A list of outcomes can be at most {MAX_LIST_LENGTH:,} characters long.")
        header, rows = pasted.rows(typed) if _LAID_OUT.search(typed) else ([], [[typed]])
        lines = [line for row in rows if (line := one_line(" | ".join(row)))]
        self.die = _DIE.match(plain_form(" ".join(header)))
        for above, line in enumerate(lines[:2] if len(lines) > 2 and not header else (), 1):
            if _HEADER.fullmatch(plain_form(line)) and _ROW.match(plain_form(lines[above])):
                header, lines, self.die = [line], lines[above:], _DIE.match(plain_form(line))
                break
        self.headed = bool(header)
        self.text = "\n".join(lines)
        if (
            len(lines) == 1
            and '"' not in self.text
            and (asked := _QUESTION.match(self.text.lower()))
        ):
            self.text = self.text[asked.end() :]
        self.plain = plain_form(self.text)
        self.masked = _KEPT_WHOLE.sub(lambda found: "q" * len(found[0]), self.plain)

    def outcomes(self) -> list[tuple[str, Fraction]]:
        spans = self.spans()
        if not 2 <= len(spans) <= MAX_OUTCOMES:
            example = "fight 60, warn 35, surrender 5"
            raise Refusal(
                f"Give 2 to {MAX_OUTCOMES} outcomes with commas between, as in {example}."
            )
        if comma := _COMMA_IN_NUMBER.search(self.masked):
            message = "Write numbers without a comma, as in 1000 or 12.5, or use quotes."
            raise Misspelt(message, self.text, *comma.span())
        items = self.whole(spans) or self.weighted(spans)
        return list(zip((item.name for item in items), self.weights(items), strict=True))

    def spans(self) -> list[Span]:
        """Where each outcome is. On several lines, a comma may be part of an outcome."""
        pieces, lines = self.split(_PIECE), self.split(_LINE)
        if len(lines) > 1 and ",\n" not in self.masked:
            return pieces if self.all_match(_WEIGHT_LAST, pieces) else lines
        if len(pieces) == 1 and _NUMBERED.match(self.masked):
            return self.split(_UP_TO_A_NUMBER)
        if len(pieces) == 1 and _ALL_RUN_ON.fullmatch(self.masked) and " or " not in self.masked:
            return self.split(_RUN_ON)
        return self.split(_WITHOUT_COMMAS) if len(pieces) == 1 else pieces

    def split(self, piece: re.Pattern[str]) -> list[Span]:
        trimmed = (
            _TRIMMED.fullmatch(self.masked, *found.span()) for found in piece.finditer(self.masked)
        )
        return [found.span(1) for found in trimmed if found and found[1]]

    def all_match(self, pattern: re.Pattern[str], spans: list[Span]) -> list[re.Match[str]]:
        matches = [found for span in spans if (found := pattern.fullmatch(self.plain, *span))]
        return matches if len(matches) == len(spans) else []

    def whole(self, spans: list[Span]) -> list[_Item]:
        for pattern, whole in _MAKING_A_WHOLE.items():
            rows = self.all_match(pattern, spans)
            weights = [Fraction(row["weight"]) for row in rows]
            if sum(weights) == whole and all(weights) and not self.all_match(_WEIGHT_LAST, spans):
                return list(map(self.item, rows, weights))
        return []

    def weighted(self, spans: list[Span]) -> list[_Item]:
        items = []
        for span in spans:
            found = _WEIGHT_FIRST.fullmatch(self.plain, *span)
            if not (found and found["percent"]):
                found = _WEIGHT_LAST.fullmatch(self.plain, *span)
            if found and (found["minus"] or not Fraction(found["weight"])):
                message = "A weight must be above 0. Leave out what cannot happen."
                raise Misspelt(message, self.text, *span)
            items.append(self.item(found, Fraction(found["weight"])) if found else self.bare(span))
        numbered = len({fold(item.name) for item in items}) == 1 and not items[0].percent
        return list(map(self.bare, spans)) if numbered else items  # “Room 1, Room 2”

    def item(self, row: re.Match[str], weight: Fraction) -> _Item:
        percent = bool(row.groupdict().get("percent"))
        return _Item(self.bare(row.span("name")).name, row.span(), weight, percent)

    def bare(self, span: Span) -> _Item:
        name = self.text[slice(*span)]
        if quoted := _QUOTED.fullmatch(name):
            name = quoted[1].strip()
        if not 0 < len(name) <= MAX_OUTCOME_LENGTH:
            message = f"An outcome needs 1 to {MAX_OUTCOME_LENGTH} characters."
            raise Misspelt(message, self.text, *span)
        return _Item(name, span)

    def weights(self, items: list[_Item]) -> list[Fraction]:
        """With none given, all are even. With percentages, one outcome can take the rest."""
        given = [item for item in items if item.weight]
        bare = [item for item in items if not item.weight]
        if not given:
            return [Fraction(1)] * len(items)
        seen = set()
        for item in items:
            if fold(item.name) in seen:
                raise Misspelt(f"“{item.name}” is given twice. {_IN_QUOTES}", self.text, *item.span)
            seen.add(fold(item.name))
        rest = Fraction(100) - sum(item.weight or 0 for item in given)
        takes_the_rest = len(bare) == 1 and rest > 0 and all(item.percent for item in given)
        if bare and (not takes_the_rest or bare[0].name.endswith("%")):
            message = f"Give every outcome a weight, or none. {_IN_QUOTES}"
            raise Misspelt(message, self.text, *bare[0].span)
        return [item.weight or rest for item in items]
