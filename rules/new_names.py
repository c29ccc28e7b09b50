"""Telling a new name from an order or a sentence that was typed in its place.

A name is let through only if nothing in it could mean something else. A capital letter marks a
word as part of a name, so Will Scarlet and The One Who Waits are never queried.
"""

import re
from collections.abc import Collection
from itertools import groupby, pairwise
from typing import NamedTuple

from rules.names import MAX_TYPED, fold
from rules.quantities import is_plural
from rules.refusal import NotAName


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


SECRECY = _words("hidden secret secretly offstage unseen")
GIVING = _words("give gives hand grant award make")
_ARTICLES = _words("a an the my our his her their")
_SUBJECTS = _words("i we i'm i've we're am is are has have now also just please")
_JOINING = _words("to for from with at on in into by off of and or up down out")
_JOINING |= _words("under over behind about around against near inside through without worth half")
_GRAMMAR = _words(
    """i i'm i've me we us you he she it it's they him them everyone everybody everything each
    all both any some another more few several same is isn't are aren't was were am has have had
    could would should does doesn't did not anymore but if when while until unless because then as
    than like per who what what's which where how named called gets takes gains loses goes"""
)
_ORDERS = GIVING | _words(
    """add take get set put remove delete drop use used buy bought sell pay spend spent lose
    gain find found search loot show list clear reset start create advance increase decrease raise
    lower reduce equip wear eat drink change edit rename roll cancel undo split share
    grab"""
)
_NEVER_ALONE = _words(
    """character npc show list clear reset roll random help undo cancel end next none remove
    delete add new search"""
)
_WORD = re.compile(r"\([^()]{0,200}\)|[^\s,]+")
_FIGURE = re.compile(r"[\d$£€=?]")
_DICE = re.compile(r"(?<![a-z-])\d*d\d")
_STATS = _words(
    "level lvl lv cr tier rank age hp ac xp dc max armor speed reach range damage rating bonus"
)


class Sort(NamedTuple):
    """One sort of thing that gets a name."""

    called: str
    figures: str  # a pattern for those that such a name may hold
    fillers: frozenset[str] = frozenset()  # before the name, these only repeat the command
    strays: frozenset[str] = frozenset()
    may_hold: frozenset[str] = frozenset()


_NUMBERED = r"(?<=[a-z] )#?\d+$|\b[a-z]+-?\d\S*"  # Guard 2, R2-D2
_MEASURED = (
    r"(?<![-$£€\d])[.\d][\d.,/x]*"
    r"(?:['\"]|[- ]?(?:ft|f[oe][oe]t|[mck]?m|met[re]+|yard|inch|lb|pound|kg|gauge|cal\w*|day|week"
    r"|hour|use|charge|dose|shot|round|hand\w*|person|man|st|nd|rd|th)s?\b)"
)
_ADDING = _words("add new create")

THING = Sort(
    "a thing with no figures",
    rf"{_MEASURED}|{_NUMBERED}|^\.?\d+ |(?:worth|valued at) .*|.* worth of|(?<!s )\+[1-5]\b|\(.*\)",
    GIVING | _words("add get gets got gain gains find finds found receive receives pick picks"),
    _words("starting stuff half"),
)
CHARACTER = Sort(
    "a name",
    _NUMBERED,
    _ADDING | _words("npc name named called to"),
    SECRECY | _words("for character with wielding carrying wearing ally friendly hostile"),
)
COUNTER = Sort(
    "a new counter",
    rf"{_NUMBERED}|^\d+|\d+(?:st|nd|rd|th)|(?:level|lvl|tier|rank|room) \d+",
    GIVING | _ADDING | _words("start set get gets"),
    SECRECY | _words("max maximum starts starting tick mark minus plus"),
    _words("until per"),
)
CONDITION = Sort(
    "only a label, which changes no roll and no wounds",
    r"(?<![-+−])\b\d\d?\)?$|^level \d",
    GIVING | _words("add get gets gain gains become becomes"),
    _words("next dies dead bonus penalty advantage disadvantage"),
)
ENTRY = Sort("a new entry on the sheet", ".*", may_hold=_ORDERS)  # Spot Hidden, Drive Auto
DESIGN = Sort("its name", r"[-+]?\b\d+(?:st|nd|rd|th|h)?\b", _ADDING)
TITLE = Sort("a title", ".*", _words("to as"), may_hold=_GRAMMAR)


