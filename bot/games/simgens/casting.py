"""Casting a spell (§3.7, §4.3)."""

from typing import Annotated

from bot.core.audience import veiled
from bot.core.context import Context
from bot.core.options import Option
from bot.core.refusals import Ways
from bot.core.reply import Reply
from bot.core.text import Text, bold, dotted, lines, small
from bot.games.simgens import Person, gear, here, sheets, wording
from bot.games.simgens.declaring import declare, draw_in
from bot.games.simgens.ground import TableGround
from bot.games.simgens.spell_report import events, outcome, report
from bot.services import positions
from bot.services.characters import ask_which
from bot.services.fights import in_fight
from bot.services.game import Aiming, MagicHooks
from bot.services.hooks import Casting
from bot.services.results import data_about, health_of_each
from rules.grid.squares import is_square
from rules.refusal import MissingOption, Refusal, Unclear
from rules.remarks import remark
from rules.simgens import magic
from rules.simgens.declarations import Declaration
from rules.simgens.equipment import Spell
from rules.simgens.ground import require_sight
from rules.simgens.opposed import success_chance
from rules.simgens.sheet import SimgensSheet


class CastHook(Casting):
    now: Annotated[bool, Option("In a fight: cast at once, outside the turn")] = False

    def cast(self, ctx: Context, caster: Person) -> Reply:
        switches = here.switches(ctx)
        casting = magic.prepare_casting(
            caster, self.spell, here.content(ctx), switches, forced=self.force
        )
        spell, spot = casting.spell, None
        if spell.area and self.target and is_square(self.target) and positions.Map.here(ctx):
            spot, targets = positions.the_map(ctx).board.square(self.target).name, []
        elif self.target:
            targets = self._aimed_at(ctx, self.target, spell)
        else:
            targets = [caster] if spell.helps else []
            if spell.damage or spell.condition:
                remark("No target was named, so nobody is affected.")
        if not (self.now or spell.helps):
            draw_in(ctx, caster, targets)
        fighting = not self.now and in_fight(ctx, caster, *targets)
        only_heals = spell.helps and not spell.sharpens
        if only_heals and not (self.target or fighting or caster.sheet.wounds):
            hurt = {it.name: it.ref for it in here.party(ctx, None) if it.sheet.wounds}
            ask = f"{caster.name} is unhurt. Say who is healed, with the “target” option."
            raise MissingOption(ask, "target", hurt)
        if fighting:
            affects = tuple(target.id for target in targets)
            declared = Declaration(spell=casting.name, affects=affects, spot=spot)
            return declare(ctx, [(caster, declared.but(forced=self.force))])

        for target in () if self.force else targets:
            require_sight(caster, target, TableGround(ctx).between(caster, target))
        if spell.area and (spot or len(targets) == 1):
            targets = here.own(positions.in_blast(ctx, spot or targets[0], spell.area))
        cast = magic.cast(casting, targets, switches, ctx.dice)
        people = {person.id: person for person in targets}
        people[caster.id] = here.store(ctx, caster, casting.paid_for(caster.sheet))
        for touched in cast.touched:
            target = people[touched.target.id]
            people[target.id] = here.store(ctx, target, touched.applied_to(target.sheet))
        changed = [people[t.id] for t in targets if people[t.id].sheet.wounds != t.sheet.wounds]
        left = "" if casting.item else sheets.casting_left(people[caster.id].sheet, switches)
        news = wording.condition_news(targets, people)
        reply = Reply(
            lines(
                report(ctx, cast, people),
                health_of_each(changed),
                news.text,
                small(dotted(wording.working(caster, casting.competency), veiled(caster, left))),
            ),
            data={"success": cast.roll.success, "margin": cast.roll.margin},
            then=wording.asides(ctx, [cast]),
        )
        odds = success_chance(cast.roll.competency, cast.roll.difficulty)
        data_about(reply, caster)["chance"] = str(odds)
        told = [*events(cast, wording.felled(targets, changed)), *news.events]
        return ctx.announce(reply, who=caster, brief=outcome(cast), events=told)

    def _aimed_at(self, ctx: Context, typed: str, spell: Spell) -> list[Person]:
        """A spell that only has words may be meant for a thing, such as a lamp."""
        if ctx.request.loose and not spell.area:
            ask_which(ctx, typed)
        try:
            return here.named(ctx, typed) if ctx.table else [here.target(ctx, typed)]
        except Refusal as refusal:
            for_people = spell.helps or spell.damage or spell.save or spell.condition
            if for_people or isinstance(refusal, Unclear):
                raise
            raise Ways(str(refusal), {"Cast it on a thing": self.but(target=None)}) from None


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
    return Aiming(harms=bool(spell.damage or spell.save or spell.condition), takes="any")


MAGIC_HOOKS = MagicHooks(castable=_castable, left=_left, aiming=_aiming, forget=magic.forget)
