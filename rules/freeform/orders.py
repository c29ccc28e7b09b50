"""An edit typed as an order, such as `mark 1 xp`, rewritten as the entries that carry it out."""

import re

from rules.freeform.sheet import FreeSheet
from rules.freeform.sheet_line import MAXIMUM, as_entries, as_written
from rules.freeform.shorthand import EMPTYING, SPENT
from rules.names import exact, find, fold, pick
from rules.refusal import Refusal, Unclear
from rules.score_line import read_things
from rules.short_forms import EXPERIENCE, in_either_form
from rules.steps import Step, step_at

_ADD = re.compile(
    r"^(?:add|new|learn(?:ed|t)?) (?:(?:a )?(?:new )?skill )?(?=[^\W\d]{2})", re.IGNORECASE
)
_SET = re.compile(
    r"(?:set|change|make|update|new|now|my|I'm|I am) (?:my )?(\D+?) (?=[-+]?\d)", re.IGNORECASE
)
_RENAME = re.compile(r"rename ([^,;:]{1,60}) (?:to|as) ([^,;:]{1,60})", re.IGNORECASE)
_LEVEL_UP = re.compile(
    r"^level(?:l?ed)? ?up(?: to(?: level)? (\d\d?))?(?=[,;]|!*$)!*", re.IGNORECASE
)
_REMOVE = re.compile(r"(?:remove|delete|drop) (.+)", re.IGNORECASE)
_CLAUSE = re.compile(r"(.*?)(, | and |[.!]?\Z)", re.DOTALL)
_NEVER_SIGNED = (*EXPERIENCE, "level", "ac", "armor class")
_LONGEST_ORDER = 200


def without_orders(sheet: FreeSheet, typed: str, *, in_dice: bool = False) -> str:
    """`add Knife d6`, `rename Knife to Dirk` or `level up`, as the entries that do it.

    Where scores are counted `in_dice` they have no sign, so `Prowl +1` is a step.
    """
    if (found := _REMOVE.fullmatch(typed)) and not exact(found[1], written := as_entries(sheet)):
        gone = read_things(found[1], lambda name: exact(name, written))
        if len(gone) > 1 and all(in_either_form(name, written) for name in gone):
            return ", ".join(f"{name}: none" for name in gone)
    if found := _RENAME.fullmatch(typed):
        written = as_entries(sheet)
        old = in_either_form(found[1], written) or pick(found[1], written, "entry")
        if in_either_form(found[2], written):
            raise Refusal(f"This sheet has {found[2]} already.")
        return f"{old}: none, {as_written(found[2], written[old])}"
    if found := _LEVEL_UP.match(typed):
        level = find("Level", sheet.scores, {"Lvl": ["Level"], "LV": ["Level"]}) or ""
        if not (level or found[1]):
            raise Unclear("This sheet has no Level. To which?", found[0], ["Level 2", "Level 3"])
        typed = f"{level or 'Level'} {found[1] or sheet.scores[level] + 1}{typed[found.end() :]}"
    if len(typed) <= _LONGEST_ORDER and "\n" not in typed:
        typed = _with_steps(sheet, typed, in_dice=in_dice and "," not in typed)
    return _ADD.sub("", typed)


def _with_steps(sheet: FreeSheet, typed: str, *, in_dice: bool) -> str:
    """Each clause in turn, up to a colon, after which anything may be prose."""
    done, names = "", as_entries(sheet)
    while typed and (clause := _CLAUSE.match(typed)) and ":" not in clause[1]:
        own = exact(re.sub(r" \d+$", "", clause[1]), names)  # a score may be called Take Down
        step = None if own else step_at(typed)
        rest = _CLAUSE.match(typed, len(step.written)) if step else None
        if step and rest and not rest[1] and (entry := _stepped(sheet, step, in_dice=in_dice)):
            done, typed = done + entry + ", " * bool(typed[rest.end() :]), typed[rest.end() :]
        elif not own and (said := _SET.match(clause[1])) and in_either_form(said[1], names):
            done, typed = done + clause[0][said.start(1) :], typed[clause.end() :]
        else:
            done, typed = done + clause[0], typed[clause.end() :]
    return done + typed


def _stepped(sheet: FreeSheet, step: Step, *, in_dice: bool) -> str | None:
    """`mark 1 xp`, `add a dot in Hunt` or `lower Cool by 1`, as the entry that it leaves."""
    if not (step.verb or in_dice or fold(step.name) in _NEVER_SIGNED) or "d" in step.number:
        return None
    if not step.number and step.verb.startswith(("add", "remove", "clear", "lose", "drop")):
        return None  # without a number, these may be about the whole entry
    counted = sheet.all_counters()
    known = [*sheet.scores, *counted]
    name = in_either_form(step.name, known) or exact(step.name.removesuffix("s"), known)
    name = name or next((it for it in known if {fold(it), fold(step.name)} <= {*EXPERIENCE}), None)
    if not name and (track := in_either_form(MAXIMUM.sub("", step.name), counted)):
        return f"max {track} {step.value}"
    several = [in_either_form(each, known) for each in step.name.split(" and ")]
    if not name and all(several):
        steps = (_stepped(sheet, step._replace(name=it or ""), in_dice=in_dice) for it in several)
        return ", ".join(filter(None, steps))
    if not step.sign:
        return name and f"{name}: {step.number.lstrip('+')}"
    hurts = step.takes or step.verb.startswith("mark")
    if name and step.verb.startswith("mark") and fold(name) in SPENT:
        ways = [f"{name} {way} {step.number or 1}" for way in ("down", "up")]
        raise Unclear(f"Does {name} go down, or up?", step.written, ways)
    by = int(step.value) * (-1 if hurts and fold(name or "") in EMPTYING else 1)
    if name and name in counted:
        return f"{name}: {max(by, -counted[name].value):+}"
    if name:
        return f"{name}: {max(sheet.scores[name] + by, 0) if in_dice else sheet.scores[name] + by}"
    if by > 0 and (step.in_dots or fold(step.name) == "xp"):
        return f"{step.name}: {by}"
    verb, _, rest = step.written.removeprefix("I ").partition(" ")
    if not (step.verb and step.number and rest.startswith(step.number)) or fold(verb) != step.verb:
        return None
    if hurts or by < 0:
        ways = [f"{verb} {step.number} {each}" for each in list(counted)[:5]]
        raise Unclear(f"This sheet has no {step.name}.", step.written, [*ways, f"{verb}: “{rest}”"])
    things = step.verb.startswith(("add", "gain", "got")) and rest == f"{step.number} {step.name}"
    return rest if things else None  # add 2 daggers
