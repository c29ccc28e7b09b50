"""Matching what people type to the names of characters, scores and things."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Annotated, TypeAlias, TypeVar

from pydantic import AfterValidator
from rapidfuzz import fuzz, process

from rules.refusal import Refusal, Unclear, Unknown
from rules.remarks import read_as

MAX_NAME = 60
MAX_TYPED = 300  # text that is any longer is no name, however it is spaced and accented
MAX_CANDIDATES = 5
_FEW = 12

_IGNORED = re.compile("[\u0300-\u036f\u200b\u2060\ufeff]")  # Latin accents and invisible spaces
_INVISIBLE = re.compile("[\u200b\u2060\ufeff]")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_SPELLINGS = (("armour", "armor"), ("defence", "defense"), ("analyse", "analyze"), ("’", "'"))

# Letters that Unicode does not take apart into a plain one and an accent.
_PLAIN_LETTERS = str.maketrans(
    dict(zip("øđðłħıæœþ", ["o", "d", "d", "l", "h", "i", "ae", "oe", "th"], strict=True))
)
_JOINTS = re.compile(r"[-–_,.'\"“”]|^(?:the|an?) | (?!\d)")
_QUOTES = re.compile(r"[\"“”‘]|(?<!\w)'|'(?!\w)")
# Hakim's sword, or the skeleton in the doorway.
_DESCRIBED = re.compile("'s | (?:in|on|at|by|with|near|behind|under) the ")
_WHOSE = re.compile("^(?:the|my|his|her|their|our) ")
ORDINALS = [
    "first",
    "second",
    "third",
    "fourth",
    "fifth",
    "sixth",
    "seventh",
    "eighth",
    "ninth",
    "tenth",
    "eleventh",
    "twelfth",
]
_ORDINAL = re.compile(rf"(?:({'|'.join(ORDINALS)})|(\d{{1,4}})(?:st|nd|rd|th)) (.+)")
_BEFORE_NUMBER = re.compile(r"(?<=[^\W\d]) ?#?(?=\d+$)")
_PLURAL_OF = re.compile(r"(?<=\w\w[^s\W])s(?= of )")  # potions of healing
_KIND_LAST = re.compile(r"^(\w+) of (\w+)$")  # a potion of healing is a healing potion
# Only endings that can be undone one way, which those of axes, knives and berries cannot.
_PLURAL = re.compile(r"(?<=\w\w)(?:(?<=[cs]h)es|(?<![aiosu])(?<![iosvxz]e)s)$")
# An ending, and what stood in its place: thieves, batteries, riding, swimming.
_ENDINGS = [
    (re.compile(rf"(?<=\w\w){ending}$"), base)
    for ending, bases in {
        "(?<!s)s": [""],
        "(?<=[sxzho])es": [""],
        "ies": ["y"],
        "ves": ["f", "fe"],
        "men": ["man"],
        r"(?<=\w\w\w)ing": ["", "e"],
        r"(\w)\1ing": [r"\1"],
    }.items()
    for base in bases
]

Value = TypeVar("Value")
Synonyms: TypeAlias = Mapping[str, Iterable[str]]  # a name, and other words for it


def fold(name: str) -> str:
    """The form in which names are compared: case, spacing, accents and armo(u)r do not count."""
    return _remembered_fold(name) if len(name) <= MAX_NAME else _fold(name)


def _fold(name: str, ignored: re.Pattern[str] = _IGNORED) -> str:
    folded = " ".join(ignored.sub("", unicodedata.normalize("NFKD", name)).casefold().split())
    for variant, usual in _SPELLINGS:
        folded = folded.replace(variant, usual)
    return folded


def spelling(name: str) -> str:
    """The form in which two names are the same name. Unlike in `fold`, Hùng is not Hưng."""
    return fold(name) if name.isascii() else _fold(name, _INVISIBLE)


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
    def by_letters(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for name in self:
            found.setdefault(_letters(name), []).append(name)
        return found


@lru_cache(maxsize=8192)
def _letters(name: str) -> str:
    """The name as it would be typed on an English keyboard."""
    return fold(name) if name.isascii() else fold(name).translate(_PLAIN_LETTERS)


@lru_cache(maxsize=8192)
def _spaced(name: str) -> str:
    """With a space before each word, as written and as it is without a nickname's quotes."""
    return f" {_letters(name)}\n {_QUOTES.sub('', _letters(name))}"


