"""/magic cast, list and end: using spells and powers."""

from collections.abc import Mapping
from typing import Annotated, Any

from bot.core import roster
from bot.core.audience import hidden, veiled
from bot.core.command import Command, Force, command
from bot.core.context import Context
from bot.core.options import Offered, Option
from bot.core.reply import MENU_LENGTH, Blank, Button, Card, Form, Reply, menus_of
from bot.core.text import Text, bold, counted, dotted, lines, md, names_of, small
from bot.games.simple3d6 import defending, spellbook, turns, wording
from bot.games.simple3d6.attack import ChosenDefence, targets_of
from bot.games.simple3d6.check import Difficulty, Spaces, difficulty_of
from bot.games.simple3d6.lookup import GAME, Person, here, in_play
from bot.games.simple3d6.tracker import turn_buttons
from bot.services import name_options
from bot.services.fights import refuse_from_afar
from bot.services.health import health
from rules.names import pick
from rules.refusal import Refusal
from rules.sheet import Status
from rules.simple3d6 import magic
from rules.simple3d6.checks import Check, forbid
from rules.simple3d6.powers import Impact, Power


@command("magic cast", game=GAME, examples=['/magic cast Fireball target:"Guard 1, Guard 2"'])
class Cast(Command):
    """Cast a spell, or use an innate power."""

    spell: Annotated[str, Option("Which spell or power", spellbook.known_powers)]
    target: Annotated[str | None, Option("On whom; yourself if left out", name_options.several)] = (
        None
    )
    range: Spaces = None
    difficulty: Difficulty = None
    defense: ChosenDefence = None
    who: name_options.Who = None
    force: Force = False

    def run(self, ctx: Context) -> Reply:
        caster = in_play(ctx, turns.fighter(ctx, self.who))
        refuse_from_afar(ctx, caster)
        name = spellbook.known_power(caster, self.spell)
        power = magic.known(caster.sheet)[name]
        targets = self._targets(ctx, caster, name, power)
        forbid(turns.out_of_turn(ctx, caster), self.force)
        turn, distance = turns.turn_of(ctx, caster), self.range or 0
        sheet, turn = magic.invoke(
            caster.sheet, turn, name, len(targets), distance, force=self.force
        )
        attempt, difficulty = magic.casting(sheet, name), difficulty_of(self.difficulty)
        check = attempt.modified(difficulty).roll(ctx.dice) if attempt else None
        caster = here.store(ctx, caster, sheet)
        turns.keep_turn(ctx, caster, turn)
        targets = [here.by_id(ctx, target.id) for target in targets]
        on = md(" on {}", names_of(targets)) if self.target else ""
        deed = md("**{}** {} {}{}", caster, "casts" if check else "uses", name, on)
        story = _story(caster, deed, check)
        # A spell is no skill, so what it teaches is Magic.
        lessons = [(pupil, "Magic") for pupil, _ in wording.lessons_from(caster, check)]
        if check and not check.success:
            reply = defending.missed(ctx, caster, story, md("{}, and fails", deed))
        elif power.impact is Impact.DAMAGE:
            blow = magic.blow(sheet, name, power)
            hit = defending.Hit(blow=blow, lessons=tuple(lessons))
            reply = defending.land(ctx, caster, targets, hit, story, self.defense, self.force)
        else:
            reply = Reply(lines(story, *_take_effect(ctx, caster, targets, name, power)))
            reply.buttons = [*turn_buttons(ctx, caster), *wording.award_buttons(lessons)]
            reply = ctx.announce(reply, who=caster, brief=deed)
        return wording.with_check_data(reply, caster, check) if check else reply

    def _targets(self, ctx: Context, caster: Person, name: str, power: Power) -> list[Person]:
        harms = power.impact is Impact.DAMAGE
        if harms or (power.area > 1 and self.target):
            ctx.open_table()
        if harms and not self.target:
            raise Refusal(f"Say who {name} is aimed at, with “target”.")
        targets = targets_of(ctx, self.target, power.area) if self.target else [caster]
        if harms:
            blow = magic.blow(caster.sheet, name, power)
            defending.vet_defence(ctx, targets, blow, self.defense, self.force)
        elif self.defense:
            raise Refusal(f"{name} does no damage, so there is no defence against it.")
        if power.impact is Impact.HEALING:
            gone = [target for target in targets if target.sheet.status is Status.DEAD]
            forbid(
                [f"{each.name} is {each.sheet.condition}, and past healing." for each in gone],
                self.force,
            )
        return targets


