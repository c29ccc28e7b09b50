"""Pricing, learning and forgetting spells, and making magic items (§3.7, §4.3)."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import Field

from bot.core.call import Call
from bot.core.command import Command, Force, command
from bot.core.context import Context
from bot.core.options import Offered, Option
from bot.core.reply import Blank, Button, Form, Reply
from bot.core.text import Text, lines, md, small
from bot.games.simgens import wording
from bot.games.simgens.lookup import GAME, Person, fighter, here
from bot.services import name_options
from bot.services.approval import ask_gm, needs_approval
from bot.services.characters import audience_for
from bot.services.gear import Quantity, grant
from rules.names import Name, exact, pick, resembling, starting_with
from rules.refusal import Refusal
from rules.simgens import magic, spells
from rules.simgens.competency import find_ability, skill_title
from rules.simgens.equipment import Gear, Goods
from rules.simgens.spells import HIGHEST_LEVEL, MAX_EFFECT, Spell

Few = Annotated[int, Field(ge=0, le=99)]


def _abilities(ctx: Context, _typed: str, given: Mapping[str, Any]) -> Offered:
    return list(here.acting(ctx, name_options.given_character(ctx, given).ref).sheet.abilities)


def _known(ctx: Context, _typed: str, given: Mapping[str, Any]) -> Offered:
    return list(here.acting(ctx, name_options.given_character(ctx, given).ref).sheet.spells)


def _listed(ctx: Context, _typed: str, _given: Mapping[str, Any]) -> Offered:
    return list(here.content(ctx).spells)


Disables = Annotated[Few, Option("People it can disable or confuse")]
Kills = Annotated[Few, Option("People it can kill")]
Wards = Annotated[Few, Option("The level of spell that it stops")]


def _beyond_the_scale(level: int) -> Text | None:
    return (
        small(f"That is past {HIGHEST_LEVEL}, the level of a wish.")
        if level > HIGHEST_LEVEL
        else None
    )


@command("magic price", game=GAME, private=True, examples=["/magic price kills:3 save:true"])
class PriceSpell(Command):
    """Work out a spell's level from what it does."""

    disables: Disables = 0
    kills: Kills = 0
    wards: Wards = 0
    save: Annotated[bool, Option("Victims get a saving throw")] = False

    def run(self, ctx: Context) -> Reply:
        level = spells.price(
            disables=self.disables, kills=self.kills, wards=self.wards, save=self.save
        )
        rule = "1 a person disabled, 2 a person killed, 1 a level warded off, less 1 for a save."
        return Reply(
            lines(
                md("That is a **level {}** spell.", level), small(rule), _beyond_the_scale(level)
            ),
            private=True,
            data={"level": level},
        )


class SpellOptions(Command):
    """A spell from the setting by its name alone, or one described in full."""

    name: Annotated[Name, Option("From the setting, or your own", _listed, open_ended=True)]
    effect: Annotated[str, Option("What it does"), Field(max_length=MAX_EFFECT)] = ""
    level: Annotated[int | None, Option("If not priced from its victims"), Field(ge=1, le=99)] = (
        None
    )
    disables: Disables = 0
    kills: Kills = 0
    wards: Wards = 0
    save: Annotated[str | None, Option("The ability that victims save with", _abilities)] = None
    on_save: Annotated[Literal["cancel", "halve"], Option("What a save does")] = "cancel"
    damage: Annotated[Few, Option("Damage to each target")] = 0
    heals: Annotated[Few, Option("Wounds healed")] = 0
    sharpens: Annotated[Few, Option("Added to a weapon's damage for a fight")] = 0
    seconds: Annotated[float, Option("How long it takes"), Field(ge=0.5, le=3600)] = 3
    who: name_options.Who = None

    @property
    def invented(self) -> bool:
        return bool(self.model_dump(include=_DESIGN, exclude_defaults=True))

    @property
    def priced(self) -> int:
        return spells.price(
            disables=self.disables, kills=self.kills, wards=self.wards, save=bool(self.save)
        )

    @property
    def _toll(self) -> str:
        counts = {"disables": self.disables, "kills": self.kills, "wards off level": self.wards}
        return ", ".join(f"{verb} {count}" for verb, count in counts.items() if count)

    def designed(self, ctx: Context, person: Person) -> tuple[str, Spell]:
        listed = here.content(ctx).spells
        if not self.invented:
            if not (starting_with(self.name, listed) or resembling(self.name, listed)):
                raise Refusal(
                    f"This setting has no spell called “{self.name}”. To invent it, give its "
                    "effect and its level, or how many it disables or kills."
                )
            name = pick(self.name, listed, "spell")
            return name, listed[name]
        return skill_title(self.name), Spell(
            level=self.level or self.priced,
            effect=" ".join(self.effect.split()) or self._toll,
            save=self.save and find_ability(person.sheet, self.save),
            **self.model_dump(include={"on_save", "damage", "heals", "sharpens", "seconds"}),
        )


