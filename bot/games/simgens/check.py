"""The opposed roll, against a difficulty or another character, and half-secret rolls (§3.4).

In a half-secret roll the player's die is public, and the GM has the last word. A ruling reads the
same whether or not it agrees with the dice, and its entry always hides something, so players cannot
tell the two apart.
"""

from collections.abc import Mapping
from functools import partial
from typing import Annotated, Any, Literal

from bot.core import roster
from bot.core.audience import sees_numbers
from bot.core.command import Access, Command, Force, command
from bot.core.context import Context
from bot.core.events import Tried
from bot.core.invocation import run_now
from bot.core.options import Offered, Option
from bot.core.refusals import Ways
from bot.core.reply import Button, Pressed, Reply, Suggestion, Tone
from bot.core.text import Text, bold, dotted, gm_only, join, lines, markdown, md, small, text
from bot.games.simgens import GAME, Person, here, wording
from bot.games.simgens.downtime import Treat
from bot.services import exchanges, name_options
from bot.services.hooks import Bonus, Checked, Checking, OpposingScore
from bot.services.results import data_about
from bot.services.roll_words import opposing_score
from rules.check_line import ask_if_opposed, named_within, read_check, split_purpose
from rules.names import MAX_NAME, find, fold, matching
from rules.new_names import is_a_sentence
from rules.refusal import Refusal
from rules.simgens.abilities import (
    AVERAGE,
    DND_NAMES,
    MEDICINE,
    NEAREST_SCORES,
    OBSTACLES,
    SKILL_SYNONYMS,
)
from rules.simgens.competency import (
    RATINGS,
    ROUTINE,
    Competency,
    UnpairedSkill,
    common_skill,
    find_competency,
    named_difficulty,
    read_difficulty,
    require_can_try,
    routine_needs_roll,
    same_score,
    usual_opposition,
)
from rules.simgens.opposed import Opposed, judge, opposed_roll, success_chance
from storage.journal import Audience, Kind

_VERY_EASY = 1
_SCALE = {1: "very easy", AVERAGE: "the default", 10: "nearly impossible untrained"}
Outcome = Literal["success", "draw", "failure"]


def _difficulties(_ctx: Context, typed: str, _given: Mapping[str, Any]) -> Offered:
    labels = {str(n): f"{n} · {_SCALE[n]}" if n in _SCALE else str(n) for n in range(1, 11)}
    labels |= {name: f"{name} · {level}" for name, level in (OBSTACLES | RATINGS).items()}
    labels[ROUTINE] = "routine · a sure thing"
    return [Suggestion(label, value) for value, label in labels.items() if fold(typed) in value]


def _as_a_companion_has_it(ctx: Context, person: Person, typed: str) -> str:
    """A skill that only someone else in the party has goes with the ability that it has there."""
    if person.sheet.skill_name(typed) or person.sheet.ability_name(typed) or not ctx.table:
        return typed
    for other in () if common_skill(typed, here.content(ctx)) else here.own(roster.party(ctx)):
        if name := other.sheet.skill_name(typed):
            return f"{name} ({other.sheet.skills[name].ability})"
    return typed


