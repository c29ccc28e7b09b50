"""Where a typed sheet could have been meant otherwise, and what of it was left out."""

import re
from collections.abc import Collection, Iterator
from functools import partial
from itertools import groupby

from rules.check_line import named_within
from rules.dice.limits import bounds
from rules.dice.parser import parse
from rules.doubt import Doubt
from rules.freeform.checks import SKILLS
from rules.freeform.entries import GEAR, NUMBER, Entry, modifier_of, read_entries
from rules.freeform.sheet import FreeSheet
from rules.freeform.sheet_line import FRACTIONS, PLAIN_DICE, as_entries, as_written, bonus_in
from rules.freeform.shorthand import EMPTYING, FILLING, GROUPS, LADDER, without_shares
from rules.names import exact, fold, listed, resembling, starting_with
from rules.quantities import read_money, split_quantity
from rules.short_forms import ABILITIES, in_either_form, other_forms

_WORD = re.compile(r"\d*d\d+|\d+|[^\W\d_]+", re.IGNORECASE)
MEASURE = re.compile(r"\d+ ?(?:ft|feet|m|lbs?|kg|cm|years|['\"]|th\b)", re.IGNORECASE)
_INNER_SCORE = re.compile(r"(?:^|, )([^\W\d][^\d,:()]{1,30} [-+]?\d{1,3})(?=,|$)")
_HALF_AN_ATTACK = re.compile(r"[-+]?\d+|\d*d(?:4|6|8|10|12)\b[^;]*")
_BOXES = re.compile(r"(?:\[[ \dxX]?\] ?){2,20}|\bO{3,20}\b|(?<=[sS]tress):? 1 2[ 34]{0,4}")
_BONUS = ("db", "damage bonus")  # whose signed dice are added to others
# Words that say how to read the rest.
_LAYOUT = {
    *GEAR,
    *map(fold, LADDER),
    *_WORD.findall(
        f"{GROUPS} skills characteristics attributes stats scores saving throws and to hit d b w"
        " melee ranged weapon attack atk roll damage dmg db bonus max maximum current s c i ch or"
        " has have with hits for deals does in plus"
    ),
}


def doubts(before: FreeSheet, after: FreeSheet, typed: str, check: str) -> list[Doubt]:
    """Of a line that made one sheet into the other. What stands as it did is not queried."""
    old, new = as_entries(before), as_entries(after)
    entries = [
        entry._replace(name=in_either_form(entry.name, new) or entry.name)
        for entry in read_entries(typed, check, before.scores)
    ]
    changed = [it for it in entries if it.is_gear or old.get(it.name) != new.get(it.name)]
    found, figures = list(_chosen([entry for entry in changed if entry.other])), {}
    for previous, entry in zip([None, *changed], changed, strict=False):
        if entry.other or entry.name not in new:
            continue
        if entry.name not in old and (slip := _slip(entry, before, new)):
            found.append(slip)
        elif whole := whole_attack(entry, before, check):
            said = f"That replaces all of {entry.name} {old[entry.name]}."
            found.append(Doubt(said, {whole: whole}))
        elif entry.name in after.scores:
            found += _of_score(entry, previous, before, after, check)
        elif entry.name not in after.words:
            found += _of_roll_or_track(entry, after, check)
        elif (ways := _figures_in(entry)) is not None:
            figures[entry.written if entry.value in entry.written else ": ".join(entry[:2])] = ways
    if figures:
        offered = {way: way for each in figures.values() for way in each}
        found.append(Doubt(f"Kept as words, which cannot be rolled: {'; '.join(figures)}", offered))
    track = after.health.name if after.health and not before.health else ""
    if track and not any(word in fold(track) for word in EMPTYING + FILLING):
        found.append(Doubt(f"/damage will move {track}, until there is a track such as HP 9/9."))
    scores = [it for it in entries if it.name in after.scores and bonus_in(it, check)]
    if scores:
        found.append(
            Doubt(f"I took the modifiers of {listed([it.written.rstrip('.') for it in scores])}.")
        )
    lost = [it.written for it in entries if it not in scores and _loses_something(it, old, after)]
    if lost := lost + _passed_over(without_shares(typed), entries):
        found.append(Doubt(f"Not kept in full: {'; '.join(dict.fromkeys(lost))}"))
    return found


