"""From what someone typed to rolls that are ready to make: their own, saved or standard."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Annotated, Any

from pydantic import Field

from bot.core import roster
from bot.core.character import AnyCharacter
from bot.core.context import Context
from bot.core.document import Document
from bot.core.text import Text, markdown
from bot.services.dice_working import Plan
from bot.services.game import GAMES
from rules import extras
from rules.check_line import split_tens
from rules.dice.echo import formula
from rules.dice.limits import MAX_LENGTH, MAX_REPEATS, TOO_MANY_ROLLS, check_size
from rules.dice.parser import parse
from rules.dice.scanner import plain_form
from rules.dice.scores import may_name_a_score
from rules.dice.tree import Chain, Pool, Term
from rules.names import MAX_NAME, Name, exact, fold, listed, resembling
from rules.refusal import Misspelt, Refusal, Unclear
from rules.remarks import remark
from rules.short_forms import in_either_form, named_in

MAX_SAVED = 50
WITHOUT_A_GAME = "d20"

_MULTIPLIES = re.compile(r"[*/(]|\bx|times [\dd]|divided")
_EDGE = re.compile(r" (?:with )?(?:dis|(?:dis)?adv(?:antage)?)(?=$|[ ,+-])", re.IGNORECASE)
_FATE = re.compile(r"(?:fate|fudge)(?: dice)?(?= ?(?:[-+]|$))", re.IGNORECASE)
_LONE_DIE = re.compile(r"1?d\d+")
_MORE_DICE = re.compile(r" ?[-+] ?\d*d\d", re.IGNORECASE)
_TO_HIT = re.compile(r"(?i)( ?[-+] ?\d*d\d+)[ \[](?:to hit|(?:for |from )?(?:bless|bane))\]?")
_TO_HIT_FIRST = re.compile(r"([-+]\d\d?)(?: to hit[,;]?|[,;]) (?=\d*d\d)", re.IGNORECASE)
_A_D4 = re.compile(r"( ?[-+] ?1?d4)", re.IGNORECASE)
_BONUS = re.compile(r" ?([-+]) ?(\d{1,3})(?: to hit)?")
_BONUS_FOR = re.compile(r"( ?[-+] ?\d{1,3}) (?!damage|dmg)[^\W\d]\D*", re.IGNORECASE)
_MORE_DAMAGE = re.compile(r" ?[-+] ?(?:\d*d\d|\d{1,3} (?:damage|dmg))", re.IGNORECASE)
_AMOUNT = re.compile(r"([-+] ?|[a-z]+ |)(\d*d\d+(?: ?[-+] ?\d+)?)( [a-z]+|)", re.IGNORECASE)
_POOL = re.compile(
    r"(\d\d?) ?(?:d|die|dice)(?: ?([-+]) ?(\d)(?: ?(?:d|die|dice))?)?(?=$|,? (?:#|[^\W\d]{2}))",
    re.IGNORECASE,
)
_WORDY = re.compile(r"(?!.*(?:(?<![-+])\dd|\dd[\d%f(]|\bd[\d%]|[@{;#]))[^\W\d]{3}.*")


class NotDice(Refusal):
    """Words with no dice among them, which may well name a score."""


class SavedRolls(Document):
    """One user's rolls on this server, or one character's."""

    kind = "saved-rolls"
    undoable = False

    user: int | None = None
    character: int | None = None
    rolls: dict[Name, Annotated[str, Field(max_length=MAX_LENGTH)]] = Field(default_factory=dict)

    @property
    def key(self) -> str:
        return _key(self.user, self.character)


def saved_by(ctx: Context, character: AnyCharacter | None) -> SavedRolls:
    """A character's saved rolls, or with no character this user's own."""
    user, its_id = (None, character.id) if character else (ctx.actor.id, None)
    return ctx.get(SavedRolls, _key(user, its_id)) or SavedRolls(user=user, character=its_id)


def saved_rolls(
    ctx: Context, character: AnyCharacter | None, *, on_sheet: bool = True
) -> dict[str, str]:
    """Dice by name. A character's roll hides one on its sheet, and either hides the user's own."""
    found = dict(saved_by(ctx, character).rolls) if character else {}
    shown = character if on_sheet else None
    written = GAMES[shown.system].sheets.rolls(ctx, shown.sheet) if shown else {}
    for more in (written, saved_by(ctx, None).rolls):
        found |= {name: dice for name, dice in more.items() if exact(name, found) is None}
    return found


def with_extras(ctx: Context, typed: str, character: AnyCharacter | None) -> str:
    """What is typed loosely after a saved roll may add to it. After # it is only a label."""
    loose = ctx.request.loose and "#" not in typed
    return extras.added(typed, saved_rolls(ctx, character)) if loose else typed


