"""/time: the story's clock, and rest."""

import re
from itertools import pairwise
from typing import Annotated

from pydantic import Field

from bot.commands.health import Heal
from bot.core import invocation, roster
from bot.core.character import AnyCharacter
from bot.core.command import Access, Command, command
from bot.core.context import Context
from bot.core.options import Option
from bot.core.refusals import Ways
from bot.core.reply import Button, Reply
from bot.core.text import counted, dotted, lines, md, names_of, small
from bot.services import clock, name_options
from bot.services.approval import require_approval
from bot.services.characters import party, refs, store
from bot.services.dice_reading import rolled_in
from bot.services.game import GAMES, table_game
from bot.services.results import health
from rules.clock import (
    MAX_DAYS,
    MINUTES_PER_DAY,
    PART_CALLED,
    PARTS_OF_DAY,
    TIME_OF_DAY,
    Clock,
    PartOfDay,
)
from rules.conditions import is_fighting
from rules.names import MAX_TYPED, fold, listed
from rules.quantities import COUNTS, read_duration
from rules.refusal import MissingOption, Misspelt, Refusal
from rules.remarks import passed_over, remark

Span = Annotated[int, Field(ge=0, le=1_000_000)]
_USUAL = ("10 minutes", "1 hour", "1 day", *(f"until {part}" for part in PARTS_OF_DAY))
_NIGHT = re.compile(
    r"(?:(?:for )?(?:the |a |one |1 |over)?night|(?:(?:take )?a )?(?:long|full)(?: rest)?"
    r"|(?:make|set up|pitch) camp(?: for the night)?|(?:until|till) (?:morning|dawn))"
)
_WHO_IDLES = re.compile(
    r"^(?:(?:we|they|you|everyone|(?:the )?party)(?: all)? )?(?:rest|sleep|camp|wait)s? (?!of )",
    re.IGNORECASE,
)
_WHERE = re.compile(
    rf"(?:^| )(?:at|in|on|by|under) (?!.*\b(?:{'|'.join((*PART_CALLED, *COUNTS))}"
    r"|one|midnight|hours?|days?|weeks?|least|most)\b)[a-z' ]+$",
    re.IGNORECASE,
)
_RESTING = re.compile(
    r"\b(?:rest(?:s|ing)?(?! of)|a?sleep(?:ing)?|camp(?:ing)?|heal(?:ing)?|recover(?:y|ing)?"
    r"|recuperat(?:ing|ion)|bed)\b"
)
_BREATHER = re.compile(r"(?:(?:take )?a )?(?:(?:short|quick)(?: rest)?|breather|nap)")
_TOMORROW = re.compile(r"(?:until |till )?(?:tomorrow|(?:the )?next(?: day)?)(?: at)?(?: (.+))?")
_HOURS_OF_SLEEP = (8, 9, 10, 12)
_SHORTEST_NIGHT = 6 * 60  # minutes
_A_NIGHT = range(8, 13)  # hours
_THROUGH = re.compile(
    r"(?:(?:for|through) )?(?:all|(?:(?:the )?rest of )?the(?: whole)?) "
    rf"(day|{'|'.join(PARTS_OF_DAY)})|over(night)|a (night)"
)
_ENDS_AT = dict(pairwise((*PARTS_OF_DAY, "morning"))) | {"day": "evening"}
_UNTIL = re.compile(
    rf"(?:^|,? )(?:(?:(?:until|till|to) |^(?=.*m$))({TIME_OF_DAY})"
    rf"|(?:(?:until|till|to) )?(?:the )?({'|'.join(PART_CALLED)}|midnight))$"
)


@command("time show", access=Access.TABLE, examples=["/time show"])
class ShowTime(Command):
    """See the day and the hour in the story."""

    def run(self, ctx: Context) -> Reply:
        now = clock.now(ctx)
        return Reply(clock.reading(now), data={"day": now.day, "part": now.part})


def _plainly(typed: str) -> str:
    """`we camp until dawn by the river`, without who or where."""
    if where := _WHERE.search(typed[:MAX_TYPED]):
        passed_over(where[0])
    return _WHO_IDLES.sub("", f"{typed[: where.start()] if where else typed} ").strip()


