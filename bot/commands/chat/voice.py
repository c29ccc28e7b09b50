"""Telling what is said in character from what is not."""

import re
from typing import NamedTuple

_PREFIX = r"(?://|ooc ?(?::|[-–—] )|\[ooc\]|\(ooc\))"
_MARKED_LINE = re.compile(rf"^[ \t]*{_PREFIX} *", re.IGNORECASE | re.MULTILINE)
_LEFT_WHOLE = r"\\.|```[\s\S]*?```|`[^`]*`|\|\|[\s\S]+?\|\||\[\[[^\[\]\n]*\]\]"
_BRACKETED = r"\(\((?P<bracketed>(?:(?!\)\)|\(\()[\s\S])*\)?)\)\)"
_LABELLED = r"[(\[]ooc[ :,-]++(?P<labelled>[^()\[\]\n]*)[)\]]"
_UNCLOSED = r"\(\((?!.*[()])"
_ASIDE = re.compile(
    rf"(?P<kept>{_LEFT_WHOLE})"  # code, a spoiler or a roll
    rf"|(?P<alone>^)?(?<![ \t])[ \t]*(?:{_BRACKETED}|{_LABELLED})(?(alone)(?:[ \t]*\n)?)"
    rf"|^[ \t]*(?:{_PREFIX}|{_UNCLOSED})(?P<rest>.*)\n?",
    re.IGNORECASE | re.MULTILINE,
)
# What Discord's GIF picker sends.
_REACTION = re.compile(r"https://(?:\w+\.)?(?:tenor|giphy|klipy)\.com/\S+")


class Parts(NamedTuple):
    in_character: str
    aside: str


def parts_of(words: str) -> Parts:
    """Words in `(( ))`, and lines starting `//` or `ooc:`, are an aside, and lose those marks.

    A message that starts with `//` or `ooc:` is an aside to its end.
    """
    if _REACTION.fullmatch(words):
        return Parts("", words)
    if _MARKED_LINE.match(words):
        return Parts("", _MARKED_LINE.sub("", words).strip())
    asides = []

    def taken(found: re.Match[str]) -> str:
        if aside := (found["bracketed"] or found["labelled"] or found["rest"] or "").strip():
            asides.append(aside)
        return found["kept"] or ""

    return Parts(_ASIDE.sub(taken, words).strip(), "\n".join(asides))