def _story(caster: Person, deed: Text, check: Check | None) -> Text:
    if check is None:
        return deed
    left = small(f"{counted(caster.sheet.magic_points, 'magic point')} left")
    return lines(md("{}: {}", deed, wording.rolled(caster, check)), veiled(caster, left))


def _take_effect(
    ctx: Context, caster: Person, targets: list[Person], name: str, power: Power
) -> list[Text]:
    told = [small(power.description)]
    if power.impact is Impact.HEALING:
        roll = magic.potency(caster.sheet, power).roll(ctx.dice)
        told.append(md("Heals {}", veiled(caster, wording.damage_rolled(roll), bold(roll.total))))
        targets = [here.store(ctx, t, t.sheet.healed(roll.total)) for t in targets]
        told += [dotted(bold(target), health(target, bar=False)) for target in targets]
    if effect := magic.lingering(caster.sheet, name, power):
        effect = effect.but(secret=hidden(caster))
        for target in targets:
            here.store(ctx, target, magic.affect(target.sheet, effect))
        ward = md("armour {}", effect.armour) if effect.armour else None
        told.append(
            dotted(
                md("Lasts {}", counted(effect.rounds, "more round")),
                veiled(caster, ward) if ward else None,
                spellbook.parts(power)[-1] if effect.skill else None,
            )
        )
    return told


@command("magic list", game=GAME, private=True, examples=["/magic list"])
class ListPowers(Command):
    """See a character's spells and powers, and cast from the list."""

    who: name_options.Who = None

    def run(self, ctx: Context) -> Reply:
        character = turns.fighter(ctx, self.who)
        sheet, known = character.sheet, magic.known(character.sheet)
        described = [spellbook.summary(n, p, innate=n in sheet.powers) for n, p in known.items()]
        casts = [Button(name, Aim(spell=name, who=character.ref)) for name in known]
        return Reply(
            card=Card(
                f"{character.name}'s magic",
                lines(*described) or md("None yet. `/magic design` makes a spell or a power."),
                footer=counted(sheet.magic_points, "magic point"),
            ),
            menus=menus_of("Cast", casts),
            private=True,
            data={"spells": list(known), "magic_points": sheet.magic_points},
        )


@command("3d6-aim", typed=False)
class Aim(Command):
    """Ask who a spell from the list is meant for: one from a menu, or several on a form."""

    spell: str
    who: str

    def run(self, ctx: Context) -> Reply:
        caster, cast = here.acting(ctx, self.who), Cast(spell=self.spell, who=self.who)
        power = magic.known(caster.sheet)[spellbook.known_power(caster, self.spell)]
        harms = power.impact is Impact.DAMAGE
        if power.area > 1:
            hint = "Names with commas. Guard covers Guard 1, Guard 2…"
            blank = Blank("target", "Who is in the area?", hint=hint, required=harms)
            return Reply(form=Form(self.spell, cast, [blank]), private=True)
        others = [c for c in roster.present(ctx) if c.id != caster.id and c.system == GAME]
        others.sort(key=lambda other: (other.is_npc == caster.is_npc) == harms)
        choices = [] if harms else [Button(caster.name, cast)]
        choices += [Button(c.name, cast.but(target=c.ref)) for c in others[: 3 * MENU_LENGTH]]
        if not choices:
            raise Refusal(f"There is nobody here to aim {self.spell} at.")
        return Reply(
            md("Who is {} for?", self.spell), menus=menus_of("On whom", choices), private=True
        )


def _at_work(ctx: Context, _typed: str, given: Mapping[str, Any]) -> Offered:
    return [effect.name for effect in name_options.given_character(ctx, given).sheet.effects]


@command("magic end", game=GAME, examples=["/magic end Ward"])
class EndEffect(Command):
    """End a spell or power that is still at work on someone."""

    spell: Annotated[str, Option("Which spell or power", _at_work)]
    who: name_options.Who = None

    def run(self, ctx: Context) -> Reply:
        character = here.acting(ctx, self.who)
        effects = {effect.name: effect for effect in character.sheet.effects}
        if not effects:
            raise Refusal(f"No spell or power is at work on {character.name}.")
        name = pick(self.spell, effects, "effect")
        if ctx.table and effects[name].bonus < 0:
            ctx.require_gm("lift a curse")
        character = here.store(ctx, character, magic.dispel(character.sheet, name))
        return ctx.announce(md("{} ends on **{}**.", name, character), who=character)
