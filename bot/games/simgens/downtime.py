"""/time: the day's clock, travel, hunger and rest (§5.1-5.2, §5.8)."""

from fractions import Fraction
from typing import Annotated

from pydantic import Field

from bot.core import roster
from bot.core.command import Access, Command, Force, command
from bot.core.context import Context
from bot.core.document import Document
from bot.core.options import Option
from bot.core.reply import Button, Reply
from bot.core.text import Text, counted, dotted, join, lines, md, names_of, small
from bot.games.simgens import wording
from bot.games.simgens.lookup import GAME, Party, about, here, party
from bot.services import name_options
from bot.services.approval import ask_gm, needs_approval
from bot.services.health import health, with_health_data
from rules.refusal import Refusal
from rules.sheet import Status
from rules.simgens import journeys, magic, recovery
from rules.simgens.abilities import MEDICINE
from rules.simgens.competency import find_competency, require_able
from rules.simgens.journeys import KILOMETRES_PER_MILE, MINUTES_PER_DAY, Clock, PartOfDay
from rules.simgens.opposed import opposed_roll, success_chance

MAX_DAYS = 36_500
_MOST_HALF_DAYS = 60

Days = Annotated[int, Field(ge=0, le=MAX_DAYS)]


class TableClock(Document):
    kind = "simgens-clock"

    table: int
    clock: Clock

    @property
    def key(self) -> int:
        return self.table


def clock_here(ctx: Context) -> Clock:
    stored = ctx.get(TableClock, ctx.open_table().id)
    return stored.clock if stored else Clock()


def advance(ctx: Context, to: Clock) -> Text:
    """Set the clock, and say what time it is. A new day restores everyone's casting."""
    if to.day > clock_here(ctx).day:
        for person in roster.affected(ctx):
            here.store(ctx, person, magic.new_day(person.sheet))
    ctx.save(TableClock(table=ctx.open_table().id, clock=to))
    return _reading(to)


def elapse(ctx: Context, minutes: int) -> Text:
    return advance(ctx, clock_here(ctx).after(minutes))


def _reading(clock: Clock) -> Text:
    hour, minute = clock.time
    return md("**Day {}, {}** ({})", clock.day, clock.part, f"{hour:02}:{minute:02}")


def _span(minutes: int) -> str:
    days, rest = divmod(minutes, MINUTES_PER_DAY)
    parts = zip((days, *divmod(rest, 60)), ("day", "hour", "minute"), strict=True)
    return " ".join(counted(amount, unit) for amount, unit in parts if amount)


@command("time show", game=GAME, access=Access.TABLE, examples=["/time show"])
class ShowTime(Command):
    """See the day and the hour in the story."""

    def run(self, ctx: Context) -> Reply:
        clock = clock_here(ctx)
        return Reply(_reading(clock), data={"day": clock.day, "part": clock.part})


@command("time pass", game=GAME, access=Access.GM, examples=["/time pass until:evening"])
class PassTime(Command):
    """Let time pass in the story."""

    hours: Annotated[int, Option("How many hours"), Field(ge=0, le=24 * MAX_DAYS)] = 0
    minutes: Annotated[int, Option("How many minutes"), Field(ge=0, le=1_000_000)] = 0
    days: Annotated[Days, Option("How many days")] = 0
    until: Annotated[PartOfDay | None, Option("Then on to this part of the day")] = None

    def run(self, ctx: Context) -> Reply:
        before = clock_here(ctx)
        after = before.after(self.days * MINUTES_PER_DAY + self.hours * 60 + self.minutes)
        after = after.until(self.until) if self.until else after
        if after == before:
            raise Refusal("Say how long: some hours, minutes or days, or until when.")
        passed = md("{} later", _span(after.minutes - before.minutes))
        return ctx.announce(dotted(passed, advance(ctx, after)))


