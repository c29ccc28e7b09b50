"""/magic cast and /magic list (§3.7, §4.3)."""

from collections.abc import Mapping
from typing import Annotated, Any

from bot.core import roster
from bot.core.audience import hidden, veiled
from bot.core.command import Command, Force, command
from bot.core.context import Context
from bot.core.options import Offered, Option
from bot.core.reply import MENU_LENGTH, Blank, Button, Card, Form, Reply, menus_of
from bot.core.text import Text, bold, dotted, join, lines, md, small, text
from bot.games.simgens import gear, sheet_card, tracker, wording
from bot.games.simgens.lookup import GAME, Person, fighter, here
from bot.games.simgens.turns import in_fight
from bot.services import name_options
from bot.services.characters import named
from bot.services.fights import refuse_from_afar
from rules.refusal import Refusal
from rules.simgens import magic
from rules.simgens.declarations import Declaration
from rules.simgens.magic import CastResult, Touched
from rules.simgens.opposed import success_chance


def _castable(ctx: Context, _typed: str, given: Mapping[str, Any]) -> Offered:
    return magic.castable(here.acting(ctx, name_options.given_character(ctx, given).ref).sheet)


def report(ctx: Context, cast: CastResult, people: Mapping[int, Person]) -> Text:
    """`people` holds the caster and every target."""
    roll, caster = cast.roll, people[cast.casting.caster.id]
    odds = wording.chance(success_chance(roll.competency, roll.difficulty), caster)
    rolled = md("{}: {}", _title(cast), wording.versus(roll, caster, caster))
    return lines(
        dotted(rolled, _verdict(ctx, cast, caster), odds),
        *(
            dotted(bold(touched.target), _save(touched, people, caster), _effect(touched))
            for touched in cast.touched
        ),
    )


def summary(ctx: Context, cast: CastResult, people: Mapping[int, Person]) -> Text:
    """As part of a turn: what came of it, with the dice in small print."""
    caster = people[cast.casting.caster.id]
    saves = [
        md("{}'s {}", touched.target, save)
        for touched in cast.touched
        if (save := _save(touched, people, caster))
    ]
    return lines(
        dotted(_title(cast), _verdict(ctx, cast, caster)),
        dotted(*(md("**{}**: {}", each.target, _effect(each)) for each in cast.touched)),
        small(dotted(md("Casting: {}", wording.versus(cast.roll, caster, caster)), *saves)),
    )


def outcome(cast: CastResult) -> Text:
    return md("{}{}", _title(cast), "" if cast.roll.success else ", in vain")


def _title(cast: CastResult) -> Text:
    casting = cast.casting
    return md("**{}** {} {}", casting.caster, "uses" if casting.item else "casts", casting.name)


def _verdict(ctx: Context, cast: CastResult, caster: Person) -> Text:
    mishap = veiled(caster, md("**Mishap!** The GM says what goes wrong")) if cast.mishap else None
    return dotted(wording.verdict(cast.roll, here.switches(ctx).but(draws=False), caster), mishap)


def _save(touched: Touched, people: Mapping[int, Person], caster: Person) -> Text | None:
    if touched.save is None:
        return None
    sides = wording.versus(touched.save, people[touched.target.id], caster)
    return md("{} save: {}", touched.spell.save or "", sides)


def _effect(touched: Touched) -> Text:
    spell = touched.spell
    damage, healing, edge = map(touched.share, (spell.damage, spell.heals, spell.sharpens))
    effects = [
        bold(words)
        for amount, words in (
            (damage, f"{damage} damage"),
            (healing, f"heals {healing}"),
            (edge, f"+{edge} to their weapon"),
        )
        if amount
    ]
    dealt = join(", ", effects)
    if not touched.saved:
        return dealt or text("affected")
    return md("saves, {}", dealt or ("half affected" if spell.on_save == "halve" else "unaffected"))


