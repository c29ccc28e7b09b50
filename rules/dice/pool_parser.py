"""Reading one pool of dice, such as `4d6ro1kh3`."""

import re
from typing import cast

from rules.dice.limits import MAX_DICE, MAX_MODIFIERS, MAX_SIDES, TOO_MANY_DICE
from rules.dice.scanner import Scanner, notation
from rules.dice.tree import Clamp, Condition, Explode, Pool, PoolModifier, Reroll, Select, Sign
from rules.refusal import Misspelt

FATE_FACES = range(-1, 2)
SIGN = r"<=|>=|=<|=>|==|[<>=≤≥]"
TWO_WAYS = "That can be read two ways."

_SIGNS = {"=<": "<=", "≤": "<=", "=>": ">=", "≥": ">=", "==": "="}
_MODIFIER = notation(
    rf"""(?P<select> k[hl]? | d[hl]? | p[hl] ) (?P<count>\d*)
    | (?P<clamp> min? | max? ) (?P<limit>\d+)
    | (?P<word> !! | ! | i?e | ro | rr | r | cs | t )
      (?: (?P<gap>[ ]?) (?P<sign>{SIGN}) [ ]? (?=\d) )? (?P<number>\d*)"""
)
_ATTACHED = notation(r"(?!x[ ]?[-0-9(@]|xd\d|vs)(?:[^\W0-9_]|!)[\w!]*")
_LONG_WORD = notation(r"[^\W0-9_]{4}")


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
        fix = scanner.respelt(*dice.span("sides"), "%" if dice["sides"] == "00" else "6")
        raise scanner.fault(f"A die needs at least one side. Try {fix}.", *dice.span())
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
            if counting:
                raise scanner.fault("Counting with cs or t must come last.", *attached.span())
            found = scanner.take(_MODIFIER)
            if found is None:
                raise self._unknown(start, attached)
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
        if not keep and count > self.count and not exploded:
            fix = self.scanner.respelt(*found.span(), f" + d{count}")
            message = f"That drops {count} dice out of {self.count}. To add a die, type {fix}."
            raise self.scanner.fault(message, *found.span())
        return Select(keep, word == "k" or word.endswith("h"), count)

    def _reroll(self, found: re.Match[str]) -> Reroll:
        if not found["number"]:
            raise self._unfinished(found, "Say which faces to reroll", "ro1")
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
        exactly = f"{'!!' if on_top.compound else 'e'}={when.number}"
        if found[0].startswith("!=") and found["sign"] == "=":
            message = f"There is no “not equal”. To explode on one face, write {exactly}."
            raise self.scanner.fault(message, *found.span())
        if found["sign"] and (when.number > top or not when.count_in(self.faces)):
            # No single die could be meant, so the sign compares the total.
            self.scanner.position = found.end("word")
            return on_top
        if not when.count_in(self.faces):
            raise self._unfinished(found, f"A d{top} never shows {when.number}", word)
        if not found["sign"] and when.number != top:
            and_up = f"{word}>={when.number}", f"to explode on {when.number} and up"
            raise self._either(found, and_up, (exactly, f"for {when.number} alone"))
        if found["gap"]:
            raise self._each_or_total(found)
        return Explode(when, on_top.compound)

    def _counting(self, found: re.Match[str]) -> Condition:
        number = found["number"]
        if not number:
            raise self._unfinished(found, "Say which faces count", f"cs>={self.faces[-1]}")
        if found["sign"]:
            return _condition(found)
        if found["word"] == "cs":
            and_up = f"cs>={number}", f"to count {number} and up"
            raise self._either(found, and_up, (f"cs={number}", f"for {number} alone"))
        return Condition(">=", int(number))

    def _either(self, found: re.Match[str], *readings: tuple[str, str]) -> Misspelt:
        choices = ", or ".join(
            f"{self.scanner.respelt(*found.span(), spelling)} {meaning}"
            for spelling, meaning in readings
        )
        return self.scanner.fault(f"{TWO_WAYS} Type {choices}.", *found.span())

    def _each_or_total(self, found: re.Match[str]) -> Misspelt:
        scanner, end = self.scanner, found.end("word")
        each = scanner.respelt(*found.span(), found[0].replace(" ", ""))
        total = scanner.respelt(self.start, end, f"({scanner.text[self.start : end]})")
        message = f"Type {each} to explode on those faces, or {total} to compare the total."
        return scanner.fault(f"{TWO_WAYS} {message}", *found.span())

    def _unfinished(self, found: re.Match[str], cause: str, spelling: str) -> Misspelt:
        fix = self.scanner.respelt(*found.span(), spelling)
        return self.scanner.fault(f"{cause}. Try {fix}.", *found.span())

    def _unknown(self, start: int, attached: re.Match[str]) -> Misspelt:
        scanner = self.scanner
        if attached[0] == "x":
            fix = scanner.respelt(*attached.span(), "!")
            return scanner.fault(f"Here x multiplies. To explode, type {fix}.", *attached.span())
        advice = "Dice can take kh, kl, dh, dl, !, !!, ro, rr, mi, ma and cs."
        if _LONG_WORD.match(scanner.plain, start):
            advice = f"For a label, leave a space: {scanner.respelt(start, start, ' ')}."
        return scanner.fault(f"That is not a dice modifier. {advice}", start, attached.end())


def _condition(found: re.Match[str]) -> Condition:
    return Condition(sign_of(found["sign"] or "="), int(found["number"]))
