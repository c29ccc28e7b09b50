"""/attack: the whole chain of one attack, pausing for the defender's choice (§5.5)."""

from typing import Annotated

from pydantic import Field

from bot.core import roster
from bot.core.audience import hidden, veiled
from bot.core.command import Access, command
from bot.core.context import Context
from bot.core.options import Option
from bot.core.reply import Reply
from bot.core.text import lines, md, small
from bot.games.simgens import attack_options, attack_report, tracker, wording
from bot.games.simgens.lookup import GAME, Person, fighter, here
from bot.games.simgens.turns import in_fight
from bot.services.checks import AttackOptions
from bot.services.fights import PendingAttack, await_defence
from bot.services.health import with_health_data
from rules.refusal import Impossible, Refusal
from rules.sheet import Record, Status
from rules.simgens.arms import Arm
from rules.simgens.attack import Attack, Circumstances, prepare_attack, ready_answer, resolve_attack
from rules.simgens.declarations import Declaration
from rules.simgens.defence import Defence, can_defend, foe_limit, open_defences
from storage.journal import Kind


class Swing(Record):
    """An attack that is waiting for its defence."""

    arm: Arm
    circumstances: Circumstances
    forced: bool


@command(
    "attack",
    game=GAME,
    access=Access.TABLE,
    examples=["/attack target:Guard who:Mira", "/attack target:Mira who:Guard defense:evade"],
)
class AttackCommand(AttackOptions):
    """Attack someone. A player answers with a tap, unless the GM gives the defence."""

    weapon: attack_options.WeaponName = None
    defense: Annotated[
        str | None, Option("GM: how the target defends", attack_options.defences)
    ] = None
    range: attack_options.Range = None
    cover: attack_options.Cover = 0
    foes: Annotated[int, Option("How many the target is fending off"), Field(ge=1, le=99)] = 1
    modifier: Annotated[int, Option("A bonus, or a penalty"), Field(ge=-99, le=99)] = 0
    circumstances: attack_options.Flags = None
    now: Annotated[bool, Option("In a fight: strike at once, outside the turn")] = False

    def run(self, ctx: Context) -> Reply:
        attacker, defender = here.acting(ctx, self.who), here.target(ctx, self.target)
        if attacker.id == defender.id:
            raise Refusal(f"{attacker.name} cannot be on both sides. Name another target.")
        arm = attack_options.read_arm(ctx, attacker, self.weapon, bool(self.range), self.force)
        around = attack_options.read_circumstances(
            arm,
            self.range,
            self.circumstances,
            cover=self.cover,
            foes=self.foes,
            modifier=self.modifier,
        )
        wanted = attack_options.read_defence(self.defense) if self.defense else None
        if not roster.controls(ctx, defender):
            wanted = None  # the choice is the defender's
        if not (self.now or wanted) and in_fight(ctx, attacker, defender):
            named = arm.name if self.weapon else None
            declared = Declaration(
                target=defender.id, weapon=named, circumstances=around, forced=self.force
            )
            return tracker.declare(ctx, [(attacker, declared)])
        attack = prepare_attack(
            fighter(attacker), arm, around, here.switches(ctx), forced=self.force
        )
        if wanted:
            if not self.force:
                _require_possible(ctx, attack, defender, wanted)
            return _resolve(ctx, attack, attacker, defender, wanted)
        return self._offer(ctx, attack, attacker, defender)

    def _offer(self, ctx: Context, attack: Attack, attacker: Person, defender: Person) -> Reply:
        switches, around = here.switches(ctx), attack.circumstances
        choices = open_defences(attacker.sheet, attack.arm, attack.melee, defender.sheet, switches)
        if around.undefended:  # on a player's word alone, the GM may yet allow a defence
            choices = [Defence.NONE, *([] if ctx.is_gm else choices[:-1])]
        if len(choices) == 1 or (
            defender.is_npc and switches.npcs_answer and not around.undefended
        ):
            return _resolve(ctx, attack, attacker, defender, choices[0])
        story = attack_report.heading(attack, attacker, defender)
        ctx.record(story, kind=Kind.CHANGE, who=attacker)
        if not hidden(defender):
            story = lines(
                story, small(attack_report.defence_notes(defender, choices, around.foes, switches))
            )
        labels = {choice.value: attack_report.DEFENCES[choice] for choice in choices}
        swing = Swing(arm=attack.arm, circumstances=around, forced=self.force)
        return await_defence(ctx, attacker, defender, story, labels, swing)