class CheckHook(Checking):
    examples = ("/check Strength who:Guard difficulty:4", "/check Stealth who:Mira against:Guard")

    difficulty: Annotated[
        str | None, Option("How hard, from 1 to 10; 5 if left out", _difficulties, open_ended=True)
    ] = None
    against: Annotated[str | None, Option("Who opposes it", name_options.at_hand)] = None
    against_what: OpposingScore = None
    modifier: Bonus = 0
    unfamiliar: Annotated[bool, Option("Halve the skill: the tool is unfamiliar")] = False
    half_secret: Annotated[bool, Option("Only the GM sees the opposing die, and rules")] = False
    force: Force = False

    def roll(self, ctx: Context, person: Person) -> Checked | Reply:
        content = here.content(ctx)
        abilities = [*person.sheet.abilities, *DND_NAMES.values()]
        short = [name[:3] for name in abilities]
        names = [*person.sheet.skills, *abilities, *short, *content.all_skills()]
        is_score = partial(matching, names=names, synonyms=SKILL_SYNONYMS)
        someone = partial(name_options.is_someone, ctx)
        parts = read_check(self.what, dict(self), is_score, named_difficulty, is_someone=someone)
        patient = parts.pop("on", None)
        if "against" in parts and self.difficulty and not someone(parts["against"]):
            del parts["against"]  # `Fitness vs poison` says what the roll is for
        if not self.against_what:
            parts |= opposing_score(ctx, parts.get("against", ""), is_score)
        check = self.but(**parts)
        if patient is None:
            return check._roll(ctx, person)
        healing = (common_skill(check.what, content) or [""])[0] == MEDICINE
        if (
            not healing
            or check.modifier
            or check.half_secret
            or check.visibility is not Audience.PUBLIC
        ):
            raise ask_if_opposed(self.what, patient)
        level = read_difficulty(check.difficulty) or _VERY_EASY
        return run_now(
            ctx, Treat(patient=patient, difficulty=min(level, 99), who=person.ref, force=self.force)
        )

    def _roll(self, ctx: Context, person: Person) -> Checked | Reply:
        switches = here.switches(ctx)
        if len(self.what) > MAX_NAME and is_a_sentence(self.what):
            raise self._ask_which(ctx, person)
        try:
            mine = self._competency(ctx, person)
        except UnpairedSkill as unpaired:
            verb, *rest = self.what.split()
            deed = rest and matching(verb, NEAREST_SCORES, NEAREST_SCORES)  # intimidate Fenn
            if ctx.request.loose and (deed or is_a_sentence(self.what)):
                raise self._ask_which(ctx, person) from None
            return self._ask_for_ability(unpaired)
        rival, theirs = self._opposition(ctx, person, mine)
        difficulty = theirs.value if theirs else read_difficulty(self.difficulty)
        title = md("**{}** · {}", person, mine.name)
        if rival and theirs:
            title = md("{} against **{}**'s {}", title, rival, theirs.name)
        if difficulty is None and not routine_needs_roll(mine, switches):
            sure = md("{}: routine, so no roll · **Success**", title)
            reply = Reply(sure, data={"success": True})
            return Checked(reply, sure, Tried(person, mine.name, "success"))

        roll = opposed_roll(mine.value, _VERY_EASY if difficulty is None else difficulty, ctx.dice)
        odds = success_chance(roll.competency, roll.difficulty, switches.draws)
        people = [person, rival] if rival else [person]
        judged = wording.judgement(roll, switches, person)
        result = dotted(wording.versus(roll, person, rival), judged, wording.chance(odds, *people))
        named = named_difficulty(self.difficulty or "")
        notes = [
            None if rival or self.difficulty else f"No difficulty was given, so it is {AVERAGE}",
            f"“{named}” is {difficulty}{' (house rule)' * (named in RATINGS)}"
            if named and difficulty
            else None,
            wording.working(person, mine),
            wording.working(rival, theirs) if rival and theirs else None,
        ]
        outcome = judge(roll, switches).outcome
        if self.half_secret:
            truth = lines(result, small(dotted(*notes)))
            return await_ruling(ctx, person, rival, mine.name, title, roll, outcome, truth)
        reply = Reply(
            lines(md("{}: {}", title, result), small(join(" · ", notes))),
            data={"success": outcome == "success", "margin": roll.margin},
        )
        data_about(reply, *people)["chance"] = str(odds)
        brief = md("{}: {}", title, bold(outcome.title()))
        return Checked(reply, brief, Tried(person, mine.name, outcome, rival))

    def _competency(self, ctx: Context, person: Person) -> Competency:
        if self.half_secret and self.visibility is not Audience.PUBLIC:
            raise Refusal(
                "A half-secret roll shows the player's die to all. Leave out “visibility”."
            )
        content = here.content(ctx)
        what = _as_a_companion_has_it(ctx, person, self.what)
        mine = find_competency(person.sheet, what, content, here.switches(ctx))
        if not self.force:
            require_can_try(person, mine, content)
        if self.unfamiliar and mine.skill is None:
            raise Refusal(f"“unfamiliar” halves a skill, and {mine.name} is an ability.")
        return (mine.halved() if self.unfamiliar else mine).plus("modifier", self.modifier)

    def _ask_which(self, ctx: Context, person: Person) -> Ways:
        """For a sentence, which would make a poor name for a new skill."""
        abilities = list(person.sheet.abilities)
        known = [*person.sheet.skills, *here.content(ctx).all_skills(), *abilities]
        within = named_within(self.what, partial(find, names=known, synonyms=SKILL_SYNONYMS))
        nearest = named_within(self.what, partial(find, names=known, synonyms=NEAREST_SCORES))
        ways = {it: self.but(what=it) for it in (*within, *nearest, *abilities)}
        if skill := split_purpose(self.what, self.what.__ne__)[0].removeprefix(self.what):
            ways[f"{skill}, untrained"] = self.but(what=skill)
        return Ways(f"“{self.what}” is no skill or ability. Which is rolled?", ways)

    def _ask_for_ability(self, unpaired: UnpairedSkill) -> Reply:
        buttons = [
            Button(name, self.but(what=f"{unpaired.skill} ({name})"), once=True)
            for name in unpaired.abilities
        ]
        question = f"{unpaired.skill} is not on the sheet, so it is tried untrained. {unpaired}"
        return Reply(text(question), buttons=buttons, private=True, ok=False)

    def _opposition(
        self, ctx: Context, person: Person, mine: Competency
    ) -> tuple[Person | None, Competency | None]:
        if self.against is None:
            if self.against_what:
                raise Refusal("Say who opposes it, with the “against” option.")
            return None, None
        if self.difficulty:
            raise Refusal("Give a difficulty or an opponent, not both.")
        content, switches = here.content(ctx), here.switches(ctx)
        rival = here.opponent(ctx, person, self.against)
        typed = self.against_what or usual_opposition(mine, content)
        # A player's words are looked up on their own sheet, so no slip reveals an NPC's skills.
        reference = rival.sheet if sees_numbers(ctx.viewer, rival) else person.sheet
        named = find_competency(reference, typed, content, switches) if typed else mine
        return rival, same_score(rival.sheet, named, switches)


