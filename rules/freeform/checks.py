"""The table's formula for a check, filled in with a score and a difficulty."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import partial
from typing import TypeAlias

from rules.check_line import named_within
from rules.dice import formulas
from rules.dice.tree import Chain, Pool, Roll, Term, pools_in
from rules.freeform.bands import Band, read_grades
from rules.freeform.shorthand import LADDER
from rules.freeform.switches import DIFFICULTY, SCORE, Switches, marked, said
from rules.names import exact, fold, pick
from rules.refusal import MissingOption, Misspelt, Refusal, Unclear
from rules.remarks import remark
from rules.roll_terms import A_TERM
from rules.short_forms import in_either_form, speciality_of

_NUMBER = re.compile(
    r"(?:(?:dc|tn):? ?)?([-+]?) ?(\d{1,4})(?: success(?:es)?| hits?)?", re.IGNORECASE
)
_BONUS = re.compile(
    r"(?<=\S) ?(?P<sign>[-+]) ?(?P<count>\d{0,2})d(?P<sides>\d{1,3})\b"
    r"(?: (?!(?:vs|dc|tn|on|at|versus|against)\b)(?P<why>[^\W\d]+)\b)?",
    re.IGNORECASE,
)
_EACH_DIE = re.compile(r"(.*d\d+) ?([<>]=? ?\d+)", re.IGNORECASE)
_HARDER = re.compile(r"(.+?),? \(?(hard|extreme|difficult|half)\)?", re.IGNORECASE)
_LEVEL_FIRST = re.compile(r"^(hard|extreme|difficult|regular) (.+)", re.IGNORECASE)
_STEP = re.compile(r"[-+] ?\d\d?\b")
_ASIDE = re.compile(r"[(\[]|\bon\b", re.IGNORECASE)

# What the skills of d20 games rest on. A death save rests on nothing.
SKILLS = {
    skill: ability
    for ability, skills in {
        "Strength": "Athletics",
        "Dexterity": "Acrobatics, Sleight of Hand, Stealth",
        "Intelligence": "Arcana, History, Investigation, Nature, Religion",
        "Wisdom": "Animal Handling, Insight, Medicine, Perception, Survival",
        "Charisma": "Deception, Intimidation, Performance, Persuasion",
        "": "Death save, Death saving throw",
    }.items()
    for skill in skills.split(", ")
}

Bonus: TypeAlias = tuple[tuple[str, Term], ...]


def check_of(
    switches: Switches,
    scores: Mapping[str, int],
    name: str,
    difficulty: str | None,
    modifier: int = 0,
    bonus: Bonus = (),
) -> Roll:
    """A modifier changes the score, unless that is the size of a die: then it changes the total."""
    target = None
    if switches.has_own_target:
        modifier += _adjustment(switches, difficulty, scores[name] + modifier) if difficulty else 0
    elif typed := difficulty or said(switches.difficulty):
        target = target_of(switches, typed)
    formula, sign = marked(switches.check, 2 if target is None else target), "+-"[modifier < 0]
    on_score = f"@{SCORE}" in formula and not switches.sizes_dice
    if modifier and on_score:
        formula = formula.replace(f"@{SCORE}", f"(@{SCORE} {sign} {abs(modifier)})")
    roll = formulas.filled_in(formula, {**scores, SCORE: scores[name]})
    if said(switches.empty_pool) and not any(pool.count for pool in pools_in(roll.term)):
        roll = replace(roll, term=formulas.sample(switches.empty_pool).term)
    if modifier and not on_score:
        sign = "+-"[(modifier < 0) != formulas.rolls_under(roll)]
        roll = replace(roll, term=Chain(roll.term, ((sign, abs(modifier)),)))
    if bonus:
        roll = replace(roll, term=Chain(roll.term, bonus))
    roll = formulas.renamed(roll, SCORE, name)
    before, *uses = DIFFICULTY.split(switches.check)
    if switches.has_own_target or (uses and target is not None):
        return roll
    if uses and not (uses == [""] and roll.comparison and before.rstrip()[-1] in "<=>≤≥"):
        raise MissingOption("This table's checks need a “difficulty”.", "difficulty", {})
    return formulas.reaching(roll, target)


def vet_check(switches: Switches) -> str | None:
    """A warning about a new formula. `(score)d10>=6` counts dice in Roll20, so it asks."""
    typed, pool, test = switches.check, switches.sample.term, switches.sample.comparison
    if SCORE not in formulas.scores_in(marked(typed)):
        return f"No score changes that roll. To use one, write it as in {typed} + score."
    found = _EACH_DIE.fullmatch(typed) if switches.sizes_pool else None
    if found and test and isinstance(pool, Pool) and test.against in pool.faces:
        dice, target = found[1], found[2].replace(" ", "")
        ways = {"Each die": f"{dice}cs{target}", "Their total": f"{dice}+0{target}"}
        ask = "Is each die compared with that, or their total?"
        raise Misspelt(ask, typed, *found.span(2), typed, ways)
    return None


def ability_for(switches: Switches, skill: str, own: Mapping[str, int]) -> str | None:
    """What stands in for a skill that a sheet leaves out: its speciality, or a d20's ability."""
    if not in_either_form(skill, own) and (speciality := speciality_of(skill, own)):
        return speciality
    if not (usual := exact(skill, SKILLS)) or "d20 +" not in switches.to_hit:
        return None
    written = (fold(name) for name in (*own, *switches.blank_sheet().scores))
    if any(fold(usual) in name and "passive" not in name for name in written):
        return None
    return in_either_form(SKILLS[usual], own) if SKILLS[usual] else ""


