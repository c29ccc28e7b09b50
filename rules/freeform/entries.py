"""A typed or pasted sheet, cut into entries: each a name, and its value as written."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from rules import pasted
from rules.freeform.sheet import MAX_ROLLS, MAX_SCORES, MAX_WORDS
from rules.freeform.shorthand import dotted, spelt_out, without_shares
from rules.names import exact, fold, tidy
from rules.quantities import read_money, split_quantity
from rules.refusal import Refusal
from rules.score_line import read_list
from rules.sheet import MAX_COUNTERS
from rules.short_forms import ABILITIES, in_either_form, other_forms

MAX_ENTRIES = MAX_SCORES + MAX_ROLLS + MAX_WORDS + MAX_COUNTERS + 2  # the first track, and gear

GEAR = ("gear", "equipment", "inventory", "items")
NUMBER = re.compile(r"([-+]? ?\d{1,6})%?(?: ?(?:/|of) ?(\d{1,6}))?(?: ?[(\[]([^()]*)[)\]])?\.?")
_ROLL = r"(?:\d+ ?[#+] ?)?[({]*(?:@|\d*d[\d%(]|\d*df\b)"
DICE = re.compile(_ROLL, re.IGNORECASE)
# What stands between a name and its value.
GAP = re.compile(
    rf"(?: ?[:=] ?| (?=[-+]? ?\d|{_ROLL}|none$)|(?<=[^\W\d])(?=[-+]\d))(?![^()]{{0,60}}\))",
    re.IGNORECASE,
)

_BULLET = re.compile(r"^[ \t]*[-*•][ \t]", re.MULTILINE)
_GEAR_LIST = re.compile(
    rf"^[ #*]{{0,8}}(?:{'|'.join(GEAR)})[:* \r]*((?:\n[ \t]*[-*•] .*)+)",
    re.IGNORECASE | re.MULTILINE,
)
_PART = re.compile(r"(?:“[^“”]*”|\([^()]*\)|\{[^{}]*\}|[^,;·•|])+")
# Discord joins the lines of a pasted sheet: `Cool 2 Hot -1 Look: tired`.
_JOIN = re.compile(
    r"(?:(?<=[\d%)])|(?<=[\d)]\.)|(?<=\d ft\.))(?<!\.\d\d) (?![^()]{0,60}\))"
    r"(?<!^\d )(?!(?:of|vs|under|dc)\b)(?:- |and |or )?"
    rf"(?=[^\W\d](?::| [-+]\d)"
    rf"|[^\W\d]{{2}}[^\d:=().@+-]{{0,58}}"
    rf"(?:[:=]| [-+]?\d|[-+]\d+\b(?!-)| {_ROLL}| \([^\d()]{{1,30}}\):? \d\d?(?![\dd])))",
    re.IGNORECASE,
)
_SLOTS = re.compile(  # the only tracks whose names have a number
    r"((?:\d(?:st|nd|rd|th)(?:[- ]level)?|(?:level|lvl|rank|tier) \d)(?: spell)? slots?):?"
    r" (\d+(?:/\d+)?)",
    re.IGNORECASE,
)
_PROSE = re.compile(r"[^:\d]*: ?(?:“|[^\W\d]{2})")
_NUMBER_FIRST = re.compile(r"([-+]?\d{1,3}(?:/\d{1,3})?%?)(?: |(?=hp))([^\W\d]+(?: [^\W\d]+)?) ?")
_TIMES = re.compile(r"[^:=]+ [x×] ?\d+", re.IGNORECASE)
_ORDER = re.compile(
    r"(?:remove|delete|drop) (?P<gone>\D+)|(?:(?:set|change|raise|lower) (?=.* to )|add (?=\D+\d))?"
    r"(?P<name>[^\d:]+?)(?<![-+])(?: (?:to|is|is now|now|at|of|about|around|->|→))?"
    r" (?P<value>[-+]?\d+(?:/\d+)?%?)"
)
_CLASS = re.compile(
    r"(?:\D+ )?(?:artificer|barbarian|bard|champion|cleric|druid|fighter|magic-user|monk|paladin"
    r"|ranger|rogue|sorcerer|thief|warlock|wizard)"
    r"(?: \(\D+\))?(?: level| lvl)? \d\d?(?: ?/.+)?|(?:level|lvl) \d\d? \D+",
    re.IGNORECASE,
)
_CLASS_LEVEL = re.compile(r" ?\b(?:level|lvl) (\d\d?)\b", re.IGNORECASE)
_ABOUT = re.compile(  # headings that are typed without their colon
    r"(?:my )?(class|ancestry|race|alignment|background|deity"
    r"|(?:vice|heritage|playbook|alias|look)(?= is )) (?:is )?"
    r"(?!features|skills|traits|abil)([^\d:]+)",
    re.IGNORECASE,
)
_NUMERALS = ("I", "II", "III", "IV", "V", "VI")
_LEVEL = re.compile(r"\D*[^\W\d](?:-| - )\d+")  # Pilot-2


class Entry(NamedTuple):
    """`other` is how else it might have been meant, where the reader had to choose."""

    name: str
    value: str
    written: str = ""
    other: str = ""

    @property
    def is_words(self) -> bool:
        return not (NUMBER.fullmatch(self.value) or DICE.match(self.value))

    @property
    def is_gear(self) -> bool:
        return fold(self.name) in GEAR


def read_entries(typed: str, check: str, held: Mapping[str, int]) -> list[Entry]:
    """`check` is the table's, and `held` the scores that the sheet has already."""
    plain = dotted(unicodedata.normalize("NFKC", without_shares(typed)).translate(pasted.DASHES))
    plain = _GEAR_LIST.sub(lambda it: "Gear: " + ", ".join(read_list(it[1])), plain)
    lines = [" ".join(line.split()) for line in _BULLET.sub("", pasted.as_line(plain)).splitlines()]
    entries: dict[str | int, Entry] = {}
    for entry in (each for line in lines for each in _entries_in(spelt_out(line, check))):
        try:
            named = entry._replace(name=tidy(entry.name))
        except ValueError as error:
            raise Refusal(
                f"“{entry.written[:60]}” needs a short name first, as in Cool 2,"
                " HP 12/12, Knife d6 or Look: tired."
            ) from error
        if (
            entries.setdefault(len(entries) if named.is_gear else fold(named.name), named)
            is not named
        ):
            raise Refusal(f"{named.name} is given twice.")
    if len(entries) > MAX_ENTRIES:
        raise Refusal(f"That has {len(entries):,} entries. A sheet can hold {MAX_ENTRIES}.")
    found = _with_levels(list(entries.values()), check)
    for at, entry in enumerate(found[1:]):  # remove Cool, Hot, Weird
        if found[at].value == "none" and not entry.value and exact(entry.name, held):
            found[at + 1] = entry._replace(value="none")
    found = _with_class(found, check, held)
    return _with_modifiers(found, held) if "d20 +" in check else found


