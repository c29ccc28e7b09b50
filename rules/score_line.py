"""Typed lines: scores such as `Strength 12, Club 4 (Strength)`, and lists of names."""

import re
import unicodedata
from collections.abc import Callable, Collection
from dataclasses import dataclass, field

from rules import pasted
from rules.names import MAX_NAME, check_length, exact, fold, starting_with, tidy
from rules.refusal import Misspelt, Refusal
from rules.steps import step_at

MAX_SCORE = 999
MAX_LISTED = 100  # different names in one list
USUAL_SCORES = ("Strength", "Dexterity", "HP", "AC")  # where a game has no list of its own
_LONGEST_LINE = 20_000  # a full sheet's scores fit

_AFTER_NAME = re.compile(r",? (\()?(?=([^\W\d]{2,}):? ?\d)")
_WHOLE_SCORE = re.compile(r"[^\W\d]+:? ?\d+\b(?! ?hp\b(?! ?\d))", re.IGNORECASE)
_HEALTH = r"(?:hp|hit[ ]points|health)\b"
_HEALTH_LAST = re.compile(  # `12 hp`, where the number belongs to no name before it
    rf"(?:^|(?<=[,;\d] ))(\d{{1,3}}) ?({_HEALTH})(?!:? ?\d)(?: each)?", re.IGNORECASE
)
_FIGURE_FIRST = r"(?i:(\d{1,3}) ?(hp|ac|armou?r)\b,? ?)"
_FIGURES_FIRST = re.compile(  # 3 hp 1 armor
    rf"(?<=[a-z,] )(?<!hp )(?<!ac )(?:{_FIGURE_FIRST}){{2,3}}+(?!\d)"
)
# Health and attacks, which begin a creature's figures in any game. `giant rats 2d6` is a count.
_FIGURES = re.compile(
    rf""",?[ ] (?: (\() | with[ ] | has[ ] )?
    (?= {_HEALTH}:?[ ]?\d | \d{{1,3}}[ ]?{_HEALTH}(?!:?[ ]?\d)
    | (?:bite|claw|fang|sting|talon|tusk|slam)s?:?[ ]\(?\d{{0,2}}d\d )
    | ,[ ](?= [a-z][a-z ]{{0,30}}[ ]\d{{0,2}}d\d{{1,3}}(?:[-+]\d{{1,3}})?(?:,|$) )""",
    re.IGNORECASE | re.VERBOSE,
)
_GAP = re.compile(r"(?:[\s,;·•|/&\ufeff\u200b]|[-*]\s|and\s)*", re.IGNORECASE)
# No item ends in brackets, at the comma of 1,000, or at the tab before a cell that is its number.
_ITEM = re.compile(
    r"""(?: \([^()]*\) | (?<=\d),(?=\d{3}\b) | \t(?=[ ]*[+-]?\d+[ ]*(?:[\t,;\r\n(]|$))
    | (?!\s[·•|]\s)[^,;\t\r\n] )+""",
    re.VERBOSE,
)
_BULLET = re.compile(r"^\s*[-*·•|]\s")
_AND = re.compile(r"(?:^| )(?:and|&|\+(?= \D)) (?![^()]*\))", re.IGNORECASE)
_ARTICLE = re.compile(r"^an? ", re.IGNORECASE)
_NAME = rf"(?P<name>[^\W\d_][^\d,;:=()+·•|\r\n]{{0,{MAX_NAME - 1}}}?)"
_VALUE = r"(?P<value>\d{1,9}) (?![\d.]*\d|d\d)"
_NOTE = rf"(?: [ \t]* \( (?P<note>[^()\n]{{1,{MAX_NAME}}}) \) )? \.?"
_SCORE = re.compile(
    rf"{_NAME} [ \t]*+[:=]?[ \t]*+ (?P<sign>[+-])? [ \t]*+ {_VALUE} {_NOTE}", re.VERBOSE
)
_ADDING = re.compile(r"^(?:add|learn|new skill)(?: the)?(?: skill)? (?=\w)", re.IGNORECASE)
_AFTER_STEP = re.compile(_NOTE, re.VERBOSE)


@dataclass(frozen=True, slots=True)
class TypedScore:
    """One score as typed. With a sign (`Strength +1`) it is `relative` to the current value."""

    name: str
    value: int
    relative: bool
    note: str | None
    written: str = field(default="", compare=False)

    def applied_to(self, current: int) -> int:
        return current + self.value if self.relative else self.value


