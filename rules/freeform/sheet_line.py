"""A sheet as it is typed or pasted: `Cool 2, HP 12/12, Knife d6+1, Look: tired, Gear: rope`."""

import re

from rules import inventory
from rules.dice.parser import parse
from rules.freeform.entries import DICE, GAP, NUMBER, Entry, read_entries
from rules.freeform.sheet import FreeSheet, Health
from rules.freeform.shorthand import EMPTYING, FILLING
from rules.names import exact, fold
from rules.quantities import read_money, split_quantity
from rules.refusal import Refusal, Unclear
from rules.score_line import MAX_SCORE, read_list
from rules.sheet import Counter, Item
from rules.short_forms import ABILITIES, TEMPORARY_HP, in_either_form

_ON_A_DIE = re.compile(r"([^“]{1,60}?):? (str|strength) ?\+ ?(\d*d\d\S*) ?", re.IGNORECASE)
_MISLEADING = re.compile(r"^[\d+-]| (?:x|to|is|at|now)$")  # a name that needs its colon
MAXIMUM = re.compile(r"^max(?:imum)? | max(?:imum)?$", re.IGNORECASE)
_HP = re.compile(r"\b(?:hp|hit points)\b", re.IGNORECASE)
_NEW_MAXIMUM = re.compile(
    r"\b(?:max(?:imum)? (?:hp|hit points)|hp max):? (\d{1,6})(?![/\d])", re.IGNORECASE
)
_NEXT_COIN = re.compile(r"(?:(?<=\d[cegps]p)|(?<=\d [cegps]p)) (?:and )?(?=\d)", re.IGNORECASE)
_PLUS_BONUS = re.compile(r" ?\+ ?(?:db|damage bonus)\b", re.IGNORECASE)
PLAIN_DICE = re.compile(r"\b\d*d\d+(?:[-+]\d+\b)?", re.IGNORECASE)
FRACTIONS = ("cr", "challenge", "challenge rating")


def with_line(sheet: FreeSheet, typed: str, check: str = "") -> FreeSheet:
    """The sheet with each entry set, or for `Name none` removed."""
    if sheet.health and sheet.wounds and len(_HP.findall(typed)) == 1:
        left = sheet.all_counters()[sheet.health.name].value  # a new maximum heals nothing
        typed = _NEW_MAXIMUM.sub(lambda it: f"HP {min(left, int(it[1]))}/{it[1]}", typed)
    entries = read_entries(typed, check, sheet.scores)
    new = [it for it in entries if NUMBER.fullmatch(it.value) and not exact(it.name, sheet.scores)]
    whole = sheet.health.name if sheet.health and not (sheet.wounds or sheet.health.fills) else ""
    for entry in sorted(entries, key=lambda it: bool(_ON_A_DIE.fullmatch(" ".join(it[:2])))):
        if len(new) > 5 and re.fullmatch(r"[1-9]\d*", entry.value) and exact(entry.name, [whole]):
            # On a whole new sheet, HP 11 is the track's length.
            sheet = _with_track(sheet, whole, entry.value, entry.value)
        sheet = with_things(sheet, entry.value) if entry.is_gear else _with(sheet, entry, check)
    sheet = sheet.but(rolls={n: with_damage_bonus(sheet, it) for n, it in sheet.rolls.items()})
    for name, dice in sheet.rolls.items():
        try:
            parse(dice, sheet.current_scores())
        except Refusal as refusal:
            written = next((it.written for it in entries if it.value == dice), "")
            ways = [f"{name} {each}" for each in PLAIN_DICE.findall(dice)[:2]]
            ask = f"{name} cannot be rolled. {refusal}"
            raise Unclear(ask, written, [*ways, f"{name}: “{dice}”"]) from refusal
    return sheet


def with_damage_bonus(sheet: FreeSheet, dice: str) -> str:
    """`1d3 + db` with the sheet's Damage Bonus, which may be dice, a number or signed words."""
    if not _PLUS_BONUS.search(dice):
        return dice
    written = as_entries(sheet)
    bonus = written.get(in_either_form("db", written) or "", "").strip("“”+ ")
    if not re.fullmatch(r"-?(?:\d*d)?\d+", bonus, re.IGNORECASE):
        ask = "This sheet has no damage bonus, such as Damage Bonus +1d4."
        raise Unclear(ask, dice, [_PLUS_BONUS.sub("", dice)])
    return _PLUS_BONUS.sub(f"+{bonus}".replace("+-", "-"), dice)


