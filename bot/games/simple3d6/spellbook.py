"""/magic learn and forget, and how a spell or power reads."""

from collections.abc import Mapping
from typing import Annotated, Any

from bot.core.command import Command, Force, command
from bot.core.context import Context
from bot.core.options import Offered, Option
from bot.core.reply import Reply
from bot.core.text import Text, counted, dotted, join, md, signed
from bot.games.simple3d6 import rounds
from bot.games.simple3d6.here import GAME, Person, here
from bot.services import name_options
from bot.services.approval import ask_gm, needs_approval
from bot.services.characters import audience_for
from rules.names import Name, exact, pick
from rules.refusal import Refusal
from rules.simple3d6 import creation, magic
from rules.simple3d6.checks import forbid
from rules.simple3d6.powers import Power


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
    return dotted(figures, power.description)


def _in_setting(ctx: Context, _typed: str, _given: Mapping[str, Any]) -> Offered:
    return [*here.content(ctx).spells, *here.content(ctx).powers]


@command("magic learn", game=GAME, examples=["/magic learn Fireball"])
class Learn(Command):
    """Learn a spell or power from the setting. At a table, the GM approves."""

    name: Annotated[Name, Option("Which spell or power", _in_setting)]
    who: name_options.Who = None
    force: Force = False
    design: Power | None = None
    innate: bool = False

    def run(self, ctx: Context) -> Reply:
        character = here.acting(ctx, self.who)
        name, power, innate = self._wanted(ctx)
        sheet = character.sheet
        if known := exact(name, magic.known(sheet)):
            raise Refusal(f"{character.name} has {known} already. /magic forget removes it.")
        forbid(magic.lacking(sheet, name, power, innate=innate), self.force)
        if innate and sheet.creation:
            sheet = creation.pay_for_power(sheet, power.cost)
        elif innate and not character.is_npc and not needs_approval(ctx) and ctx.table:
            late = "An innate power is bought with a new character's points, and this one is made."
            forbid([late], self.force)
        described = summary(name, power, innate=innate)
        if needs_approval(ctx):
            approved = Learn(name=name, who=character.ref, design=power, innate=innate)
            return ask_gm(ctx, md("**{}** would learn {}", character, described), approved)
        book = "powers" if innate else "spells"
        sheet = sheet.but(**{book: getattr(sheet, book) | {name: power}})
        return _changed(ctx, character.but(sheet=sheet), md("learns {}", described))

    def _wanted(self, ctx: Context) -> tuple[str, Power, bool]:
        if self.design:
            return self.name, self.design, self.innate
        content = here.content(ctx)
        offered = content.powers | content.spells
        name = pick(self.name, offered, "spell in this setting", "/magic design makes one.")
        return name, offered[name], name not in content.spells


def known_powers(ctx: Context, _typed: str, given: Mapping[str, Any]) -> Offered:
    return magic.known(rounds.fighter(ctx, given.get("who")).sheet)


def known_power(character: Person, typed: str) -> str:
    known = magic.known(character.sheet)
    if not known:
        raise Refusal(f"{character.name} has no spells or powers. /magic design makes one.")
    return pick(typed, known, f"spell or power of {character.name}'s")


@command("magic forget", game=GAME, examples=["/magic forget Fireball"])
class Forget(Command):
    """Give up a spell or power."""

    name: Annotated[str, Option("Which spell or power", known_powers)]
    who: name_options.Who = None

    def run(self, ctx: Context) -> Reply:
        character = here.acting(ctx, self.who)
        name, sheet = known_power(character, self.name), character.sheet
        if sheet.creation and not sheet.creation.in_play and name in sheet.powers:
            sheet = creation.pay_for_power(sheet, -sheet.powers[name].cost)
        sheet = sheet.but(
            spells={each: spell for each, spell in sheet.spells.items() if each != name},
            powers={each: power for each, power in sheet.powers.items() if each != name},
        )
        return _changed(ctx, character.but(sheet=sheet), md("gives up {}.", name))


def _changed(ctx: Context, character: Person, news: Text) -> Reply:
    news = md("**{}** {}", ctx.save(character), news)
    return ctx.announce(news, who=character, audience=audience_for(character))
