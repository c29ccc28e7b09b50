"""Casting a spell, and how that reads (§3.7, §4.3)."""

from collections.abc import Mapping
from typing import Annotated

from bot.core.audience import veiled
from bot.core.context import Context
from bot.core.events import Cast, Event, Healed, Hurt
from bot.core.options import Option
from bot.core.reply import Reply
from bot.core.text import Text, bold, dotted, join, lines, md, small, text
from bot.games.simgens import Person, gear, here, sheets, tracker, wording
from bot.services.fights import in_fight
from bot.services.game import Aiming, MagicHooks
from bot.services.hooks import Casting
from bot.services.results import data_about, health_of_each
from rules.refusal import Refusal
from rules.simgens import magic
from rules.simgens.declarations import Declaration
from rules.simgens.magic import CastResult, Touched
from rules.simgens.opposed import success_chance
from rules.simgens.sheet import SimgensSheet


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


def events(cast: CastResult, felled: Mapping[int, str]) -> list[Event]:
    caster, item = cast.casting.caster, cast.casting.item is not None
    targets, saved = [t.target for t in cast.touched], [t.target for t in cast.touched if t.saved]
    told: list[Event] = [Cast(caster, cast.casting.name, cast.roll.success, targets, item, saved)]
    for touched in cast.touched:
        if touched.share(touched.spell.damage):
            told.append(Hurt(touched.target, felled.get(touched.target.id, "")))
        if touched.share(touched.spell.heals):
            told.append(Healed(touched.target, caster))
    return told


def _title(cast: CastResult) -> Text:
    casting = cast.casting
    return md("**{}** {} {}", casting.caster, "uses" if casting.item else "casts", casting.name)


def _verdict(ctx: Context, cast: CastResult, caster: Person) -> Text:
    mishap = veiled(caster, md("**Mishap!** The GM says what goes wrong")) if cast.mishap else None
    return dotted(wording.judgement(cast.roll, here.switches(ctx).but(draws=False), caster), mishap)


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


class CastHook(Casting):
    now: Annotated[bool, Option("In a fight: cast at once, outside the turn")] = False

    def cast(self, ctx: Context, caster: Person) -> Reply:
        switches = here.switches(ctx)
        casting = magic.prepare_casting(
            caster, self.spell, here.content(ctx), switches, forced=self.force
        )
        spell = casting.spell
        if self.target:
            targets = here.named(ctx, self.target) if ctx.table else [here.target(ctx, self.target)]
        else:
            targets = [caster] if spell.helps else []
        fighting = not self.now and in_fight(ctx, caster, *targets)
        only_heals = spell.helps and not spell.sharpens
        if only_heals and not (self.target or fighting or caster.sheet.wounds):
            raise Refusal(f"{caster.name} is unhurt. Say who is healed, with the “target” option.")
        if fighting:
            affects = tuple(target.id for target in targets)
            declared = Declaration(spell=casting.name, affects=affects, forced=self.force)
            return tracker.declare(ctx, [(caster, declared)])

        cast = magic.cast(casting, targets, switches, ctx.dice)
        people = {person.id: person for person in targets}
        people[caster.id] = here.store(ctx, caster, casting.paid_for(caster.sheet))
        for touched in cast.touched:
            target = people[touched.target.id]
            people[target.id] = here.store(ctx, target, touched.applied_to(target.sheet))
        changed = [people[t.id] for t in targets if people[t.id].sheet.wounds != t.sheet.wounds]
        left = "" if casting.item else sheets.casting_left(people[caster.id].sheet, switches)
        reply = Reply(
            lines(
                report(ctx, cast, people),
                health_of_each(changed),
                small(dotted(wording.working(caster, casting.competency), veiled(caster, left))),
            ),
            data={"success": cast.roll.success, "margin": cast.roll.margin},
            then=wording.asides(ctx, [cast]),
        )
        odds = success_chance(cast.roll.competency, cast.roll.difficulty)
        data_about(reply, caster)["chance"] = str(odds)
        told = events(cast, wording.felled(targets, changed))
        return ctx.announce(reply, who=caster, brief=outcome(cast), events=told)


def _castable(sheet: SimgensSheet) -> dict[str, Text]:
    items = {item.name: gear.describe(sheet, item) for item in sheet.items}
    return {
        name: dotted(bold(name), wording.spell_line(spell) if name in sheet.spells else items[name])
        for name, spell in magic.castable(sheet).items()
    }


def _left(ctx: Context, sheet: SimgensSheet) -> tuple[int, str]:
    switches = here.switches(ctx)
    return magic.budget_left(sheet, switches), sheets.casting_left(sheet, switches)


def _aiming(sheet: SimgensSheet, name: str) -> Aiming:
    spell = magic.castable(sheet)[name]
    return Aiming(harms=bool(spell.damage or spell.save), takes="any")


MAGIC_HOOKS = MagicHooks(castable=_castable, left=_left, aiming=_aiming, forget=magic.forget)
