"""A cursor over typed dice, which sees through what phone keyboards do to them."""

import re
from string import ascii_lowercase, ascii_uppercase

from rules.refusal import Misspelt

LONGEST_QUOTED = 60

_INVISIBLE = re.compile("[\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_SPACES = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")
_WRAPPED = re.compile(r"`+([^`]+)`+|\$([^$]+)\$|\[\[(.+)\]\]")

# One character for one, so that a position in the plain form is a position in what was typed.
_PLAIN = (
    {code: chr(code - 0xFEE0).lower() for code in range(0xFF01, 0xFF5F)}
    | dict(zip(map(ord, ascii_uppercase), ascii_lowercase, strict=True))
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
    if text.isprintable() and "  " not in text:
        return text.strip()
    return _SPACES.sub(" ", _INVISIBLE.sub("", text)).strip()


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

    def fault(self, message: str, start: int, end: int) -> Misspelt:
        return Misspelt(message, self.text, start, end)

    def respelt(self, start: int, end: int, spelling: str) -> str:
        """The line with one part replaced, in quotes. Of a long line, only the neighbourhood."""
        before, after = self.text[:start], self.text[end:]
        if len(before) + len(after) > LONGEST_QUOTED:
            before = f"…{before[-15:]}" if len(before) > 15 else before
            after = f"{after[:15]}…" if len(after) > 15 else after
        return f"“{before}{spelling}{after}”"
