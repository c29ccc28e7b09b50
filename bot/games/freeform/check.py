"""/check: a score, rolled and read as the table says, or a roll from the sheet."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, Literal, Self

from pydantic import Field

from bot.core import roster
from bot.core.audience import hidden
from bot.core.call import Link
from bot.core.context import Context
from bot.core.events import Rolled, Tried
from bot.core.invocation import run_now
from bot.core.options import Offered, Option
from bot.core.refusals import Ways
from bot.core.reply import Reply
from bot.core.text import lines, md, own_words, signed, small
from bot.games.freeform import Person, here, wording
from bot.games.freeform.scores import least_score, own_rolls, own_up_to, scores_of, unlisted_skill
from bot.services import dice_reading, name_options
from bot.services.characters import led_by_people
from bot.services.hooks import Checked, Checking
from rules.check_line import (
    ask_if_opposed,
    named_within,
    plain_save,
    read_check,
    respelt,
    scaled,
    split_edge,
    split_purpose,
    split_tens,
    summed,
    with_best,
)
from rules.dice import formulas
from rules.dice.echo import formula
from rules.dice.rolling import roll_all
from rules.dice.tree import Comparison, Roll, pools_in
from rules.freeform.bands import Band, band_of
from rules.freeform.checks import (
    SKILLS,
    Bonus,
    ability_for,
    check_of,
    grades_of,
    level_last,
    levels_of,
    rungs_of,
    score_of_move,
    split_bonus,
    target_of,
)
from rules.freeform.sheet_line import as_entries
from rules.freeform.switches import Switches
from rules.names import MAX_NAME, exact, find, pick, suggest
from rules.refusal import Refusal, Unclear
from rules.remarks import read_as, remark
from rules.roll_terms import A_TERM, FILLER
from rules.score_line import MAX_SCORE
from rules.short_forms import in_either_form, named_in
from rules.turn_order import formula_of

_NEW_SCORE = re.compile(r"(.{1,60}?) \((-?\d{1,3})\)")  # Tinker (0), for one that no sheet has
_INITIATIVE = re.compile(r"init(?:iative)? ?([-+] ?\d\d?)?", re.IGNORECASE)
_MOVE = re.compile(r"([^\d+]*?) ?\+ ?([^\W\d].*)")  # Defy Danger +DEX
_PLAIN = {"what", "who", "visibility"}

Modifier = Annotated[int, Option("Added to the score"), Field(ge=-MAX_SCORE, le=MAX_SCORE)]
Edge = Annotated[
    Literal["advantage", "disadvantage"] | None, Option("Roll twice, and keep the better or worse")
]


class RollDice(Link, to="roll"):
    dice: str
    who: str
    visibility: str


def standard_roll(ctx: Context) -> str:
    """The table's dice, without a score."""
    pool = pools_in(here.switches(ctx).sample.term)[0]
    return formula(Roll(replace(pool if pool.size is None else pool.sized(1), sides=None)))


def outcome(ctx: Context, roll: Roll, total: int) -> str | None:
    switches = here.switches(ctx)
    return band_of(total, switches.bands).name if switches.is_a_move(roll) else None


def _asked(ctx: Context, character: Person, typed: str) -> tuple[str, dict[str, int]]:
    """The line, and the scores that it may name. Only one that is rolled under can be scaled."""
    scores = scores_of(ctx, character)
    if not any(map(FILLER.search, [*scores, *character.sheet.rolls])):
        typed = FILLER.sub("", typed)
    typed = with_best(typed, scores)
    if save := plain_save(typed, character.sheet.current_scores()):
        scores[in_either_form(save[0], scores) or save[0]] = save[1]
    switches = here.switches(ctx)
    move = _MOVE.fullmatch(typed)
    if move and (not move[1] or (switches.bands and switches.adds_score)):
        before = named_within(move[1], partial(in_either_form, names=scores))
        whole = in_either_form(typed, [*scores, *character.sheet.rolls])
        if not (before or whole) and (score := named_in(move[2], scores)):
            if move[1]:
                read_as(typed.removesuffix(score[1]), score[0])
            typed = move[2]
    if named_in(typed, SKILLS) and not named_in(typed, dice_reading.saved_rolls(ctx, character)):
        scores |= unlisted_skill(ctx, character, typed)
    if in_either_form(typed, [*scores, *character.sheet.rolls]) or switches.sizes_dice:
        return typed, scores
    if not named_in(typed, [n for n in scores if re.match(r"(?i)hard|extr|diff", n)]):
        typed = level_last(switches, typed)
    typed, added = summed(typed, scores, spaced=switches.sizes_pool)
    return typed, scores | added | (scaled(typed, scores) if switches.has_own_target else {})


