"""A check in one line, which saves a phone from picking options: `Stealth +2 vs Guard`."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from itertools import islice
from typing import Any, TypeAlias

from rules.names import MAX_NAME, MAX_TYPED, check_length, exact, starting_with
from rules.quantities import is_a_unit
from rules.refusal import Misspelt, Refusal, Unclear
from rules.roll_terms import A_TERM, FIRST_TERM, HOW_HARD, find_secrecy
from rules.short_forms import in_either_form

Test: TypeAlias = Callable[[str], object]

_LONGEST_CHECK = 6  # words, in a score and its terms
_MODIFIER = re.compile(r"(?<=\S)(?: ?(?<!\d)\+|(?<=\d)\+| -|(?<!\d)-) ?\d{1,2}(?=,? |$)")
_BEFORE_MODIFIER = re.compile(r" (?:at|with)(?: an?)?(?= [-+]\d)", re.IGNORECASE)
_SCALED = re.compile(r"(.+?) ?(?:[x×*]|([/÷])) ?([1-9]\d?)(?!\w)", re.IGNORECASE)
_PLUS = re.compile(r"^| ?\+ ?| plus | ")
_WORD_END = re.compile(r"(?<=[^\W\d]|\))(?!\w)")
_SAVE = re.compile(r"(.+?) sav(?:e|ing throw)\b", re.IGNORECASE)
_ONLY_SAVE = re.compile(r" sav(?:e|ing throw)", re.IGNORECASE)
_EDGE = re.compile(
    r",? (?:with |at )?(?:(dis)(?:adv(?:antage)?)?|adv(?:antage)?|\[(?:\+|(-))\])(?=[ ,]|$)",
    re.IGNORECASE,
)
_TENS_DICE = re.compile(
    r",? (?:with |\+)?(?:(?:an?|1|one) |(2|two) )?(?:(bonus)|penalty)(?: di(?:c?e))?$",
    re.IGNORECASE,
)
_PERCENTILE = re.compile(r"\b1?d(?:100|%)(?!\w)", re.IGNORECASE)
_DICE = re.compile(r"\d*d\d+\S* [a-z]", re.IGNORECASE)
_OR = re.compile(r",? or |, ", re.IGNORECASE)
_MODIFIERS = re.compile(r"[-+] ?\d\d?\b|\+")
_MORE_DICE = re.compile(r"(?<=[-+]\d) ?(?:d|die|dice)\b", re.IGNORECASE)
_TARGET = re.compile(r",? (?:(?P<on>on)|vs\.?|versus|against) (?P<whom>.+)", re.IGNORECASE)
_TERM_AFTER_TARGET = re.compile(  # on Tom, dc 10
    rf"( on [^,]+?),?( (?:(?:dc|tn|difficulty):? ?\d{{1,3}}|(?:very )?(?:{HOW_HARD})))$",
    re.IGNORECASE,
)
_PURPOSE = re.compile(
    r"[,:]? (?:to|if|whether|for(?= (?:the|any) )|(?P<after_dc>for|cast(?:ing)?|vs|against)"
    r"|about|because|the|an?|him|her|them|up|down|into|through|past|across|along|behind"
    r"|(?:by|on|in|at|with|from|over|under)(?= (?:the|an?|my|his|her|their|this|that) )"
    r"|(?P<or_else>or)(?= \w+ \w)"
    r"|(?P<deed>(?!(?:on|or|and)\b)[a-z]+)(?= (?:the|an?|my|his|her|him|them|us|our)\b)"
    r"|(?P<asks>wh(?:at|o|ere|y)|how|is|are|can|do|does|did|any(?:one|thing)?))\b(?=.)"
    # What is at stake, or where a pool's extra die came from
    r"|[,:]? \(?(?:controlled|risky|desperate)\b|(?<=\dd),? \(?(?:assist|push|devil|from|help)"
    r"|(?<=[-+]\d),? (?!(?:on|or|d|die|dice)\b)(?P<reason>[a-z]+)",  # +2 lockpicks
    re.IGNORECASE,
)
_ANY_STORY = re.compile(
    r"(?:,? (?=[a-z'’]+,? [a-z])|(?<=\d),? |(?<=[a-z]), )"
    rf"(?!(?:on|or|and|but|with|without|using|save|saving|die|dice|{HOW_HARD})\b)"
    r"(?=(?P<deed>[a-z'’]+))",
    re.IGNORECASE,
)
_DC = re.compile(r",? (?:dc|tn|diff|difficulty|vs):? ?\d{1,3}$", re.IGNORECASE)
_LAST_TERM = re.compile(
    rf"{_DC.pattern}|,? [-+]\d\d?(?=$| (?:for|from|because) (?!each|every))"
    rf"|, [-+]\d\d?(?= [a-z]+$)|, (?:very )?(?:{HOW_HARD})$",
    re.IGNORECASE,
)
_AFTER_SCORE = re.compile(
    rf" (?:check|roll|test|save|\d{{1,2}}|(?:very )?(?:{HOW_HARD}))$", re.IGNORECASE
)
_BONUS_DICE = re.compile(r" ?[-+] ?\d?d\d\d?\b", re.IGNORECASE)
_HELPED = re.compile(r"\b(?:help(?:s|ing|ed)|assist\w*|push\w* myself|bargain)\b", re.IGNORECASE)
_ALSO_ROLLED = re.compile(r"\b(?:using|with|then) (?:my )?(\w+)", re.IGNORECASE)
_WRITTEN = {"modifier": " {:+}", "difficulty": " at {}", "against": " vs {}", "on": " on {}"}
_A_THING = re.compile(r"(?:the|an?) [a-z ]+$")
_NUMBERED = re.compile(r"\b([^\W\d]+) \d+\b")  # Guard 2
_AROUND = re.compile(
    r"^(?:(?:at|difficulty|diff|dc|tn|dr|dv)(?![a-z]):? ?)+|[()]|(?<=\d)\+$", re.IGNORECASE
)


def read_check(
    typed: str,
    given: Mapping[str, Any],
    is_score: Test,
    is_difficulty: Test,
    *,
    in_dice: bool = False,
    is_someone: Test = lambda _words: False,
) -> dict[str, Any]:
    """`what`, with any `difficulty`, `modifier`, `against` or `on` that was typed after it.

    `given` holds the options that were named. A score's whole name is never taken apart.
    Where a score is counted `in_dice`, `+1d` is a modifier. A name needs no `on` before it.
    """
    check_length(typed)
    if is_score(typed):
        return {}
    parts: dict[str, Any] = {}
    what = " ".join(typed.replace("−", "-").replace("–", "-").split())
    what = _BEFORE_MODIFIER.sub("", what)
    if in_dice:
        what = _MORE_DICE.sub("", what)
    if modifiers := _MODIFIER.findall(what):
        parts["modifier"] = sum(int(each.replace(" ", "")) for each in modifiers)
        what = _MODIFIER.sub("", what).rstrip(",")

    def difficulty(words: str) -> str | None:
        words = _AROUND.sub("", words)
        return words if words.isdecimal() or is_difficulty(words) else None

    what = _TERM_AFTER_TARGET.sub(r"\2\1", what)
    gaps = [gap.start() for gap in re.finditer(",? |$", what)]
    named = max((gap for gap in gaps if is_score(what[:gap])), default=1)
    # The name of a skill that is not listed may end at any word.
    tails = (what[gap:].strip() for gap in ([named] if named > 1 else gaps))
    if found := _TARGET.search(what, named):
        what, level = what[: found.start()], difficulty(found["whom"])
        option = "difficulty" if level else "on" if found["on"] else "against"
        a_thing = option == "on" and _A_THING.match(found["whom"]) and named == 1
        if not a_thing or is_someone(found["whom"].partition(" ")[2]):
            parts[option] = level or found["whom"]
    elif whom := next((it for it in tails if it and not difficulty(it) and is_someone(it)), ""):
        what, parts["on"] = what.removesuffix(whom).rstrip().removesuffix(" the"), whom
    for gap in () if "difficulty" in parts else gaps:
        # After other words, a bare number may be theirs, as in `Heal to revive Guard 3`.
        tail = what[gap:].lstrip(", ")
        storied = tail.isdecimal() and (gap > named > 1 or what.count(" ", named, gap) > 2)
        if gap >= named and not storied and (level := difficulty(tail)):
            what, parts["difficulty"] = what[:gap], level
            break
    what = what[:named] if named > 1 and _ONLY_SAVE.fullmatch(what, named) else what
    paired = what.endswith(")")  # a new skill, with its ability in brackets
    if 1 < named < len(what) and not paired:
        raise _left_over(typed, what, named, parts, is_score, difficulty)
    if twice := [name for name in parts if given.get(name)]:
        raise Refusal(f"“{twice[0]}” is given twice. Put only a name in “what”.")
    return parts | {"what": what}


def _left_over(
    typed: str, what: str, named: int, parts: Mapping[str, Any], is_score: Test, difficulty: Test
) -> Unclear:
    """The question about words after a score. Each answer keeps the terms that were read."""
    term = None if "difficulty" in parts else FIRST_TERM.match(what, named)
    if term and what[term.end() :][:1] in ", " and (level := difficulty(term[0].lstrip(", "))):
        what, parts = what[:named] + what[term.end() :], {**parts, "difficulty": level}
    score, rest = what[:named], what[named:].lstrip(", ")
    ask = f"“{rest}” is not a difficulty or a modifier. Roll {score}?"
    ways = [score, *filter(is_score, _ALSO_ROLLED.findall(rest))]
    if _HELPED.search(rest) and "modifier" not in parts:
        ways += [f"{score} +1", f"{score} +2"]
    if all(map(is_score, either := _OR.split(what))):
        ask, ways = "Roll which?", either
    if what in typed:
        return Unclear(ask, what, ways)
    terms = "".join(_WRITTEN[name].format(value) for name, value in parts.items())
    return Unclear(ask, typed, [each + terms for each in ways])


def split_purpose(
    typed: str, is_score: Test, is_someone: Test = lambda _words: False, *, marked: bool = False
) -> tuple[str, str]:
    """`Fitness +1 to hold his drink` as the check, and the words that only say what it is for.

    Unless they must be `marked` by a word such as “to”, any few words after the score will do.
    """
    line = _BEFORE_MODIFIER.sub("", typed) if len(typed) <= MAX_TYPED else ""
    unmarked = [] if marked else list(islice(_ANY_STORY.finditer(line), _LONGEST_CHECK))[::-1]
    for gap in (*_PURPOSE.finditer(line), *unmarked):
        check, purpose = line[: gap.start()], line[gap.start() :].lstrip(",: ")
        found = defaultdict(str, gap.groupdict(""))
        if found["after_dc"] and not (_DC.search(check) or re.search(r" \d+$", check)):
            continue  # without one, it may name an opponent or a player
        name, _, number = check.rpartition(" ")
        if number.isdecimal() and is_a_unit(purpose.partition(" ")[0]) and is_score(name):
            return (typed, "") if A_TERM.search(purpose) else (name, f"{number} {purpose}")
        others = [found["deed"] or found["reason"], *_ALSO_ROLLED.findall(purpose)]
        if any(len(word) > 2 + (word == found["deed"]) and is_score(word) for word in others):
            continue  # “Strength climb the wall” may be a roll of either
        if found["or_else"] and any(is_score(word) for word in purpose.split()[1:3]):
            continue  # a choice of scores, and not what a failure costs
        score = _EDGE.sub("", _BONUS_DICE.sub("", _DC.sub("", check)))
        score = _MODIFIER.sub("", _MORE_DICE.sub("", score))
        score = score if is_score(score) else _AFTER_SCORE.sub("", score)  # Con save 11
        added = [each.strip() for each in _AFTER_SCORE.sub("", score).split("+")]
        known = is_score(score) or all(each and is_score(each) for each in added)
        if (edge := _EDGE.search(purpose)) and edge.end() == len(purpose):
            check, purpose = check + edge[0], purpose[: edge.start()]
        while term := _LAST_TERM.search(purpose):
            check, purpose = check + term[0], purpose[: term.start()] + purpose[term.end() :]
        if _HELPED.search(purpose) and not re.search(r"[-+] ?\d", check):
            continue  # it may be meant to add something
        question = found["asks"] and purpose.endswith("?")
        unnumbered = _NUMBERED.sub(lambda it: it[1] if is_someone(it[0]) else it[0], purpose)
        if (question or known) and not A_TERM.search(unnumbered, len(found["after_dc"])):
            return (typed, "") if is_score(typed) else (check, purpose)
    return typed, ""


def split_secrecy(typed: str, scores: Collection[str]) -> tuple[str, str | None]:
    """`Stealth secret` as the check, and its visibility. Within a story, it is asked about."""
    if not (found := find_secrecy(typed)) or not found.rest:
        return typed, None
    if any(find_secrecy(it) for it in named_within(typed, partial(exact, names=scores))):
        return typed, None  # Hidden Lore
    story = " " in found.rest and (_PURPOSE.search(found.rest) or _DICE.match(found.rest))
    if (found.last and found.plain) or not (story or "hidden" in typed.lower()):
        return found.rest, found.secrecy
    ways = {f"Roll it {found.secrecy}": f"{found.rest}, {found.secrecy}"}
    ways["Roll in the open"] = found.rest
    raise Misspelt(f"Is the roll {found.secrecy}?", typed, 0, len(typed), typed, ways)


def move_in(typed: str, check: str) -> str:
    """The words around a check's score and modifiers: Defy Danger, of `Defy Danger with Dex +1`."""
    score = _MODIFIERS.sub("", check).split()
    words = [it for it in _MODIFIERS.sub(" ", typed).split() if not in_either_form(it, score)]
    return re.sub(r"(?i)^roll |,? (?:with|using|roll)$|^roll$", "", " ".join(words)).strip(" ,:")


