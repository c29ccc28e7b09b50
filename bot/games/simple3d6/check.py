"""/check: a roll against a characteristic or a skill, a contest, and spotting a hider."""

from collections.abc import Mapping
from functools import partial
from typing import Annotated, Any, Self

from bot.core.audience import hidden, sees_numbers, veiled
from bot.core.command import Force
from bot.core.context import Context
from bot.core.events import Tried, outcome_of
from bot.core.options import Offered, Option
from bot.core.refusals import Ways
from bot.core.reply import Reply, Suggestion
from bot.core.text import Text, dotted, gm_only, lines, md, signed, small
from bot.games.simple3d6 import Person, here, in_play, wording
from bot.games.simple3d6.improve import award_buttons
from bot.games.simple3d6.ranges import Spaces, spaces_of
from bot.games.simple3d6.turns import turn_of
from bot.services import links, name_options
from bot.services.hooks import Bonus, Checked, Checking, OpposingScore
from bot.services.results import chance_text, data_about, verdict
from bot.services.roll_words import opposing_score
from rules.check_line import ask_if_opposed, read_check
from rules.dice.parser import parse
from rules.dice.tree import Roll
from rules.names import fold, matching, starting_with
from rules.refusal import Refusal, Unclear, forbid
from rules.remarks import remark
from rules.sheet import Modifier
from rules.simple3d6 import checks
from rules.simple3d6.checks import DIFFICULTIES, Attempt, Check, Contest
from rules.simple3d6.rounds import unable, unable_to_roll
from rules.simple3d6.scores import SYNONYMS
from rules.simple3d6.sheet import Sheet3d6
from storage.journal import Audience


def difficulties(_ctx: Context, typed: str, _given: Mapping[str, Any]) -> Offered:
    if (number := typed.strip().lstrip("+-−")).isdecimal():
        harder = Suggestion(f"Harder by {number}", f"-{number}")
        return [harder, Suggestion(f"Easier by {number}", f"+{number}")]
    named = starting_with(typed, DIFFICULTIES)
    return [Suggestion(f"{name} ({signed(DIFFICULTIES[name])})", name) for name in named]


Difficulty = Annotated[str | None, Option("How hard it is", difficulties)]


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


def roll_for(ctx: Context, character: Person, typed: str) -> Roll:
    sheet, content = in_play(ctx, character).sheet, here.content(ctx)
    is_score = partial(matching, names=checks.score_names(sheet, content), synonyms=SYNONYMS)
    parts = read_check(typed, {}, is_score, checks.is_difficulty)
    if parts.keys() & {"on", "against"} or parts.get("difficulty", "").isdecimal():
        raise Refusal("Give a score and a modifier, as in Sneak -3. /check shows any other chance.")
    own = attempt(ctx, sheet, checks.find_score(parts.get("what", typed), sheet, content))
    terms = difficulty_of(parts.get("difficulty")), Modifier("modifier", parts.get("modifier", 0))
    return parse(f"3d6 <= {max(own.modified(*terms).needed, 0)}")[0]