_DESIGN = set(SpellOptions.model_fields) - {"name", "who"}


@command(
    "magic learn",
    game=GAME,
    examples=['/magic learn Sleep effect:"They doze off" disables:3 save:Intuition who:Mira'],
)
class Learn(SpellOptions):
    """Learn a spell from the setting, or invent one. At a table, the GM approves."""

    force: Force = False

    def run(self, ctx: Context) -> Reply:
        student = here.acting(ctx, self.who)
        name, spell = self.designed(ctx, student)
        sheet = magic.learn(fighter(student), name, spell, forced=self.force)
        described = md("**{}** ({})", name, wording.spell_line(spell))
        if needs_approval(ctx) and (self.invented or spell.level > student.sheet.spell_levels):
            wish = md("**{}** would like to learn {}.", student, described)
            if self.priced > spell.level:
                wish = md("{} By its victims it would be level {}.", wish, self.priced)
            elif self.invented and not (self.level or self._toll):
                wish = md("{} No level was given, so it has the lowest.", wish)
            return ask_gm(ctx, wish, self.but(who=student.ref))
        news = lines(md("**{}** learns {}.", student, described), _beyond_the_scale(spell.level))
        reply = Reply(news, data={"level": spell.level})
        return ctx.announce(
            reply, who=here.store(ctx, student, sheet), audience=audience_for(student)
        )


@command("invent-spell", game=GAME, typed=False, private=True)
class InventSpell(Command):
    """Open a form for a new spell."""

    who: str

    def run(self, ctx: Context) -> Reply:
        here.acting(ctx, self.who)
        blanks = [
            Blank("name", "Its name"),
            Blank("effect", "What it does", long=True),
            Blank(
                "level", "Level: 1 a person disabled, 2 a kill", hint="1 is a cantrip, 10 a wish"
            ),
            Blank("save", "The ability that resists it, if any", required=False),
            Blank("damage", "Damage, if any", required=False),
        ]
        return Reply(
            form=Form("A new spell", Call("magic learn", {"who": self.who}), blanks), private=True
        )


@command("magic forget", game=GAME, examples=["/magic forget Sleep who:Mira"])
class Forget(Command):
    """Give up a spell."""

    name: Annotated[str, Option("Which spell", _known)]
    who: name_options.Who = None

    def run(self, ctx: Context) -> Reply:
        person = here.acting(ctx, self.who)
        name = pick(self.name, person.sheet.spells, "spell", "/magic list shows those known.")
        person = here.store(ctx, person, magic.forget(person.sheet, name))
        news = md("**{}** forgets {}.", person, name)
        return ctx.announce(news, who=person, audience=audience_for(person))


@command(
    "magic item",
    game=GAME,
    examples=['/magic item "Healing potion" heals:3 ability:Reasoning single_use:true who:Mira'],
)
class MakeItem(SpellOptions):
    """Give a character a magic item, which works like a spell. At a table, the GM approves."""

    ability: Annotated[str | None, Option("Lets anyone use it, with this", _abilities)] = None
    single_use: Annotated[bool, Option("It is used up")] = False
    worth: Annotated[int, Option("4 is simple, 10 an artefact"), Field(ge=1, le=10)] = 4
    quantity: Quantity = 1

    def run(self, ctx: Context) -> Reply:
        owner = here.acting(ctx, self.who)
        name, spell = self.designed(ctx, owner)
        if exact(name, owner.sheet.spells):
            name = f"Charm of {name}"
        ability = self.ability and find_ability(owner.sheet, self.ability)
        figures = Goods(worth=self.worth, spell=spell, ability=ability, single_use=self.single_use)
        item = Gear(name=name, quantity=self.quantity, figures=figures)
        reply = grant(ctx, self, owner, item)
        if not needs_approval(ctx):
            reply.buttons = [Button("Use it", Call("magic-aim", {"spell": name, "who": owner.ref}))]
        return reply