def _with(sheet: FreeSheet, entry: Entry, check: str) -> FreeSheet:
    name, value = entry[:2]
    adds = _ON_A_DIE.fullmatch(f"{name} {value}")
    if adds and (die := in_either_form(adds[2], sheet.rolls)):
        name, value = adds[1], f"{sheet.rolls[die]}+{adds[3]}"
    known = in_either_form(name, as_entries(sheet))
    name, number = known or name, NUMBER.fullmatch(value)
    if number:
        reading, top = number[1].replace(" ", ""), number[2]
        tracks = {key: it for key, it in sheet.all_counters().items() if it.most}
        of = None if known or top else in_either_form(MAXIMUM.sub("", name), tracks)
        if of and reading[0] in "+-":  # max HP +8
            now, most = (
                max((it or 0) + int(reading), 0) for it in (tracks[of].value, tracks[of].most)
            )
            return _with_track(sheet, of, str(now), str(most))
        if "<" in check and not top and reading[0] in "+-" and sheet.scores.get(name, 0) > 9:
            reading = str(max(sheet.scores[name] + int(reading), 0))  # Luck -5 is spent
        if name in sheet.all_counters() or _is_a_track(name, int(reading), top):
            return _with_track(_without(sheet, name), name, reading, top, entry.written)
        if not top and (int(reading) > MAX_SCORE or fold(name) in TEMPORARY_HP):  # XP 2700, THP 5
            return _without(sheet, name).with_counter(name, Counter(value=int(reading)))
    kind = "words" if number and number[2] else _kind_of(value)
    a_score = name in sheet.current_scores() or re.fullmatch(r"[-+]?\d+\.\d+", value)
    if a_score and kind == "words" and not value.startswith("“"):
        raise _not_a_number(name, entry)
    if not (kind or known):
        return sheet.but(items=tuple(it for it in sheet.items if fold(it.name) != fold(name)))
    sheet = _without(sheet.with_counter(name, None), name, keeping=kind)
    if number and kind == "scores":
        return sheet.but(scores=sheet.scores | {name: int(bonus_in(entry, check) or reading)})
    words = value.replace("“", "").replace("”", "")
    return sheet.but(**{kind: getattr(sheet, kind) | {name: words}}) if kind else sheet


def bonus_in(entry: Entry, check: str) -> str | None:
    """Unless the table's `check` rolls under a score, `Strength 16 (+3)` is a score of 3."""
    found = re.search(r"\(([-+]\d{1,3}|0)\)", entry.value)
    if not (found and check) or "<" in check:
        return None
    return found[1] if found[1] != "0" or in_either_form(entry.name, ABILITIES) else None


def _is_a_track(name: str, reading: int, top: str | None) -> bool:
    """`CR 1/4` and `Spell slots 4/3` are not. A fault in `HP 13/12` is for its writer to mend."""
    if fold(name) in EMPTYING or (top and fold(name) in FILLING):
        return True
    return fold(name) not in FRACTIONS and 0 <= reading <= int(top or 0) > 0


def _not_a_number(name: str, entry: Entry) -> Refusal:
    """A slip must not turn a score or a track into words."""
    if re.fullmatch(r"[-+] ?\d*d\d+", entry.value.lower()):
        return Refusal(f"{name} is a number. Make the roll with /roll, then give the new value.")
    figures = re.findall(r"(?<![\d.])[-+]?\d{1,6}(?:/\d{1,6})?", entry.value)[:3]
    ways = [f"{name} {each}" for each in figures] + [f"{name}: “{entry.value}”"] * bool(entry.value)
    ask = f"{name} needs a whole number, such as 2, or a track, such as 3/6."
    return Unclear(ask, entry.written, list(dict.fromkeys(ways)))