def _with_tens(ctx: Context, character: Person, typed: str) -> tuple[Switches, str]:
    """The rules for one roll, which a bonus or penalty die changes, and the rest of its line."""
    switches = here.switches(ctx)
    line, dice = split_tens(typed, switches.check)
    if line == typed or not switches.has_own_target or exact(typed, as_entries(character.sheet)):
        return switches, typed
    return switches.but(check=dice), line


def roll_for(ctx: Context, character: Person, typed: str) -> Roll:
    switches, typed = _with_tens(ctx, character, typed)
    typed, scores = _asked(ctx, character, typed)
    known, is_level = (
        partial(in_either_form, names=scores),
        partial(exact, names=levels_of(switches, 99)),
    )
    typed, bonus = split_bonus(switches, typed)
    parts = read_check(typed, {}, known, is_level, in_dice=switches.sizes_pool)
    if parts.keys() & {"on", "against"}:
        raise Refusal("An opposed roll shows its chance as it is made, with /check.")
    what = parts.get("what", typed)
    name = known(what) or pick(what, scores, "score")
    return check_of(
        switches, scores, name, parts.get("difficulty"), parts.get("modifier", 0), bonus
    )


def _rival(ctx: Context, character: Person, typed: str) -> tuple[Person, str]:
    """`Guard`, or `Guard's Perception` for one who rolls another score."""
    found = None if find(typed, near := roster.at_hand(ctx)) else named_in(typed, near)
    found = found or led_by_people(ctx, re.sub(r"['’]s ", " ", typed))
    if not found or not (score := re.sub(r"^['’]s\b", "", found[1]).strip(" ()")):
        return here.opponent(ctx, character, typed), ""
    rival = here.opponent(ctx, character, found[0])
    scores = scores_of(ctx, rival)
    # A refusal must not list a hidden NPC's scores.
    names = scores if ctx.is_gm or not hidden(rival) else scores_of(ctx, character)
    scores |= unlisted_skill(ctx, rival, score)
    return rival, in_either_form(score, scores) or pick(score, names, "score")


def _unopposed(switches: Switches, typed: str, whom: str) -> str:
    """`First Aid on Tom` without Tom, where no roll can be opposed. Elsewhere it is asked about."""
    question = ask_if_opposed(typed, whom)
    alone = question.corrections["Not opposed"]
    tends = re.match(r"(?i)medicine|first aid|heal", typed)
    if (
        not (switches.has_own_target or tends)
        or alone == typed
        or A_TERM.search(whom.rstrip("0123456789"))
    ):
        raise question
    remark(f"“on {whom}” changes nothing in the roll.")
    return alone


def _rungs(ctx: Context, _typed: str, _given: Mapping[str, Any]) -> Offered:
    return [*(band.name for band in here.switches(ctx).bands), *levels_of(here.switches(ctx), 99)]