@lru_cache(maxsize=8192)
def _forms(name: str) -> frozenset[str]:
    """The name without punctuation or an article, and whatever it may be an inflection of."""
    plain = _PLURAL_OF.sub("", _letters(name))
    word, turned = (_JOINTS.sub("", it) for it in (plain, _KIND_LAST.sub(r"\2 \1", plain)))
    return frozenset({word, turned, *(ending.sub(base, word) for ending, base in _ENDINGS)} - {""})


def singular(name: str) -> str:
    """One of `torches` or `flasks of oil`. The name must be known to have been counted."""
    things, of, rest = name.partition(" of ")
    return _PLURAL.sub("", things) + of + rest


def _agreeing(typed: str, names: list[str]) -> list[str]:
    """Accents may be left off, on either side, but other accents make another name."""
    accents = set(spelling(typed)) - set(_letters(typed))
    if not accents:
        return names
    return [n for n in names if accents <= set(spelling(n)) or spelling(n) == _letters(n)]


def listed(words: Sequence[str], conjunction: str = "and") -> str:
    """`a, b and c`."""
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}"


def exact(typed: str, names: Iterable[str]) -> str | None:
    """The name that was typed in full, if any. Where only accents differ, they decide."""
    alike = _in_full(typed, names)
    return alike[0] if len(alike) == 1 else None


def _in_full(typed: str, names: Iterable[str]) -> list[str]:
    if len(typed) > MAX_TYPED:
        return []
    wanted = _letters(typed)
    if isinstance(names, Named):
        alike = names.by_letters.get(wanted, [])
    else:
        alike = [name for name in names if _letters(name) == wanted]
    if not alike:
        return []
    same = [name for name in alike if spelling(name) == spelling(typed)]
    return same[:1] or _agreeing(typed, list(dict.fromkeys(alike)))


def matching(typed: str, names: Iterable[str], synonyms: Synonyms | None = None) -> list[str]:
    """The names that `typed` is in full; failing that a form of; failing that a synonym of."""
    names = names if isinstance(names, Named) else list(dict.fromkeys(names))
    if (found := _in_full(typed, names)) or len(typed) > MAX_TYPED:
        return found
    forms = _forms(typed)
    if found := _agreeing(typed, [name for name in names if forms & _forms(name)]):
        return found
    usual = (
        exact(name, names)
        for name, words in (synonyms or {}).items()
        if any(forms & _forms(word) for word in words)
    )
    return list(filter(None, usual))


def find(typed: str, names: Iterable[str], synonyms: Synonyms | None = None) -> str | None:
    """The one name that is `matching`, if there is just one."""
    found = matching(typed, names, synonyms)
    return found[0] if len(found) == 1 else None


def starting_with(typed: str, names: Iterable[str]) -> list[str]:
    """Names with a word that begins with `typed`. A whole word comes first, then a first word."""
    if len(typed) > MAX_TYPED:
        return []
    wanted = _letters(typed)
    spaced = {name: _spaced(name) for name in names}
    found = [name for name, it in spaced.items() if f" {wanted}" in it or f"({wanted}" in it]
    if not found and "-" in wanted.strip("-"):  # zero-g
        return starting_with(typed.replace("-", " "), spaced)
    partly = {name for name in found if f" {wanted} " not in f" {_letters(name)} "}
    return sorted(found, key=lambda it: (it in partly, not _letters(it).startswith(wanted)))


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


def _as_listed(typed: str) -> str:
    """`the second hound`, `my 2nd hound` and `hound2` as `hound 2`."""
    name = _WHOSE.sub("", spelling(typed))
    if nth := _ORDINAL.fullmatch(name):
        return f"{nth[3]} {nth[2] or ORDINALS.index(nth[1]) + 1}"
    return _BEFORE_NUMBER.sub(" ", name)


