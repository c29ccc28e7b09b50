"""Reading one pool of dice, such as `4d6ro1kh3`."""

import re
from typing import cast

from rules.dice.limits import MAX_DICE, MAX_MODIFIERS, MAX_SIDES, TOO_MANY_DICE
from rules.dice.scanner import TWO_WAYS, Fault, Scanner, notation
from rules.dice.tree import Clamp, Condition, Explode, Pool, PoolModifier, Reroll, Select, Sign

FATE_FACES = range(-1, 2)
SIGN = r"<=|>=|=<|=>|==|[<>=≤≥]"

_SIGNS = {"=<": "<=", "≤": "<=", "=>": ">=", "≥": ">=", "==": "="}
_MODIFIER = notation(
    rf"""(?P<select> k[hl]? | d[hl]? | p[hl] ) (?P<count>\d*)
    | (?P<clamp> min? | max? ) (?P<limit>\d+)
    | (?P<word> !! | ! | i?e | ro | rr | r | cs | t )
      (?: (?P<gap>[ ]?) (?P<sign>{SIGN}) [ ]? (?=\d) )? (?P<number>\d*)"""
)
_ATTACHED = notation(r"(?!x[ ]?[-0-9(@]|xd\d|vs)(?:[^\W0-9_]|!)[\w!]*")
_SIGN_NEXT = notation(SIGN)


def sign_of(typed: str) -> Sign:
    return cast(Sign, _SIGNS.get(typed, typed))


def read_pool(scanner: Scanner, dice: re.Match[str]) -> Pool:
    """The pool that begins with `dice`, a match with `count` and `sides` just taken."""
    count = int(dice["count"] or 1)
    if count > MAX_DICE:
        raise scanner.fault(TOO_MANY_DICE, *dice.span())
    faces = _faces(scanner, dice)
    if not scanner.peek(_ATTACHED):
        return Pool(count, faces)
    return _ModifierReader(scanner, dice.start(), count, faces).read()


def _faces(scanner: Scanner, dice: re.Match[str]) -> range:
    if dice["sides"] == "f":
        return FATE_FACES
    sides = 100 if dice["sides"] == "%" else int(dice["sides"] or 6)
    if sides == 0:
        fix = scanner.reading(*dice.span("sides"), "%" if dice["sides"] == "00" else "6")
        raise scanner.fault("A die needs at least one side.", *dice.span(), fix)
    if sides > MAX_SIDES:
        raise scanner.fault(f"A die can have at most {MAX_SIDES:,} sides.", *dice.span())
    return range(1, sides + 1)


