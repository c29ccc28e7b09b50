"""A sum of money in a sentence: `-3 drinks`, `Mira pays Tom 5`, `split 40 between the party`."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

from rules.quantities import read_money
from rules.refusal import Refusal

_MOST_WORDS, _LONGEST_NAMES = 20, 5
_KINDS = {
    "pays": "pays?|paid|tips?|donates?|bribes?",
    "gives": "gives?|gave|hands?|lends?|awards?|grants?|refunds?|repays?",
    "spends": "spends?|spent|loses?|lost|minus",
    "gets": "gets?|got|gains?|earns?|receives?|finds?|found|wins?|won|takes?|adds?|plus"
    "|steals?|stole|borrows?",
    "charges": "charge|fine|deduct|remove|subtract",
    "link": "to|from|for|on|at|as",
    "split": "split|shared?|divided?|between|among|total|evenly",
    "each": "each|apiece",
    "filler": "i|player|person",
    "unfit": r"set|ha(?:s|ve)|owes?|except|but|not|hundred|thousand|million|[xh]p|.*[=%].*",
    "doubt": r"twice|double|half|times|per|every|both|us|we|me|back|stash|loot|.*\d.*",
}
_WORD = re.compile("|".join(f"(?P<{kind}>{it})" for kind, it in _KINDS.items()), re.IGNORECASE)
_SIGNS = {"pays": "-", "gives": "-", "spends": "-", "gets": "+", "charges": "-"}
_OBJECTS = {"pays": "to", "gives": "to", "charges": "from"}
_THE_PARTY = re.compile(
    r"(?:(?<=pay )|(?<=pays )|(?<=give )|(?<=gives )|(?<=to )|(?<=between )|(?<=among ))"
    r"(?:(?:each|all|both) of )?(?:them|you)\b"
)
_ARTICLES = ("the", "a", "an", "my", "our")
_INCOME = {"reward", "advance", "wages", "bounty", "bonus"}


class Payment(NamedTuple):
    sum: str  # as typed, with any sign and coin
    sign: str  # blank if the words do not say which way it goes
    people: dict[str, str]  # by the word that places them: `to`, `from`, `for`, or else `who`
    each: bool
    split: bool
    doubt: str  # words that may change the sum, or whose it is
    reason: str  # those that only tell the story


def read_payment(typed: str, are_people: Callable[[str], bool], *currency: str) -> Payment:
    """Every word is placed, is in doubt, or is part of the reason."""
    unfit = Refusal(f"“{typed[:40]}” is not one sum to gain or spend, such as 20 or -3 for ale.")
    sum_, verb, place, kinds, doubts = "", "", "who", set(), []
    people: dict[str, str] = {}
    story = defaultdict[str, list[str]](list)
    pieces = [*_pieces(typed, are_people, currency), ("end", "")]
    for (kind, words), (following, _) in pairwise(pieces):
        kinds.add(kind)
        if kind == "sum" and not sum_:
            sum_, place = words, "after"
        elif kind in _SIGNS and not (verb or sum_):
            verb, place = kind, _OBJECTS.get(kind, "who")
        elif kind == "link":
            place = words.lower()
        elif kind == "people" and sum_ and words.islower() and not following:
            doubts.append(words)  # `wolf pelts` may not mean the Wolf
        elif kind == "people":
            role = "who" if place == "after" or ("split" in kinds and place != "from") else place
            if role in people or role in ("on", "at", "as"):
                raise unfit
            people[role] = re.sub(r"(?i)^(?:every(?:one|body)|all)\b", "party", words)
        elif kind == "unfit" or (kind == "sum" and read_money(words, *currency)):
            raise unfit
        elif kind in ("sum", "doubt") or (kind == "theirs" and place not in ("for", "on")):
            doubts.append(words)
        elif kind not in ("split", "each", "filler"):
            story[place].append(words)
    doubts += _like_names(story, people, verb)
    sign = sum_ and _sign(sum_, story, people, verb)
    if not sum_ or (sign == "+" and "to" in people and "who" in people):
        raise unfit
    told = (it for place, words in story.items() for it in (place, *words))
    reason = " ".join(it for it in told if it not in ("who", "after"))
    return Payment(sum_, sign, people, "each" in kinds, "split" in kinds, ", ".join(doubts), reason)


def _like_names(story: dict[str, list[str]], people: dict[str, str], verb: str) -> Iterator[str]:
    """Words that stand where a name or a rate would. A name may be misspelt."""
    for place, (first, *rest) in story.items():
        stranger = place == "to" and (verb == "gets" or first.lower() not in _ARTICLES)
        subject = place == "who" and not (verb in _OBJECTS and "to" in people)
        rate = place == "after" and (first.istitle() or first in ("a", "an", "in", "and"))
        if stranger or subject or rate or place in people:
            yield " ".join([first, *rest])


def _sign(sum_: str, story: dict[str, list[str]], people: dict[str, str], verb: str) -> str:
    """`3 for ale` and `give 3` could go either way."""
    told = {word.lower() for words in story.values() for word in words}
    if sum_[0] in "+-−–":
        return "+" if sum_[0] == "+" else "-"
    if verb == "gives" and "to" not in people and story.get("to", [""])[0] not in _ARTICLES:
        return ""
    if verb or "to" in people or "to" in story or "from" in people:
        return _SIGNS.get(verb, "-")
    return "+" if not story or "from" in story or told & _INCOME else ""


def _pieces(
    typed: str, are_people: Callable[[str], bool], currency: tuple[str, ...]
) -> Iterator[tuple[str, str]]:
    """Each sum, list of people or other word, with its kind."""
    typed = _THE_PARTY.sub("everyone", typed)
    typed = re.sub(r"(?i)\b(from|to) each(?: player)?(?=$| for )", r"each \1 party", typed)
    words = re.sub(r"(?<!\S)([-+−–]) (?=\d)", r"\1", typed.replace(" to split", " split")).split()
    if len(words) > _MOST_WORDS:
        return
    while words:
        for size in range(min(len(words), _LONGEST_NAMES), 0, -1):
            piece = " ".join(words[:size]).strip(",.:!()")
            if read_money(piece, *currency) or (size == 1 and read_money(f"{piece} coins")):
                kind = "sum"
            elif size == 1 and (known := _WORD.fullmatch(piece)):
                kind = str(known.lastgroup)
            elif piece.lower() not in (*_ARTICLES, "of") and are_people(piece):
                kind = "people"
            elif size == 1:
                kind = "theirs" if piece[-2:] in ("'s", "’s") and are_people(piece[:-2]) else ""
            else:
                continue
            yield kind, piece
            del words[:size]
            break
