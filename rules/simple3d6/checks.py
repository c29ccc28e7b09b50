"""Resolution: 3d6, equal to or under a target."""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import product

from rules.dice.enumeration import chance, outcomes
from rules.dice.source import Dice
from rules.names import exact, fold, listed, matching, pick
from rules.refusal import Refusal, Unclear
from rules.remarks import remark
from rules.score_line import MAX_SCORE
from rules.sheet import Modifier
from rules.simple3d6.content import Content
from rules.simple3d6.scores import SKILLS, SYNONYMS, Trait, doublings
from rules.simple3d6.sheet import Sheet3d6, Skill
from rules.simple3d6.switches import Switches

_DARK = re.compile(
    r",?(?: (?:in|into|the|is|it|it['’]?s|pitch|total)){1,4} dark(?:ness)?\b", re.IGNORECASE
)
DIFFICULTIES = {"Simple": 0, "Average": -3, "Challenging": -6, "Difficult": -9}
# The book's table misprints Difficult as “Difficulty”.
_ALSO_RATED = {
    "Simple": ("easy",),
    "Average": ("medium", "normal", "moderate"),
    "Challenging": ("hard", "tough"),
    "Difficult": ("difficulty", "hard", "tough", "very hard"),
}
_BY = re.compile(r"(?:(harder)|easier) by (?=\d)")
# House rule: what resists each of these in a contest. Anything else meets itself.
_RESISTED_BY = {"Act": "Perception", "Charisma": "Willpower", "Lead": "Willpower"}
POINT_BLANK = 10
LEARNING_TARGET = 9
_LOWEST, _HIGHEST = 3, 18


@dataclass(frozen=True, slots=True)
class Attempt:
    """A roll that is ready to be made.

    `scores` come from the sheet and `modifiers` from the situation. A roll of `sure` or less
    succeeds whatever the target.
    """

    name: str
    scores: tuple[Modifier, ...]
    modifiers: tuple[Modifier, ...] = ()
    sure: int = 0

    @property
    def target(self) -> int:
        return sum(step.amount for step in self.scores + self.modifiers)

    @property
    def needed(self) -> int:
        """The highest roll that succeeds."""
        return max(self.target, self.sure) if self.sure >= _LOWEST else self.target

    @property
    def chance(self) -> Fraction:
        return _chance(min(max(self.needed, _LOWEST - 1), _HIGHEST))

    def modified(self, *modifiers: Modifier) -> "Attempt":
        felt = tuple(modifier for modifier in modifiers if modifier.amount)
        return Attempt(self.name, self.scores, self.modifiers + felt, self.sure)

    def roll(self, dice: Dice) -> "Check":
        return Check(self, tuple(dice.pool(3, 6)))


@dataclass(frozen=True, slots=True)
class Check:
    attempt: Attempt
    faces: tuple[int, ...]

    @property
    def total(self) -> int:
        return sum(self.faces)

    @property
    def margin(self) -> int:
        return self.attempt.needed - self.total

    @property
    def success(self) -> bool:
        return self.margin >= 0

    @property
    def automatic(self) -> bool:
        """Skills: whether only the skill's threshold saved the roll."""
        return self.success and self.total > self.attempt.target

    @property
    def is_learning_experience(self) -> bool:
        """Experience: a success against a target under ten. The GM judges the stakes."""
        return self.success and self.attempt.target <= LEARNING_TARGET


@cache
def _chance(target: int) -> Fraction:
    attempt = Attempt("", (Modifier("", target),))
    return chance(lambda dice: attempt.roll(dice).success)


def skill_of(sheet: Sheet3d6, name: str, content: Content | None = None) -> Skill:
    """The sheet's record of a skill, or a blank one if the character is untrained."""
    if name in sheet.skills:
        return sheet.skills[name]
    return Skill(characteristic=(content.all_skills() if content else SKILLS)[name])


def written_score(sheet: Sheet3d6, name: str, content: Content) -> int:
    """A characteristic, or a skill's level, before armour or any power changes it."""
    if name in sheet.characteristics:
        return sheet.characteristics[name]
    return skill_of(sheet, name, content).level


def score_names(sheet: Sheet3d6, content: Content) -> list[str]:
    """Everything that can be rolled: trained skills, characteristics, then the other skills."""
    own = [*sheet.skills, *sheet.characteristics]
    taken = set(map(fold, own))
    return own + [name for name in content.all_skills() if fold(name) not in taken]