class _ModifierReader:
    def __init__(self, scanner: Scanner, start: int, count: int, faces: range) -> None:
        self.scanner = scanner
        self.start = start
        self.count = count
        self.faces = faces
        self.modifiers: list[PoolModifier] = []

    def read(self) -> Pool:
        scanner, start, counting = self.scanner, self.scanner.position, None
        while attached := scanner.peek(_ATTACHED):
            found = scanner.take(_MODIFIER)
            if found is None:
                advice = "Dice can take kh, kl, dh, dl, !, !!, ro, rr, mi, ma and cs."
                cause = "That is not a dice modifier."
                raise scanner.fault(cause, start, attached.end(), advice=advice)
            if counting:
                raise scanner.fault("Counting with cs or t must come last.", *attached.span())
            if found["word"] in ("cs", "t"):
                counting = self._counting(found)
            else:
                self._add(self._modifier(found), found)
        return Pool(self.count, self.faces, tuple(self.modifiers), counting)

    def _modifier(self, found: re.Match[str]) -> PoolModifier:
        if found["select"]:
            return self._select(found)
        if found["clamp"]:
            return Clamp(found["clamp"].startswith("mi"), int(found["limit"]))
        return self._reroll(found) if found["word"].startswith("r") else self._explode(found)

    def _add(self, modifier: PoolModifier, found: re.Match[str]) -> None:
        if len(self.modifiers) == MAX_MODIFIERS:
            message = f"One pool of dice can have at most {MAX_MODIFIERS} modifiers."
            raise self.scanner.fault(message, *found.span())
        if isinstance(modifier, (Explode, Reroll)):
            # Other bots merge ro1ro2 into one test, where left to right would reroll twice.
            if self.modifiers and type(self.modifiers[-1]) is type(modifier):
                message = "Give one test that covers all the faces, such as ro<3 or !>=9."
                raise self.scanner.fault(message, *found.span())
            once = isinstance(modifier, Reroll) and modifier.once
            if not once and modifier.when.count_in(self.faces) == len(self.faces):
                message = "Every face matches, so this would never stop. Leave a face out."
                raise self.scanner.fault(message, *found.span())
        self.modifiers.append(modifier)

    def _select(self, found: re.Match[str]) -> Select:
        word, count = found["select"], int(found["count"] or 1)
        keep = word.startswith("k")
        exploded = any(isinstance(modifier, Explode) for modifier in self.modifiers)
        if not keep and count > self.count - (word == "d") and not exploded:
            added = self.scanner.reading(*found.span(), f" + d{count}", "to add a die")
            raise self.scanner.fault("That drops every die.", *found.span(), added)
        if found[0] in ("k", "d") and self.scanner.peek(_SIGN_NEXT):
            cause = "Dice are kept or dropped by how many, as in 4d6kh3, and not by face."
            raise self.scanner.fault(cause, *found.span())
        return Select(keep, word == "k" or word.endswith("h"), count)

    def _reroll(self, found: re.Match[str]) -> Reroll:
        if not found["number"]:
            cause = "Say which faces to reroll, as in ro1 or ro<3."
            raise self.scanner.fault(cause, *found.span())
        if found["word"] == "r":
            test = found[0][1:]
            raise self._either(
                found, (f"ro{test}", "to reroll once"), (f"rr{test}", "to keep rerolling")
            )
        return Reroll(_condition(found), once=found["word"] == "ro")

    def _explode(self, found: re.Match[str]) -> Explode:
        if self.faces == FATE_FACES:
            raise self.scanner.fault("Fate dice do not explode.", *found.span())
        word, top = found["word"], self.faces[-1]
        on_top = Explode(Condition("=", top), compound=word == "!!")
        if not found["number"]:
            return on_top
        when = _condition(found)
        if word == "ie" and not found["sign"] and 1 < when.number < top:  # as in Dice Maiden
            return Explode(Condition(">=", when.number), compound=False)
        exactly = f"{'!!' if on_top.compound else 'e'}={when.number}"
        if found[0].startswith("!=") and found["sign"] == "=":
            fix = self.scanner.reading(*found.span(), exactly, "to explode on that face")
            raise self.scanner.fault("There is no test for not equal.", *found.span(), fix)
        if found["sign"] and (when.number > top or not when.count_in(self.faces)):
            # No single die could be meant, so the sign compares the total.
            self.scanner.position = found.end("word")
            return on_top
        if not when.count_in(self.faces):
            fix = self.scanner.reading(*found.span(), word)
            raise self.scanner.fault(f"A d{top} never shows {when.number}.", *found.span(), fix)
        if not found["sign"] and when.number != top:
            and_up = f"{word}>={when.number}", f"to explode on {when.number} and up"
            raise self._either(found, and_up, (exactly, f"for {when.number} alone"))
        if found["gap"]:
            raise self._each_or_total(found)
        return Explode(when, on_top.compound)

    def _counting(self, found: re.Match[str]) -> Condition:
        number = found["number"]
        if not number:
            raise self.scanner.fault("Say which faces count, as in cs>=5.", *found.span())
        if self.count == 1 and len(self.faces) == 20 and not self.modifiers:
            cause = "That counts successes, so one d20 would come to 0 or 1."  # Roll20's crit range
            raise self.scanner.fault(cause, *found.span(), advice="Compare it, as in d20 >= 15.")
        if found["sign"]:
            return _condition(found)
        if found["word"] == "cs":
            and_up = f"cs>={number}", f"to count {number} and up"
            raise self._either(found, and_up, (f"cs={number}", f"for {number} alone"))
        return Condition(">=", int(number))

    def _either(self, found: re.Match[str], *choices: tuple[str, str]) -> Fault:
        readings = (self.scanner.reading(*found.span(), *choice) for choice in choices)
        advice = f"Write {', or '.join(map(' '.join, choices))}."
        return self.scanner.fault(TWO_WAYS, *found.span(), *readings, advice=advice)

    def _each_or_total(self, found: re.Match[str]) -> Fault:
        scanner, end = self.scanner, found.end("word")
        joined = re.sub(r"^!=(?=\d)", "e=", found[0].replace(" ", ""))
        each = scanner.reading(*found.span(), joined, "to explode on those faces")
        pool = f"({scanner.text[self.start : end]})"
        total = scanner.reading(self.start, end, pool, "to compare the total")
        return scanner.fault(TWO_WAYS, *found.span(), each, total, advice="Leave out the space.")


def _condition(found: re.Match[str]) -> Condition:
    return Condition(sign_of(found["sign"] or "="), int(found["number"]))
