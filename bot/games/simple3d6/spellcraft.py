"""/magic design: a builder that prices a spell or power as it changes."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import ValidationError

from bot.core.command import Command, command
from bot.core.context import Context
from bot.core.options import Offered, Option, bounds_in
from bot.core.reply import Blank, Button, Card, Form, Menu, Pressed, Reply, Tone
from bot.core.text import counted, join, lines, md
from bot.core.validation import explain
from bot.games.simple3d6.here import GAME, here
from bot.games.simple3d6.spellbook import Learn, area_words, duration_words, parts, range_words
from bot.services import name_options
from rules.names import Name, pick
from rules.refusal import Refusal
from rules.simple3d6.powers import MAX_MULTIPLE, Impact, Power

_IMPACT_NOTES = {
    Impact.TRIVIAL: "Cosmetic, such as changing a colour",
    Impact.DAMAGE: "Minor: dice from the characteristic",
    Impact.HEALING: "Minor: dice from the characteristic",
    Impact.ARMOUR: "Minor: as much as the characteristic",
    Impact.SKILL: "Minor: changes a skill",
    Impact.MINOR: "Any other minor effect",
    Impact.MAJOR: "Such as flight or invisibility",
    Impact.INCREDIBLE: "Such as teleporting or changing shape",
}


def _characteristics(ctx: Context, _typed: str, _given: Mapping[str, Any]) -> Offered:
    return here.content(ctx).all_characteristics()


def _skills(ctx: Context, _typed: str, _given: Mapping[str, Any]) -> Offered:
    return here.content(ctx).all_skills()


@command(
    "magic design",
    game=GAME,
    private=True,
    examples=["/magic design Fireball impact:damage range:1 area:3"],
)
class Design(Command):
    """Build a spell or an innate power, and see what it costs."""

    name: Annotated[Name, Option("What it is called")]
    impact: Annotated[Impact, Option("What it does")] = Impact.TRIVIAL
    range: Annotated[
        int,
        Option("In multiples of the characteristic; 0 is touch", bounds=bounds_in(Power, "range")),
    ] = 0
    area: Annotated[
        int, Option("The side of its square, in spaces", bounds=bounds_in(Power, "area"))
    ] = 1
    rounds: Annotated[
        int, Option("How long it lasts; 0 is an instant", bounds=bounds_in(Power, "rounds"))
    ] = 0
    times: Annotated[int, Option("Multiplies a minor effect", bounds=bounds_in(Power, "times"))] = 1
    skill: Annotated[str | None, Option("The skill that it changes", _skills)] = None
    bonus: Annotated[
        int, Option("How much it changes the skill", bounds=bounds_in(Power, "bonus"))
    ] = 1
    innate: Annotated[bool, Option("A power paid for in points, not a spell")] = False
    characteristic: Annotated[
        str | None, Option("What an innate power is based on", _characteristics)
    ] = None
    level: Annotated[
        int | None, Option("Replaces the calculated cost", bounds=bounds_in(Power, "level"))
    ] = None
    description: Annotated[
        str, Option("What it looks like, in your words", bounds=bounds_in(Power, "description"))
    ] = ""
    who: name_options.Who = None

    def run(self, ctx: Context) -> Reply:
        if self.impact is Impact.SKILL and self.skill is None:
            blank = Blank("skill", "Which skill does it change?", hint="Sneak")
            return Reply(form=Form(self.name, self, [blank]), private=True)
        power = self._power(ctx)
        priced = [
            md("{}, {}: **{}**", part.reason.capitalize(), words, part.amount)
            for part, words in zip(power.price(), parts(power), strict=True)
        ]
        total = md(
            "{} = **{}**",
            join(" + ", [part.amount for part in power.price()]),
            sum(part.amount for part in power.price()),
        )
        use = (
            f"It takes {counted(power.cost, 'characteristic point')}, and is then free to use."
            if self.innate
            else f"Level {power.cost}: cast at Magic − {power.cost}, for that many magic points."
        )
        return Reply(
            card=Card(self.name, lines(*priced, total, use)),
            menus=self._menus(power),
            buttons=self._buttons(power),
            private=True,
            pressed=Pressed.REPLACE,
            data={"cost": power.cost},
        )

    def _power(self, ctx: Context) -> Power:
        content = here.content(ctx)
        figures = self.model_dump(exclude={"name", "innate", "who"})
        based_on = self.characteristic or ("Willpower" if self.innate else "Magic")
        figures["characteristic"] = pick(based_on, content.all_characteristics(), "characteristic")
        if not self.innate and figures["characteristic"] != "Magic":
            raise Refusal("A spell is based on Magic. For another characteristic, set “innate”.")
        if self.skill:
            figures["skill"] = pick(self.skill, content.all_skills(), "skill")
            figures["impact"] = Impact.SKILL if self.impact is Impact.TRIVIAL else self.impact
        if figures["impact"] in (Impact.ARMOUR, Impact.SKILL):
            figures["rounds"] = self.rounds or 1
        try:
            return Power.model_validate(figures)
        except ValidationError as error:
            raise Refusal(explain(error)) from error

    def _with(self, label: str, note: str = "", **changes: Any) -> Button:
        return Button(label[0].upper() + label[1:], self.model_copy(update=changes), note=note)

    def _menus(self, power: Power) -> list[Menu]:
        impacts = [
            self._with(impact, note, impact=impact, times=1, skill=None)
            for impact, note in _IMPACT_NOTES.items()
        ]
        ranges = [
            self._with(range_words(n, power.characteristic), range=n) for n in (0, 1, 2, 4, 8)
        ]
        areas = [self._with(area_words(side), area=side) for side in range(1, 6)]
        durations = [self._with(duration_words(n), rounds=n) for n in (0, 1, 2, 4, 8, 16, 32)]
        return [
            Menu("Impact", impacts),
            Menu("Range", ranges),
            Menu("Area", areas),
            Menu("Duration", durations),
        ]

    def _buttons(self, power: Power) -> list[Button]:
        learn = Learn(name=self.name, who=self.who, design=power, innate=self.innate)
        buttons = [Button("Learn it", learn, Tone.MAIN)]
        if power.impact.is_minor and 2 * self.times <= MAX_MULTIPLE:
            buttons.append(self._with("Double the effect", times=2 * self.times))
        if self.times > 1:
            buttons.append(self._with("Halve it", times=self.times // 2))
        other_kind = "Make it a spell" if self.innate else "Make it innate"
        return [*buttons, self._with(other_kind, innate=not self.innate, characteristic=None)]