def find_score(typed: str, sheet: Sheet3d6, content: Content) -> str:
    names = score_names(sheet, content)
    if not matching(typed, names) and (lacking := exact(typed, content.all_characteristics())):
        raise Refusal(
            f"This character has no {lacking}. If it is in use, /character edit rolls it."
        )
    hint = f"Name a characteristic, or a skill: {listed(list(content.all_skills()), 'or')}."
    try:
        return pick(typed, names, "skill or characteristic", hint, SYNONYMS)
    except Unclear:
        raise
    except Refusal as unknown:
        words = fold(typed).split()  # “pick lock” is in Lockpicking
        within = [name for name in names if words[1:] and all(it in fold(name) for it in words)]
        raise Unclear(str(unknown), typed, within or list(sheet.characteristics)) from None


def attempt(sheet: Sheet3d6, name: str, switches: Switches, content: Content) -> Attempt:
    """Resolution: a characteristic, or a skill added to its characteristic.

    Ride: in the saddle, Fight and Shoot count for no more than Ride.
    """
    if name in sheet.characteristics:
        return Attempt(name, (Modifier(name, sheet.score(name)),))
    characteristic = skill_of(sheet, name, content).characteristic
    level = Modifier(name, sheet.level(name))
    if sheet.mounted and name in ("Fight", "Shoot") and sheet.level("Ride") < level.amount:
        level = Modifier(f"{name}, held to Ride", sheet.level("Ride"))
    scores = (Modifier(characteristic, sheet.score(characteristic)), level)
    return Attempt(name, scores, sure=level.amount if switches.automatic_success else 0)


def read_difficulty(typed: str) -> Modifier:
    """One of the book's four difficulties, or a number to add to the target."""
    signed = _BY.sub(lambda by: "-" if by[1] else "+", " ".join(typed.lower().split()))
    number = signed.replace("−", "-").replace("–", "-").replace(" ", "")
    unsigned = number[1:] if number.startswith(("+", "-")) else number
    if unsigned.isdecimal():
        if len(unsigned) > len(str(MAX_SCORE)):
            raise Refusal(f"A difficulty runs from -{MAX_SCORE} to +{MAX_SCORE}.")
        if typed.isdecimal() and int(typed):
            by = int(typed)
            remark(f"Read “{by}” as easier by {by}. For harder, write -{by}.", f"difficulty +{by}")
        return Modifier("difficulty", int(number))
    hint = "Use Simple, Average, Challenging, Difficult, or a number such as -2."
    try:
        name = pick(typed, DIFFICULTIES, "difficulty", hint, _ALSO_RATED)
    except Unclear:
        raise
    except Refusal as unknown:
        raise Unclear(str(unknown), typed, list(DIFFICULTIES)) from unknown
    if not DIFFICULTIES[name]:  # so the working will not show it
        remark(f"“{typed}” is {name}, which adds nothing.")
    return Modifier(name, DIFFICULTIES[name])


def is_difficulty(typed: str) -> bool:
    return bool(matching(typed, DIFFICULTIES, _ALSO_RATED) or _BY.match(fold(typed)))


def range_penalty(spaces: int) -> int:
    """Range Penalties: none out to ten spaces, then −1 for each doubling."""
    return -doublings(POINT_BLANK, spaces)


def without_darkness(typed: str) -> str:
    """`Watch in the dark` as `Watch`."""
    return _DARK.sub("", typed)


def darkness(sheet: Sheet3d6, switches: Switches) -> Modifier:
    """Night Vision cancels a penalty that the book never gives, so the table sets it."""
    return Modifier("darkness", 0 if Trait.NIGHT_VISION in sheet.traits else -switches.darkness)


@dataclass(frozen=True, slots=True)
class Spotting:
    """`watch` is not rolled if the hider gave themselves away."""

    sneak: Check
    watch: Check | None

    @property
    def seen(self) -> bool:
        return self.watch is None or self.watch.success


def spot(sneak: Attempt, watch: Attempt, dice: Dice) -> Spotting:
    """Spotting. The book gives Sneak no part in it, so by house rule the hider must pass first."""
    hiding = sneak.roll(dice)
    return Spotting(hiding, watch.roll(dice) if hiding.success else None)


@dataclass(frozen=True, slots=True)
class Contest:
    """House rule: both sides roll, and the better margin wins. Whoever began it wins a tie."""

    own: Check
    theirs: Check

    @property
    def margin(self) -> int:
        return self.own.margin - self.theirs.margin

    @property
    def chance(self) -> Fraction:
        lead = self.own.attempt.needed - self.theirs.attempt.needed
        pairs = product(_totals().items(), repeat=2)
        return sum((p * q for (own, p), (theirs, q) in pairs if own - theirs <= lead), Fraction(0))


@cache
def _totals() -> dict[int, Fraction]:
    return outcomes(lambda dice: sum(dice.pool(3, 6)))


def resisted_by(own: Attempt, rival: Sheet3d6, content: Content) -> str:
    """A skill that only one side has heard of meets its characteristic."""
    name = _RESISTED_BY.get(own.name, own.name)
    return name if name in score_names(rival, content) else own.scores[0].reason