class HalfSecretRoll(exchanges.Exchange):
    kind = "half-secret"
    over = "That roll has been ruled on already."

    character: int | None = None
    rival: int | None = None
    what: str = ""
    speaker: str = ""  # a roll of database format 5 has this name in place of those three
    title: Text
    attempt: Text  # the player's side, and no more
    truth: Text  # both sides, and what the dice said
    outcome: Outcome

    def summary(self, ctx: Context) -> Text:
        return md("The GM has yet to rule on {}.", markdown(self.title.shown))

    def prompt(self, ctx: Context) -> Reply:
        rolled = md("{}: {}", self.title, self.attempt)
        return Reply(
            lines(markdown(rolled.shown), small("For the GM to rule on.")),
            buttons=[
                Button("Peek", Peek(roll=self.id)),
                Button("Confirm", Rule(roll=self.id), Tone.MAIN),
                Button("Rule success", Rule(roll=self.id, outcome="success")),
                Button("Rule failure", Rule(roll=self.id, outcome="failure")),
            ],
            pings=ctx.open_table().gms,
            data={"pending": True},
        )


def await_ruling(
    ctx: Context,
    person: Person,
    rival: Person | None,
    what: str,
    title: Text,
    roll: Opposed,
    outcome: Outcome,
    truth: Text,
) -> Reply:
    if ctx.table is None:
        raise Refusal("A half-secret roll needs a GM to rule on it, and no table is open here.")
    attempt = md("{} against a secret roll", wording.side(roll.die, roll.competency, person))
    if person.is_npc and rival and not rival.is_npc:
        resisting = wording.side(roll.opposing_die, roll.difficulty, rival)
        attempt = md("a secret roll against {}", resisting)
    ctx.record(md("{}: {}", title, gm_only(truth, attempt)), who=person, brief=title)
    waiting = HalfSecretRoll(
        id=ctx.next_id(),
        table=ctx.table.id,
        character=person.id,
        rival=rival.id if rival else None,
        what=what,
        title=title,
        attempt=attempt,
        truth=truth,
        outcome=outcome,
    )
    return exchanges.begin(ctx, waiting)


@command("half-secret-peek", game=GAME, access=Access.GM, typed=False, private=True)
class Peek(Command):
    """See both dice of a half-secret roll."""

    roll: int

    def run(self, ctx: Context) -> Reply:
        roll = HalfSecretRoll.still_open(ctx, self.roll)
        return Reply(md("{}: {}", roll.title, roll.truth), private=True)


@command("half-secret-rule", game=GAME, access=Access.GM, typed=False)
class Rule(Command):
    """Give the verdict on a half-secret roll: the dice's, or the GM's own."""

    roll: int
    outcome: Literal["success", "failure"] | None = None

    def run(self, ctx: Context) -> Reply:
        roll = HalfSecretRoll.still_open(ctx, self.roll)
        ctx.delete(roll)
        outcome = self.outcome or roll.outcome
        ruling = md("{}: {} · {}", roll.title, roll.attempt, bold(outcome.title()))
        how = (
            "as rolled" if outcome == roll.outcome else f"overruled: the dice gave a {roll.outcome}"
        )
        brief = md("{}: {}", roll.title, bold(outcome.title()))
        person, rival = (ctx.tag(each or 0) for each in (roll.character, roll.rival))
        told = [Tried(person, roll.what, outcome, rival)] if person else []
        entry = dotted(ruling, gm_only(how))
        ctx.record(entry, kind=Kind.ROLL, who=roll.speaker or None, brief=brief, events=told)
        shown = markdown(ruling.shown)
        return Reply(shown, pressed=Pressed.RETIRE, data={"success": outcome == "success"})
