"""What to ask before a short edit is made. A whole sheet is taken, and doubted afterwards."""

import re
from functools import partial

from rules.check_line import named_within
from rules.freeform.doubts import MEASURE, slips_for, whole_attack
from rules.freeform.entries import NUMBER, Entry, read_entries
from rules.freeform.sheet import FreeSheet
from rules.freeform.sheet_line import as_entries
from rules.names import listed
from rules.quantities import read_money
from rules.refusal import Unclear
from rules.short_forms import ABILITIES, in_either_form
from rules.steps import DOWN, UP, step_at

_MOST_ENTRIES, _LONGEST_SENTENCE = 3, 100
# Words that are far likelier in a sentence than in the name of a score.
_SENTENCE = re.compile(
    rf"^(?:{UP}|{DOWN}|give|gets?|set|change|make|take|took|delete|swap|reset|all|every|heal$)\b"
    r"|\b(?:i|my|is|are|has|have|does|to|by|from|for|now|up|down|plus|minus|and)\b",
    re.IGNORECASE,
)


def ask_first(before: FreeSheet, after: FreeSheet, typed: str, check: str) -> None:
    """A colon says that the entry is meant as it stands, so each answer has one."""
    entries, old = read_entries(typed, check, before.scores), as_entries(before)
    if len(entries) > _MOST_ENTRIES:
        spoken = len(typed) <= _LONGEST_SENTENCE and "\n" not in typed
        entries = [it for it in entries if spoken and it.is_words and _SENTENCE.search(it.name)]
    elif entries[1:] and not any(it.value or ":" in it.written or it.name in old for it in entries):
        ways = [f"Gear: {typed}", ", ".join(f"{it.name}:" for it in entries)]
        raise Unclear("Are those gear, or words to write on the sheet?", typed, ways)
    for entry in (it for it in entries if ":" not in it.written):
        if entry.is_gear:
            if entry.other and not entry.written.endswith("s"):
                ways = [f"Gear: {entry.written}", ": ".join(entry.other.rsplit(" ", 1))]
                raise Unclear(f"Is “{entry.written}” gear, or a score?", entry.written, ways)
        elif name := in_either_form(entry.name, old):
            _ask_if_partial(entry._replace(name=name), before, after, check, alone=not entries[1:])
        elif in_either_form(entry.name, as_entries(after)) and not entry.other:
            _ask_if_new(entry, before)


def _ask_if_partial(
    entry: Entry, before: FreeSheet, after: FreeSheet, check: str, *, alone: bool
) -> None:
    """`Stealth +1` is seldom a fall from 5, and `Sword +6` seldom the end of its damage."""
    name, value = entry[:2]
    was, now = before.scores.get(name, 0), after.scores.get(name, 0)
    if was > 0 and now and value == f"{now:+}" and now <= (max(was, 2) if alone else was - 1):
        ask = f"{name} is {was}. Should it move by {value}, or be set to it?"
        raise Unclear(ask, entry.written, [f"{name}: {was + now}", f"{name}: {now}"])
    if whole := whole_attack(entry, before, check):
        ask = f"Should that replace all of {name} {before.rolls[name]}?"
        raise Unclear(ask, entry.written, [whole, f"{name}: {value}"])
    dice = before.rolls.get(name, "")
    if now and value == f"{now:+}" and (die := re.fullmatch(r"(\d*d)(\d+)([-+]\d+)?", dice)):
        size, bonus = int(die[2]) + 2 * now, int(die[3] or 0) + now
        rolls = [f"d{size}{die[3] or ''}"] * (die[1] == "d" and 4 <= size <= 12)
        rolls.append(die[1] + die[2] + f"{bonus:+}" * bool(bonus))
        ways = [f"{name}: {each}" for each in (*rolls, now)]
        raise Unclear(f"{name} is {dice}. What should it be?", entry.written, ways)
    adds = "+ @score" in check and "d20 +" not in check and in_either_form(name, ABILITIES)
    if adds and value.isdecimal() and before.scores.get(name, now) < 5 < 8 <= now:
        ask = f"{name} is {was}, which is added to a roll. What does {now} add in your game?"
        raise Unclear(ask, entry.written, [f"{name}: {each}" for each in (was + 1, was, now)])


def _ask_if_new(entry: Entry, before: FreeSheet) -> None:
    name, value, written = entry[:3]
    old = as_entries(before)
    step = step_at(written)
    if step and step.verb and step.number and step.sign == "+" and not slips_for(step.name, old):
        ways = [f"{step.name}: {step.number}", f"{name}: {value}"]
        raise Unclear(f"This sheet has no {step.name}. What should be added?", written, ways)
    if entry.is_words:
        if MEASURE.match(value) or (value and not re.search(r"\d", value)):
            return  # `Speed 30 ft`, or a heading that is known, as in `class thief`
        named = named_within(written, partial(in_either_form, names=old))[:2]
        if figure := re.search(r"[-+]?\d+(?:/\d+)?", written):
            later = [each for each in named if each not in slips_for(name, old)]  # fired 2 arrows
            ways = [f"{each} {way} {figure[0]}" for each in later for way in ("down", "up")]
            ways = ways or [written[: figure.end()]] * bool(value)
        else:
            tracks = {key: it.most for key, it in before.all_counters().items() if it.most}
            ways = [f"{n} {tracks[n]}/{tracks[n]}" if n in tracks else f"remove {n}" for n in named]
            ways += [f"Gear: {written}"] * (not named and written.count(" ") < 2)
        ask = (
            f"“{written}” changes no score. Should it be written on the sheet, as words?"
            " For a condition there is /condition add, and for a name /character rename."
        )
        raise Unclear(ask, written, [*ways, f"{name}: “{value}”" if value else f"{name}:"])
    close = slips_for(name, old)
    ways = [f"{each} {value}" for each in close]
    if len(close) > 1 and " and " in name:
        ways = [", ".join(ways)]
    money = read_money(f"{value} {name}") if NUMBER.fullmatch(value) else None
    if money and money.amount > 0 and not money.other_coin and name.lower() != "cr":
        ways.append(f"Gear: {money.amount} {name}")
    if ways or _SENTENCE.search(name):
        ask = f"This sheet has no “{name}”{f', but has {listed(close)}' * bool(close)}."
        raise Unclear(f"{ask} Is it a new entry?", written, [*ways, f"{name}: {value}"])