@command("magic cast", game=GAME, examples=["/magic cast Sleep target:Guard"])
class CastSpell(Command):
    """Cast a spell, or use a magic item."""

    spell: Annotated[str, Option("Which spell or item", _castable)]
    target: Annotated[str | None, Option("On whom", name_options.several)] = None
    who: name_options.Who = None
    now: Annotated[bool, Option("In a fight: cast at once, outside the turn")] = False
    force: Force = False

    def run(self, ctx: Context) -> Reply:
        caster, switches = here.acting(ctx, self.who), here.switches(ctx)
        refuse_from_afar(ctx, caster)
        casting = magic.prepare_casting(
            fighter(caster), self.spell, here.content(ctx), switches, forced=self.force
        )
        spell = casting.spell
        if self.target:
            targets = named(ctx, self.target) if ctx.table else [here.target(ctx, self.target)]
        else:
            targets = [caster] if (spell.heals or spell.sharpens) and not spell.damage else []
        fighting = not self.now and in_fight(ctx, caster, *targets)
        only_heals = spell.heals and not (spell.damage or spell.sharpens)
        if only_heals and not (self.target or fighting or caster.sheet.wounds):
            raise Refusal(f"{caster.name} is unhurt. Say who is healed, with the “target” option.")
        if fighting:
            affects = tuple(target.id for target in targets)
            declared = Declaration(spell=casting.name, affects=affects, forced=self.force)
            return tracker.declare(ctx, [(caster, declared)])

        cast = magic.cast(casting, [*map(fighter, targets)], switches, ctx.dice)
        people = {person.id: person for person in targets}
        people[caster.id] = here.store(ctx, caster, casting.paid_for(caster.sheet))
        for touched in cast.touched:
            target = people[touched.target.id]
            people[target.id] = here.store(ctx, target, touched.applied_to(target.sheet))
        changed = [people[t.id] for t in targets if people[t.id].sheet.wounds != t.sheet.wounds]
        left = (
            None
            if casting.item
            else veiled(caster, sheet_card.casting_left(people[caster.id].sheet, switches))
        )
        reply = Reply(
            lines(
                report(ctx, cast, people),
                wording.toll(changed),
                small(dotted(wording.working(caster, casting.competency), left)),
            ),
            data={"success": cast.roll.success, "margin": cast.roll.margin},
            then=wording.asides(ctx, [cast]),
        )
        odds = success_chance(cast.roll.competency, cast.roll.difficulty)
        (reply.gm_data if hidden(caster) else reply.data)["chance"] = str(odds)
        return ctx.announce(reply, who=caster, brief=outcome(cast))


@command("magic list", game=GAME, private=True, examples=["/magic list"])
class ListSpells(Command):
    """See a character's spells and magic items, and cast from the list."""

    who: name_options.Who = None

    def run(self, ctx: Context) -> Reply:
        person = here.acting(ctx, self.who)
        sheet = person.sheet
        if not (castable := magic.castable(sheet)):
            raise Refusal(f"{person.name} has no magic. Start with /magic learn.")
        items = [
            dotted(bold(it.name), gear.describe(sheet, it))
            for it in sheet.items
            if it.figures.spell
        ]
        casts = [Button(name, Aim(spell=name, who=person.ref)) for name in castable]
        return Reply(
            card=Card(
                f"{person.name}'s magic",
                lines(sheet_card.spells(sheet), *items),
                footer=sheet_card.casting_left(sheet, here.switches(ctx)),
            ),
            menus=menus_of("Cast", casts),
            private=True,
        )


@command("magic-aim", game=GAME, typed=False, private=True)
class Aim(Command):
    """Offer the targets of a spell."""

    spell: str
    who: str
    several: bool = False

    def run(self, ctx: Context) -> Reply:
        if self.several:
            blank = Blank("target", "On whom", hint="Mira, Tom; or Guard for every Guard")
            casts = CastSpell(spell=self.spell, who=self.who)
            return Reply(form=Form("Several targets", casts, [blank]), private=True)
        names = list(roster.at_hand(ctx))[: 3 * MENU_LENGTH]
        targets = [
            Button(name, CastSpell(spell=self.spell, target=name, who=self.who), once=True)
            for name in names
        ]
        return Reply(
            md("Cast **{}** on whom?", self.spell),
            buttons=[
                Button("No target", CastSpell(spell=self.spell, who=self.who), once=True),
                Button("Name several", self.but(several=True)),
            ],
            menus=menus_of("Target", targets),
            private=True,
        )