def _with_last_word(typed: str, names: Iterable[str]) -> list[str]:
    """For `the nearest hounds`, Hound 1 and Marsh Hound 2."""
    last = _forms(fold(typed).rpartition(" ")[2])
    return [name for name in names if any(last & _forms(w) for w in name.split() if w.isalpha())]


def _mentioned(typed: str, names: Iterable[str]) -> list[str]:
    """For `shove bandit 1 overboard`, the names that it has words of: Bandit 1, not Bandit 2."""
    words = set(re.findall(r"\w+", fold(typed))) - {"the", "and"}
    shared = {name: words.intersection(re.findall(r"\w+", fold(name))) for name in names}
    kinds = {frozenset(its) for its in shared.values() if any(len(word) > 2 for word in its)}
    fullest = {its for its in kinds if not any(its < other for other in kinds)}
    return [name for name, its in shared.items() if its in fullest][:MAX_CANDIDATES]


def own_up(typed: str, name: str) -> str:
    """`name`, with a remark unless `typed` is plainly it: in whole words, or as Str is Strength."""
    words, whole = fold(typed), fold(name)
    abbreviates = len(words) == 3 and len(whole) > 5 and whole.startswith(words)
    if abbreviates or f" {words} " in f" {whole} ":
        return name
    own = frozenset().union(*map(_forms, re.findall(r"\w+", whole)))
    given = re.findall(r"\w+", fold(_as_listed(typed)))
    if _forms(typed).isdisjoint(_forms(name)) and any(own.isdisjoint(_forms(w)) for w in given):
        read_as(typed, name)
    return name


def pick(
    typed: str, names: Iterable[str], what: str, hint: str = "", synonyms: Synonyms | None = None
) -> str:
    """The one name that `typed` means: one that is `matching`, or else a unique beginning.

    A loose match is remarked on, and a slip is asked about. `what` and `hint` word the refusal.
    """
    check_length(typed)
    names = names if isinstance(names, Named) else list(names)
    begun = matching(typed, names, synonyms)
    if not begun and fold(typed):
        begun = _agreeing(typed, starting_with(typed, names))
    if not begun and fold(typed):
        whole = f" {fold(_as_listed(typed))} "
        begun = _agreeing(typed, [name for name in names if whole in f" {_letters(name)} "])
    if len(begun) == 1:
        return own_up(typed, begun[0])
    if begun:
        begun = begun[:MAX_CANDIDATES]
        raise Unclear(f"“{typed}” could be {listed(begun, 'or')}. Which one?", typed, begun)
    missing = f"There is no {what} called “{typed[:MAX_NAME]}”."
    if close := resembling(typed, names) or _among_other_words(typed, names, what):
        ask = f"{missing} Did you mean {listed(close, 'or')}?"
        raise Unclear(ask + _left_out(typed, close), typed, close)
    if not hint and 0 < len(names) <= _FEW:
        raise Unclear(f"{missing} Choose {listed(list(names), 'or')}.", typed, list(names))
    raise Unknown(f"{missing} {hint}".strip(), typed, list(names) if len(names) <= _FEW else [])


def _among_other_words(typed: str, names: Collection[str], what: str) -> list[str]:
    head, *described = _DESCRIBED.split(fold(typed), maxsplit=1)
    # The name may be followed by what they do: `Guard 1 runs away`.
    leading = [name for name in names if fold(typed).startswith(f"{fold(name)} ")]
    close = _with_last_word(typed, names) or (described and _with_last_word(head, names))
    close = close or sorted(leading, key=len)[-1:]
    return (close or (_mentioned(typed, names) if what == "character" else []))[:MAX_CANDIDATES]


def _left_out(typed: str, names: Iterable[str]) -> str:
    """A warning of the words that none of these names could stand for."""
    own = [word for name in names for word in name.split()]
    words = _WHOSE.sub("", typed).split()
    rest = [word for word in words if not (matching(word, own) or suggest(word, own))]
    return f" That leaves out “{' '.join(rest)}”." if 0 < len(rest) < len(words) else ""