def _chosen(entries: list[Entry]) -> Iterator[Doubt]:
    """Scores that were all changed in one way, such as six abilities, are one doubt."""
    alike = [it for it in entries if not (it.is_words or it.other.startswith("Gear:"))]
    if alike:
        read = listed([f"{it.written} as {it.value}" for it in alike])
        yield Doubt(f"I read {read}.", {"As typed": ", ".join(it.other for it in alike)})
    for it in (entry for entry in entries if entry not in alike):
        kind = "gear" if it.is_gear else "words" if it.is_words else "a score"
        made = split_quantity(it.value)[1] if it.is_gear else it.name
        label = f"{it.written} is {'gear' if kind == 'a score' else 'a score'}"
        yield Doubt(f"I read “{it.written}” as {kind}.", {label: it.other}, f"{made}: none")


def _slip(entry: Entry, before: FreeSheet, new: dict[str, str]) -> Doubt | None:
    """Something new that may have been meant as a change: `Stelth 4`, `HP full` or `no Luck`."""
    old = {name: value for name, value in as_entries(before).items() if name in new}
    if old and not entry.value:
        return Doubt(f"“{entry.name}” is only written on the sheet, as words.")
    if close := slips_for(entry.name, old):
        ways = {f"I meant {name}": as_written(name, entry.value) for name in close}
        return Doubt(f"{entry.name} is new, beside {listed(close)}.", ways, f"{entry.name}: none")
    return None


def slips_for(name: str, old: Collection[str]) -> list[str]:
    if fold(name).startswith(("temp ", "temporary ", "passive ")) or fold(name).endswith(" save"):
        return []
    if exact(name, SKILLS):
        return []
    named = named_within(name, partial(in_either_form, names=old))[:2]
    alike = [each for each in old if len(name) < 2 * len(each)]  # Mace is no slip for AC
    return starting_with(name, old)[:2] or named or resembling(name, alike)[:1]


def whole_attack(entry: Entry, before: FreeSheet, check: str) -> str | None:
    """`Sword +6` or `Sword d8+4` may be one half of a roll to hit and its damage."""
    to_hit, _, damage = before.rolls.get(entry.name, "").partition("; ")
    if not (damage and _HALF_AN_ATTACK.fullmatch(entry.value)):
        return None
    if entry.value.lstrip("+-").isdecimal():
        to_hit = check.replace("@score", entry.value.lstrip("+")).replace("+ -", "- ")
    else:
        damage = entry.value
    return f"{entry.name} {to_hit}; {damage}"


