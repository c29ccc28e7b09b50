"""/improve: earning experience, spending it, study, and veterans."""

import re
from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from pydantic import Field

from bot.core import invocation
from bot.core.command import Command, Force, command
from bot.core.context import Context
from bot.core.options import Offered, Option
from bot.core.refusals import Ways
from bot.core.reply import Button, Pressed, Reply, Tone, menus_of
from bot.core.text import Text, counted, dotted, lines, md
from bot.games.simple3d6 import GAME, Person, here
from bot.games.simple3d6.wording import Lesson
from bot.services import characters, name_options
from bot.services.approval import require_approval
from bot.services.characters import Change, announce_changes
from bot.services.hooks import rollable
from rules.refusal import Refusal, Unclear
from rules.remarks import passed_over, remark
from rules.simple3d6 import checks, experience
from rules.simple3d6.sheet import Sheet3d6
from rules.steps import step_at

MAX_AWARD = 1000
MAX_YEARS = 1000
# Beside a name, a number needs its unit: “Guard 2” is a name.
_WITH_POINTS = re.compile(
    r"""\+?(?P<alone>[0-9]{1,6}) | (?:(?P<before>.+?),?[ ])? \+?(?P<points>[0-9]{1,6})
    (?:[ ]?(?:xp|points?)|(?(before)(?!)|(?=[ ](?:to|each)\b))) (?:[ ]each)?
    (?(before)|(?:[ ](?:to[ ]|(?P<why>for[ ]))?(?P<after>.+))?)""",
    re.IGNORECASE | re.VERBOSE,
)
_WHY_LAST = re.compile(r"((\D+) ([0-9]{1,6}))(?: ?xp| points?)?( for \D+)", re.IGNORECASE)
_POINT_ON = re.compile(r"^(?:(?:an?|one|1|my) (?:xp|point) )?(?:on|in) ", re.IGNORECASE)


def _gain(character: Person, sheet: Sheet3d6, news: Text) -> Change:
    buttons = [Button("Spend XP", Spend(who=character.ref))] if sheet.experience else []
    return Change(
        character, sheet, dotted(news, f"{sheet.experience:,} XP to spend"), buttons, news
    )


def _gained(ctx: Context, character: Person, sheet: Sheet3d6, news: Text) -> Reply:
    return announce_changes(ctx, [_gain(character, sheet, news)])


def _score(ctx: Context, character: Person, typed: str) -> str:
    return checks.find_score(typed, character.sheet, here.content(ctx))


def _may_be_people(ctx: Context, words: str) -> bool:
    try:
        return bool(characters.listed_tags(ctx, words))
    except Refusal as refusal:
        # “stopping the abbot” resembles a name, but has too many words to be a slip for it.
        return isinstance(refusal, Unclear) and " the " not in words


@command("improve award", game=GAME, examples=["/improve award who:Mira what:Climb"])
class Award(Command):
    """Give experience. At a table, the GM approves."""

    who: Annotated[
        str | None,
        Option("Names, or party", name_options.some_or_all, bare="yourself", open_ended=True),
    ] = None
    points: Annotated[int, Option("How many points"), Field(ge=1, le=MAX_AWARD)] = 1
    what: Annotated[
        str | None, Option("The skill it was learned in, if any", rollable, open_ended=True)
    ] = None

    def run(self, ctx: Context) -> Reply:
        why = _WHY_LAST.fullmatch(self.who or "")
        if why and not characters.are_people(ctx, why[1]):  # Tom 1 for the shot, but not Guard 1
            return invocation.run_now(ctx, self.but(who=f"{why[2]}{why[4]} {why[3]} xp"))
        if typed := _WITH_POINTS.fullmatch(self.who or ""):
            who = typed["before"] or typed["after"] or ("party" if ctx.is_gm else None)
            who = who and re.sub(r"(?i)^every(?:one|body)\b", "party", who)
            points = int(typed["points"] or typed["alone"])
            if typed["why"] and ctx.is_gm and not _may_be_people(ctx, typed["after"]):
                who = f"party for {who}"
            if who and " for " in who:
                who, _, reason = who.partition(" for ")
                if " " not in reason:
                    ask = f"An award keeps no reason. If “{reason}” is a skill, give it as “what”."
                    raise Ways(ask, {f"{points} XP to {who}": self.but(who=who, points=points)})
                passed_over(f"for {reason}")
            return invocation.run_now(ctx, self.but(who=who, points=points))
        if re.search(r"\d\D", self.who or "") and not characters.are_people(ctx, self.who or ""):
            raise Refusal("Give one gain at a time, as in “2 xp to Mira and Tom”.")
        pupils, changes, wishes = here.own(characters.controlled(ctx, self.who)), [], []
        for pupil in pupils:
            learned = _score(ctx, pupil, self.what) if self.what else None
            gain = md("{} XP{}", self.points, f" from {learned}" if learned else "")
            sheet = experience.award(pupil.sheet, self.points, learned, here.content(ctx))
            changes.append(_gain(pupil, sheet, md("**{}** gains {}", pupil, gain)))
            wishes.append(md("**{}** asks for {}.", pupil, gain))
        require_approval(ctx, lines(*wishes), who=characters.refs(pupils))
        return announce_changes(ctx, changes)