def split_bonus(switches: Switches, typed: str) -> tuple[str, Bonus]:
    """`Stealth + 1d4 guidance` as the check, and dice for its total. A pool's own dice join it."""
    if not (found := _BONUS.search(typed.replace("−", "-"))):
        return typed, ()
    before, after = typed[: found.start()], typed[found.end() :]
    if switches.sizes_pool and int(found["sides"]) == len(pools_in(switches.sample.term)[0].faces):
        return f"{before} {found['sign']}{found['count'] or 1}{after}", ()
    if formulas.rolls_under(switches.sample):
        raise Refusal("Here dice cannot be added to a check. Roll them, then give a modifier.")
    if found["why"]:
        remark(f"Read “{found['why']}” as what the d{found['sides']} is for.")
    dice = formulas.sample(f"{found['count']}d{found['sides']}").term
    rest, more = split_bonus(switches, before + after)
    return rest, (("+-"[found["sign"] == "-"], dice), *more)


def level_last(switches: Switches, typed: str) -> str:
    """`hard Listen` as `Listen hard`. Some games halve the score for that, and some subtract."""
    if not switches.has_own_target:
        return typed
    as_typed, typed = typed, _LEVEL_FIRST.sub(r"\2 \1", typed)
    found = _HARDER.fullmatch(typed)
    if found and not exact(found[2], rungs_of(switches)):
        ways = [f"{found[1]}{way}" for way in ("/2", "/5", " -10", " -20", " -30")]
        raise Unclear(f"What does “{found[2]}” do to the score in this game?", as_typed, ways)
    return typed


def grades_of(switches: Switches, score: int, difficulty: str | None = None) -> list[Band]:
    """The degrees of a roll under a score. A difficulty in figures moves them too."""
    if not switches.has_own_target:
        return []
    moved = difficulty and _NUMBER.fullmatch(difficulty.replace("−", "-"))
    return read_grades(switches.outcomes, score + (int(moved[1] + moved[2]) if moved else 0))


def levels_of(switches: Switches, score: int) -> dict[str, int]:
    """What must be rolled under, for each degree that can be asked for."""
    levels = {it.name: it.rung for it in grades_of(switches, score) if it.low < 0}
    usual = (word for word in ("Regular", "Normal") if not exact(word, levels))
    return levels | dict.fromkeys(usual, score) if switches.has_own_target else {}


def rungs_of(switches: Switches) -> dict[str, int]:
    """The lowest total of each outcome. Fate dice also have their ladder's usual words."""
    ladder = LADDER if "df" in switches.check.lower() else ()
    named = {band.name: band.rung for band in switches.bands} | levels_of(switches, 99)
    return {word: at - 2 for at, word in enumerate(ladder) if not exact(word, named)} | named


def target_of(switches: Switches, typed: str) -> int:
    """A number, or the lowest total of an outcome."""
    figure = typed.replace("−", "-").removesuffix(")").rpartition("(")[2]  # as in Hard (+3)
    if number := _NUMBER.fullmatch(figure):
        return int(number[1] + number[2])
    rungs = rungs_of(switches)
    return rungs[pick(typed, rungs, "difficulty", "" if rungs else "Give the total to reach.")]


def _adjustment(switches: Switches, typed: str, score: int) -> int:
    levels = levels_of(switches, score)
    if level := exact(typed, levels):
        return levels[level] - score
    number = _NUMBER.fullmatch(typed.replace("−", "-"))
    if number is None:
        halves = {"Half the score": score // 2 - score, "A fifth": score // 5 - score}
        offered = {label: f"{change:+}" for label, change in halves.items()}
        ask = "Here a difficulty changes the score. Give it like -20 or +10."
        raise MissingOption(ask, "difficulty", offered)
    if not number[1] and int(number[2]):
        ways = [f"-{number[2]}", f"+{number[2]}"]
        raise Unclear(f"Is that harder ({ways[0]}) or easier ({ways[1]})?", typed, ways)
    return int(number[1] + number[2])


def score_of_move(switches: Switches, typed: str, names: Collection[str]) -> tuple[str, str] | None:
    """The one score in `Defy Danger with Dex +1`, and its modifiers. No sheet lists the moves."""
    words, known = _STEP.sub("", typed).strip(), partial(in_either_form, names=names)
    if not (switches.bands and switches.adds_score) or known(words) or _ASIDE.search(words):
        return None
    named = [] if A_TERM.search(words) else named_within(words, known)
    if len(named) != 1 or named_within(words, partial(exact, names=rungs_of(switches))):
        return None
    return named[0], "".join(f" {each}" for each in _STEP.findall(typed))