class CheckHook(Checking):
    examples = ("/check Cool", "/check Stealth difficulty:15 modifier:2")

    difficulty: Annotated[str | None, Option("How hard it is", _rungs, open_ended=True)] = None
    modifier: Modifier = 0
    edge: Edge = None
    against: Annotated[str | None, Option("Who opposes the roll", name_options.at_hand)] = None

    def rolls_unlisted(self, ctx: Context, character: Person, name: str) -> bool:
        scores = scores_of(ctx, character)
        ability = ability_for(here.switches(ctx), name, scores)
        return ability is not None or bool(
            in_either_form(name, scores) or _NEW_SCORE.fullmatch(name)
        )

    def reworded(self, ctx: Context) -> Self | None:
        rest, edge = split_edge(self.what)
        own = roster.active(ctx)
        named = own and any(split_edge(f" {it}")[1] for it in own.sheet.current_scores())
        return (
            self.but(what=rest, edge=edge)
            if ctx.request.loose and edge and not (self.edge or named)
            else None
        )

    def plainly(self, ctx: Context, character: Person) -> str:
        scores = scores_of(ctx, character)
        names = [*scores, *dice_reading.saved_rolls(ctx, character)]
        if ctx.request.loose and not self.move and self.who != character.ref:  # not in a group
            self._ask_if_copied(here.switches(ctx), scores)
        move = score_of_move(here.switches(ctx), self.what, names)
        if not move or move[0] not in scores or move[0] in character.sheet.all_counters():
            return self.what
        return "".join(move)

    def _ask_if_copied(self, switches: Switches, scores: Mapping[str, int]) -> None:
        """`Stealth +7` may only repeat the sheet, and a passive score is not for rolling."""
        name, rest = named_in(self.what, scores) or ("", "")
        if switches.adds_score and name.lower().startswith("passive "):
            ways = {f"Roll {name[8:]}": self.but(what=name[8:] + rest)}
            raise Ways(f"{name} is {scores[name]}, and needs no roll.", ways)
        found = re.match(r" ?([-+]?) ?(\d\d?)(?=$|,? (?!d\b|dic?e))", rest)
        if not found or (found[1] and switches.sizes_pool):
            return
        figure, after = int(found[1] + found[2]), rest[found.end() :]
        ways = {f"Just {name}": self.but(what=name + after)}
        if switches.pool_of(1) and switches.bands and figure != scores[name]:
            ways = {f"{figure} dice": self.but(what=f"{name} {figure - scores[name]:+}{after}")}
        elif not figure or figure != scores[name]:
            return
        ways[f"{figure:+} on top" if found[1] else f"Difficulty {figure}"] = self
        raise Ways(f"{name} is {scores[name]} on the sheet. What is the {figure}?", ways)

    def roll(self, ctx: Context, character: Person) -> Checked | Reply:
        switches, line = _with_tens(ctx, character, self.plainly(ctx, character))
        what, scores = _asked(ctx, character, line)
        names, rungs = [*scores, *dice_reading.saved_rolls(ctx, character)], rungs_of(switches)
        known = partial(in_either_form, names=names)
        rest, edge = split_edge(self.what)
        if edge and not (self.edge or known(what)):
            return self.but(what=rest, edge=edge).roll(ctx, character)
        if switches.adds_score and (bare := re.fullmatch(r"([-+] ?\d\d?)( \D+)?", what)):
            scored = bare[2] and known(bare[2].strip())  # +1 Cool
            what = f"{scored} {bare[1]}" if scored else f"{standard_roll(ctx)} {what}"
        if switches.pool_of(1) and (pool := re.fullmatch(r"(\d\d?) ?(?:d|die|dice)?", what)):
            what = f"{pool[1]}d"
        if (
            re.match(r"\d*d[\dF]+\b|\d+d\b", what)
            and not known(what)
            and self.model_fields_set <= _PLAIN
        ):
            return run_now(ctx, RollDice(dice=what, who=character.ref, visibility=self.visibility))
        own = partial(in_either_form, names=as_entries(character.sheet))
        if (new := _NEW_SCORE.match(what)) and not own(new[1]) and not known(what):
            what, scores[known(new[1]) or new[1]] = new[1] + what[new.end() :], int(new[2])
            names.append(known(new[1]) or new[1])
        initiative = formula_of(switches.initiative)
        if initiative and (asked_for := _INITIATIVE.fullmatch(what)) and not known("initiative"):
            step = self.modifier + int((asked_for[1] or "0").replace(" ", ""))
            roll = formulas.filled_in(
                f"{initiative} {signed(step) if step else ''}".strip(), scores
            )
            return self._rolled(ctx, character, "Initiative", roll, ())
        bonus: Bonus = ()
        if not known(what) and not named_in(what, own_rolls(ctx, character.sheet)):
            what, bonus = split_bonus(switches, what)
        is_rung = partial(exact, names=rungs)
        with respelt(self.what, self.what if bonus or line != self.what else what):
            parts = read_check(what, dict(self), known, is_rung, in_dice=switches.sizes_pool)
        if whom := parts.pop("on", None):
            return self.but(what=_unopposed(switches, self.what, whom)).roll(ctx, character)
        asked, typed = self.but(**parts), parts.get("what", what)
        if not (known(typed) or find(typed, names) or suggest(typed, names)):
            # What the roll is for is no part of a new score's name.
            within = named_within(typed, known)
            typed = typed if within else split_purpose(typed, typed.__ne__, marked=True)[0]
            ask = f"There is no score called “{typed[:MAX_NAME]}”. Add it with /character edit."
            unlisted = f"{typed[:MAX_NAME]} ({least_score(ctx)})"
            few = character.sheet.scores if len(character.sheet.scores) < 10 else ()
            raise Unclear(ask, typed, [*within, unlisted, *(() if within else few)])
        name = known(typed) or pick(typed, names, "score")
        if name in scores:
            return asked._score(ctx, character, name, scores, bonus, switches)
        if bonus or line != self.what:
            raise Refusal(f"{name} is a roll of its own. Add dice to it with /roll.")
        return asked._saved(ctx, character, name)

    def _score(
        self,
        ctx: Context,
        character: Person,
        name: str,
        scores: dict[str, int],
        bonus: Bonus,
        switches: Switches,
    ) -> Checked:
        roll = check_of(switches, scores, name, self.difficulty, self.modifier, bonus)
        rival, theirs = _rival(ctx, character, self.against) if self.against else (None, "")
        if rival:
            other = f"Both roll {name}. For another score, write it after “{rival.name}”."
            remark(f"{rival.name} rolls {theirs}." if theirs else other)
            opposing = self._opposing(ctx, rival, theirs or name)
            roll = replace(roll, comparison=Comparison("vs", opposing.term))
        grades = grades_of(switches, scores[name] + self.modifier, self.difficulty)
        made = self._rolled(ctx, character, name, roll, switches.bands, rival, grades)
        if source := own_up_to(ctx, character, name, scores[name]):
            made.reply.text = lines(made.reply.text, small(source))
        return made

    def _rolled(
        self,
        ctx: Context,
        character: Person,
        name: str,
        roll: Roll,
        bands: tuple[Band, ...],
        rival: Person | None = None,
        grades: Sequence[Band] = (),
    ) -> Checked:
        if self.edge:
            roll = formulas.twice(roll, better=self.edge == "advantage")
        [result] = roll_all([roll], ctx.dice)
        secret = hidden(character, rival or character)
        reply, brief, outcome = wording.reading(result, bands, grades, secret=secret)
        versus = md(" against **{}**", rival) if rival else ""
        # The working names the score. So does the event, which outlasts its roller's erasure.
        called = own_words(ctx.actor, self.move[:MAX_NAME]) if self.move else name
        heading = md("**{}** · {}{}", character, called, versus)
        reply.text = md("{}: {}", heading, reply.text)
        event = Tried(character, name, outcome, rival) if outcome else Rolled(character, name)
        return Checked(reply, md("{}: {}", heading, brief), event)

    def _opposing(self, ctx: Context, rival: Person, name: str) -> Roll:
        if here.switches(ctx).has_own_target:
            why = "Here each side rolls against its own score."
            raise Refusal(f"{why} Leave “against” out, and make a check for each.")
        if self.difficulty:
            raise Refusal("Give either “difficulty” or “against”, not both.")
        scores = scores_of(ctx, rival) | unlisted_skill(ctx, rival, name)
        if " + " in name:
            parts = (in_either_form(part, scores) for part in name.split(" + "))
            scores[name] = sum(scores[part] for part in parts if part)
        elif save := plain_save(name, scores):
            scores[name] = save[1]
        own = in_either_form(name, scores) or name
        return check_of(here.switches(ctx), {own: least_score(ctx), **scores}, own, None)

    def _saved(self, ctx: Context, character: Person, name: str) -> Reply:
        if self.against:
            raise Refusal(f"{name} is a roll of its own. Only a score can be opposed.")
        target = f">= {target_of(here.switches(ctx), self.difficulty)}" if self.difficulty else ""
        dice = f"{name} {signed(self.modifier) if self.modifier else ''} {self.edge or ''} {target}"
        return run_now(
            ctx,
            RollDice(dice=" ".join(dice.split()), who=character.ref, visibility=self.visibility),
        )
