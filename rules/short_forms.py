"""Names that sheets write either in full or cut short."""

import re
from collections.abc import Collection
from functools import lru_cache

from rules.names import MAX_NAME, exact, fold

ABILITIES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
EXPERIENCE = ("xp", "exp", "experience", "experience points")

_SAVES = (("fortitude", "fort"), ("reflex", "ref"), ("will",))
_ALIKE = (
    *((name, name[:3]) for name in (*ABILITIES, "sanity")),
    *((*forms, *(f"{form} save" for form in forms)) for forms in _SAVES),
    *(
        [f"{form} {save}" for form in (name, name[:3]) for save in ("save", "saving throw")]
        for name in ABILITIES
    ),
    ("armor class", "ac"),
    ("damage", "dmg"),
    ("damage bonus", "db"),
    ("hit points", "hp"),
    ("magic points", "mp"),
    ("initiative", "init"),
)
OTHER_FORMS = {form: [it for it in forms if it != form] for forms in _ALIKE for form in forms}
TEMPORARY_HP = ("temp hp", "temporary hp", "temp hit points", "temporary hit points", "thp")

WORD_END = re.compile(r"(?<=\S)(?!\w)")
_SHORT = "|".join(name[:3] for name in ABILITIES)
_GLUED = re.compile(rf"\b(?:ac|hp|{_SHORT})(?=[-+]?\d{{1,3}}\b)", re.IGNORECASE)
_BONUS = re.compile(rf"({'|'.join(ABILITIES)}|{_SHORT})(?= ?[-+]\d)", re.IGNORECASE)
_SAVE_LIST = re.compile(
    rf"\b(?:saving throws|saves):? ((?:(?:{_BONUS.pattern}) ?[-+]\d\d?[, ]{{0,2}})+)", re.IGNORECASE
)


def set_apart(block: str) -> str:
    """`AC16` as AC 16, and `Saves: Wis +3` as Wis save +3, which would otherwise replace Wisdom."""
    return _SAVE_LIST.sub(lambda it: _BONUS.sub(r"\1 save", it[1]), _GLUED.sub(r"\g<0> ", block))


def other_forms(name: str) -> list[str]:
    return OTHER_FORMS.get(fold(name), [])


def in_either_form(typed: str, names: Collection[str]) -> str | None:
    """As `exact`, but `AC` also finds Armour Class, and `Dexterity` finds DEX."""
    forms = (typed, *other_forms(typed))
    return next(filter(None, (exact(form, names) for form in forms)), None)


def named_in(typed: str, names: Collection[str]) -> tuple[str, str] | None:
    """The longest name that `typed` begins with, and what follows it. `firebolt` is Fire Bolt."""
    joined = {_run_together(name): name for name in names}
    for end in reversed([found.end() for found in WORD_END.finditer(typed[: MAX_NAME + 1])]):
        if name := in_either_form(typed[:end], names) or joined.get(_run_together(typed[:end])):
            return name, typed[end:]
    return None


@lru_cache(maxsize=4096)
def _run_together(name: str) -> str:
    return fold(name).replace(" ", "").replace("'", "")


def speciality_of(typed: str, names: Collection[str]) -> str | None:
    """The one name that is `Firearms (Handgun)` for Handgun, or the other way round."""
    found = [name for name in names if fold(name).endswith(f" ({fold(typed)})")]
    within = typed.endswith(")") and exact(typed[:-1].partition(" (")[2], names)
    return found[0] if len(found) == 1 else within or None