def _kind_of(value: str) -> str:
    if NUMBER.fullmatch(value):
        return "scores"
    return "" if fold(value) == "none" else "rolls" if DICE.match(value) else "words"


def _without(sheet: FreeSheet, name: str, keeping: str = "") -> FreeSheet:
    kinds = (kind for kind in ("scores", "rolls", "words") if kind != keeping)
    return sheet.but(
        **{kind: {k: v for k, v in getattr(sheet, kind).items() if k != name} for kind in kinds}
    )


def _with_track(
    sheet: FreeSheet, name: str, reading: str, top: str | None, written: str = ""
) -> FreeSheet:
    """A signed number moves a track that is there already."""
    old = sheet.all_counters().get(name)
    now = int(reading) + (old.value if old and not top and reading[0] in "+-" else 0)
    most = int(top) if top else old.most if old else now
    if most is not None and not (most > 0 and 0 <= now <= most):
        fault = f"{name} {now}/{most} is off its track. Write it like {name} 3/6."
        if old and not top and reading.isdecimal():  # a new maximum, perhaps
            ways = dict.fromkeys(f"{name} {each}/{now}" for each in (now, old.value))
            raise Unclear(fault, written, list(ways))
        if old and not top and now > most:
            ways = dict.fromkeys(f"{name} {each}/{each}" for each in (most, now))
            raise Unclear(fault, written, list(ways))
        raise Refusal(fault)
    first = sheet.health.name if sheet.health else ""
    hurts = fold(name) in EMPTYING + FILLING and fold(first) not in EMPTYING + FILLING
    hurts |= not old and fold(name) in EMPTYING and fold(first) in FILLING  # HP outranks Harm
    if most and (hurts or not (old or first)):  # damage moves Harm, even if Load came before it
        demoted = sheet.all_counters().get(first)
        sheet = (
            sheet.with_counter(first, None).with_counter(first, demoted).with_counter(name, None)
        )
        fills = fold(name) not in EMPTYING and now < (most if fold(name) in FILLING else 1)
        sheet = sheet.but(health=Health(name=name, most=most, fills=fills))
    return sheet.with_counter(name, Counter(value=now, most=most))


def rewritten(sheet: FreeSheet, typed: str, check: str = "") -> FreeSheet:
    """As `with_line`, but whatever the line leaves out is removed."""
    named = [
        entry.name for entry in read_entries(typed, check, sheet.scores) if _kind_of(entry.value)
    ]
    for name in as_entries(sheet):
        if not exact(name, named):
            sheet = _without(sheet.with_counter(name, None), name)
    return with_line(sheet, typed, check)


def with_things(sheet: FreeSheet, typed: str) -> FreeSheet:
    listed = read_list(_NEXT_COIN.sub(", ", typed))
    sums = [(thing, read_money(thing)) for thing in listed if fold(thing) != "none"]
    coins = {thing: it.amount for thing, it in sums if it and it.amount > 0 and not it.other_coin}
    things = (split_quantity(thing) for thing, _ in sums if thing not in coins)
    items = [Item.model_construct(name=name, quantity=count) for count, name in things]
    return inventory.with_items(sheet.but(money=sheet.money + sum(coins.values())), items)[0]


def as_entries(sheet: FreeSheet) -> dict[str, str]:
    """Everything but gear, by name, as `with_line` reads it."""
    tracks = sheet.all_counters().items()
    return {
        **{name: str(score) for name, score in sheet.scores.items()},
        **{name: f"{it.value}/{it.most}" if it.most else str(it.value) for name, it in tracks},
        **sheet.rolls,
        **{name: f"“{words}”" if words else "" for name, words in sheet.words.items()},
    }


def as_line(sheet: FreeSheet, between: str = ", ") -> str:
    """A name with no words comes before any words, which it would otherwise carry on."""
    entries = sorted(as_entries(sheet).items(), key=lambda entry: entry[1].startswith("“"))
    return between.join(as_written(name, value) for name, value in entries)


def as_written(name: str, value: str) -> str:
    plain = value[:1] != "“" and not GAP.search(name) and not _MISLEADING.search(name)
    return f"{name} {value}".strip() if plain else f"{name}: {value}"
