"""A cursor over typed dice, which sees through what phone keyboards do to them."""

import re
from string import ascii_lowercase, ascii_uppercase
from typing import NamedTuple

from rules.refusal import Misspelt

TWO_WAYS = "That can be read two ways."
EXAMPLES = "Try something like 3d6, d10 + 5 or 2d20kh1."

_INVISIBLE = re.compile(
    "[\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]|(?<=[✖➕➖➗])\ufe0f"
)
_SPACES = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")
_WRAPPED = re.compile(r"`+([^`]+)`+|\$([^$]+)\$|\[\[(?!.*\[\[)(.+)\]\]")

# One character for one, so that a position in the plain form is a position in what was typed.
_PLAIN = (
    {code: chr(code - 0xFEE0).lower() for code in range(0xFF01, 0xFF5F)}
    | dict(zip(map(ord, ascii_uppercase), ascii_lowercase, strict=True))
    | {ord(zero) + digit: str(digit) for zero in "٠۰" for digit in range(10)}
    | dict.fromkeys(map(ord, "−–—‐‑‒―﹣➖"), "-")
    | dict.fromkeys(map(ord, "×✕✖⋅∗"), "*")
    | dict.fromkeys(map(ord, "÷∕⁄➗"), "/")
    | dict.fromkeys(map(ord, "﹢➕"), "+")
    | dict.fromkeys(map(ord, "⩽≦"), "≤")
    | dict.fromkeys(map(ord, "⩾≧"), "≥")
)


def notation(pattern: str) -> re.Pattern[str]:
    """A pattern over the plain form, in which a digit is only ever 0 to 9."""
    return re.compile(pattern.replace(r"\d", "[0-9]"), re.VERBOSE)


def plain_form(text: str) -> str:
    """Lower case, with full-width characters and typographic signs as their ASCII selves."""
    return text.lower() if text.isascii() else text.translate(_PLAIN)


def one_line(text: str) -> str:
    """`text` with single spaces and nothing invisible."""
    if text.isascii() and text.isprintable() and "  " not in text:
        return text.strip()
    return _SPACES.sub(" ", _INVISIBLE.sub("", text)).strip()


class Reading(NamedTuple):
    """A whole line that may be what was meant, and what it would be for."""

    line: str
    purpose: str = ""


class Fault(Misspelt):
    """A cause, with the `readings` to offer, and the `advice` to give if none of them works."""

    readings: tuple[Reading, ...] = ()
    advice = ""


class Scanner:
    """Patterns are matched against `plain`; labels and messages quote `text`."""

    __slots__ = ("plain", "position", "text")

    def __init__(self, typed: str) -> None:
        text = one_line(typed)
        if wrapped := _WRAPPED.fullmatch(text):
            text = wrapped[wrapped.lastindex or 0].strip()
        self.text = text
        self.plain = plain_form(text)
        self.position = 0

    @property
    def finished(self) -> bool:
        return self.position == len(self.plain)

    def peek(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.match(self.plain, self.position)

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        found = pattern.match(self.plain, self.position)
        if found:
            self.position = found.end()
        return found

    def fault(
        self, cause: str, start: int, end: int, *readings: Reading, advice: str = ""
    ) -> Fault:
        fault = Fault(cause, self.text, start, end)
        fault.readings, fault.advice = readings, advice
        return fault

    def reading(self, start: int, end: int, spelling: str, purpose: str = "") -> Reading:
        """The line with one part respelt."""
        return Reading(self.text[:start] + spelling + self.text[end:], purpose)
