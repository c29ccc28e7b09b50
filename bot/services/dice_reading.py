"""From what someone typed to rolls that are ready to make: their own, saved or standard."""

import re
from collections.abc import Collection, Mapping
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
from rules.check_line import split_edge, split_tens
from rules.dice.echo import formula
from rules.dice.limits import MAX_LENGTH, MAX_REPEATS, TOO_MANY_ROLLS, check_size
from rules.dice.parser import parse
from rules.dice.scanner import plain_form
from rules.dice.scores import WORD_END, may_name_a_score
from rules.dice.tree import Chain, Pool, Term
from rules.names import MAX_NAME, Name, exact, fold, listed, resembling
from rules.refusal import Misspelt, Refusal, Unclear
from rules.remarks import remark
from rules.short_forms import in_either_form

MAX_SAVED = 50
WITHOUT_A_GAME = "d20"

_MULTIPLIES = re.compile(r"[*/(]|\bx|times [\dd]|divided")
_EDGE = re.compile(r" (?:with )?(?:dis|(?:dis)?adv(?:antage)?)(?=$| ?[-+])", re.IGNORECASE)
_FATE = re.compile(r"(?:fate|fudge)(?: dice)?(?= ?(?:[-+]|$))", re.IGNORECASE)
_PLAIN_SUM = re.compile(r"\d*d\d+[-+\dd ]*")
_LONE_DIE = re.compile(r"1?d\d+")
_MORE_DICE = re.compile(r" ?[-+] ?\d*d\d", re.IGNORECASE)
_TO_HIT = re.compile(r"(?i)( ?[-+] ?\d*d\d+)[ \[](?:to hit|(?:for |from )?(?:bless|bane))\]?")
_JOINT = re.compile(r"(?i),? (?:(?:with|using|and|plus|\+) (?:my )?)?(?!damage|dmg|bane)|\+")
_MAY_CHANGE = re.compile(
    r"(?i)^(?:with|using|and|plus)\b|\b(?:(?P<crit>crit(?:ical)?)|(?P<grip>handed|2h|versatile)"
    r"|(?P<later>map|(?:2nd|3rd|second|third) attack)|level|lvl|upcast|[2-9](?:nd|rd|th)$|raise"
    r"|smite|rag(?:e|ing)|sneak attack|bless|(?:dis)?advantage)\b"
)
_GAP = re.compile(r"[ '’]")
_A_D4 = re.compile(r" ?[-+] ?1?d4", re.IGNORECASE)
_BONUS = re.compile(r" ?([-+]) ?(\d{1,3})")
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


def named_in(typed: str, names: Collection[str]) -> tuple[str, str] | None:
    """The longest name that `typed` begins with, and what follows it."""
    joined = {_GAP.sub("", fold(name)): name for name in names}  # firebolt
    for end in reversed([found.end() for found in WORD_END.finditer(typed[: MAX_NAME + 1])]):
        if name := in_either_form(typed[:end], names) or joined.get(
            _GAP.sub("", fold(typed[:end]))
        ):
            return name, typed[end:]
    return None


def with_extras(ctx: Context, typed: str, character: AnyCharacter | None) -> str:
    """`Rapier with Sneak Attack` as a sum. Other words that may change the dice are asked about."""
    saved = saved_rolls(ctx, character) if ctx.request.loose and "#" not in typed else {}
    if not (found := named_in(typed, saved)):
        return typed
    (rest, edge), added, own = split_edge(found[1]), "", saved[found[0]].rpartition(";")[2]
    sums = [name for name, dice in saved.items() if _PLAIN_SUM.fullmatch(dice)]
    while (joint := _JOINT.match(rest)) and (more := named_in(rest[joint.end() :], sums)):
        added, rest = f"{added} + {saved[more[0]]}[{more[0]}]", more[1]
    words, dice = rest.strip(", "), re.search(r"\d*(d\d+)", own)
    if dice and not re.search(r"[-+]|d\d", words) and (term := _MAY_CHANGE.search(words)):
        steps = {"crit": [f"+ {dice[0]}"], "later": ["-4", "-5", "-8", "-10"], "grip": []}
        usual = [f"+ 1{dice[1]}", f"+ 2{dice[1]}", "+ 1d6", "+ 1d4"]
        ways = {it: it for it in steps.get(term.lastgroup or "", usual)} | {"Nothing": ""}
        ask = f"What does “{words[:MAX_NAME]}” add to {found[0]}? For other dice, type them."
        raise Misspelt(ask, words, 0, len(words), words, ways)
    return f"{found[0]}{f' {edge}' if edge else ''}{added}{rest}" if added else typed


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
        plan = read_notation(_with_tens(_as_pool(ctx, typed)), character)
    except Misspelt as fault:
        saved = saved_rolls(ctx, character)
        if found := named_in(typed, saved):
            name, rest = found
            more = named_in(rest.lstrip(" +"), saved) if rest.lstrip().startswith("+") else None
            if more and _PLAIN_SUM.fullmatch(saved[more[0]]):  # Sword + Sneak Attack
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
        ways = {f"With {usual}": f"{usual} + {typed}", "As typed": f"@{typed}"}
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
    if _A_D4.fullmatch(rest) and typed.endswith(rest):
        ways = [f"{typed} to hit", f"{typed} damage"]
        raise Unclear("Is the d4 for the roll to hit, or for the damage?", typed, ways)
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
    adds_damage = earlier and not saved.comparison and _MORE_DICE.match(rest)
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
