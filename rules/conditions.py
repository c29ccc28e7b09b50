"""Conditions in any game: the names that rules know, how long one lasts, and what it stops.

Neither rulebook has conditions as such, so every effect here is a house rule. Any other name is a
label, which is shown and runs out like the rest.
"""

import re
from typing import Any, TypeVar

from rules import quantities
from rules.clock import MAX_DAYS, PART_CALLED, SECONDS_IN, TIME_OF_DAY, Clock
from rules.names import MAX_TYPED, fold, own_up, tidy
from rules.refusal import Refusal, Unclear
from rules.sheet import ASLEEP, MAX_CONDITIONS, Condition, Sheet, Status

S = TypeVar("S", bound=Sheet[Any])

AIMING, BLINDED, FLED, HELD, IN_COVER = "aiming", "blinded", "fled", "held", "in cover"
PRONE, SPELLBOUND, STUNNED, SURRENDERED = "prone", "spellbound", "stunned", "surrendered"
HOLDS = (HELD, "grabbed", "grappled", "restrained", "entangled", "pinned", "tied up")

# Each known name, and what else people call it.
KNOWN = {
    ASLEEP: ("sleep", "sleeping", "sleeps", "slumber"),
    PRONE: ("knocked down", "lying down", "tripped", "trip"),
    STUNNED: ("stun", "dazed", "daze"),
    HELD: (*HOLDS[1:], "entangle", "hold", "web"),
    IN_COVER: ("cover", "behind cover", "taking cover"),
    SURRENDERED: ("surrender", "surrenders", "yielded"),
    FLED: ("routed", "ran away", "runs away", "flees"),
    SPELLBOUND: ("entranced", "hypnotised", "hypnotized", "mesmerised", "mesmerized"),
    "paralysed": ("paralyzed", "paralysis", "paralyse", "paralyze"),
    "unconscious": ("knocked out", "out cold"),
    BLINDED: ("blind", "blindness"),
    AIMING: ("aim",),
}
# What someone does that ends one.
ENDED_BY = dict.fromkeys(("up", "gets up", "stands", "stands up", "standing"), PRONE)
ENDED_BY |= dict.fromkeys(("awake", "wakes", "wakes up", "woken"), ASLEEP)
RECOVERED = ("cured", "healed", "recovered", "recovers", "better", "fine", "ok", "free", "freed")
HELPLESS = (ASLEEP, SPELLBOUND, "paralysed", "unconscious")
OUT = (SURRENDERED, FLED, *HELPLESS)
POSTURES = (PRONE, IN_COVER, AIMING)  # taken up for a fight, and dropped after it

_MEANS = {other: name for name, others in KNOWN.items() for other in others}
_LEVELLED = re.compile(
    r"(?!.* (?:by|on|to|at|with|from) \D+ \d+$)"  # grappled by Zombie 3
    r"([^(]+?|.+\)) \(?(?:level |lvl )?([0-9]{1,2})\)?"
)
_A_THING = re.compile(
    r":|\bd\d|\dd\d|^(?:an?|level \d|persistent) |\b(?:harm|wound|injury)\b"
    r"|^\w+(?:ed|en) (?:ankle|arm|hand|knee|leg|nose|rib|wrist)s?$"
    r"|'s \w+$|^(?:bless|bane|hex|curse|haste|guidance|inspiration|rage)$"
    r"|(?:insanity|madness|phobia|mania|amnesia|paranoia)\b"
    r"|^(?:(?!in |on |under )\w+ )?\w*"
    r"(?:tion|ness|stroke|itis|fever|disease|plague|fatigue|frostbite|leak)(?: \d| \(|$)|^\d+ "
)
_TURNS = re.compile(r"(?:for )?(?:[0-9]+|[a-z]+) ?(?:turns?|rounds?)|[0-9]+")

_UNTIL = re.compile(r"^(?:until|till?) (?:the )?")
_UNTIMED = re.compile(r"^(?:until|till|while) |\b(?:fight|combat|battle|encounter|scene)$")
_BEFORE_DURATION = re.compile(r"(?<=\S),?(?: for)? \(?", re.IGNORECASE)
_SPAN = re.compile(
    rf"""(?: (?:(?:\d*d)?\d+[ ]? | (?:an?|half[ ]an|one|{"|".join(quantities.COUNTS)})[ ])
    (?:round|rnd|turn|sec(?:ond)?|min(?:ute)?|hour|hr|h|day|week)s? [ ]? )+""",
    re.IGNORECASE | re.VERBOSE,
)


def apart(typed: str) -> list[str]:
    """`prone and stunned` is two conditions, but `cut on arm and leg` is one."""
    parts = re.split(" (?:and|&) ", typed, flags=re.IGNORECASE)
    return (
        parts if all(" " not in (it := read_name(p)[0]) or it in KNOWN for p in parts) else [typed]
    )


def read_name(typed: str, *, own_holds: bool = False) -> tuple[str, int]:
    """The name as it is stored, and any level: `Behind cover 5` is `in cover`, at 5.

    A game with its `own_holds` may tell grappled from restrained, so those keep their names.
    """
    try:
        name = tidy(tidy(typed).lower())
    except ValueError as error:
        raise Refusal(f"That will not do for a condition: {error}.") from error
    levelled = _LEVELLED.fullmatch(name := name.removeprefix("is "))
    name, level = (levelled[1], int(levelled[2])) if levelled else (name, 0)
    if own_holds and name in HOLDS:
        return name, level
    if usual := _MEANS.get(fold(name)):
        own_up(name, usual)
    return usual or name, level