def _of_score(
    entry: Entry, previous: Entry | None, before: FreeSheet, after: FreeSheet, check: str
) -> Iterator[Doubt]:
    name, score, was = entry.name, after.scores[entry.name], before.scores.get(entry.name)
    number = NUMBER.fullmatch(entry.value)
    aside, signed = number and number[3], entry.value.startswith(("+", "-"))

    def or_else(said: str, *values: object) -> Doubt:
        return Doubt(said, {f"{name} {each}": f"{name}: {each}" for each in values})

    if was and signed and score and number and score == int(number[1].replace(" ", "")):
        yield or_else(f"{name} is set to {score}, not moved by it.", was + score)
    elif fold(name) in FILLING and not after.health and score >= 0:
        tracks = [f"0/{score}"] * bool(score) + [f"{score}/{n}" for n in (3, 6, 9) if score < n]
        yield or_else(f"{name} is a score. For /damage to move it, give its length.", *tracks)
    elif "d20 +" in check and score > 7 and not signed and in_either_form(name, ABILITIES):
        yield or_else(f"{name} {score} adds all {score} to a d20.", f"{modifier_of(score):+}")
    elif aside and aside.isdecimal() and in_either_form(name, ["AC"]):  # descending, and ascending
        yield or_else(f"{name} is {score}, and not the {aside} in brackets.", aside)
    elif score > 0 and was is None and (money := read_money(f"{score} {name}")):
        ways = {f"{name} is money": f"Gear: {score} {name}"}
        if not money.other_coin and fold(name) != "cr":
            yield Doubt(f"{name} {score} is a score, so it buys nothing.", ways, f"{name}: none")
    elif was is None and len(both := re.split(r" (?:and|&) ", name)) == 2:
        ways = {f"{listed(both)} are two": ", ".join(f"{each}: {score}" for each in both)}
        yield Doubt(f"“{name}” is one score.", ways, f"{name}: none")
    elif previous and previous.is_gear and name.islower() and score > 0 and not other_forms(name):
        ways = {f"{entry.written} is gear": f"Gear: {score} {name}"}
        yield Doubt(f"I read “{entry.written}” as a score.", ways, f"{name}: none")


def _of_roll_or_track(entry: Entry, after: FreeSheet, check: str) -> Iterator[Doubt]:
    name, dice = entry.name, after.rolls.get(entry.name)
    if dice and fold(name) in EMPTYING:
        mean = sum(bounds(parse(dice, after.current_scores())[0].term)) // 2
        ways = {f"{name} {mean}": f"{name} {mean}"}
        yield Doubt(f"{name} is a roll, so /damage cannot move it.", ways)
    elif dice and re.search(r"\d/\d*d\d", dice):
        ways = {f"{name} {each}": f"{name}: {each}" for each in PLAIN_DICE.findall(dice)[:2]}
        yield Doubt(f"{name} {dice} divides one roll by the other.", ways)
    elif not dice and "d20 +" in check and in_either_form(name, ABILITIES):  # Str 18/76
        score = after.current_scores()[name]
        plain = f"{name} {modifier_of(score):+}"
        said = f"{entry.written} is a track, and adds all {score} to a d20."
        yield Doubt(said, {plain: plain}, f"{name}: none")


def _figures_in(entry: Entry) -> list[str] | None:
    """The scores or rolls that words may have been. None if they are plainly words."""
    name, words = entry[:2]
    if "“" in words or MEASURE.match(words) or fold(name) in ("class", *FRACTIONS, *_BONUS):
        return None
    if dice := PLAIN_DICE.findall(words):
        return [as_written(name, each) for each in dice[:2]]
    if first := re.match(r"[-+]?\d{1,3}(?![\dA-Z])", words):
        return [as_written(name, first[0])]
    return _INNER_SCORE.findall(words)[:3] or ([] if not words and re.search(r"\d", name) else None)


def _loses_something(entry: Entry, old: dict[str, str], after: FreeSheet) -> bool:
    """What is in brackets after a number, or all of `Trauma: none` where there was none."""
    if fold(entry.value) == "none":
        return not old
    number = NUMBER.fullmatch(entry.value)
    return bool(number and number[3]) and entry.name not in after.words


def _passed_over(typed: str, entries: list[Entry]) -> list[str]:
    """Runs of words that are in no entry, such as the reach of a stat block's attack."""
    read = " ".join(f"{it.written} {it.value}" for it in entries)
    known = _LAYOUT | {*_WORD.findall(fold(read)), *re.findall(r"\d+", read)}
    runs = []
    for piece in re.split(r"[\n;|,]", re.sub(r"(?<=\d),(?=\d{3}\b)", "", _BOXES.sub("", typed))):
        for is_read, run in groupby(_WORD.finditer(piece), lambda it: fold(it[0]) in known):
            words = list(run)
            runs += [piece[words[0].start() : words[-1].end()]] * (not is_read)
    return runs