def _read_span(typed: str, round_seconds: int) -> tuple[int, str | None]:
    """`2 days`, `until evening` or `until 11pm`, or both. A bare number is of hours."""
    typed = _plainly(typed)
    if spent := _THROUGH.fullmatch(words := fold(typed)):  # to pass the night is to see it out
        return 0, _ENDS_AT[next(filter(None, spent.groups()))]
    ending = _UNTIL.search(words)
    if ending:
        words = words[: ending.start()]
    seconds = read_duration(words if ending else typed, "hour", round_seconds) if words else 0
    if seconds > MAX_DAYS * MINUTES_PER_DAY * 60:
        raise Refusal(f"At most {MAX_DAYS:,} days can pass at once.")
    return seconds, (ending[1] or ending[2]) if ending else None


@command("time pass", access=Access.GM, examples=["/time pass 2 hours", "/time pass until:evening"])
class PassTime(Command):
    """Let time pass in the story, so that whatever lasts a while runs out."""

    span: Annotated[
        str,
        Option(
            "How long, or until when: 2 hours, evening",
            lambda *_: _USUAL,
            bare="as below",
            open_ended=True,
        ),
    ] = ""
    hours: Annotated[Span, Option("How many hours")] = 0
    minutes: Annotated[Span, Option("How many minutes")] = 0
    days: Annotated[clock.Days, Option("How many days")] = 0
    rounds: Annotated[Span, Option("How many rounds, or turns, of a fight")] = 0
    until: Annotated[PartOfDay | None, Option("Then on to this part of the day")] = None

    def run(self, ctx: Context) -> Reply:
        before, round_seconds = clock.now(ctx), table_game(ctx).time.round_seconds
        typed, working = rolled_in(ctx, self.span)
        if _RESTING.search(fold(typed)):
            self._ask_if_rest(typed, round_seconds)
        start, morrow = before, _TOMORROW.fullmatch(fold(typed))
        if morrow and _UNTIL.fullmatch(when := f"until {morrow[1] or self.until or 'morning'}"):
            start, typed = before.until("morning").after(minutes=-1), when
        span, until = _read_span(typed, round_seconds)
        minutes = self.days * MINUTES_PER_DAY + self.hours * 60 + self.minutes
        more, until = minutes * 60 + self.rounds * round_seconds, self.until or until
        after = start.after(seconds=span if span == more else span + more)  # or it is said twice
        after = after.until(until) if until else after
        if (
            ctx.request.loose
            and until
            and not (span or more or morrow)
            and after == start.after(days=1)
        ):
            raise Ways(f"It is {until} now. Until the next?", {"Let a day pass": PassTime(days=1)})
        if after == before:
            ask = "Say how long: some hours, minutes, days or rounds, or until when."
            raise MissingOption(ask, "span", dict(zip(_USUAL, _USUAL, strict=True)))
        reading, worn_off, event = clock.advance(ctx, after)
        later = dotted(md("{} later", clock.duration(event.seconds)), reading)
        return ctx.announce(lines(working, later, worn_off), events=[event])

    def _ask_if_rest(self, typed: str, round_seconds: int) -> None:
        ask = "Is that a rest? Time that only passes heals nobody."
        try:
            span, until = _read_span(typed, round_seconds)
        except Misspelt:
            ways = {"Rest for the night": Rest(), "Only pass an hour": self.but(span="1 hour")}
            raise Ways(ask, ways) from None
        if span < _SHORTEST_NIGHT * 60:
            remark("That is too short for a rest, so nobody recovers.")
            return
        days = span // 60 // MINUTES_PER_DAY
        rest = f"Rest for {counted(days, 'day') if days else 'the night'}"
        idle = self.but(span=f"{span} seconds" + f" until {until}" * bool(until))
        raise Ways(ask, {rest: Rest(days=days), "Only pass the time": idle})


