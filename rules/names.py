"""Matching what people type to the names of characters, scores and things."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Annotated

from pydantic import AfterValidator
from rapidfuzz import fuzz, process

from rules.refusal import Refusal, Unclear

MAX_NAME = 60
MAX_CANDIDATES = 5

_IGNORED = re.compile("[\u0300-\u036f\u200b\u2060\ufeff]")  # Latin accents and invisible spaces
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_SPELLINGS = (("armour", "armor"), ("defence", "defense"), ("analyse", "analyze"), ("’", "'"))


@lru_cache(maxsize=8192)
def fold(name: str) -> str:
    """The form in which names are compared: case, spacing, accents and armo(u)r do not count."""
    folded = " ".join(_IGNORED.sub("", unicodedata.normalize("NFKD", name)).casefold().split())
    for variant, usual in _SPELLINGS:
        folded = folded.replace(variant, usual)
    return folded


@lru_cache(maxsize=8192)  # every name on every sheet that is loaded passes through here
def tidy(name: str) -> str:
    """A name as it is stored: one printable line."""
    words = (_UNPRINTABLE.sub("", word) for word in name.split())
    name = unicodedata.normalize("NFC", " ".join(filter(None, words)))
    if not fold(name):
        raise ValueError("a name cannot be blank")
    if len(name) > MAX_NAME:
        raise ValueError(f"a name can have at most {MAX_NAME} characters")
    return name


Name = Annotated[str, AfterValidator(tidy)]


def listed(words: Sequence[str], conjunction: str = "and") -> str:
    """`a, b and c`."""
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}"


def exact(typed: str, names: Iterable[str]) -> str | None:
    """The name that was typed in full, if any."""
    wanted = fold(typed)
    return next((name for name in names if fold(name) == wanted), None)


def starting_with(typed: str, names: Iterable[str]) -> list[str]:
    """Names that begin with `typed`, then names with a later word that does."""
    wanted = fold(typed)
    found = [name for name in dict.fromkeys(names) if f" {wanted}" in f" {fold(name)}"]
    return sorted(found, key=lambda name: not fold(name).startswith(wanted))


def resembling(typed: str, names: Iterable[str]) -> list[str]:
    """Names that `typed` may be a slip for, likeliest first."""
    unique = list(dict.fromkeys(names))
    close = process.extract(
        typed, unique, scorer=fuzz.ratio, processor=fold, score_cutoff=65, limit=3
    )
    return [name for name, _score, _index in close]


def suggest(typed: str, names: Iterable[str]) -> list[str]:
    """What autocomplete offers for half a name."""
    names = list(names)
    return starting_with(typed, names) or resembling(typed, names)


def pick(typed: str, names: Iterable[str], what: str, hint: str = "") -> str:
    """The one name that `typed` means: an exact name wins, then a unique beginning.

    A slip is never corrected silently. `what` and `hint` word the refusal.
    """
    names = list(names)
    if (name := exact(typed, names)) is not None:
        return name
    begun = starting_with(typed, names) if fold(typed) else []
    if len(begun) == 1:
        return begun[0]
    if begun:
        begun = begun[:MAX_CANDIDATES]
        raise Unclear(f"“{typed}” could be {listed(begun, 'or')}. Which one?", typed, begun)
    missing = f"There is no {what} called “{typed[:MAX_NAME]}”."
    if close := resembling(typed, names):
        raise Unclear(f"{missing} Did you mean {listed(close, 'or')}?", typed, close)
    if not hint and 0 < len(names) <= 12:
        hint = f"Choose {listed(names, 'or')}."
    raise Refusal(f"{missing} {hint}".strip())
