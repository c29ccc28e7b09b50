"""Telling what is said in character from what is not."""

import re
from typing import NamedTuple

_OUT_OF_CHARACTER = re.compile(
    r"^[ \t]*(?:\(\((?P<bracketed>(?:(?!\)\)|\(\()[\s\S])*\)?)\)\)[ \t]*$"
    r"|(?://|ooc ?:)(?P<rest>.*))\n?",
    re.IGNORECASE | re.MULTILINE,
)
_MARKED_AT_THE_START = re.compile(r"\s*(?://|ooc ?:)", re.IGNORECASE)


class Parts(NamedTuple):
    in_character: str
    aside: str


def parts_of(words: str) -> Parts:
    """Lines in `(( ))`, or starting `//` or `ooc:`, are an aside, and lose those marks.

    A message that starts with `//` or `ooc:` is an aside to its end.
    """
    if _MARKED_AT_THE_START.match(words):
        unmarked = _OUT_OF_CHARACTER.sub(lambda line: _unmarked(line) + "\n", words)
        return Parts("", unmarked.strip())
    aside = "\n".join(map(_unmarked, _OUT_OF_CHARACTER.finditer(words)))
    return Parts(_OUT_OF_CHARACTER.sub("", words).strip(), aside.strip())


def _unmarked(line: re.Match[str]) -> str:
    return (line["bracketed"] or line["rest"] or "").strip()