def _key(user: int | None, character: int | None) -> str:
    return f"user:{user}" if character is None else f"character:{character}"


def roller(ctx: Context, who: str | None) -> AnyCharacter | None:
    """Whose roll it is. Anyone may roll, with a character or without."""
    return roster.controlled(ctx, who) if who else roster.active(ctx)


def given_roller(ctx: Context, given: Mapping[str, Any]) -> AnyCharacter | None:
    """For autocomplete, where `who` may be half typed."""
    try:
        return roller(ctx, str(given.get("who") or "").strip())
    except Refusal:
        return None


def standard_roll(ctx: Context, character: AnyCharacter | None) -> str:
    playing = ctx.table or character
    return GAMES[playing.system].usual_roll(ctx) if playing else WITHOUT_A_GAME


def read(ctx: Context, typed: str, character: AnyCharacter | None) -> Plan:
    """Dice notation, or else a saved roll's name with anything that is added to it."""
    try:
        plan = read_notation(
            _with_tens(_as_pool(ctx, _as_attack(ctx, typed, character))), character
        )
    except Misspelt as fault:
        saved = saved_rolls(ctx, character)
        if found := named_in(typed, saved):
            name, rest = found
            more = named_in(rest.lstrip(" +"), saved) if rest.lstrip().startswith("+") else None
            if more and extras.PLAIN_SUM.fullmatch(saved[more[0]]):  # Sword + Sneak Attack
                rest = f" + {saved[more[0]]}{more[1]}"
            return _read_saved(typed, name, saved[name], rest, character)
        entries = _entries(character)
        written = named_in(typed, entries)
        if (
            written
            and _LONE_DIE.fullmatch(die := entries[written[0]])
            and _MORE_DICE.match(written[1])
        ):
            return _read_saved(
                typed, written[0], die, written[1], character
            )  # a score that is a die
        if not written and (fate := _FATE.match(typed)):
            return read_notation(f"4dF{typed[fate.end() :]}", character)
        is_score = character and exact(typed, character.sheet.current_scores())
        if not is_score and (close := resembling(typed, saved)):
            message = f"That is neither dice nor a saved roll. Did you mean {listed(close, 'or')}?"
            raise Unclear(message, typed, close) from None
        if (
            character
            and _WORDY.fullmatch(plain_form(typed))
            and (is_score or not fault.corrections)
        ):
            raise NotDice(
                f"“{typed[:MAX_NAME]}” is not dice. To test a score, use /check."
            ) from None
        raise
    first = plan.rolls[0]
    if first.label and isinstance(first.term, Pool) and not first.comparison:
        _say_if_a_score(first.label, character)
    if isinstance(first.term, int) and first.label and len(plan.rolls) == 1:  # “2#sword”
        saved = saved_rolls(ctx, character)
        if not first.comparison and (found := named_in(first.label, saved)):
            name, rest = found
            return _read_saved(typed, name, saved[name], rest, character, first.term)
    return plan


def _as_attack(ctx: Context, typed: str, character: AnyCharacter | None) -> str:
    """`+5 to hit, 1d6+3` is the game's own dice with that bonus, and then damage."""
    found = _TO_HIT_FIRST.match(typed)
    return f"{standard_roll(ctx, character)}{found[1]}; {typed[found.end() :]}" if found else typed


def _as_pool(ctx: Context, typed: str) -> str:
    """At a table that counts scores in dice, `3d` or `2d +1d` is a pool, and not a sum of d6."""
    if not (ctx.table and (found := _POOL.match(typed))):
        return typed
    count = int(found[1]) + (int(found[2] + found[3]) if found[2] else 0)
    pool = GAMES[ctx.table.system].pool(ctx, max(count, 0))
    rest = typed[found.end() :]
    if pool and rest.startswith(" vs "):
        rest = f" vs {_as_pool(ctx, rest[4:])}" if rest.count(" vs ") == 1 else rest
    return pool + rest if pool else typed


def _with_tens(typed: str) -> str:
    """`d100 penalty die` rolls one. Without “die”, or after #, it is only a label."""
    asked = typed.lower().endswith((" die", " dice")) and "#" not in typed
    return split_tens(typed, typed)[1] if asked else typed


def _say_if_a_score(label: str, character: AnyCharacter | None) -> None:
    """`d20 Stealth` adds nothing, which someone with Stealth on their sheet may not expect."""
    if character and not character.is_npc and _entries(character):
        scores = character.sheet.current_scores()
        if (name := in_either_form(label, scores)) and scores[name]:
            remark(f"“{label}” is only a label here. /check {name} uses the score.")


def _entries(character: AnyCharacter | None) -> Mapping[str, str]:
    """What is written on a sheet, in a game that the bot does not know."""
    entries = character and GAMES[character.system].sheets.entries
    return entries(character.sheet) if character and entries else {}