def _parts(line: str) -> Iterator[str]:
    for part in filter(None, map(str.strip, _PART.findall(line))):
        if part[0] in "+-0123456789" and not _NUMBER_FIRST.sub("", part):  # 16 STR 14 DEX
            yield from (found[0].strip() for found in _NUMBER_FIRST.finditer(part))
            continue
        while not (_PROSE.match(part) or _SLOTS.fullmatch(part)) and (join := _JOIN.search(part)):
            yield part[: join.start()]
            part = part[join.end() :]
        yield part


def _entries_in(line: str) -> Iterator[Entry]:
    """Dice with no name carry on a roll, and words with none carry on `Name: words`."""
    last, listing = None, False
    for part in _parts(line):
        gap = GAP.search(part)
        entry = (
            Entry(part[: gap.start()], part[gap.end() :], part) if gap else Entry(part, "", part)
        )
        if fold(entry.value) in ("remove", "delete"):
            entry = entry._replace(value="none")
        unnamed = bool(DICE.match(part)) or not re.match(r"#?[^\W\d_]|\.\d\d \D", part)
        labelled = bool(gap and gap[0].strip())
        if slots := _SLOTS.fullmatch(part):
            entry, labelled = Entry(slots[1], slots[2], part), True
        if last and DICE.match(last.value) and DICE.match(part) and not last.is_gear:
            last = last._replace(value=f"{last.value}; {part}")
        elif last and listing and not labelled and _carries_on(last, entry, unnamed=unnamed):
            last = last._replace(value=f"{last.value}, {part}".removeprefix(", "))
        else:
            yield from [last] if last else ()
            last = entry if labelled else _unnamed(part) if unnamed else _unlabelled(entry)
            listing = labelled and (last.is_words or last.is_gear) and last.value != "none"
    yield from [last] if last else ()


def _carries_on(listing: Entry, entry: Entry, *, unnamed: bool) -> bool:
    if unnamed:
        return listing.is_gear or not (listing.value and read_money(entry.written))
    if listing.is_gear and _TIMES.fullmatch(entry.written):
        return True
    return entry.is_words and not (entry.value and entry.name in ("Speed", "Move"))