def read_scores(line: str) -> list[TypedScore]:
    """Every score in `line`, which may run over several lines. Nothing is passed over."""
    line = pasted.as_line(_plain(line)).translate(pasted.DASHES)
    line = _HEALTH_LAST.sub(r"\2 \1", line)
    scores: dict[str, TypedScore] = {}
    position = _after_gap(line, 0)
    while position < len(line):
        score = _step_at(line, position) or _score_at(line, position)
        if score is None:
            end = position + len(re.split(r"[,;·•|\r\n]", line[position:], maxsplit=1)[0])
            message = "Write each score as a name and a whole number, such as Strength 6."
            raise Misspelt(message, line, position, end)
        end = position + len(score.written)
        if abs(score.value) > MAX_SCORE:
            high = f"{score.name} {abs(score.value)} is too high."
            raise Refusal(f"{high} A score can be at most {MAX_SCORE}.")
        if fold(score.name) in scores:
            raise Misspelt(f"{score.name} is given twice.", line, position, end)
        scores[fold(score.name)] = score
        position = _after_gap(line, end + line.startswith(".", end))
    return list(scores.values())


def read_list(line: str) -> list[str]:
    """The items of a list such as `sword, leather`. A comma inside brackets does not split."""
    parts = (_BULLET.sub("", part) for part in _ITEM.findall(_plain(line)))
    return [" ".join(part.split()) for part in parts if fold(part)]


def read_names(line: str) -> list[str]:
    """The different names in a list. One that is too long is refused before any is looked up."""
    names: dict[str, str] = {}
    for name in read_list(line):
        check_length(name)
        names.setdefault(fold(name), name)
    if len(names) > MAX_LISTED:
        raise Refusal(f"A list can have {MAX_LISTED} names, and that has {len(names):,}.")
    return list(names.values())


def read_things(line: str, is_one: Callable[[str], object]) -> list[str]:
    """The things in `a sword and leather`. A name that `is_one` knows is never split."""
    things = []
    for part in read_list(line):
        things += [part] if is_one(part) else [_ARTICLE.sub("", each) for each in _AND.split(part)]
    return [thing for thing in things if fold(thing)]


def _plain(line: str) -> str:
    """Without ligatures and the like, one of which can stand for 18 letters."""
    line = unicodedata.normalize("NFKC", line)
    if len(line) > _LONGEST_LINE:
        raise Refusal(f"That is too long: written out, it is over {_LONGEST_LINE:,} characters.")
    return line


def _after_gap(line: str, position: int) -> int:
    gap = _GAP.match(line, position)
    return gap.end() if gap else position


def _score_at(line: str, position: int) -> TypedScore | None:
    if (found := _SCORE.match(line, position)) is None:
        return None
    value, note = int((found["sign"] or "") + found["value"]), _note_in(found)
    name = tidy(_ADDING.sub("", found["name"]))
    return TypedScore(name, value, bool(found["sign"]), note, found[0].rstrip("."))


def _step_at(line: str, position: int) -> TypedScore | None:
    """`Raise dead` has no number, and with its ability in brackets `Take down 2` is a skill."""
    step = step_at(line, position)
    if (
        not (step and (step.verb or step.written[0] in "+-") and step.number.isdecimal())
        or step.takes
    ):
        return None
    after = _AFTER_STEP.match(line, position + len(step.written))
    if after is None or (after["note"] and step.written.startswith(step.name)):
        return None
    written = step.written + after[0].rstrip(".")
    return TypedScore(tidy(step.name), int(step.value), bool(step.sign), _note_in(after), written)


def _note_in(found: re.Match[str]) -> str | None:
    return " ".join((found["note"] or "").split()) or None


def before_scores(
    typed: str, scores: Collection[str], is_skill: Callable[[str], object] = lambda _word: False
) -> tuple[str, str] | None:
    """`Bandit Strength 6` or `Rell (Tier 3)`, as a name and its scores.

    `Red Spear 2` may be a name, so other words count only after a comma, or in lower case.
    """
    typed = _FIGURES_FIRST.sub(lambda run: re.sub(_FIGURE_FIRST, r"\2 \1, ", run[0]), typed)
    names = [*scores, *(name[:3] for name in scores), *["Tier"] * bool(scores)]
    pairs = list(_AFTER_NAME.finditer(typed))
    starts = list(_FIGURES.finditer(typed)) if scores else []
    for it in (each for each in pairs if scores and _WHOLE_SCORE.match(typed, each.end())):
        if it[0][0] == "," or (it[2].islower() and (it is not pairs[-1] or is_skill(it[2]))):
            starts.append(it)
    if not (starts or any(exact(it[2], names) for it in pairs)):
        return None
    # Alone, `Will 2` may end a name. Before another score, it is short for one.
    starts += (
        it for it in pairs if exact(it[2], names) or (it[2][3:] and starting_with(it[2], names))
    )
    found = min(starts, key=re.Match.start)
    stats = _HEALTH_LAST.sub(r"\2 \1", typed[found.end() :]).removesuffix(", ")
    return typed[: found.start()], stats.replace(")", "", 1) if found[1] else stats
