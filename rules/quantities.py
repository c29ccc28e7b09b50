"""Amounts as people type them: `arrows (20)`, `10 gp`, `30m`, `2 hours`."""

import re
from fractions import Fraction
from typing import NamedTuple

from rules.names import MAX_TYPED, fold
from rules.refusal import Misspelt, Refusal, Unclear
from rules.remarks import passed_over

_WHOLE = r"[1-9][0-9]{0,2}(?:,[0-9]{3}){1,4}|[0-9]{1,16}"
_NUMBER = rf"[0-9]{{1,3}}/[1-9][0-9]?|(?:{_WHOLE})(?:\.[0-9]{{1,6}})?|\.[0-9]{{1,6}}"
COUNTS = ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_TEENS = "eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_SPELT = {word: Fraction(n) for n, word in enumerate(["one", *COUNTS, *_TEENS.split()], 1)}
_SPELT |= {word: Fraction(10 * n) for n, word in enumerate(_TENS.split(), 2)}
_LOTS = {"couple": 2, "brace": 2, "dozen": 12, "hundred": 100, "thousand": 1000}
_IN_WORDS = re.compile(
    rf"""(?: (?P<tens>{_TENS.replace(" ", "|")})[- ](?=\w+[ ]))??
    (?: (?P<count>half[ ]a|a|{"|".join(_SPELT)}|\d\d?(?=[ ]dozen))[ ] )?
    (?: (?P<lot>{"|".join(_LOTS)})(?:[ ]of)?[ ] )?
    (?!(?:{"|".join([*_SPELT, *_LOTS, "of"])})\b)(?<=[ ])(?P<things>\D.*)""",
    re.IGNORECASE | re.VERBOSE,
)
_MANY = re.compile(r"(?:[^su']s|men|\b(?:feet|geese|mice|oxen|people|teeth))$", re.IGNORECASE)
_SPELT |= dict.fromkeys(("half an", "half a"), Fraction(1, 2)) | {"an": _SPELT["one"]}
_SPELT |= {"a dozen": Fraction(12), "a couple of": Fraction(2), "a": Fraction(1)}
_TERM = re.compile(rf"({_NUMBER}|(?:{'|'.join(_SPELT)})\b) ?([a-z]+|')?\.?(?:,| and\b)? ?")

_ROUGHLY = re.compile(r"(?:about|around|roughly|maybe|another) ", re.IGNORECASE)
_DICE = re.compile(r"\dd\d+ ")  # 1d6 hours is not a day and 6 hours
_AND_A_HALF = re.compile(r"(\w+) and a half(?: (\w+))?$")
_WORD_END = re.compile(r"'s?(?= )|,? ")
_HOW_SPENT = re.compile(
    r"ride|march|walk|trek|journey|voyage|travel|later|pass(?:es)?|[a-z]+ing"
    r"|(?:of|on|by|in|at|through|across)(?: (?:the|an?))?(?: [a-z]+){1,2}"
)


def _units(**sizes: str | int) -> dict[str, Fraction]:
    """Each keyword lists the words for one unit."""
    return {word: Fraction(size) for words, size in sizes.items() for word in words.split("_")}


_METRES = _units(m_metre_meter=1, km_kilometre_kilometer=1000, ft_foot_feet="0.3048")
_METRES |= _units(yd_yard="0.9144", mi_mile="1609.344", league="4828.032") | {"'": _METRES["ft"]}
_SQUARES = ("sq", "square", "space", "hex", "hexes")
_LENGTHS = re.compile(
    r"\b(?:\d{1,4} ?(?:ft|feet|m)? ?(?:[x×]|by) ?)?"
    r"\d{1,4} ?(?:(?P<feet>ft|feet)|m|met(?:re|er)s)\b",
    re.IGNORECASE,
)
_DAY = 86_400
_SECONDS = _units(s_sec_second=1, m_min_minute=60, h_hr_hour=3600, d_day=_DAY)
_SECONDS |= _units(w_wk_week=7 * _DAY, fortnight=14 * _DAY, month=30 * _DAY, year=365 * _DAY)

_MEASURE = r"(?:ft|foot|feet|m|met(?:re|er)|yard|inch|mm|lb|pound|kg|gauge|day)s?\b"
MEASURED = re.compile(rf"{_MEASURE} of ", re.IGNORECASE)
_DAYS_OF_FOOD = re.compile(r"(?i)(?<=\w) day['’s]{0,2}(?: of)?(?= rations?$)")
_DESCRIBES = re.compile(rf"{_MEASURE}|(?:handed|hand|league|headed|eyed|armed)\b", re.IGNORECASE)
_COUNT = r"[1-9][0-9]{0,2},[0-9]{3}|[1-9][0-9]{0,5}"
_QUANTITY = re.compile(
    rf"^[x×]?({_COUNT})(?: ?[x×])? (?=\S)(?!{_MEASURE})"
    rf"|(?: [x×] ?|×|: ?)({_COUNT})$| ?[(\[][x×]? ?({_COUNT})[x×]?[)\]]$| ({_COUNT})[x×]$",
    re.IGNORECASE,
)

