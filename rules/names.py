"""Matching what people type to the names of characters, scores and things."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from typing import Annotated, TypeVar

from pydantic import AfterValidator
from rapidfuzz import fuzz, process

from rules.refusal import Refusal, Unclear

MAX_NAME = 60
MAX_TYPED = 300  # text that is any longer is no name, however it is spaced and accented
MAX_CANDIDATES = 5

_IGNORED = re.compile("[\u0300-\u036f\u200b\u2060\ufeff]")  # Latin accents and invisible spaces
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_SPELLINGS = (("armour", "armor"), ("defence", "defense"), ("analyse", "analyze"), ("’", "'"))

Value = TypeVar("Value")


def fold(name: str) -> str:
    """The form in which names are compared: case, spacing, accents and armo(u)r do not count."""
    return _remembered_fold(name) if len(name) <= MAX_NAME else _fold(name)


def _fold(name: str) -> str:
    folded = " ".join(_IGNORED.sub("", unicodedata.normalize("NFKD", name)).casefold().split())
    for variant, usual in _SPELLINGS:
        folded = folded.replace(variant, usual)
    return folded


def tidy(name: str) -> str:
    """A name as it is stored: one printable line."""
    return _remembered_tidy(name) if len(name) <= MAX_NAME else _tidy(name)


def _tidy(name: str) -> str:
    words = (_UNPRINTABLE.sub("", word) for word in name.split())
    name = unicodedata.normalize("NFC", " ".join(filter(None, words)))
    if len(name) > MAX_NAME:
        raise ValueError(f"a name can have at most {MAX_NAME} characters")
    if not fold(name):
        raise ValueError("a name cannot be blank")
    return name


# Every name on every sheet passes through these. Longer text is not kept, as it can be huge.
_remembered_fold = lru_cache(maxsize=8192)(_fold)
_remembered_tidy = lru_cache(maxsize=8192)(_tidy)

Name = Annotated[str, AfterValidator(tidy)]


class Named(dict[str, Value]):
    """Things by name, among which `exact` need not search. It is not to be changed once made."""

    @cached_property
    def by_folded(self) -> dict[str, str]:
        return {fold(name): name for name in reversed(self)}


def listed(words: Sequence[str], conjunction: str = "and") -> str:
    """`a, b and c`."""
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}"


def exact(typed: str, names: Iterable[str]) -> str | None:
    """The name that was typed in full, if any."""
    if len(typed) > MAX_TYPED:
        return None
    wanted = fold(typed)
    if isinstance(names, Named):
        return names.by_folded.get(wanted)
    return next((name for name in names if fold(name) == wanted), None)


def starting_with(typed: str, names: Iterable[str]) -> list[str]:
    """Names that begin with `typed`, then names with a later word that does."""
    if len(typed) > MAX_TYPED:
        return []
    wanted = fold(typed)
    found = [name for name in dict.fromkeys(names) if f" {wanted}" in f" {fold(name)}"]
    return sorted(found, key=lambda name: not fold(name).startswith(wanted))


def resembling(typed: str, names: Iterable[str]) -> list[str]:
    """Names that `typed` may be a slip for, likeliest first."""
    if len(typed) > MAX_TYPED:
        return []
    unique = list(dict.fromkeys(names))
    close = process.extract(
        typed, unique, scorer=fuzz.ratio, processor=fold, score_cutoff=65, limit=3
    )
    return [name for name, _score, _index in close]


def suggest(typed: str, names: Iterable[str]) -> list[str]:
    """What autocomplete offers for half a name."""
    names = list(names)
    return starting_with(typed, names) or resembling(typed, names)


def check_length(typed: str) -> None:
    if len(typed) > MAX_TYPED:
        raise Refusal(f"“{typed[:20]}…” is too long. A name has at most {MAX_NAME} characters.")


def pick(typed: str, names: Iterable[str], what: str, hint: str = "") -> str:
    """The one name that `typed` means: an exact name wins, then a unique beginning.

    A slip is never corrected silently. `what` and `hint` word the refusal.
    """
    check_length(typed)
    names = names if isinstance(names, Named) else list(names)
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
        hint = f"Choose {listed(list(names), 'or')}."
    raise Refusal(f"{missing} {hint}".strip())