def without_filler(typed: str, sort: Sort) -> tuple[str, list[str]]:
    """`I pick up the key` as `key`, and the words that came before it."""
    words = typed.split(" ", 8)
    passed: list[str] = []
    for word, following in pairwise(words):
        plain = fold(word)
        leads = plain in sort.fillers or (plain in _SUBJECTS and sort is not TITLE) or plain == "my"
        follows = passed and (plain in _ARTICLES or (passed[-1][:4], plain) == ("pick", "up"))
        if not (leads or follows) or (word != "I" and _is_titled(word, following)):
            break
        if following in ("of", "and") or (plain == "pick" and following != "up"):
            break  # a set of keys, or a pick axe
        passed.append(plain)
    return " ".join(words[len(passed) :]), passed


def check(name: str, sort: Sort, others: Collection[str] = ()) -> None:
    """Ask about a name with stray words. `others` are folded words that name something else."""
    found = list(_WORD.finditer(name[:MAX_TYPED]))
    words = ["", *(it[0] for it in found), ""]
    weighty = [word for word in words[1:-1] if word not in _ARTICLES | _JOINING]
    titled = len(weighty) > 1 and all(word[0].isupper() for word in weighty[:2])
    allowed = [it.span() for it in re.finditer(sort.figures, name[:MAX_TYPED].lower())]

    def is_stray(at: int) -> bool:
        word = found[at]
        if not _FIGURE.search(word[0]):
            return _says_more(words[at : at + 3], sort, others, titled=titled)
        rolls = _DICE.search(word[0].lower()) and word[0][0] != "(" and sort is not TITLE
        return bool(rolls) or not any(start <= word.start() < end for start, end in allowed)

    runs = [(stray, list(run)) for stray, run in groupby(range(len(found)), is_stray)]
    parts = [(stray, name[found[run[0]].start() : found[run[-1]].end()]) for stray, run in runs]
    if strays := [part for stray, part in parts if stray]:
        plain = [_trimmed(part) for stray, part in parts if not stray]
        if _FIGURE.search(parts[0][1]) and parts[0][0]:
            plain = []  # what follows a figure only says what it is for
        shorter = plain[:1] + [each for each in plain[1:] if each.istitle()][:2]
        which = f" Is “{strays[0]}” part of it?" * (strays != [name] and sort is not CONDITION)
        ask = f"“{name}” would be {sort.called}.{which}"
        raise NotAName(ask, name, list(filter(None, shorter)), strays)


def is_a_sentence(typed: str) -> bool:
    """Of `do I trust him` or `talk the chief round`, but not of `sleight of hand`."""
    words = set(fold(typed).split())
    return len(words) > 3 or not words.isdisjoint(_GRAMMAR | _ARTICLES)


def _says_more(words: list[str], sort: Sort, others: Collection[str], *, titled: bool) -> bool:
    before, word, after = words
    plain = fold(word).rstrip(".:!")
    if not (before or after) and plain not in others:
        return word in _NEVER_ALONE or word in (_GRAMMAR | sort.strays) - sort.may_hold
    if sort is TITLE or plain in sort.may_hold:
        return False
    if plain in others or (
        plain in _STATS and sort in (CHARACTER, DESIGN) and _FIGURE.search(after)
    ):
        return True
    if word[0].isupper() if before else titled and word != "I":
        return False
    trails = after.isdecimal() or (before.islower() and is_plural(before))
    if sort is CHARACTER and before and trails and plain not in ("of", "the"):
        return True  # `thief sneak 3` or `skeletons sword`
    # Bess the cook is a name, but elsewhere the word before an article is a verb.
    has_object = after in _ARTICLES and plain not in _JOINING and not plain.endswith("ing")
    is_verb = has_object and not (sort is CHARACTER and after == "the")
    ordered = not before and plain in _ORDERS and after != "of"
    left_open = not after and plain in _JOINING and sort is not CONDITION
    return is_verb or ordered or left_open or plain in _GRAMMAR or plain in sort.strays


def _is_titled(word: str, following: str) -> bool:
    return word[0].isupper() and (following[:1].isupper() or following == "of")


def _trimmed(part: str) -> str:
    words = part.split()
    kept = [at for at, word in enumerate(words) if fold(word) not in _ARTICLES | _JOINING]
    return " ".join(words[kept[0] : kept[-1] + 1]).rstrip(":") if kept else ""
