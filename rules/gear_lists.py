"""Lists of gear and money as they are typed in any game: `sword, arrows (20), 10 gp`."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from rules.names import (
    MAX_CANDIDATES,
    MAX_NAME,
    MAX_TYPED,
    Synonyms,
    exact,
    find,
    fold,
    listed,
)
from rules.quantities import in_figures, is_plural, read_money, split_quantity
from rules.refusal import Misspelt, Refusal
from rules.remarks import read_as, remark
from rules.score_line import MAX_LISTED, read_things
from rules.short_forms import EXPERIENCE

PLAIN = " (plain)"  # after a name: it is meant as typed, and has no figures
_PLAIN = re.compile(r" ?\(plain\)$", re.IGNORECASE)
_COUNT_BESIDE = re.compile(r"(?<=[^\t\n]) *\t *([0-9]{1,6}) *(?=[\t\r\n]|$)")

_FULL_STOP = re.compile(r"\b(\w{1,60})\.(?: |$)")
_VAGUE = re.compile(r"(?:a )?(?:few|several|many|lots of|handful of) (.+)", re.IGNORECASE)
_FILLER = re.compile(r"^(?:some(?: more)?|another|more|my) |(?<=\w) more(?= )| (?:each|apiece)$")
_NOTHING = re.compile(
    r"none|nothing|unarm(?:ed|ou?red)|no (?:armou?r|weapons?|gear)", re.IGNORECASE
)
_COUNT_LAST = re.compile(r"(\D+) ([1-9][0-9]{0,5})")
_SKIN = re.compile(
    r"(?:\w+ )?(?:scales|hide|fur|shell|carapace|skin)|natural armou?r", re.IGNORECASE
)
_COUNT_WITHIN = re.compile(r"(.+?) (?:(of|containing|holding) |with |plus )?([1-9][0-9,]* \D+)")
_A_VALUE = re.compile(r"\b(?:worth|for|at|costing|valued)\b|\(", re.IGNORECASE)
_CENTS = re.compile(r"([0-9][0-9,]{0,12})\.[0-9]{1,2}\b")
_EITHER = re.compile(r" or | ?/ ?", re.IGNORECASE)
_PAIRED = re.compile(  # the first halves of things that come as one
    r"\b(?:flint|mortar|needle|pen|quill|ink|ball|block|hook|bread|salt|lock|cup|belt"
    r"|black|white|red|blue|green|gold|silver)s? and | (?:of|with|for) .* and ",
    re.IGNORECASE,
)
_DEED = re.compile(r"(takes|took|steals|stole|grabs|loots|keeps|loses|drops|gives|sells) (?!of )")
_NOT_GEAR = (*EXPERIENCE, "hp", "hit points")
_JOINING = ("of", "and", "with", "for", "in", "on", "or", "the")
# Where a thing came from, where it goes or what it is for. A letter from the abbot is only that.
_STORY = re.compile(
    r" (?:(?:that |which )?(?:I|we|s?he|they) \w|(?:found|taken|stolen|looted|bought) \w"
    r"|(?<!letter )(?<!note )(?:from|off) \w|(?:to|in|into|on) (?:my|our|his|her|their) "
    r"|for (?:later|the|my|our)\b|(?:just )?in case\b|please$)",
    re.IGNORECASE,
)


class Wanted(NamedTuple):
    quantity: int
    name: str
    typed: str  # its part of the list
    plain: bool = False

    @property
    def described(self) -> str:
        """Its name, as it must be given to make it again."""
        return self.name + PLAIN * self.plain


class Stock(NamedTuple):
    """What a list is read against."""

    names: Collection[str]
    currency: Sequence[str]
    has_figures: Callable[[str], bool]
    likely: Callable[[str], Sequence[str]]  # what a name with no figures may have been meant as
    synonyms: Synonyms | None = None


def read_wanted(line: str, stock: Stock) -> tuple[list[Wanted], int]:
    """The things in a list, and its money. What may have been meant otherwise is asked about."""
    things = _FULL_STOP.sub(lambda stop: _as_comma(stop, stock), _unnumbered(line))
    parts = things_in(
        things, lambda name: find(name, stock.names), stock.has_figures, stock.currency
    )
    parts = [_counted_first(part, stock) for part in parts]
    wanted, money = [], 0
    for place, part in enumerate(parts):
        if _NOTHING.fullmatch(part):
            continue
        bare = unmarked(part)
        coins = read_money(part, *stock.currency)
        if coins and coins.amount < 0:
            raise Refusal("Money in a list is gained. /gear money takes it away.")
        if coins and coins.other_coin:
            usual = f"{coins.amount} {stock.currency[-1]}"
            question = f"This game counts only {stock.currency[-1]}. What is “{part}”?"
            raise _asked(question, line, parts, place, [usual])
        if coins:
            money += coins.amount
            continue
        head = bare.partition(" (")[0]
        several = split_quantity(head)[0] > 1 and is_plural(head)  # 3 darts (as dagger)
        figured = bare.endswith(")") and not several and stock.has_figures(bare)
        whole = exact(bare, stock.names) or figured
        valued = read_money(bare.partition(" worth of ")[0], *stock.currency)
        quantity, name = (
            (1, bare) if whole or (valued and " worth of " in bare) else split_quantity(bare)
        )
        if not fold(name) or len(name) > MAX_TYPED or len(name.partition(" (")[0]) > MAX_NAME:
            raise Refusal(f"Separate gear with commas. A name has 1 to {MAX_NAME} characters.")
        known = find(name, stock.names) if bare == part else name
        meant = None if known else find(name, stock.names, stock.synonyms)
        if meant and not stock.has_figures(name):
            read_as(name, meant)
            known, part, bare = meant, part.replace(name, meant), bare.replace(name, meant)
        if not known and (misfit := _misfit(part, name, stock)):
            raise _asked(misfit[0], line, parts, place, misfit[1])
        if not (known or stock.has_figures(name)) and (doubt := _doubt(name, stock)):
            question, close = doubt
            raise _asked(question, line, parts, place, [part.replace(name, it) for it in close])
        if not known and " and " in name:
            remark(f"“{name}” is one thing. For two, put a comma between them.")
        wanted.append(Wanted(quantity, known or name, part, bare != part))
    return wanted, money


def unmarked(typed: str) -> str:
    return _PLAIN.sub("", typed)


def _unnumbered(line: str) -> str:
    """`1. Sword 2. Torch` as a list. The numbers must run in order from 1."""
    first = re.match(r"\s*1([.)]) ", line)
    for number in range(1, MAX_LISTED + 1) if first else ():
        line, found = re.subn(rf"(?<![^\s,;]){number}[{first and first[1]}] ", ", ", line, count=1)
        if not found:
            break
    return line


def _as_comma(stop: re.Match[str], stock: Stock) -> str:
    """In `sword. rope.`, but not in `Dr. Vane's notes`."""
    ends = stop.end() == len(stop.string) and not exact(stop.string, stock.names)
    word = stop[1].islower() and (ends or len(stop[1]) > 3 or find(stop[1], stock.names))
    return f"{stop[1]}, " if word else stop[0]


def _counted_first(part: str, stock: Stock) -> str:
    """`a dozen arrows`, `arrows 12` and `some rope`, as `12 arrows` and `rope`."""
    if len(part) > MAX_TYPED or exact(part, stock.names):
        return part
    part = in_figures(_FILLER.sub("", part))
    pair = find(part[8:], stock.names) if part.lower().startswith("pair of ") else None
    if pair and stock.has_figures(pair) and not is_plural(pair):  # a pair of boots is one thing
        return f"2 {pair}"
    if (last := _COUNT_LAST.fullmatch(part)) and not stock.has_figures(part):
        rated = f"{last[1]} (armour {last[2]}, natural)"
        if _SKIN.fullmatch(last[1]) and stock.has_figures(rated):
            return rated
        turned = f"{last[2]} {last[1].removesuffix(':')}"
        return turned if is_plural(last[1]) or read_money(turned, *stock.currency) else part
    return part


def _misfit(part: str, name: str, stock: Stock) -> tuple[str, list[str]] | None:
    """A question about words that would make a poor name for one thing, and its answers."""
    if re.fullmatch(r"[0-9,]+", part):
        return f"{part} of what?", [f"{part} {stock.currency[-1]}"]
    if re.match(r"(?:0|[-−–][0-9]+) ", part) and not stock.has_figures(part):
        return "A count is 1 or more. /gear drop takes things away.", []
    if (cents := _CENTS.search(part)) and read_money(_CENTS.sub(r"\1", part), *stock.currency):
        whole = int(cents[1].replace(",", ""))
        sums = [_CENTS.sub(str(each), part) for each in (whole, whole + 1) if each]
        return f"Money is counted in whole {stock.currency[-1]}. What is “{part}”?", sums
    if fold(name) in _NOT_GEAR:
        return f"“{part}” is not gear.", []
    if (vague := _VAGUE.fullmatch(part)) and is_plural(vague[1]):
        return f"How many {vague[1]}?", [f"{count} {vague[1]}" for count in (3, 5, 10, 20)]
    if "(" not in part and (story := _STORY.search(part)):
        return f"Is “{part[story.start() + 1 :]}” part of its name?", [part[: story.start()]]
    if deed := _DEED.match(part):
        return f"Is “{deed[1]}” part of its name?", [part[deed.end() :]]
    words = name.split()
    others = (word for word in words if not (find(word, stock.names) or stock.has_figures(word)))
    bare = len(words) > 2 and all(word.isalpha() and word not in _JOINING for word in words)
    if bare and len(list(others)) <= (not stock.has_figures(name)):
        return f"Is “{name}” a list?", [", ".join(words)]
    if len(either := _EITHER.split(name)) > 1 and all(map(stock.has_figures, either)):
        return f"Which is “{name}”?", [*either, ", ".join(either)]
    within = None if _A_VALUE.search(part) else _COUNT_WITHIN.fullmatch(part)
    if within and split_quantity(contents := within[3])[1] != contents:
        counts = is_plural(contents) or read_money(contents, *stock.currency)
        if counts and not within[1].isdecimal():
            ways = [f"{within[1]}, {contents}", *[contents] * bool(within[2])]
            return f"Is “{contents}” to be counted by itself?", ways
    return None


def _doubt(name: str, stock: Stock) -> tuple[str, Sequence[str]] | None:
    """A question about a name with no figures, and its answers. Leather boots are only boots."""
    first, _, last = name.rpartition(" ")
    if first and stock.has_figures(first) and stock.has_figures(last):
        return f"Is “{name}” two things?", [f"{first}, {last}"]
    if first[-3:] not in ("", " of") and find(last, stock.names) and not stock.has_figures(last):
        return None
    close = stock.likely(name)[:MAX_CANDIDATES]
    return (
        (f"“{name}” is on no list. Did you mean {listed(close, 'or')}?", close) if close else None
    )


def things_in(
    line: str,
    is_named: Callable[[str], object],
    is_known: Callable[[str], object],
    currency: Sequence[str],
) -> list[str]:
    """`sword and shield` is two things. `flint and steel` is one, since neither half is known."""

    def stands_alone(half: str) -> bool:
        name = split_quantity(half)[1]
        measured = name != half or half[:1].isdecimal()  # 3 torches, or 30 feet of rope
        return bool(measured or is_named(name) or is_known(name) or read_money(half, *currency))

    def is_one(part: str) -> bool:
        if len(part) > MAX_TYPED or is_named(part) or _PLAIN.search(part):
            return True
        halves = read_things(part, lambda _name: False)
        another = re.search(r" and (?:an? |the [a-z])", part)  # an idol and the ledger
        closes = line.endswith(f", {part}") and not _PAIRED.search(part)  # mail, shield and symbol
        return len(halves) > 1 and not (another or closes or any(map(stands_alone, halves)))

    line = _COUNT_BESIDE.sub(r" x\1", line)  # two columns, pasted from a spreadsheet
    if len(read_things(line, lambda _name: False)) > MAX_LISTED:
        raise Refusal(f"A list can have {MAX_LISTED} things.")
    if not (things := read_things(line, is_one)):
        raise Refusal("Name some gear or money, as in: rope, 3 torches, 10 gp.")
    return things


def _asked(question: str, line: str, parts: list[str], place: int, meant: list[str]) -> Misspelt:
    before, part, after = parts[:place], parts[place], parts[place + 1 :]
    labelled = {each: each for each in meant} | {f"Keep “{part}”": part + PLAIN}
    corrections = {label: ", ".join([*before, it, *after]) for label, it in labelled.items()}
    start = len(", ".join([*before, ""]))
    message = f"{question} To keep it as a thing with no figures, write {part}{PLAIN}."
    return Misspelt(message, ", ".join(parts), start, start + len(part), line, corrections)


def slips_for(typed: str, names: Iterable[str]) -> list[str]:
    """Names that `typed` mentions, as `sword belt` does, or misses by one letter."""
    known, typed = {fold(name): name for name in names}, fold(typed)
    within = (each for each in known if each in typed)
    mentioned = [each for each in within if re.search(rf"\b{re.escape(each)}s?\b", typed)]
    slips = process.extract(typed, list(known), scorer=OSA.distance, score_cutoff=1, limit=3)
    close = (slip for slip, _distance, _place in slips if slip[0] == typed[0])
    return [known[each] for each in mentioned[:1] or close]


def kinds_of(typed: str, names: Iterable[str]) -> list[str]:
    """Names that end in `typed`: each sort of pistol."""
    return [name for name in names if " " in name and find(typed, name.split()[-1:])]