@command("3d6-lessons", typed=False)
class AwardLessons(Command):
    """Confirm that something was at stake in a roll that was hard enough to learn from."""

    lessons: list[Lesson]

    def run(self, ctx: Context) -> Reply:
        if ctx.table and not ctx.visit:  # from elsewhere, each award is put to the GM
            ctx.require_gm("judge the stakes and award experience")
        first, *rest = [
            invocation.run_now(ctx, Award(who=f"#{pupil}", what=score))
            for pupil, score in self.lessons
        ]
        first.then = rest
        return first


def award_buttons(lessons: Sequence[Lesson]) -> list[Button]:
    """The GM's one tap for every learning experience in a result."""
    award = AwardLessons(lessons=list(lessons))
    return [Button("Award XP", award, Tone.GOOD, once=True)] if lessons else []


def _improvable(ctx: Context, sheet: Sheet3d6) -> list[str]:
    content = here.content(ctx)
    names = checks.score_names(sheet, content)
    return [name for name in names if experience.can_improve(sheet, name, content)]


def _affordable(ctx: Context, _typed: str, given: Mapping[str, Any]) -> Offered:
    return _improvable(ctx, here.given(ctx, given))


@command(
    "improve spend",
    game=GAME,
    private_unless="what",
    examples=["/improve spend", "/improve spend climb"],
)
class Spend(Command):
    """Spend experience: 1 point on a skill, or 5 on a characteristic."""

    what: Annotated[str | None, Option("What to raise", _affordable, bare="choose from a menu")] = (
        None
    )
    who: name_options.Who = None
    force: Force = False

    def run(self, ctx: Context) -> Reply:
        character = here.acting(ctx, self.who)
        if self.what is None:
            return _choices(ctx, character)
        step = step_at(self.what)
        if step and (step.written != self.what or step.sign == "-"):
            step = None
        name = _score(ctx, character, step.name if step else _POINT_ON.sub("", self.what))
        sheet = experience.improve(character.sheet, name, here.content(ctx), force=self.force)
        now = sheet.characteristics.get(name) or sheet.skills[name].level
        if step and step.value not in ("+1", str(now)):
            remark("A score goes up by one at a time.")
        reply = _gained(
            ctx, character, sheet, md("**{}** raises {} to **{}**", character, name, now)
        )
        reply.pressed = Pressed.RETIRE
        return reply


def _choices(ctx: Context, character: Person) -> Reply:
    sheet = character.sheet
    raises = [
        Button(name, Spend(what=name, who=character.ref), note=f"{experience.cost(sheet, name)} XP")
        for name in _improvable(ctx, sheet)
    ]
    text = lines(
        md("**{}** has **{} XP**.", character, sheet.experience),
        "A skill takes 1 XP and a learning experience in it. A characteristic takes 5 XP.",
    )
    return Reply(text, menus=menus_of("Raise by one", raises), private=True)


@command("improve study", game=GAME, examples=["/improve study what:climb trainer:Guard"])
class Study(Command):
    """Study a skill for a long time, as a learning experience. At a table, the GM approves."""

    what: Annotated[str, Option("Which skill", rollable)]
    trainer: Annotated[str, Option("Who teaches it", name_options.at_hand)]
    who: name_options.Who = None
    force: Force = False

    def run(self, ctx: Context) -> Reply:
        pupil, trainer = here.acting(ctx, self.who), here.target(ctx, self.trainer)
        skill = _score(ctx, pupil, self.what)
        if skill in pupil.sheet.characteristics:
            raise Refusal(f"{skill} is a characteristic. Study is for skills.")
        if pupil.id == trainer.id:
            raise Refusal("Name someone else as the trainer.")
        lesson = md("{} with **{}**", skill, trainer)
        # The trainer is tested only once the GM approves, so a refusal tells a player nothing.
        wish = md("**{}** would study {}.", pupil, lesson)
        require_approval(ctx, wish, what=skill, trainer=trainer.ref, who=pupil.ref)
        content = here.content(ctx)
        sheet = experience.study(pupil.sheet, skill, trainer.sheet, content, force=self.force)
        return _gained(ctx, pupil, sheet, md("**{}** studies {}", pupil, lesson))


@command("improve veteran", game=GAME, examples=["/improve veteran years:6 who:Guard"])
class Veteran(Command):
    """Give a character years of experience, at 3 points a year. At a table, the GM approves."""

    years: Annotated[int, Option("Years of career"), Field(ge=1, le=MAX_YEARS)]
    who: name_options.Who = None

    def run(self, ctx: Context) -> Reply:
        character, career = here.acting(ctx, self.who), counted(self.years, "year")
        sheet = experience.make_veteran(character.sheet, self.years)
        wish = md("**{}** would be a veteran of {}.", character, career)
        require_approval(ctx, wish, who=character.ref)
        return _gained(ctx, character, sheet, md("**{}** is a veteran of {}", character, career))