@command("time travel", game=GAME, access=Access.GM, examples=["/time travel 12 terrain:50"])
class Travel(Command):
    """Make a journey at the pace of the slowest, resting one hour in four."""

    distance: Annotated[float, Option("In miles, or km at a metric table"), Field(ge=0.1, le=1e6)]
    mounted: Annotated[bool, Option("On horseback")] = False
    speed: Annotated[float | None, Option("Some other speed, per hour"), Field(ge=0.1, le=1e6)] = (
        None
    )
    hours: Annotated[
        int, Option("On the road each day; all 24 if left out"), Field(ge=1, le=24)
    ] = 24
    terrain: Annotated[int, Option("Per cent of the usual speed"), Field(ge=1, le=200)] = 100
    who: Party = None

    def run(self, ctx: Context) -> Reply:
        switches = here.switches(ctx)
        unit, rate, scale = (
            ("km", "km/h", KILOMETRES_PER_MILE) if switches.metric else ("miles", "mph", 1)
        )
        if self.speed:
            speed = Fraction(str(self.speed))
        elif self.mounted:
            speed = Fraction(journeys.TROTTING_MPH) * scale
        else:
            walkers = party(ctx, self.who) if self.who else roster.party(ctx)
            speed = journeys.walking_mph((walker.sheet for walker in walkers), switches) * scale
        pace = journeys.long_haul(speed, self.terrain)
        minutes = journeys.minutes_for(Fraction(str(self.distance)), pace, self.hours)
        if minutes > MAX_DAYS * MINUTES_PER_DAY:
            raise Refusal(f"That would take over {MAX_DAYS:,} days. Check the distance and speed.")
        journey = f"{self.distance:,.10g} {unit} at {round(float(pace), 2):,g} {rate} takes"
        arrival = elapse(ctx, minutes)
        reply = Reply(
            dotted(md("{} **{}**", journey, _span(minutes)), arrival), data={"minutes": minutes}
        )
        half_days = min(minutes // (MINUTES_PER_DAY // 2), _MOST_HALF_DAYS)
        if self.hours == 24 and half_days > 1:
            reply.text = lines(
                reply.text,
                small("That leaves no time for sleep. “hours” sets the length of a day's march."),
            )
            reply.buttons = [
                Button("Roll fatigue", Hunger(half_days=half_days, who=self.who), once=True)
            ]
        return ctx.announce(reply)


@command("time hunger", game=GAME, access=Access.GM, examples=["/time hunger half_days:2"])
class Hunger(Command):
    """Roll for going without food or rest."""

    half_days: Annotated[int, Option("How many half-days"), Field(ge=1, le=_MOST_HALF_DAYS)] = 1
    who: Party = None

    def run(self, ctx: Context) -> Reply:
        title = md("{} without food or rest", counted(self.half_days, "half-day"))
        told = []
        for person in party(ctx, self.who):
            sheet, losses = recovery.go_without(person.sheet, self.half_days, ctx.dice)
            here.store(ctx, person, sheet)
            lost = md("loses {}, and is at **{}**", join(" + ", losses), -sheet.hardship)
            told.append(about(person, lost))
        note = (
            "d3 − 1 each time, off Coordination, Fitness, Reasoning and Intuition until /time rest."
        )
        return ctx.announce(lines(title, *told, small(note)), brief=title)


@command("time rest", game=GAME, examples=["/time rest", "/time rest days:6"])
class Rest(Command):
    """Eat and sleep until morning, or rest for days to heal. At a table, the GM approves."""

    days: Annotated[Days, Option("Whole days of complete rest")] = 0
    who: Party = None

    def run(self, ctx: Context) -> Reply:
        resting = party(ctx, self.who)
        length = counted(self.days, "day") if self.days else "the night"
        if needs_approval(ctx):
            asked = Rest(days=self.days, who=resting[0].ref) if ctx.visit else self
            return ask_gm(ctx, md("Rest for {}: {}?", length, names_of(resting)), asked)
        told = []
        for person in resting:
            rested = here.store(ctx, person, recovery.rest(person.sheet, self.days))
            told.append(md("**{}** {}", rested, health(rested)))
        title = md("Rest for {}", length)
        if ctx.table:
            clock = clock_here(ctx)
            waking = (
                clock.after(self.days * MINUTES_PER_DAY) if self.days else clock.until("morning")
            )
            title = dotted(title, advance(ctx, waking))
        note = small("Fed, rested and ready to cast. Two days of complete rest heal a wound.")
        return ctx.announce(lines(title, *told, note), brief=title)


@command("time treat", game=GAME, examples=["/time treat Guard who:Mira"])
class Treat(Command):
    """Use Medicine to save someone who is dying, or to speed their healing."""

    patient: Annotated[str, Option("Who is treated", name_options.at_hand)]
    difficulty: Annotated[int, Option("5 if left out"), Field(ge=0, le=99)] = (
        recovery.MEDICINE_DIFFICULTY
    )
    who: name_options.Who = None
    force: Force = False

    def run(self, ctx: Context) -> Reply:
        healer, patient = here.acting(ctx, self.who), here.target(ctx, self.patient)
        switches, status = here.switches(ctx), patient.sheet.status
        if not self.force:
            require_able(healer.sheet, healer.name, switches)
        if status is Status.DEAD or not patient.sheet.wounds:
            raise Refusal(f"{patient.name} is {'dead' if status is Status.DEAD else 'unhurt'}.")
        if patient.sheet.tended and status is not Status.DYING:
            raise Refusal(f"{patient.name} has been treated already, and needs only /time rest.")
        skill = find_competency(healer.sheet, MEDICINE, here.content(ctx), switches)
        roll = opposed_roll(skill.value, self.difficulty, ctx.dice)
        result = "is no better"
        if roll.success:
            patient = here.store(ctx, patient, recovery.treated(patient.sheet))
            result = "is out of danger" if status is Status.DYING else "will heal twice as fast"
        title, outcome = (
            md("**{}** treats **{}**", healer, patient),
            md("{} {}.", patient, result),
        )
        rolled = dotted(
            md("{}: {}", title, wording.versus(roll, healer, None)),
            wording.verdict(roll, switches.but(draws=False), healer),
            wording.chance(success_chance(skill.value, self.difficulty), healer),
        )
        reply = Reply(
            lines(rolled, outcome, small(wording.working(healer, skill))),
            data={"success": roll.success, "margin": roll.margin},
        )
        return ctx.announce(
            with_health_data(reply, patient), who=healer, brief=dotted(title, outcome)
        )