def _unnamed(part: str) -> Entry:
    """`16 STR` is a score, and `2 daggers` and `12 gold` are gear."""
    if read_money(part):
        return Entry("Gear", part, part)
    if found := re.fullmatch(r"(\d [^\W\d]\D{1,40}) (\d*d\d.*)", part):  # 2 claws 1d4
        return Entry(found[1], found[2], part)
    if found := _NUMBER_FIRST.fullmatch(part):
        number, name = found.groups()
        if (
            other_forms(name)
            or not number.isdecimal()
            or number == "0"
            or name.isupper()
            or fold(name) == "armor"
        ):
            return Entry(name, number, part)
        if name[0].isupper() and not name.endswith("s"):
            return Entry(name, number, part, f"Gear: {part}")
        return Entry("Gear", part, part, f"{name} {number}" * (split_quantity(part)[1] == name))
    return Entry(part if re.search(r"[^\W\d]{2}", part) else "", "", part)


def _unlabelled(entry: Entry) -> Entry:
    """What looks like a score but is a count of things, or an order: `set Cool to 2`."""
    part, entry = entry.written, entry._replace(name=entry.name.removeprefix("and "))
    if _TIMES.fullmatch(part):
        return Entry("Gear", part, part)
    if not entry.value and (about := _ABOUT.fullmatch(part)):
        return Entry(about[1], about[2], part)
    name, _, numeral = part.partition(" ")
    if fold(name) in ("tier", "rank", "level") and numeral in _NUMERALS:
        return Entry(name, str(_NUMERALS.index(numeral) + 1), part)
    if order := _ORDER.fullmatch(part):
        return Entry(
            order["gone"] or order["name"].removeprefix("and "), order["value"] or "none", part
        )
    return entry


def _with_levels(entries: list[Entry], check: str) -> list[Entry]:
    """The dash of `Pilot-2` is no minus where no score is below 0, or where several have one."""
    dashed = [each for each in entries if _LEVEL.fullmatch(each.written) and not each.is_gear]
    signed = any(each.value.startswith("+") for each in entries)
    several = not signed and (
        len(dashed) > 2 or any(each.value in ("-0", "- 0") for each in dashed)
    )
    if not (several or ("<" in check and len(entries) > 1)):
        return entries
    return [
        Entry(
            it.name,
            it.value[1:].strip(),
            it.written,
            f"{it.name} -{it.value[1:].strip()}" * ("<" not in check),
        )
        if it in dashed and it.value.startswith("-")
        else it
        for it in entries
    ]


def _with_class(entries: list[Entry], check: str, held: Mapping[str, int]) -> list[Entry]:
    """`Dwarf Fighter 3` is no score, unless the sheet has it as one."""
    classes = [it for it in entries if _CLASS.fullmatch(it.written) and not exact(it.name, held)]
    if "d20 +" not in check:  # where Thief 2 may be a career, which is rolled
        classes = [it for it in classes if re.search(r"(?i)\b(?:level|lvl) ", it.written)]
    if not classes or any(fold(it.name) == "class" for it in entries):
        return entries
    written = ", ".join(it.written for it in classes)
    scores = ", ".join(": ".join(it[:2]) for it in classes if not it.is_words)
    rest = [it for it in entries if it not in classes]
    level = _CLASS_LEVEL.search(written) if "/" not in written and not classes[1:] else None
    if level and not any(fold(it.name) == "level" for it in rest):  # so that it can go up
        rest.append(Entry("Level", level[1], written))
        return [*rest, Entry("Class", f"“{_CLASS_LEVEL.sub('', written).strip()}”", written)]
    return [*rest, Entry("Class", f"“{written}”", written, scores)]


def modifier_of(ability: int) -> int:
    return ability // 2 - 5


def _with_modifiers(entries: list[Entry], held: Mapping[str, int]) -> list[Entry]:
    """Abilities at the size that 3d6 rolls stand for their modifiers on a d20."""
    sizes = {
        it.name: int(it.value)
        for it in entries
        if re.fullmatch(r"\d\d?", it.value) and in_either_form(it.name, ABILITIES)
        if held.get(it.name) != int(it.value)
    }
    if len(sizes) < 3 or min(sizes.values()) < 3 or sum(sizes.values()) < 9 * len(sizes):
        sizes = {name: size for name, size in sizes.items() if size >= 10}  # too high for a bonus
    return [
        Entry(it.name, f"{modifier_of(size):+}", it.written, f"{it.name} {size:+}")
        if (size := sizes.get(it.name))
        else it
        for it in entries
    ]