def ask_if_check(ctx: Context, typed: str, character: AnyCharacter | None) -> None:
    """`Stealth + d4` may be a whole sum, or a check with a bonus that lacks the game's own dice."""
    if not (character and _entries(character)):
        return
    found = named_in(typed, character.sheet.current_scores())
    if not (found and _MORE_DICE.match(found[1])):
        return
    usual = standard_roll(ctx, character)
    if fold(usual.removeprefix("1")) not in fold(found[1]):
        ways = {f"With {usual}": f"{usual} + {''.join(found)}", "As typed": f"@{''.join(found)}"}
        raise Misspelt(f"Is {usual} rolled as well?", typed, 0, len(typed), typed, ways)


def rolled_in(ctx: Context, typed: str) -> tuple[str, Text | None]:
    """An amount such as `-1d6` or `1d10 rounds` with its dice rolled, and their working."""
    if not (found := _AMOUNT.fullmatch(typed.replace("−", "-"))):
        return typed, None
    plan = _without_scores(found[2])
    [result] = plan.roll(ctx.dice)
    return f"{found[1]}{max(result.total, 0)}{found[3]}", markdown(plan.worked([result]))


def read_notation(typed: str, character: AnyCharacter | None) -> Plan:
    if character and may_name_a_score(typed):
        return Plan(parse(typed, character.sheet.current_scores()))
    return _without_scores(typed)


@lru_cache(maxsize=512)
def _without_scores(typed: str) -> Plan:
    return Plan(parse(typed))


def _to_hit(typed: str, rest: str) -> tuple[str, Term] | None:
    """What the `rest` after a weapon adds to its first roll. A d4 is as often a blessing."""
    if bonus := _BONUS.fullmatch(plain_form(rest)):
        return "+-"[bonus[1] == "-"], int(bonus[2])
    if aid := _TO_HIT.fullmatch(rest):
        return "+-"["-" in aid[1]], _without_scores(aid[1].lstrip(" +-")).rolls[0].term
    if (step := _A_D4.fullmatch(rest) or _BONUS_FOR.fullmatch(rest)) and typed.endswith(rest):
        bare = typed.removesuffix(rest) + step[1]
        ask = f"Is the {step[1].strip()} for the roll to hit, or for the damage?"
        raise Unclear(ask, typed, [f"{bare} to hit", f"{bare} damage"])
    return None


def _read_saved(
    typed: str, name: str, dice: str, rest: str, character: AnyCharacter | None, times: int = 1
) -> Plan:
    *earlier, saved = read_notation(dice, character).rolls
    if earlier and (edge := _EDGE.match(rest)):  # it is for the roll to hit, and not the damage
        dice, rest = dice.replace(";", f"{edge[0]};", 1), rest[edge.end() :]
        return _read_saved(typed, name, dice, rest, character, times)
    if earlier and not earlier[0].comparison and (step := _to_hit(typed, rest)):
        first, *others = _read_saved(typed, name, dice, "", character, times).rolls
        return Plan((replace(first, term=Chain(first.term, (step,))), *others))
    if earlier and fold(rest) in ("damage", "dmg"):
        earlier = earlier[1:]
    elif earlier and fold(rest) in ("attack", "to hit"):
        earlier, saved = [], earlier[0]
    written = formula(saved)
    if not saved.comparison and (
        _MULTIPLIES.search(plain_form(rest)) or written.endswith(("!", "!o"))
    ):
        written = f"({written})"  # so that “sword x 2” and “sword >= 4” are about all of it
    try:
        rolled, *later = read_notation(f"{written} {rest}", character).rolls
    except Misspelt as fault:
        if not earlier and saved.repeats == times == 1:
            fault.typed = typed  # its corrections then spell out the whole roll
        raise
    times *= rolled.repeats
    adds_damage = earlier and not saved.comparison and _MORE_DAMAGE.match(rest)
    if adds_damage:
        remark(f"That adds to the damage of {name}, and not to its first roll.")
    if (earlier or saved.comparison) and not adds_damage and formula(rolled) != formula(saved):
        raise Refusal(f"{name} is more than one sum, so only a label can be added to it.")
    if not 1 <= times <= MAX_REPEATS:
        raise Refusal(TOO_MANY_ROLLS)
    kind = saved.label.islower() and fold(name) not in saved.label  # as in 1d6 piercing
    label = ", ".join(filter(None, [name * (kind or not saved.label), saved.label, rolled.label]))
    own = (*earlier, replace(rolled, repeats=saved.repeats, label=label))
    rolls = (*(replace(roll, repeats=roll.repeats * times) for roll in own), *later)
    check_size(rolls)
    return Plan(rolls)