class CheckHook(Checking):
    examples = ("/check climb difficulty:average", "/check watch against:Guard range:30")

    signed_difficulty = True

    difficulty: Difficulty = None
    against: Annotated[str | None, Option("Who opposes the roll", name_options.at_hand)] = None
    against_what: OpposingScore = None
    modifier: Bonus = 0
    range: Spaces = None
    darkness: Annotated[bool, Option("It is dark")] = False
    force: Force = False

    def reworded(self, ctx: Context) -> Self | None:
        if (what := checks.without_darkness(self.what)) == self.what:
            return None
        if ctx.request.loose and not self.darkness:
            ways = {"Darkness": self.but(darkness=True), "Enough light": self}
            raise Ways("Does darkness hinder the roll?", ways)
        return self.but(what=what) if self.darkness else None

    def roll(self, ctx: Context, character: Person) -> Checked:
        names = checks.score_names(character.sheet, here.content(ctx))
        is_score = partial(matching, names=names, synonyms=SYNONYMS)
        if (defence := fold(self.what)) in ("parry", "dodge") and not is_score(defence):
            answer = links.Defend(defense=defence, who=character.ref)
            raise Ways(f"A {defence} is rolled in answer to an attack.", {defence.title(): answer})
        someone = partial(name_options.is_someone, ctx)
        parts = read_check(
            self.what, dict(self), is_score, checks.is_difficulty, is_someone=someone
        )
        if (number := parts.get("difficulty", "")).isdecimal() and int(number):
            ways = [f"Harder by {number}", f"Easier by {number}"]
            raise Unclear(f"Is the roll harder or easier by {number}?", number, ways)
        if (whom := parts.pop("on", None)) and is_score(parts["what"]) != ["Heal"]:
            raise ask_if_opposed(self.what, whom)
        if whom:
            remark(f"The roll itself heals nothing. “{whom}” is healed with /heal.")
        if not self.against_what:
            parts |= opposing_score(ctx, parts.get("against", ""), is_score)
        return self.but(**parts)._roll(ctx, character)

    def _roll(self, ctx: Context, character: Person) -> Checked:
        character = in_play(ctx, character)
        sheet = character.sheet
        name = checks.find_score(self.what, sheet, here.content(ctx))
        forbid(unable_to_roll(sheet, name), self.force)
        own = attempt(ctx, sheet, name).modified(difficulty_of(self.difficulty))
        own = own.modified(Modifier("modifier", self.modifier))
        if self.against:
            spotting = name in ("Watch", "Sneak") and not self.against_what
            oppose = self._spotting if spotting else self._contest
            return oppose(ctx, character, here.opponent(ctx, character, self.against), own)
        if self.against_what:
            raise Refusal("Say who opposes it, with the “against” option.")
        check = self._hampered(ctx, sheet, own).roll(ctx.dice)
        reply = wording.with_check_data(Reply(_line(character, check)), character, check)
        brief = md("**{}** · {}: {}", character, name, verdict(check.success))
        tried = Tried(character, name, outcome_of(check.success))
        return self._checked(ctx, reply, brief, tried, wording.lessons_from(character, check))

    def _hampered(self, ctx: Context, sheet: Sheet3d6, roll: Attempt) -> Attempt:
        roll = roll.modified(Modifier("range", checks.range_penalty(spaces_of(self.range) or 0)))
        if self.darkness:
            return roll.modified(checks.darkness(sheet, here.switches(ctx)))
        return roll

    def _contest(self, ctx: Context, character: Person, rival: Person, own: Attempt) -> Checked:
        content = here.content(ctx)
        forbid(unable(rival.sheet), self.force)
        if rival.sheet.object_size:
            raise Refusal(f"{rival.name} is an object. Give a difficulty instead.")
        name = checks.resisted_by(own, rival.sheet, content)
        if self.against_what:
            # A player's words are looked up on their own sheet, so no slip reveals an NPC's skills.
            known = rival.sheet if sees_numbers(ctx.viewer, rival) else character.sheet
            name = checks.find_score(self.against_what, known, content)
        theirs = attempt(ctx, rival.sheet, checks.find_score(name, rival.sheet, content))
        contest = Contest(
            self._hampered(ctx, character.sheet, own).roll(ctx.dice), theirs.roll(ctx.dice)
        )
        won = contest.margin >= 0
        brief = md("**{}** · {} against **{}**: {}", character, own.name, rival, verdict(won))
        figures = dotted(verdict(won, contest.margin), chance_text(contest.chance, "to win"))
        result = gm_only(figures, verdict(won)) if hidden(character, rival) else figures
        reply = Reply(
            lines(
                md("**{}** against **{}**: {}", character, rival, result),
                _side(character, contest.own),
                _side(rival, contest.theirs),
                small("House rule: the better margin wins, and a tie goes to whoever began it."),
            ),
            data={"success": won, "roll": contest.own.total},
        )
        data_about(reply, character, rival).update(
            margin=contest.margin, chance=str(contest.chance)
        )
        tried = Tried(character, own.name, outcome_of(won), rival)
        return self._checked(
            ctx, reply, brief, tried, wording.lessons_from(character, contest.own) if won else []
        )

    def _spotting(self, ctx: Context, character: Person, other: Person, own: Attempt) -> Checked:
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


def _side(character: Person, check: Check) -> Text:
    rolled = md("{} = **{}**", wording.added(check.faces), check.total)
    full = md(
        "{}, needing {} or less · margin {}", rolled, check.attempt.needed, signed(check.margin)
    )
    figures = veiled(character, full, md("rolls **{}**", check.total))
    return md("{}'s {}: {}", character, check.attempt.name, figures)


def _line(character: Person, check: Check) -> Text:
    return md("**{}** · {}: {}", character, check.attempt.name, wording.rolled(character, check))
