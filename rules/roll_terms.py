"""The words that set the terms of a roll: how hard, how modified, against whom, and how secret."""

import re
from typing import NamedTuple

from rules.names import MAX_TYPED
from rules.remarks import remark

HOW_HARD = (
    "easy|medium|hard|difficult|routine|simple|average|challenging|tough|formidable|impossible"
)
AIDS = "inspiration|guidance|bless|bane|expertise|proficiency"  # each adds something to a d20
_COUNTS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_COUNT = "|".join(_COUNTS)
# Words that may set them, and so are never passed over as story.
A_TERM = re.compile(
    rf"\d|\b(?:vs|versus|against|{HOW_HARD}|(?:dis)?adv(?:antage)?|dis|bonus|penalty|plus|minus"
    rf"|twice|(?:{_COUNT}) times|^(?:{_COUNT})$|secretly|privately|{AIDS}"
    r"|tricky|trivial|moderate|halved|doubled|[gd]m)\b",
    re.IGNORECASE,
)
_SET = (
    r",? (?:\(?(?:(?:(?:dc|tn|difficulty|at):? ?)?[-+]?\d{1,3}"
    rf"|(?:difficulty:? )?(?:(?:very )?(?:{HOW_HARD})|(?:harder|easier) by \d\d?))\)?"
    r"|(?:vs|against) .+)"
)
LAST_TERMS = re.compile(rf"{_SET}$", re.IGNORECASE)
FIRST_TERM = re.compile(rf"{_SET}(?!\w)", re.IGNORECASE)
FILLER = re.compile(r"(?<=\w) (?:check|roll|test)\b", re.IGNORECASE)

_IN_WORDS = re.compile(
    rf"(?<= )(?:(?:plus|(minus)) ({_COUNT})|(?:add|mod|modifier) \+?(\d\d?))\b(?! (?:d\d|dic?e))",
    re.IGNORECASE,
)
_AID_FIRST = re.compile(rf"(?<= )(?:with )?({AIDS}) ([-+]\d?d\d\d?)$", re.IGNORECASE)
_IT_IS = re.compile(rf"(?<=, )(?:it['’]?s|it is) (?=(?:very )?(?:{HOW_HARD})\b)", re.IGNORECASE)
_EXTRA_DICE = re.compile(r"(?<= )(?:with )?(?:(\d)|an|one) extra di(?:c?e)\b", re.IGNORECASE)
# A word that may describe a thing counts only at either end of the words, or in brackets.
_SECRECY = re.compile(
    r"(?:^|,? (?:[-–—] )?)\(?(?:(?P<plain>secretly|privately|in (?:secret|private)|[gd]m only"
    r"|only (?:the )?[gd]m(?: sees| can see)?"
    r"|(?:just |only )?(?:whisper(?:ed)? )?(?:to|for) (?:the )?[gd]m(?: only)?)"
    r"|(?P<word>half-secret|secret|private|hidden|blind|whisper(?:ed)?))(?: roll)?\)?[,:]?(?= |$)",
    re.IGNORECASE,
)
_DESCRIBES = re.compile(r"\b(?:an?|the|spot|stay|keep|remain|is|to)$", re.IGNORECASE)
_ONLY_DICE = re.compile(r"(?:[^ ]++(?: [-+] ?\d++)*+(?<=[\d%!)]))?")


class Unseen(NamedTuple):
    rest: str  # the line without the words
    secrecy: str
    last: bool
    plain: bool  # they cannot be describing something, as “hidden” or “blind” can


def find_secrecy(typed: str) -> Unseen | None:
    """Words that may ask for a roll to be hidden. In `keep a secret`, none does."""
    for found in _SECRECY.finditer(typed[:MAX_TYPED]):
        before, after = typed[: found.start()], typed[found.end() :]
        plain = bool(found["plain"] or "(" in found[0] or found[0].startswith(","))
        if plain or ((not after or _ONLY_DICE.fullmatch(before)) and not _DESCRIBES.search(before)):
            word = (found["word"] or "").lower()
            secrecy = word if word in ("blind", "half-secret") else "secret"
            return Unseen((before + after).strip(), secrecy, not after, plain)
    return None


def with_signs(typed: str) -> str:
    """`plus two` or `mod 3` as +2 or +3."""

    def signed(found: re.Match[str]) -> str:
        figure = "+-"[bool(found[1])] + (found[3] or str(_COUNTS.index(found[2].lower()) + 1))
        remark(f"Read “{found[0]}” as {figure}.")
        return figure

    typed = _AID_FIRST.sub(r"\2 \1", _IT_IS.sub("", typed))
    typed = _EXTRA_DICE.sub(lambda it: f"+{it[1] or 1}d", typed)
    return _IN_WORDS.sub(signed, typed)