def _require_possible(ctx: Context, attack: Attack, defender: Person, defence: Defence) -> None:
    """Whether two weapons are alike enough for a duel is left to whoever asks for one."""
    if defence is Defence.NONE:
        return
    if not can_defend(defender.sheet, here.switches(ctx)):
        raise Impossible(f"{defender.name} is in no state to defend. Use defense:none.")
    if attack.circumstances.undefended:
        raise Impossible("An attack from behind or by surprise is undefended. Use defense:none.")
    if defence is Defence.SHIELD and defender.sheet.shield is None:
        raise Impossible(f"{defender.name} has no shield in hand. Use defense:evade.")
    if defence.crosses_weapons and not attack.melee:
        raise Impossible("A missile cannot be met with a weapon. Use evade or shield.")


def defend(ctx: Context, pending: PendingAttack, choice: str) -> Reply:
    swing, switches = Swing.model_validate(pending.details), here.switches(ctx)
    attacker, defender = here.by_id(ctx, pending.attacker), here.by_id(ctx, pending.defender)
    if not swing.forced and attacker.sheet.status_under(switches) is not Status.OK:
        lost = md("**{}** falls before the attack on **{}** lands.", attacker, defender)
        return ctx.announce(Reply(lost, data={"damage": 0}), who=defender)
    attack = prepare_attack(
        fighter(attacker), swing.arm, swing.circumstances, switches, forced=True
    )
    defence = Defence(choice) if can_defend(defender.sheet, switches) else Defence.NONE
    if defence is Defence.SHIELD and defender.sheet.shield is None:
        raise Refusal(f"{defender.name} no longer has a shield in hand. Choose another defence.")
    return _resolve(ctx, attack, attacker, defender, defence, answered=True)


def _resolve(
    ctx: Context,
    attack: Attack,
    attacker: Person,
    defender: Person,
    defence: Defence,
    *,
    answered: bool = False,
) -> Reply:
    """An attack that was `answered` has an entry already, so this one is the defender's."""
    switches = here.switches(ctx)
    answer = ready_answer(fighter(defender), switches)
    result = resolve_attack(attack, answer, defence, switches, ctx.dice)
    outnumbered, limit = None, foe_limit(defender.sheet, switches)
    if result.guard and attack.circumstances.foes > limit:
        advice = md("{} can fend off only {}. The rest attack with defense:none.", defender, limit)
        outnumbered = veiled(defender, small(advice))
    attacker = here.store(ctx, attacker, result.to_attacker.applied_to(attacker.sheet, switches))
    defender = here.store(ctx, defender, result.to_defender.applied_to(defender.sheet, switches))
    struck = ((defender, result.to_defender), (attacker, result.to_attacker))
    hurt = [person for person, effects in struck if effects.wounds]
    reply = Reply(
        lines(
            attack_report.report(result, attacker, defender),
            wording.toll(hurt),
            small(attack_report.working(result, attacker, defender)),
            outnumbered,
        ),
        data={
            "damage": result.to_defender.wounds,
            "hit": result.to_defender.damage is not None,
            "counter_damage": result.to_attacker.wounds,
        },
        buttons=attack_report.first_aid(hurt),
        then=wording.asides(ctx, [result]),
    )
    (reply.gm_data if hidden(attacker, defender) else reply.data)["chance"] = str(result.chance)
    brief = attack_report.outcome(result)
    return ctx.announce(
        with_health_data(reply, defender), who=defender if answered else attacker, brief=brief
    )
