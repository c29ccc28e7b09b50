"""/time travel, hunger and treat: journeys, going without, and Medicine (§5.1-5.2, §5.8)."""

import re
from contextlib import suppress
from fractions import Fraction
from typing import Annotated, Self

from pydantic import Field

from bot.core import roster
from bot.core.command import Access, Command, Force, command
from bot.core.context import Context
from bot.core.events import Tried, outcome_of
from bot.core.options import Option
from bot.core.reply import Button, Reply
from bot.core.text import counted, dotted, join, lines, md, small
from bot.games.simgens import GAME, here, wording
from bot.games.simgens.wording import about
from bot.services import clock, name_options
from bot.services.results import with_health_data
from rules.clock import MAX_DAYS, MINUTES_PER_DAY
from rules.names import MAX_TYPED
from rules.quantities import read_distance, read_duration
from rules.refusal import Misspelt, Refusal
from rules.remarks import remark
from rules.sheet import Status
from rules.simgens import downtime
from rules.simgens.abilities import MEDICINE
from rules.simgens.competency import find_competency, require_able
from rules.simgens.downtime import KILOMETRES_PER_MILE, MEDICINE_DIFFICULTY
from rules.simgens.opposed import opposed_roll, success_chance

_MOST_HALF_DAYS = 60


_WAY = re.compile(
    r"(?<=[a-z\d]) (?!.*\b(?:half|double|speed|pace|slow\w*|fast)\b)"
    r"((?:over|through|across|along|up\w*|down\w*|to|by|on|north|south|east|west)\b\D*)$"
)
_RIDING = re.compile(
    r",? (?:(?:on|by) horse(?:back|s)?|mounted|riding|ride)$|^ride ", re.IGNORECASE
)


