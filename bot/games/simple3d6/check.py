"""/check: a roll against a characteristic or a skill, and spotting someone who sneaks."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from bot.core.command import Force
from bot.core.context import Context
from bot.core.events import Tried, outcome_of
from bot.core.options import Offered, Option
from bot.core.reply import Reply, Suggestion
from bot.core.text import Text, lines, md, signed
from bot.games.simple3d6 import Person, here, in_play, wording
from bot.games.simple3d6.improve import award_buttons
from bot.games.simple3d6.turns import turn_of
from bot.services import name_options
from bot.services.hooks import Checked, Checking
from bot.services.results import verdict
from rules.names import fold, starting_with
from rules.refusal import Refusal, forbid
from rules.sheet import Modifier
from rules.simple3d6 import checks
from rules.simple3d6.checks import DIFFICULTIES, Attempt, Check
from rules.simple3d6.gear import MAX_SPACES
from rules.simple3d6.rounds import unable, unable_to_roll
from rules.simple3d6.sheet import Sheet3d6
from storage.journal import Audience


def difficulties(_ctx: Context, typed: str, _given: Mapping[str, Any]) -> Offered:
    if (number := typed.strip().lstrip("+-−")).isdecimal():
        harder = Suggestion(f"Harder by {number}", f"-{number}")
        return [harder, Suggestion(f"Easier by {number}", f"+{number}")]
    named = starting_with(typed, DIFFICULTIES)
    return [Suggestion(f"{name} ({signed(DIFFICULTIES[name])})", name) for name in named]


def _without_unit(typed: object) -> object:
    return fold(typed).removesuffix("spaces") if isinstance(typed, str) else typed


Difficulty = Annotated[str | None, Option("How hard it is", difficulties)]
Spaces = Annotated[
    int | None,
    Option("How far away the target is, in spaces"),
    Field(ge=0, le=MAX_SPACES),
    BeforeValidator(_without_unit),
]


def difficulty_of(typed: str | None) -> Modifier:
    return checks.read_difficulty(typed or "0")


def attempt(ctx: Context, sheet: Sheet3d6, name: str) -> Attempt:
    return checks.attempt(sheet, name, here.switches(ctx), here.content(ctx))


def rollable(ctx: Context, sheet: Sheet3d6) -> dict[str, str]:
    if sheet.object_size:
        return {}
    switches, content = here.switches(ctx), here.content(ctx)
    return {
        name: f"{checks.attempt(sheet, name, switches, content).target} or under"
        for name in checks.score_names(sheet, content)
    }


class CheckHook(Checking):
    examples = ("/check climb difficulty:average", "/check watch against:Guard range:30")

    difficulty: Difficulty = None
    against: Annotated[str | None, Option("Who opposes the roll", name_options.at_hand)] = None
    range: Spaces = None
    darkness: Annotated[bool, Option("It is dark")] = False
    force: Force = False

    def roll(self, ctx: Context, character: Person) -> Checked:
        character = in_play(ctx, character)
        sheet = character.sheet
        name = checks.find_score(self.what, sheet, here.content(ctx))
        forbid(unable_to_roll(sheet, name), self.force)
        own = attempt(ctx, sheet, name).modified(difficulty_of(self.difficulty))
        if self.against:
            return self._spotting(ctx, character, here.opponent(ctx, character, self.against), own)
        check = self._hampered(ctx, sheet, own).roll(ctx.dice)
        reply = wording.with_check_data(Reply(_line(character, check)), character, check)
        brief = md("**{}** · {}: {}", character, name, verdict(check.success))
        tried = Tried(character, name, outcome_of(check.success))
        return self._checked(ctx, reply, brief, tried, wording.lessons_from(character, check))

    def _hampered(self, ctx: Context, sheet: Sheet3d6, roll: Attempt) -> Attempt:
        roll = roll.modified(Modifier("range", checks.range_penalty(self.range or 0)))
        if self.darkness:
            return roll.modified(checks.darkness(sheet, here.switches(ctx)))
        return roll

    def _spotting(self, ctx: Context, character: Person, other: Person, own: Attempt) -> Checked:
        if own.name not in ("Watch", "Sneak"):
            raise Refusal("In this game only Watch and Sneak are opposed. Give a difficulty.")
        watching = own.name == "Watch"
        watcher, hider = (character, other) if watching else (other, character)
        forbid(unable(other.sheet), self.force)
        if turn_of(ctx, hider).gait.takes_action:
            plain = md("**{}** is running, so **{}** sees them.", hider, watcher)
            tried = Tried(character, own.name, outcome_of(watching), other)
            return Checked(Reply(plain, data={"success": watching}), plain, tried)
        theirs = attempt(ctx, other.sheet, "Sneak" if watching else "Watch")
        sneak, watch = (theirs, own) if watching else (own, theirs)
        result = checks.spot(sneak, self._hampered(ctx, watcher.sheet, watch), ctx.dice)
        verb = "spots" if result.seen else "does not see"
        brief = md("**{}** {} **{}**.", watcher, verb, hider)
        looked = _line(watcher, result.watch) if result.watch else None
        reply = Reply(lines(_line(hider, result.sneak), looked, brief))
        if made := result.watch if watching else result.sneak:
            wording.with_check_data(reply, character, made)
        reply.data["success"] = result.seen == watching
        lessons = wording.lessons_from(hider, result.sneak)
        lessons += wording.lessons_from(watcher, result.watch)
        tried = Tried(character, own.name, outcome_of(result.seen == watching), other)
        return self._checked(ctx, reply, brief, tried, lessons)

    def _checked(
        self, ctx: Context, reply: Reply, brief: Text, event: Tried, lessons: list[wording.Lesson]
    ) -> Checked:
        if ctx.is_gm or self.visibility is Audience.PUBLIC:
            reply.buttons = award_buttons(lessons)
        return Checked(reply, brief, event)


def _line(character: Person, check: Check) -> Text:
    return md("**{}** · {}: {}", character, check.attempt.name, wording.rolled(character, check))
