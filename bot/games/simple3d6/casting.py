"""Casting a spell or using a power, and /magic end."""

from typing import Annotated

from bot.core.audience import hidden, veiled
from bot.core.command import Command, command
from bot.core.context import Context
from bot.core.events import Cast, Healed
from bot.core.options import Option
from bot.core.reply import Reply
from bot.core.text import Text, bold, counted, dotted, lines, md, names_of, small
from bot.games.simple3d6 import GAME, Person, defending, here, in_play, spellbook, turns, wording
from bot.games.simple3d6.attack import ChosenDefence, targets_of
from bot.games.simple3d6.check import Difficulty, Spaces, difficulty_of
from bot.games.simple3d6.improve import award_buttons
from bot.games.simple3d6.turns import turn_buttons
from bot.services import name_options
from bot.services.fights import vet_chosen_defence
from bot.services.game import Aiming, MagicHooks
from bot.services.hooks import Casting
from bot.services.results import health
from rules.names import pick
from rules.refusal import Refusal, forbid
from rules.simple3d6 import magic
from rules.simple3d6.checks import Check
from rules.simple3d6.powers import Impact, Power
from rules.simple3d6.sheet import Sheet3d6

_at_work = here.from_sheet(lambda sheet: [effect.name for effect in sheet.effects])


class CastHook(Casting):
    examples = ('/magic cast Fireball target:"Guard 1, Guard 2"',)

    target: Annotated[str | None, Option("On whom; yourself if left out", name_options.several)] = (
        None
    )
    range: Spaces = None
    difficulty: Difficulty = None
    defense: ChosenDefence = None

    def cast(self, ctx: Context, caster: Person) -> Reply:
        vet_chosen_defence(ctx, self.defense)
        caster, known = in_play(ctx, caster), magic.known(caster.sheet)
        name = pick(self.spell, known, "known spell", "" if known else "/magic design makes one.")
        power = known[name]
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
        cast = Cast(caster, name, check is None or check.success, targets if self.target else ())
        if not cast.success:
            reply = defending.missed(ctx, caster, story, md("{}, and fails", deed), [cast])
        elif power.impact is Impact.DAMAGE:
            blow = magic.blow(sheet, name, power)
            hit = defending.Hit(blow=blow, lessons=tuple(lessons))
            reply = defending.land(
                ctx, caster, targets, hit, story, self.defense, self.force, [cast]
            )
        else:
            reply = Reply(lines(story, *_take_effect(ctx, caster, targets, name, power)))
            reply.buttons = [*turn_buttons(ctx, caster), *award_buttons(lessons)]
            healed = [Healed(t, caster) for t in targets if power.impact is Impact.HEALING]
            reply = ctx.announce(reply, who=caster, brief=deed, events=[cast, *healed])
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
        gone = (each for each in targets if magic.past_healing(power, each.sheet))
        forbid((f"{t.name} is {t.sheet.condition}, and past healing." for t in gone), self.force)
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


def _castable(sheet: Sheet3d6) -> dict[str, Text]:
    known = magic.known(sheet).items()
    return {name: spellbook.summary(name, it, innate=name in sheet.powers) for name, it in known}


def _aiming(sheet: Sheet3d6, name: str) -> Aiming:
    power = magic.known(sheet)[name]
    return Aiming(harms=power.impact is Impact.DAMAGE, takes="area" if power.area > 1 else "one")


MAGIC_HOOKS = MagicHooks(
    castable=_castable,
    left=lambda _ctx, sheet: (sheet.magic_points, counted(sheet.magic_points, "magic point")),
    aiming=_aiming,
    forget=magic.forget,
)
