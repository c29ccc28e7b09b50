"""Telling an NPC's name, scores and arms apart, when they are typed together."""

import re
from functools import partial
from typing import NamedTuple

from bot.core import roster
from bot.core.context import Context
from bot.services.game import table_game
from bot.services.gear import blank_sheet, comes_with_figures
from rules import pasted
from rules.gear_lists import kinds_of
from rules.names import MAX_TYPED, find, fold, matching, singular
from rules.quantities import is_plural, split_quantity
from rules.refusal import Refusal
from rules.score_line import MAX_LISTED, USUAL_SCORES, before_scores, read_list, read_things

_HOLDS = r"(?:(?:armed )?with|wield(?:s|ing)|wear(?:s|ing)|carries|carrying(?= an? )|in|has) "
_ARMED = re.compile(
    r"(.+?)(?:,? (?:(?:armed )?with|wielding|carrying|wearing|in)|,) (?:an? )?(.+)", re.IGNORECASE
)
_SENTENCE_END = re.compile(r"\.(?:\s+|$)")
_ARMS = r"(?:weapons?|attacks?|armou?r|gear|equipment) ?: ?"
_CARRIED = re.compile(rf"{_ARMS}(.+)", re.IGNORECASE)
_PACK = re.compile(r"(?:gear|equipment) ?:", re.IGNORECASE)
_PLAIN_GEAR = re.compile(r"(?!attack)\D+(?<!none)", re.IGNORECASE)
# Where a pasted block, whose lines Discord has joined, goes on to its arms.
_BEFORE_ARMS = re.compile(rf"(?<=[\d)]) (?={_ARMS}|[a-z][a-z ]{{0,30}} \(?\d\d?d\d)", re.IGNORECASE)
_SCORES_THEN_ARMS = re.compile(rf"(.*[a-z]:? ?\d+) (?:{_HOLDS})?(?:an? )?([a-z]\D*)", re.IGNORECASE)
_A_TRIAL = 2000  # making a sheet to try one part on, as bytes of the event loop's allowance
_BEFORE_ITEM = re.compile(rf"(?:^|(?<=, ))(?:and )?{_HOLDS}|(?<= and ){_HOLDS}")


class Parts(NamedTuple):
    stats: list[str]
    gear: list[str]
    notes: list[str]


def has_figures(ctx: Context, name: str) -> bool:
    return comes_with_figures(ctx, table_game(ctx), blank_sheet(ctx), name)


def _is_a_kind(ctx: Context, name: str) -> bool:
    """Of `pistol`, which stands for any of several."""
    gear = table_game(ctx).gear
    arms = list(gear.arms(ctx))
    return bool(kinds_of(name, arms) or matching(name, arms, gear.synonyms))


def score_names(ctx: Context) -> list[str]:
    """Where sheets may hold anything, an NPC's scores are likely to be like the party's."""
    names = list(blank_sheet(ctx).current_scores())
    if table_game(ctx).sheets.entries:
        names += [
            *USUAL_SCORES,
            *(it for pc in roster.party(ctx) for it in pc.sheet.current_scores()),
        ]
    return list(dict.fromkeys(names))


def is_skill(ctx: Context, word: str) -> bool:
    checks = table_game(ctx).sheets.checks(ctx, blank_sheet(ctx))
    return bool(find(word, checks)) or has_figures(ctx, word)


def armed(ctx: Context, typed: str) -> tuple[str, str] | None:
    """`2 guards with spears`, `Ogre, club` or `3 orcs axes`, as who and what each of them holds."""
    who, _, arms = typed.rpartition(" ")
    if found := _ARMED.fullmatch(typed):
        who, arms = found.groups()
    several = is_plural(who) or split_quantity(who)[0] > 1
    if not (found or (is_plural(who) and not is_plural(who.rpartition(" ")[0]) and arms.islower())):
        return None
    if several and re.search(r" and (?:an?|the|their|\d+) ", arms):
        return None  # `and their leader` is someone else
    things = read_things(arms, partial(has_figures, ctx))
    each = [singular(it) if several and not it[0].isdecimal() else it for it in things]
    if any(has_figures(ctx, it) for it in each[:1]):
        return who, ", ".join(each) if several else arms
    listed = table_game(ctx).gear.arms(ctx)
    if found and not listed and (several or "ing " in typed[len(who) : -len(arms)]):
        return (who, ", ".join(each)) if "," not in typed[: -len(arms)] else None
    return (who, arms) if each and _is_a_kind(ctx, each[0]) else None


def _arms_apart(ctx: Context, part: str) -> tuple[str, ...]:
    """`Str 15 with a mace` is a score and a weapon, and not a kind of mace."""
    found = _SCORES_THEN_ARMS.fullmatch(part) if len(part) <= MAX_TYPED else None
    if found and before_scores(f" {found[1]}", blank_sheet(ctx).current_scores()):
        return found.groups()
    return (part,)


def sorted_out(ctx: Context, typed: str) -> Parts | None:
    """A stat block's scores, its arms, and what the game cannot read. None if that is no help."""
    stats, gear, notes = found = Parts([], [], [])
    line = _BEFORE_ARMS.sub(", ", pasted.as_line(typed))
    parts = read_list(_SENTENCE_END.sub(", ", line))
    if len(parts) > MAX_LISTED:
        return None
    parts = [each for part in parts for each in _arms_apart(ctx, part)]
    in_pack = False  # after `Gear:`, until the next score or heading
    for part in parts:
        in_pack = bool(_PACK.match(part)) or (in_pack and ":" not in part)
        try:
            ctx.spend(_A_TRIAL)
            ctx.spend_on_text(*stats, part)
            table_game(ctx).sheets.npc(ctx, ", ".join([*stats, part]), "")
            stats.append(part)
            in_pack = False
        except Refusal:
            carried = _CARRIED.fullmatch(part)
            thing = carried[1] if carried else part
            plain = _PLAIN_GEAR.fullmatch(part) if carried else in_pack
            held = (
                read_things(without_verbs(part), lambda _name: False)
                if _BEFORE_ITEM.match(part)
                else []
            )
            if held and has_figures(ctx, held[0]):  # has a sword and a key
                gear += held
            elif plain or has_figures(ctx, thing) or _is_a_kind(ctx, thing):
                gear.append(thing)
            elif not carried or fold(thing) != "none":
                notes.append(part)
    return found if (stats or gear) and len(stats) < len(parts) else None


def without_verbs(gear: str) -> str:
    """`wields a sword and wears chain` as a list."""
    return _BEFORE_ITEM.sub("", gear)