_MAIN_COINS = "gp|g|gold|coin|vp|value point|credit|cr|dollar|buck|euro|crown|money|cash"
_MONEY = re.compile(
    rf"(?P<sign>[+-]?) ?(?P<symbol>[$£€¥]?)(?P<amount>{_WHOLE})(?P<k>k\b)? ?(?P<unit>\D{{0,40}})"
)
_OTHER_COINS = "[scep]p|silver|copper|platinum|shilling|guinea|pence|pennie|doubloon|ducat|florin"
_COIN = re.compile(rf"(?:{_MAIN_COINS}|[$£€¥]|(?P<lesser>{_OTHER_COINS}))s?(?: (?:piece|coin)s?)?")


class Money(NamedTuple):
    amount: int
    other_coin: bool = False  # such as silver, whose worth in the table's money is not known


def is_plural(name: str) -> bool:
    """Of `arrows` and `flasks of oil`, but not of `bag of nails` or `cutlass`."""
    return bool(_MANY.search(name.partition(" of ")[0].partition(" (")[0].partition(" worth ")[0]))


def is_a_unit(word: str) -> bool:
    """Of money, length or time. A lone letter is more likely to be a word."""
    measures = _total(f"1 {word}", _METRES | _SECONDS)
    return len(word) > 1 and bool(measures or read_money(f"1 {word}"))


def in_figures(typed: str) -> str:
    """`two dozen arrows` as `24 arrows`. A `two handed sword` and `ten foot poles` are names."""
    found = _IN_WORDS.fullmatch(typed[:MAX_TYPED]) if len(typed) <= MAX_TYPED else None
    if not found or _DESCRIBES.match(things := found["things"]):
        return typed
    count = _number(found["count"] or "1") + _number(found["tens"] or "0")
    count *= _LOTS.get((found["lot"] or "").lower(), 1)
    if count == 1 and typed[0].isupper() and things[0].isupper():
        return typed  # One Ring, A Study in Scarlet
    counts = count == 1 or is_plural(things) or read_money(f"1 {things}")
    return f"{count} {things}" if counts and count.denominator == 1 else typed


def split_quantity(typed: str) -> tuple[int, str]:
    """`3 torches`, `torch x3` or `torches (3)` as a number and a name. `50 ft rope` is one."""
    typed = in_figures(_DAYS_OF_FOOD.sub("", typed))
    if (found := _QUANTITY.search(typed)) is None or found[0] == typed:
        return 1, typed
    return int(_number(next(filter(None, found.groups())))), _QUANTITY.sub("", typed, 1)


def read_money(typed: str, *currency: str) -> Money | None:
    """`10 gp`, `$1,200` or a number of the table's own `currency`. None for anything else."""
    found = _MONEY.fullmatch(fold(typed[:MAX_TYPED]).replace("−", "-").replace("–", "-"))
    if found is None:
        return None
    amount, unit = int(found["sign"] + found["amount"].replace(",", "")), found["unit"]
    amount *= 1000 if found["k"] else 1
    if unit in map(fold, currency) or (found["symbol"] and not unit):
        return Money(amount)
    coin = _COIN.fullmatch(unit)
    return Money(amount, bool(coin["lesser"])) if coin else None


def read_sum(typed: str, *currency: str) -> int:
    """`read_money` where nothing else can be meant, so that a bare number will do."""
    amount = re.sub(r"(?i) (?:each|apiece)$", "", typed)
    money = read_money(amount, *currency) or read_money(f"{amount} coins")
    if money is None:
        why = f"“{typed[:40]}” is not a sum of money. Give a whole number, such as 20."
        sums = re.findall(rf"^[-+−]?[$£€¥]?(?:{_WHOLE})(?= [^\W\d])", typed)
        raise Unclear(why, typed, sums)
    if money.other_coin:
        question = f"This game counts only {currency[-1]}. Is that {money.amount:,} of them?"
        raise Unclear(question, typed, [f"{money.amount} {currency[-1]}"])
    return money.amount


