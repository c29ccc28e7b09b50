"""Counters in any game: ammunition, stress, an alarm. Each runs from 0 to its maximum, if any."""

import re
from collections.abc import Collection

from rules.freeform.shorthand import EMPTYING, FILLING, SPENT
from rules.names import fold
from rules.pasted import DASHES
from rules.refusal import MissingOption, Refusal
from rules.sheet import MAX_COUNT, Counter
from rules.short_forms import in_either_form
from rules.steps import DOWN, UP, step_at

_NUMBER = r"([0-9]{1,3}(?:,[0-9]{3})+|[0-9]{1,12})"
_VALUE = re.compile(rf"([-+]?) ?{_NUMBER}(?: ?(?:/|of|out of) ?{_NUMBER})?")
_BOTH = re.compile(
    rf"(.+?) ({_VALUE.pattern}|full|remove|[0-9]{{1,2}}[- ](?:clock|segments?(?: clock)?))",
    re.IGNORECASE,
)
_WHOLLY = "clear|empty|fill|remove|delete"
_WORD_FIRST = re.compile(rf"(?P<word>{_WHOLLY}) (?:(?:the|my|all) )?(?P<name>.+)", re.IGNORECASE)
_WORD_LAST = re.compile(rf"(?P<name>.+) (?P<word>{_WHOLLY})", re.IGNORECASE)
_AND_MORE = re.compile(rf"(.+?) ({_VALUE.pattern}) (?:to |for )?(?P<rest>[^\W\d]\D*)")
_VERB_LAST = re.compile(rf"(.+) ({UP}|{DOWN})", re.IGNORECASE)
_STARTING = re.compile(r"^(?:add|create) (?:an? )?(?=[^\W\d])", re.IGNORECASE)
_CLOCK = re.compile(  # `8 segment clock Revenge` or `clock Ritual 6`
    r"(?:an? )?(?:(?P<size>\d\d?)[- ](?:(?:segment|step|part|tick)s? )?)?clock:? (?!tower)"
    r"(?:for |called )?(?P<name>[^\W\d]\D*?)(?(size)| (?P<last>\d\d?)(?: segments)?)",
    re.IGNORECASE,
)
_IN_WORDS = (
    (re.compile(r"^([0-9]{1,2})[- ]?(?:clock|segments?(?: clock)?)$"), r"0/\1"),
    (re.compile(r"^(?:(?:up |down |back )?to|now) "), ""),
    (re.compile(r"^(tick|mark|up|down)$"), r"\1 1"),
    (re.compile(rf"^(?:{UP}|take) (?:by )?|^\+?(?=[0-9]+ ticks?$)"), "+"),
    (re.compile(rf"^(?:{DOWN}) (?:by )?"), "-"),
    (re.compile(r" ticks?$"), ""),
    (re.compile(r"^(?:clear|empty)$"), "0"),
)
_LONGEST_BAR = 12


def name_and_value(typed: str, held: Collection[str]) -> tuple[str, str] | None:
    """`Arrows 12/30` typed as one option, or for a counter that is `held`, `take 2 stress`."""
    plain = typed.translate(DASHES)
    whole = _WORD_FIRST.fullmatch(plain) or _WORD_LAST.fullmatch(plain)
    if whole and (name := held_as(whole["name"], held)):
        return name, whole["word"]
    step = step_at(plain)
    if step and step.written == plain and held_as(step.name, held):
        if step.takes and fold(step.name) not in FILLING:
            return None  # arrows may be taken from the quiver, or from the floor
        if step.verb.startswith("mark") and fold(step.name) in SPENT + EMPTYING:
            return None
        if step.number or step.verb in ("tick", "mark", "up", "down"):
            return held_as(step.name, held) or step.name, step.value
    both, clock = _BOTH.fullmatch(plain), _CLOCK.fullmatch(_STARTING.sub("", plain))
    if clock and not any(
        in_either_form(it, held) for it in (clock["name"], both[1] if both else "")
    ):
        return clock["name"], f"0/{clock['size'] or clock['last']}"
    if not both:
        return None
    stepped = _VERB_LAST.fullmatch(both[1])  # vault tick 2
    if stepped and (name := held_as(stepped[1], held)):
        return name, f"{stepped[2]} {both[2]}"
    name = in_either_form(both[1], held) or _STARTING.sub("", both[1])
    adds = plain.lower().startswith("add ") and name != in_either_form(both[1], held)
    return name, f"+{both[2]}" if adds and both[2].isdecimal() else both[2]


def held_as(typed: str, held: Collection[str]) -> str | None:
    """The counter of that name, or the only one that has those words in its name."""
    partly = [name for name in held if f" {fold(typed)} " in f" {fold(name)} "]
    return in_either_form(typed, held) or (partly[0] if len(partly) == 1 else None)


def with_words_after(typed: str) -> tuple[str, str, str] | None:
    """`XP +1 party` or `Torch 60 minutes`, as a name, a value and the rest."""
    found = _AND_MORE.fullmatch(typed.translate(DASHES))
    return (found[1], found[2], found["rest"]) if found else None


def is_step(typed: str, signs: str = "+-") -> bool:
    return _in_figures(typed).startswith(tuple(signs))


def _in_figures(typed: str) -> str:
    words = fold(typed).translate(DASHES)
    for pattern, figures in _IN_WORDS:
        words = pattern.sub(figures, words)
    return words


def changed(name: str, counter: Counter | None, typed: str) -> Counter | None:
    """After `12/30`, `12`, `+1`, `-3` or `full`. A step stops at either end. `remove` is None."""
    words, most = _in_figures(typed), counter.most if counter else None
    if counter and words in ("remove", "delete"):
        return None
    if most and words in ("full", "fill", "max"):
        return Counter(value=most, most=most)
    found = _VALUE.fullmatch(words)
    if counter is None and not (found and found[1] != "-"):
        raise Refusal(f"There is no counter called {name}. Start it with a value: 12, or 12/30.")
    if not found or (found[1] and found[3]):
        ways = {"−1": "-1", "+1": "+1", "Empty": "0"} | ({"Fill": "full"} if most else {})
        ask = "Give a value like 12/30, 12, +1 or -3; or full, or remove."
        raise MissingOption(ask, "value", ways if found is None else {})
    value = int(found[1] + found[2].replace(",", ""))
    most = int(found[3].replace(",", "")) if found[3] else most
    if found[1]:
        value = min(max(value + (counter.value if counter else 0), 0), most or MAX_COUNT)
    if max(value, most or 0) > MAX_COUNT:
        raise Refusal(f"A counter goes up to {MAX_COUNT:,}.")
    if most and value > most:
        raise Refusal(f"{name} goes up to {most:,}. To raise that, give both: {value}/{value}.")
    return Counter(value=value, most=most or None)


def figure(counter: Counter) -> str:
    """`12`, `12/30`, or for one short enough to be a clock, `●●○○ 2/4`."""
    value, most = counter.value, counter.most
    if most is None:
        return f"{value:,}"
    bar = "●" * value + "○" * (most - value) + " " if most <= _LONGEST_BAR else ""
    return f"{bar}{value:,}/{most:,}"
