"""Learning a spell or power, how one reads, and the builder that prices it as it changes."""

from typing import Annotated, Any

from bot.core.command import Command, command
from bot.core.context import Context
from bot.core.options import Option
from bot.core.reply import Blank, Button, Card, Form, Menu, Pressed, Reply, Tone
from bot.core.text import Text, counted, dotted, join, lines, md, signed
from bot.games.simple3d6 import GAME, Person, here
from bot.services import name_options, new_names
from bot.services.hooks import Learned, Learning
from bot.services.toml_files import checked
from rules.names import Name, pick
from rules.new_names import DESIGN
from rules.refusal import Refusal
from rules.simple3d6 import magic
from rules.simple3d6.content import Content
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
_characteristics = here.from_content(Content.all_characteristics)


def range_words(times: int, characteristic: str) -> str:
    return f"as far as {characteristic} × {times}".removesuffix(" × 1") if times else "touch"


def area_words(side: int) -> str:
    return f"{side} × {side} spaces" if side > 1 else "one space"


def duration_words(rounds: int) -> str:
    return counted(rounds, "round") if rounds else "instant"


def parts(power: Power) -> list[str]:
    """A power's range, area, duration and impact, in the order of its price."""
    impact = f"{power.skill} {signed(power.bonus)}" if power.skill else power.impact.value
    return [
        range_words(power.range, power.characteristic),
        area_words(power.area),
        duration_words(power.rounds),
        impact if power.times == 1 else f"{impact} × {power.times}",
    ]


def rating(power: Power, *, innate: bool) -> str:
    return f"innate, {counted(power.cost, 'point')}" if innate else f"level {power.cost}"


def summary(name: str, power: Power, *, innate: bool) -> Text:
    figures = md("**{}** ({}): {}", name, rating(power, innate=innate), join(", ", parts(power)))
    condition = magic.condition_of(name, power)
    return dotted(figures, condition and f"leaves them {condition}", power.description)


class LearnHook(Learning):
    design: Power | None = None
    innate: bool = False

    def learn(self, ctx: Context, student: Person) -> Learned:
        name, power, innate = self._wanted(ctx)
        free = student.is_npc or not ctx.is_gm  # a player's wish goes to the GM, who may force it
        sheet = magic.learn(student.sheet, name, power, innate=innate, free=free, force=self.force)
        return Learned(sheet, summary(name, power, innate=innate), power.cost)

    def _wanted(self, ctx: Context) -> tuple[str, Power, bool]:
        if self.design:
            return self.name, self.design, self.innate
        content = here.content(ctx)
        offered = content.powers | content.spells
        name = pick(self.name, offered, "spell in this setting", "/magic design makes one.")
        return name, offered[name], name not in content.spells


@command(
    "magic design",
    game=GAME,
    private=True,
    examples=["/magic design Fireball impact:damage range:1 area:3"],
)
class Design(Command):
    """Build a spell or an innate power, and see what it costs."""

    limited_by = Power

    name: Annotated[Name, Option("What it is called")]
    impact: Annotated[Impact, Option("What it does")] = Impact.TRIVIAL
    range: Annotated[int, Option("In multiples of the characteristic; 0 is touch")] = 0
    area: Annotated[int, Option("The side of its square, in spaces")] = 1
    rounds: Annotated[int, Option("How long it lasts; 0 is an instant")] = 0
    times: Annotated[int, Option("Multiplies a minor effect")] = 1
    skill: Annotated[
        str | None, Option("The skill that it changes", here.from_content(Content.all_skills))
    ] = None
    bonus: Annotated[int, Option("How much it changes the skill")] = 1
    innate: Annotated[bool, Option("A power paid for in points, not a spell")] = False
    characteristic: Annotated[
        str | None, Option("What an innate power is based on", _characteristics)
    ] = None
    level: Annotated[int | None, Option("Replaces the calculated cost")] = None
    description: Annotated[str, Option("What it looks like, in your words")] = ""
    condition: Annotated[Name | None, Option("What it leaves its targets: asleep, held")] = None
    who: name_options.Who = None

    def run(self, ctx: Context) -> Reply:
        new_names.vet(ctx, self.name, DESIGN, players=False)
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
        return checked(Power, figures)

    def _with(self, label: str, note: str = "", **changes: Any) -> Button:
        return Button(label[0].upper() + label[1:], self.but(**changes), note=note)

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
        learn = LearnHook(name=self.name, who=self.who, design=power, innate=self.innate)
        buttons = [Button("Learn it", learn, Tone.MAIN)]
        if power.impact.is_minor and 2 * self.times <= MAX_MULTIPLE:
            buttons.append(self._with("Double the effect", times=2 * self.times))
        if self.times > 1:
            buttons.append(self._with("Halve it", times=self.times // 2))
        other_kind = "Make it a spell" if self.innate else "Make it innate"
        return [*buttons, self._with(other_kind, innate=not self.innate, characteristic=None)]