def read_distance(typed: str | float, unit: str, square: str = "") -> float:
    """`30m`, `14 miles` or `6 squares`, in `unit`, which is also what a bare number means.

    Squares can be typed, or be the `unit`, once `square` gives their size, such as `5 ft`.
    """
    if not isinstance(typed, str):
        return typed
    side = _total(square, _METRES)
    sizes = _METRES | dict.fromkeys(_SQUARES, side) if side else _METRES
    metres = _total(typed, sizes, unit)
    if metres is None:
        why = f"“{typed[:40]}” is not a distance. Write it as 30, 30 m, 100 ft or 2 miles."
        span, _rest = _leading(typed, sizes)
        raise Unclear(why, typed, [span]) if span else Refusal(why)
    return float(round(metres / sizes[unit], 6))


def ask_in_squares(typed: str) -> None:
    """Offer `15 ft north` or `30x40 ft` in squares, at each of their usual sizes."""
    if not (found := _LENGTHS.search(typed[:MAX_TYPED])):
        return
    unit, sides = ("ft", (5, 10)) if found["feet"] else ("m", (1, 2))
    lengths, ways = re.findall(r"\d+", found[0]), {}
    for side in sides:
        squares = "x".join(str(max(int(each) // side, 1)) for each in lengths)
        ways[f"{squares} squares of {side} {unit}"] = typed.replace(found[0], squares, 1)
    raise Misspelt("The map counts squares. How wide is one?", typed, *found.span(), typed, ways)


def read_duration(typed: str, unit: str = "", round_seconds: int = 6) -> int:
    """`2 hours`, `1h30m`, `a week` or `3 rounds`, in seconds.

    A bare number is of `unit`, such as `hour`. Without one, it is asked about. How the time is
    spent may follow, as in `three days' ride`. Any other words are asked about.
    """
    sizes = _SECONDS | _units(round_rd_rnd_turn=round_seconds)
    if (hedge := _ROUGHLY.match(typed)) and _total(typed[hedge.end() :], sizes) is not None:
        typed = typed[hedge.end() :]
    if (seconds := _total(typed, sizes, unit)) is not None:
        return round(seconds)
    span, rest = _leading(typed, sizes)
    timed = any(word.removesuffix("s") in sizes for word in rest.split())
    if _HOW_SPENT.fullmatch(rest) and not timed:
        passed_over(re.sub(r"^(?:later|pass|passes)$", "", rest))
        return read_duration(span, unit, round_seconds)
    meant = [span, *(f"{typed} {each}" for each in ("rounds", "minutes", "hours", "days"))]
    if vague := re.match(r"(?:a few|several|some) (\w+)$", fold(typed[:MAX_TYPED])):
        meant += [f"{count} {vague[1]}" for count in (2, 3, 4, 6)]
    choices = {each: each for each in meant if _total(each, sizes) is not None}
    message = "Say how long with a number and a unit, such as 10 minutes, 2 hours or 3 days."
    raise Misspelt(message, typed, 0, len(typed), typed, choices)


def _leading(typed: str, sizes: dict[str, Fraction]) -> tuple[str, str]:
    """The longest amount that `typed` begins with, and the words after it. Blank if none."""
    words = fold(typed) if len(typed) <= MAX_TYPED else ""
    for gap in reversed(list(_WORD_END.finditer(words))):
        if _total(words[: gap.start()], sizes) is not None:
            return words[: gap.start()].removesuffix(" and"), words[gap.end() :].strip()
    return "", ""


def _number(typed: str) -> Fraction:
    return _SPELT.get(typed.lower()) or Fraction(typed.replace(",", ""))


def _total(typed: str, sizes: dict[str, Fraction], bare: str = "") -> Fraction | None:
    """The sum of terms such as `1 hour 30 minutes`, if every word is understood."""
    rest = fold(typed).removeprefix("for ").replace("-", " ") if len(typed) <= MAX_TYPED else ""
    if typed.lstrip().startswith("-") or _DICE.search(rest):
        return None
    rest = re.sub(r"^(?:a )?quarter (?:of an )?hour$", "15 minutes", rest)
    rest = _AND_A_HALF.sub(lambda it: f"{it[1]} {it[2] or ''} half a {it[2] or it[1]}", rest)
    rest = " ".join(rest.split())
    terms: list[Fraction] = []
    while found := _TERM.match(rest):
        rest = rest[found.end() :]
        alone = not terms and not rest and not found[1][0].isalpha()
        unit = found[2] or (bare if alone else "")
        if not (size := sizes.get(unit) or sizes.get(unit.removesuffix("s"))):
            return None
        terms.append(_number(found[1]) * size)
    return sum(terms, Fraction()) if terms and not rest else None