def with_best(typed: str, scores: Mapping[str, int]) -> str:
    """`Spot or Listen +10`, with only the higher of those scores."""
    check_length(typed)
    for end in reversed([gap.start() for gap in re.finditer(r"\b(?!\w)", typed)]):
        if " or " not in typed[:end].lower() or in_either_form(typed[:end], scores):
            break
        named = [in_either_form(each, scores) or "" for each in _OR.split(typed[:end])]
        if all(named):
            return max(named, key=scores.__getitem__) + typed[end:]
    return typed


def scaled(typed: str, scores: Mapping[str, int]) -> dict[str, int]:
    """The score that a line begins with, if it is one such as `POW x5` or `Listen/2`."""
    found = _SCALED.match(typed)
    if not found or not (name := in_either_form(found[1], scores)):
        return {}
    score, by = scores[name], int(found[3])
    return {found[0]: score // by if found[2] else score * by} if found[0] not in scores else {}


def summed(
    typed: str, scores: Mapping[str, int], *, spaced: bool = False
) -> tuple[str, dict[str, int]]:
    """A line that begins `Dex+Brawl`, with those names in full, and their sum as one score.

    If they may be `spaced`, as a pool's are, they need no plus between them.
    """
    added: list[str] = []
    end = 0
    while len(added) < 4 and (joint := _PLUS.match(typed, end)):
        found = _score_at(typed[joint.end() :], scores, in_part="+" in typed)
        if not found or (joint[0] == " " and not spaced):
            break
        added, end = [*added, found[1]], joint.end() + len(found[0])
    if len(added) < 2:
        return typed, {}
    name = " + ".join(added)
    return name + typed[end:], {name: sum(scores[each] for each in added)}


def _score_at(typed: str, scores: Mapping[str, int], *, in_part: bool) -> tuple[str, str] | None:
    """The most words at the start that name a score, and its name."""
    for end in reversed([found.end() for found in _WORD_END.finditer(typed[: MAX_NAME + 1])]):
        begun = starting_with(typed[:end], scores) if in_part and end > 2 else []
        if name := in_either_form(typed[:end], scores) or (len(begun) == 1 and begun[0]):
            return typed[:end], name
    return None


def plain_save(typed: str, own: Mapping[str, int]) -> tuple[str, int] | None:
    """The `Dex save` that a line begins with, at the score itself if a sheet has no such save."""
    found = _SAVE.match(typed)
    if not found or in_either_form(found[0], own) or not (name := in_either_form(found[1], own)):
        return None
    return found[0], own[name]


def split_edge(typed: str) -> tuple[str, str | None]:
    """`Stealth adv` as the rest of the line, and advantage or disadvantage."""
    if not (found := _EDGE.search(typed)):
        return typed, None
    return _EDGE.sub("", typed, 1), "disadvantage" if found[1] or found[2] else "advantage"


def split_tens(typed: str, dice: str) -> tuple[str, str]:
    """`Listen bonus die` as the rest of the line, and `dice` with more tens dice for its d100."""
    if not (found := _TENS_DICE.search(typed)) or len(_PERCENTILE.findall(dice)) != 1:
        return typed, dice
    tens = f"{3 if found[1] else 2}d10k{'l' if found[2] else 'h'}1"
    return typed[: found.start()], _PERCENTILE.sub(f"(({tens} - 1) * 10 + d10)", dice)


def named_within(typed: str, is_score: Callable[[str], str | None]) -> list[str]:
    """The scores among other words, as in `Recall Knowledge (Arcana)`."""
    words = re.findall(r"[^\s(),/+]+", typed)[:12]
    runs = (" ".join(words[at : at + n]) for n in (3, 2, 1) for at in range(len(words)))
    return list(dict.fromkeys(filter(None, map(is_score, runs))))


@contextmanager
def respelt(typed: str, line: str) -> Iterator[None]:
    """A doubt about a part of `line` that was not `typed` so is offered as the whole line."""
    try:
        yield
    except Unclear as doubt:
        if doubt.typed in typed or doubt.typed not in line:
            raise
        ways = [line.replace(doubt.typed, each, 1) for each in doubt.candidates]
        raise Unclear(doubt.message, typed, ways) from None


def ask_if_opposed(typed: str, whom: str) -> Misspelt:
    """`Strength on Guard` may be a contest, or only say what the roll is for."""
    name = r"\s+".join(map(re.escape, whom.split()))
    on = re.search(rf"(?:\son)?(?:\sthe)?\s+{name}(?!\w)", typed, re.IGNORECASE)
    start, end = on.span() if on else (0, 0)
    ways = {
        "Opposed": f"{typed[:start]} vs {whom}{typed[end:]}",
        "Not opposed": typed[:start] + typed[end:],
    }
    return Misspelt(f"Does {whom} oppose the roll?", typed, start + 1, end, typed, ways)