def _days_of_rest(rest: "Rest", typed: str, *, by_gm: bool) -> int:
    """Whole days, or 0 for a night. A bare number is of days."""
    if _NIGHT.fullmatch(fold(typed)):
        return 0
    if typed.isdecimal() and len(typed) < 3 and int(typed) in _HOURS_OF_SLEEP:
        ways = {"The night": "night", f"{typed} days": f"{typed} days"}
        raise MissingOption(f"Is that {typed} hours, or {typed} days?", "span", ways)
    typed = "1 hour" if _BREATHER.fullmatch(fold(typed)) else re.sub(r" nights$", " days", typed)
    days, minutes = divmod(read_duration(typed, "day") // 60, MINUTES_PER_DAY)
    if minutes and (days or minutes < _SHORTEST_NIGHT):
        ask = "A rest is a night or whole days. For less, the GM uses /time pass."
        passing = {f"Let {typed} pass": PassTime(span=typed)} if by_gm else {}
        rests = {"The night": rest.but(span="night"), "A day": rest.but(span="1 day")}
        raise Ways(ask, {**passing, **rests})
    return days


def _hours_to_morning(now: Clock) -> int:
    return round(now.until("morning").seconds_since(now) / 3600)


@command("time rest", examples=["/time rest", "/time rest 6 days"])
class Rest(Command):
    """Eat and sleep until morning, or rest for days. At a table, the GM approves."""

    span: Annotated[str, Option("How long: 3 days, a week", bare="the night", open_ended=True)] = ""
    days: Annotated[clock.Days, Option("Whole days of complete rest")] = 0
    who: name_options.Party = None
    minutes: Span = 0  # of a night's rest that does not end with the morning

    def run(self, ctx: Context) -> Reply:
        if self.span:
            span = _plainly(self.span) or "night"
            now = clock.now(ctx)
            if not _NIGHT.fullmatch(fold(span)) and (until := _UNTIL.fullmatch(fold(span))):
                span = f"{now.until(until[1] or until[2]).seconds_since(now) // 60} minutes"
            elif "long" in fold(span).split() and _hours_to_morning(now) not in _A_NIGHT:
                span = f"{_A_NIGHT.start} hours"
            elif ctx.is_gm and ctx.request.loose and _BREATHER.fullmatch(fold(span)):
                remark("A short rest is an hour, and restores nothing by itself.")
                return invocation.run_now(ctx, PassTime(hours=1))
            days = _days_of_rest(self, span, by_gm=ctx.is_gm)
            days += self.days if self.days != days else 0  # or it is said twice
            timed = not (days or _NIGHT.fullmatch(fold(span)))
            minutes = read_duration(span, "day") // 60 if timed else 0
            return invocation.run_now(ctx, self.but(span="", days=days, minutes=minutes))
        resting = party(ctx, self.who)
        night = counted(round(self.minutes / 60), "hour") if self.minutes else "the night"
        title = md("Rest for {}", counted(self.days, "day") if self.days else night)
        who = refs(resting) if self.who or ctx.visit else None
        require_approval(ctx, md("{}: {}?", title, names_of(resting)), who=who)
        rested = [_rest(ctx, each, self.days) for each in resting]
        if ctx.table and not who:
            self._sleep_the_others(ctx)
        now = clock.now(ctx)
        timed = bool(self.days or self.minutes)
        waking = now.after(days=self.days, minutes=self.minutes) if timed else now.until("morning")
        if not timed and (hours := _hours_to_morning(now)) * 60 < _SHORTEST_NIGHT:
            remark(f"Morning is only {counted(hours, 'hour')} away. “8 hours” would rest longer.")
        reading, worn_off, event = clock.advance(ctx, waking, "resting", rested)
        title, note = dotted(title, reading), GAMES[rested[0].system].time.rest_note
        told = lines(title, *(md("**{}** {}", each, health(each)) for each in rested), worn_off)
        hurt = [it for it in rested if it.sheet.wounds and GAMES[it.system].sheets.entries]
        heal = [Button("Heal them fully", Heal(who=refs(hurt), amount="all"), once=True)]
        reply = Reply(lines(told, small(note)), buttons=heal if hurt else [])
        return ctx.announce(reply, brief=title, events=[event])

    def _sleep_the_others(self, ctx: Context) -> None:
        others = [_rest(ctx, other, 0) for other in roster.affected(ctx)]
        hurt = [it.name for it in others if it.is_npc and it.sheet.wounds and is_fighting(it.sheet)]
        if hurt and self.days:
            remark(f"Only the party rests by day. To heal {listed(hurt[:5])}, name all in “who”.")


def _rest(ctx: Context, character: AnyCharacter, days: int) -> AnyCharacter:
    return store(ctx, character, GAMES[character.system].time.rest(character.sheet, days))