@command("time travel", game=GAME, access=Access.GM, examples=["/time travel 12 miles terrain:50"])
class Travel(Command):
    """Make a journey at the pace of the slowest, resting one hour in four."""

    distance: Annotated[
        float | str, Option("14 miles, 20 km; a bare number is in the table's unit")
    ]
    mounted: Annotated[bool, Option("On horseback")] = False
    speed: Annotated[float | None, Option("Some other speed, per hour"), Field(ge=0.1, le=1e6)] = (
        None
    )
    hours: Annotated[
        int, Option("On the road each day; all 24 if left out"), Field(ge=1, le=24)
    ] = 24
    terrain: Annotated[int, Option("Per cent of the usual speed"), Field(ge=1, le=200)] = 100
    who: name_options.Party = None

    def run(self, ctx: Context) -> Reply | Self:
        if (plain := _RIDING.sub("", str(self.distance))) != str(self.distance):
            return self.but(distance=plain, mounted=True)
        if way := _WAY.search(str(self.distance)[:MAX_TYPED]):
            remark(f"“{way[1]}” changes nothing. “terrain” and “speed” set the pace.")
            return self.but(distance=str(self.distance)[: way.start()])
        switches = here.switches(ctx)
        unit, rate, scale = (
            ("km", "km/h", KILOMETRES_PER_MILE) if switches.metric else ("miles", "mph", 1)
        )
        with suppress(Misspelt):
            read_duration(str(self.distance).lower().removesuffix("m"))  # 30 m is metres
            raise Refusal("A journey is a distance, such as 12 miles. For a time, use /time pass.")
        distance = read_distance(self.distance, "km" if switches.metric else "mi")
        if not 0.1 <= distance <= 1e6:
            raise Refusal(f"A journey is of 0.1 to 1,000,000 {unit}.")
        if self.speed:
            speed = Fraction(str(self.speed))
        elif self.mounted:
            speed = Fraction(downtime.TROTTING_MPH) * scale
        else:
            walkers = here.party(ctx, self.who) if self.who else here.own(roster.party(ctx))
            speed = downtime.walking_mph((walker.sheet for walker in walkers), switches) * scale
        pace = downtime.long_haul(speed, self.terrain)
        minutes = downtime.minutes_for(Fraction(str(distance)), pace, self.hours)
        if minutes > MAX_DAYS * MINUTES_PER_DAY:
            raise Refusal(f"That would take over {MAX_DAYS:,} days. Check the distance and speed.")
        journey = f"{round(distance, 2):,.10g} {unit} at {round(float(pace), 2):,g} {rate} takes"
        arrival = clock.advance(ctx, clock.now(ctx).after(minutes=minutes), "travelling")
        told = dotted(md("{} **{}**", journey, clock.duration(60 * minutes)), arrival.reading)
        reply = Reply(lines(told, arrival.worn_off), data={"minutes": minutes})
        half_days = min(minutes // (MINUTES_PER_DAY // 2), _MOST_HALF_DAYS)
        if self.hours == 24 and half_days > 1:
            reply.text = lines(
                reply.text,
                small("That leaves no time for sleep. “hours” sets the length of a day's march."),
            )
            reply.buttons = [
                Button("Roll fatigue", Hunger(half_days=half_days, who=self.who), once=True)
            ]
        return ctx.announce(reply, events=[arrival.event])


@command("time hunger", game=GAME, access=Access.GM, examples=["/time hunger half_days:2"])
class Hunger(Command):
    """Roll for going without food or rest."""

    half_days: Annotated[
        int, Option("How many half-days", bare="one"), Field(ge=1, le=_MOST_HALF_DAYS)
    ] = 1
    who: name_options.Party = None

    def run(self, ctx: Context) -> Reply:
        title = md("{} without food or rest", counted(self.half_days, "half-day"))
        told = []
        for person in here.party(ctx, self.who):
            sheet, losses = downtime.go_without(person.sheet, self.half_days, ctx.dice)
            here.store(ctx, person, sheet)
            lost = md("loses {}, and is at **{}**", join(" + ", losses), -sheet.hardship)
            told.append(about(person, lost))
        note = (
            "d3 − 1 each time, off Coordination, Fitness, Reasoning and Intuition until /time rest."
        )
        return ctx.announce(lines(title, *told, small(note)), brief=title)


@command("time treat", game=GAME, examples=["/time treat Guard who:Mira"])
class Treat(Command):
    """Use Medicine to save someone who is dying, or to speed their healing."""

    patient: Annotated[str, Option("Who is treated", name_options.at_hand)]
    difficulty: Annotated[int, Option("5 if left out"), Field(ge=0, le=99)] = MEDICINE_DIFFICULTY
    who: name_options.Who = None
    force: Force = False

    def run(self, ctx: Context) -> Reply:
        healer, patient = here.acting(ctx, self.who), here.target(ctx, self.patient)
        switches, status = here.switches(ctx), patient.sheet.status
        if not self.force:
            require_able(healer, switches)
        downtime.require_treatable(patient)
        skill = find_competency(healer.sheet, MEDICINE, here.content(ctx), switches)
        roll = opposed_roll(skill.value, self.difficulty, ctx.dice)
        result = "is no better"
        if roll.success:
            patient = here.store(ctx, patient, downtime.treated(patient.sheet))
            result = "is out of danger" if status is Status.DYING else "will heal twice as fast"
        title = md("**{}** treats **{}**", healer, patient)
        if healer.id == patient.id:
            title = md("**{}** treats their own wounds", healer)
        outcome = md("{} {}.", patient, result)
        rolled = dotted(
            md("{}: {}", title, wording.versus(roll, healer, None)),
            wording.judgement(roll, switches.but(draws=False), healer),
            wording.chance(success_chance(skill.value, self.difficulty), healer),
        )
        reply = Reply(
            lines(rolled, outcome, small(wording.working(healer, skill))),
            data={"success": roll.success, "margin": roll.margin},
        )
        tried = Tried(healer, "", outcome_of(roll.success), patient, "treat")
        reply, brief = with_health_data(reply, patient), dotted(title, outcome)
        return ctx.announce(reply, who=healer, brief=brief, events=[tried])