def split_duration(typed: str) -> tuple[str, str] | None:
    """`poisoned for an hour` or `stunned (2 rounds)`, as the condition and how long it lasts."""
    for gap in _BEFORE_DURATION.finditer(typed[:MAX_TYPED]):
        what, lasts = typed[: gap.start()], typed[gap.end() :].removesuffix(")")
        counted = lasts.isdecimal() and "for" in gap[0]
        if counted or _UNTIL.match(lasts.lower()) or _SPAN.fullmatch(lasts):
            return what, lasts
    return None


def read_duration(typed: str, now: Clock | None = None) -> Condition:
    """`3`, `2 rounds`, `1h 30m` or `until morning`. A bare number is of turns."""
    end = _UNTIL.sub("", fold(typed))
    if now and (end in PART_CALLED or (end != fold(typed) and re.fullmatch(TIME_OF_DAY, end))):
        return Condition(seconds=now.until(end).seconds_since(now))
    if end in ("removed", "cured", "healed", "dispelled", "woken", "permanent", "forever"):
        return Condition()
    in_turns = _TURNS.fullmatch(fold(typed))
    if not in_turns and re.search("turn|round", fold(typed)):
        ask = "After how many of their turns does it end? One that is under way counts."
        raise Unclear(ask, typed, ["1 turn", "2 turns", "3 turns"])
    if _UNTIMED.search(fold(typed)):
        ask = "I cannot tell when that will be. A count of turns also ends with the fight."
        raise Unclear(ask, typed, ["until removed", "10 turns", "until morning"])
    length = quantities.read_duration(typed, "turn", round_seconds=1)
    if not 0 < length <= MAX_DAYS * SECONDS_IN["day"]:
        raise Refusal(
            f"It can last up to {MAX_DAYS:,} days, or if you give no time, until removed."
        )
    return Condition(turns=length) if in_turns else Condition(seconds=length)


def label(name: str, condition: Condition) -> str:
    """`prone`, `in cover 5` or `asleep (2 turns)`."""
    named = f"{name} {condition.level}" if condition.level else name
    amount, unit = condition.turns, "turn"
    if seconds := condition.seconds:
        unit = next(u for u, n in SECONDS_IN.items() if seconds >= 2 * n or not seconds % n)
        amount = round(seconds / SECONDS_IN[unit])
    return f"{named} ({amount:,} {unit}{'s' * (amount != 1)})" if amount else named


def is_a_thing(name: str) -> bool:
    """One has sunstroke, but is asleep."""
    return bool(_A_THING.search(name))


def predicate(name: str, *, plural: bool = False, ended: bool = False) -> str:
    """`is asleep`, `have fled`, `no longer has a broken arm`."""
    if is_a_thing(name):
        return f"{'no longer ' * ended}{'have' if plural else 'has'} {name}"
    if ended:
        return f"{'are' if plural else 'is'} no longer {name}"
    verbs = ("has", "have") if name.startswith((FLED, SURRENDERED)) else ("is", "are")
    return f"{verbs[plural]} {name}"


def named_in(words: str) -> str | None:
    """The first known condition that a spell's name or description speaks of."""
    found = (_MEANS.get(word, word) for word in re.findall("[a-z]+", fold(words)))
    return next((name for name in found if name in KNOWN and name not in (AIMING, IN_COVER)), None)


def spell_named_for(spell: str) -> str | None:
    """Sleep and Hold Person are named for a condition. Cure Blindness is not."""
    word = fold(spell).removesuffix(" person")
    return None if " " in word else named_in(word)


def labels(sheet: Sheet[Any]) -> list[str]:
    return [label(name, condition) for name, condition in sheet.conditions.items()]


def given(sheet: S, name: str, condition: Condition | None = None) -> S:
    """The sheet with a condition, which replaces any of that name."""
    if name not in sheet.conditions and len(sheet.conditions) >= MAX_CONDITIONS:
        raise Refusal(f"A character can have {MAX_CONDITIONS} conditions. Remove one first.")
    return sheet.but(conditions={**sheet.conditions, name: condition or Condition()})


def after(sheet: S, seconds: int, turn_seconds: int) -> S:
    """The sheet once so much time has passed, in a game whose turns take `turn_seconds`."""
    left = {}
    for name, it in sheet.conditions.items():
        turns = it.turns and it.turns - seconds // turn_seconds
        time = it.seconds and it.seconds - seconds
        if all(part is None or part > 0 for part in (turns, time)):
            left[name] = it.but(turns=turns, seconds=time)
    ended = sheet.rid_of(*(sheet.conditions.keys() - left.keys()))
    return ended if left == ended.conditions else ended.but(conditions=left)


def after_fight(sheet: S) -> S:
    """Everyone gets up, and what was counted in turns is over."""
    counted = (name for name, it in sheet.conditions.items() if it.turns)
    return sheet.rid_of(*POSTURES, *counted)


def first_of(sheet: Sheet[Any], *names: str) -> str | None:
    return next((name for name in names if name in sheet.conditions), None)


def stops_acting(sheet: Sheet[Any]) -> str | None:
    """The condition that costs this character their turn, if any."""
    return first_of(sheet, *OUT, STUNNED)


def stops_defending(sheet: Sheet[Any]) -> str | None:
    return first_of(sheet, *HELPLESS, SURRENDERED, *HOLDS)


def stops_moving(sheet: Sheet[Any]) -> str | None:
    return stops_acting(sheet) or first_of(sheet, *HOLDS)


def is_fighting(sheet: Sheet[Any]) -> bool:
    """Whether this character still counts for their side. The stunned and the held do."""
    return sheet.status is Status.OK and not first_of(sheet, *OUT)
