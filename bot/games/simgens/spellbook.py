"""Pricing and learning spells, and making magic items (§3.7, §4.3)."""

import re
from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field

from bot.core.command import Command, Options, command
from bot.core.context import Context
from bot.core.options import Option
from bot.core.reply import Blank, Button, Form, Reply
from bot.core.text import lines, md, small
from bot.games.simgens import GAME, Person, here, wording
from bot.services import links, name_options, new_names
from bot.services.gear import Quantity, grant
from bot.services.hooks import Learned, Learning, SpellName
from rules.conditions import KNOWN, SPELLBOUND, named_in, read_duration
from rules.names import Name, exact, pick, resembling, starting_with
from rules.new_names import DESIGN
from rules.refusal import MissingOption, Refusal
from rules.remarks import remark
from rules.simgens import magic
from rules.simgens.competency import find_ability, skill_title
from rules.simgens.equipment import HIGHEST_LEVEL, MAX_EFFECT, Gear, Goods, Spell, spell_level

Few = Annotated[int, Field(ge=0, le=99)]


Disables = Annotated[Few, Option("People it can disable or confuse")]
Kills = Annotated[Few, Option("People it can kill")]
Wards = Annotated[Few, Option("The level of spell that it stops")]
_AMOUNT = r"(?:([1-9]\d?)\b|(\d*d\d+(?: ?[-+] ?\d+)?))"
_FIGURES_IN_WORDS = {
    "heals": re.compile(
        rf"^(?:heals?|cures?|restores?(?= \S+ (?:wound|hp))) {_AMOUNT}", re.IGNORECASE
    ),
    "damage": re.compile(
        rf"(?:^|\b(?:deals?|does|inflicts?|for) ){_AMOUNT}(?: \w+)? (?:damage|dmg)\b", re.IGNORECASE
    ),
}
_abilities = here.from_sheet(lambda sheet: sheet.abilities)


def _beyond_the_scale(level: int) -> str:
    return f"That is past {HIGHEST_LEVEL}, the level of a wish." if level > HIGHEST_LEVEL else ""


@command("magic price", game=GAME, private=True, examples=["/magic price kills:3 save:true"])
class PriceSpell(Command):
    """Work out a spell's level from what it does."""

    disables: Annotated[Few, Option("People it can disable or confuse", bare="none")] = 0
    kills: Kills = 0
    wards: Wards = 0
    save: Annotated[bool, Option("Victims get a saving throw")] = False

    def run(self, ctx: Context) -> Reply:
        level = spell_level(
            disables=self.disables, kills=self.kills, wards=self.wards, save=self.save
        )
        rule = "1 a person disabled, 2 a person killed, 1 a level warded off, less 1 for a save."
        return Reply(
            lines(
                md("That is a **level {}** spell.", level),
                small(rule),
                small(_beyond_the_scale(level)),
            ),
            private=True,
            data={"level": level},
        )


class SpellOptions(Options):
    """A spell from the setting by its name alone, or one described in full."""

    name: SpellName
    effect: Annotated[str, Option("What it does"), Field(max_length=MAX_EFFECT)] = ""
    level: Annotated[int | None, Option("If not priced from its victims"), Field(ge=1, le=99)] = (
        None
    )
    damage: Annotated[Few, Option("Damage to each target")] = 0
    save: Annotated[str | None, Option("The ability that victims save with", _abilities)] = None
    on_save: Annotated[Literal["cancel", "halve"], Option("What a save does")] = "cancel"
    disables: Disables = 0
    kills: Kills = 0
    wards: Wards = 0
    condition: Annotated[
        Name | None, Option("A condition, such as asleep", lambda *_: KNOWN, open_ended=True)
    ] = None
    lasts: Annotated[Name | None, Option("How long that lasts, such as 3 turns")] = None
    area: Annotated[Few, Option("How many squares across it is")] = 0
    skill: Annotated[Name | None, Option("Cast with this; your magic skill if left out")] = None
    heals: Annotated[Few, Option("Wounds healed")] = 0
    sharpens: Annotated[Few, Option("Added to a weapon's damage for a fight")] = 0
    seconds: Annotated[float, Option("How long it takes"), Field(ge=0.5, le=3600)] = 3
    who: name_options.Who = None

    @property
    def invented(self) -> bool:
        return bool(self.model_dump(include=_DESIGN, exclude_defaults=True))

    @property
    def priced(self) -> int:
        return spell_level(
            disables=self.disables, kills=self.kills, wards=self.wards, save=bool(self.save)
        )

    @property
    def _victims(self) -> str:
        counts = {"disables": self.disables, "kills": self.kills, "wards off level": self.wards}
        return ", ".join(f"{verb} {count}" for verb, count in counts.items() if count)

    def _in_the_effect(self) -> dict[str, int]:
        """`heals 2` or `deals 3 fire damage`, which as mere words would do nothing."""
        for figure, pattern in () if self.heals or self.damage else _FIGURES_IN_WORDS.items():
            if found := pattern.search(self.effect):
                if found[1]:
                    return {figure: int(found[1])}
                verb = "Heals" if figure == "heals" else "Deals"
                choices = {f"{verb} {wounds}": str(wounds) for wounds in range(1, 7)}
                ask = f"A spell {verb.lower()} a fixed amount. How much?"
                raise MissingOption(ask, figure, choices)
        return {}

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
        if self.lasts:
            read_duration(self.lasts)
        if told := self._in_the_effect():
            return self.model_copy(update=told).designed(ctx, person)
        if known := exact(self.name, listed):
            remark(f"This is not the setting's {known}. For that one, give only its name.")
        skill = self.skill and (person.sheet.skill_name(self.skill) or skill_title(self.skill))
        figures = {
            "on_save",
            "damage",
            "heals",
            "sharpens",
            "seconds",
            "lasts",
            "area",
            "condition",
        }
        spell = Spell(
            level=self.level or self.priced,
            effect=" ".join(self.effect.split()) or self._victims,
            skill=skill or magic.casting_skill(person.sheet, here.content(ctx)),
            save=self.save and find_ability(person.sheet, self.save),
            **self.model_dump(include=figures),
        )
        caused = magic.condition_caused(self.name, spell)
        causes = caused[0] if caused else SPELLBOUND if self.disables else None
        if not (causes or spell.helps) and (spoken_of := named_in(self.effect)):
            remark(f"Its effect is only words. To leave targets {spoken_of}, give “condition”.")
        return skill_title(self.name), spell.but(condition=self.condition or causes)


_DESIGN = set(SpellOptions.model_fields) - {"name", "who"}


class LearnHook(SpellOptions, Learning):
    examples = ('/magic learn Sleep effect:"They doze off" disables:3 save:Intuition who:Mira',)

    def learn(self, ctx: Context, student: Person) -> Learned:
        name, spell = self.designed(ctx, student)
        sheet = magic.learn(student, name, spell, forced=self.force)
        note = _beyond_the_scale(spell.level)
        if self.priced > spell.level:
            note = f"By its victims it would be level {self.priced}."
        elif self.invented and not (self.level or self._victims):
            note = "No level was given, so it has the lowest."
        earned = not self.invented and spell.level <= student.sheet.spell_levels
        described = md("**{}** ({})", name, wording.spell_line(spell))
        return Learned(sheet, described, spell.level, earned, note)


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
            form=Form("A new spell", LearnHook.unfinished(who=self.who), blanks), private=True
        )


@command(
    "magic item",
    game=GAME,
    examples=['/magic item "Healing potion" heals:3 ability:Reasoning single_use:true who:Mira'],
)
class MakeItem(SpellOptions, Command):
    """Give a character a magic item, which works like a spell. At a table, the GM approves."""

    ability: Annotated[str | None, Option("Lets anyone use it, with this", _abilities)] = None
    single_use: Annotated[bool, Option("It is used up")] = False
    worth: Annotated[int, Option("4 is simple, 10 an artefact"), Field(ge=1, le=10)] = 4
    quantity: Quantity = 1

    def run(self, ctx: Context) -> Reply:
        owner = here.acting(ctx, self.who)
        name, spell = self.designed(ctx, owner)
        new_names.vet(ctx, name, DESIGN)
        if exact(name, owner.sheet.spells):
            name = f"Charm of {name}"
        ability = self.ability and find_ability(owner.sheet, self.ability)
        figures = Goods(worth=self.worth, spell=spell, ability=ability, single_use=self.single_use)
        item = Gear(name=name, quantity=self.quantity, figures=figures)
        use = Button("Use it", links.AimSpell(spell=name, who=owner.ref))
        return replace(grant(ctx, owner, item), buttons=[use])
