"""/attack: the whole chain of one attack, pausing for the defender's choice (§5.5)."""

import re
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from bot.core.audience import hidden, veiled
from bot.core.context import Context
from bot.core.options import Option
from bot.core.reply import Pressed, Reply
from bot.core.text import lines, md, small
from bot.games.simgens import Person, attack_options, attack_report, here, wording
from bot.games.simgens.casting import CastHook
from bot.games.simgens.declaring import ask_before_replacing, ask_if_as_before, declare, draw_in
from bot.games.simgens.ground import TableGround
from bot.games.simgens.turns import Turns, board_here
from bot.services import positions
from bot.services.fights import PendingAttack, await_defence, in_fight
from bot.services.hooks import Attacking, Bonus
from bot.services.results import data_about, health_of_each, with_health_data
from rules.conditions import is_fighting, stops_acting
from rules.refusal import forbid
from rules.remarks import remark
from rules.sheet import Record
from rules.simgens.arms import Arm
from rules.simgens.attack import (
    Attack,
    defences_against,
    hindrances,
    prepare_attack,
    ready_answer,
    resolve_attack,
)
from rules.simgens.circumstances import Circumstances
from rules.simgens.declarations import Declaration
from rules.simgens.defence import Defence, can_defend, foe_limit, read_defence, require_shield
from rules.simgens.ground import measured, thrown_if_far
from storage.journal import Kind

_AGAIN = re.compile(r"(?:(?:him|her|it|same) )?again", re.IGNORECASE)


class Swing(Record):
    """An attack that is waiting for its defence."""

    arm: Arm
    circumstances: Circumstances
    forced: bool


class AttackHook(Attacking):
    examples = ("/attack target:Guard who:Mira", "/attack target:Mira who:Guard defense:evade")

    defense: Annotated[str | None, Option("GM: how the target defends", lambda *_: Defence)] = None
    weapon: attack_options.WeaponName = None
    range: attack_options.Range = None
    cover: Annotated[
        int | None, Option("The target's cover or concealment, usually 1 to 10"), Field(ge=0, le=99)
    ] = None
    foes: Annotated[int, Option("How many the target is fending off"), Field(ge=1, le=99)] = 1
    modifier: Bonus = 0
    circumstances: attack_options.Flags = None
    now: Annotated[bool, Option("In a fight: strike at once, outside the turn")] = False

    def attack(self, ctx: Context, attacker: Person) -> Reply:
        again = _AGAIN.fullmatch(self.target) and in_fight(ctx, attacker)
        if again and (last := board_here(ctx).turn.previous.get(attacker.id)) and last.target:
            same = self.but(target=f"#{last.target}", weapon=self.weapon or last.weapon)
            return same.attack(ctx, attacker)
        if options := attack_options.in_words(ctx, dict(self), attacker):
            return self.but(**options).attack(ctx, attacker)
        defender = here.opponent(ctx, attacker, self.target)
        wanted = read_defence(self.defense) if self.defense else None
        if not (self.now or wanted):
            draw_in(ctx, attacker, [defender])
        at_once = self.now or bool(wanted) or not in_fight(ctx, attacker, defender)
        if wanted and not self.now and ctx.request.loose and in_fight(ctx, attacker, defender):
            remark("With “defense”, it is struck at once, besides what is declared for the turn.")
        if spell := attack_options.spell_named(attacker, self.weapon):
            casting = CastHook(spell=spell, target=defender.ref, now=at_once, force=self.force)
            return casting.cast(ctx, attacker)
        numbers = self.model_dump(include={"foes", "modifier"})
        arm, around = attack_options.read_attack(
            ctx, attacker, self.weapon, self.range, self.circumstances, self.force, **numbers
        )
        around = attack_options.remember(ctx, attacker, defender, arm, around, self.cover)
        defender = here.by_id(ctx, defender.id)
        if at_once and arm.figures.range is None:  # with no map, a blow says where they stand
            positions.remember(ctx, attacker, defender, 1)
        if at_once:
            reply = self._strike(ctx, attacker, defender, arm, around, wanted)
        else:
            ask_before_replacing(ctx, attacker, self)
            if self.range and ctx.request.loose:
                remark(f"The range is {self.range}.")
            if not (named := self.weapon and arm.name):
                ask_if_as_before(ctx, attacker, arm)
            declared = Declaration(
                target=defender.id, weapon=named, circumstances=around, forced=self.force
            )
            reply = declare(ctx, [(attacker, declared)])
        attack_options.add_range(ctx, reply, attacker, defender, arm, around)
        return reply

    def _strike(
        self,
        ctx: Context,
        attacker: Person,
        defender: Person,
        arm: Arm,
        around: Circumstances,
        wanted: Defence | None,
    ) -> Reply:
        gap, switches = TableGround(ctx).between(attacker, defender), here.switches(ctx)
        around = thrown_if_far(attacker, arm, around, gap)
        around = measured(attacker, defender, arm, around, gap, forced=self.force)
        attack = prepare_attack(attacker, arm, around, switches, forced=self.force)
        if wanted:
            forbid(hindrances(attack, defender, wanted, switches), self.force)
            return _resolve(ctx, attack, attacker, defender, wanted)
        return self._offer(ctx, attack, attacker, defender)

    def _offer(self, ctx: Context, attack: Attack, attacker: Person, defender: Person) -> Reply:
        switches, around = here.switches(ctx), attack.circumstances
        choices = defences_against(attack, defender.sheet, switches, ruled=ctx.is_gm)
        automatic = defender.is_npc and switches.npcs_answer and not around.undefended
        stance = turns.turn.stances.get(defender.id) if (turns := Turns.here(ctx)) else None
        if stance and stance in choices and not around.undefended:
            return _resolve(ctx, attack, attacker, defender, stance)
        if automatic or len(choices) == 1:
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


def defend(ctx: Context, pending: PendingAttack, choice: str) -> Reply:
    swing, switches = Swing.model_validate(pending.details), here.switches(ctx)
    attacker, defender = here.by_id(ctx, pending.attacker), here.by_id(ctx, pending.defender)
    if not swing.forced and (stops_acting(attacker.sheet) or not is_fighting(attacker.sheet)):
        lost = md("**{}** is stopped before the attack on **{}** lands.", attacker, defender)
        return ctx.announce(Reply(lost, data={"damage": 0}), who=defender)
    attack = prepare_attack(attacker, swing.arm, swing.circumstances, switches, forced=True)
    defence = Defence(choice) if can_defend(defender.sheet, switches) else Defence.NONE
    require_shield(defender, defence)
    reply = _resolve(ctx, attack, attacker, defender, defence, answered=True)
    attack_options.add_range(ctx, reply, attacker, defender, swing.arm, swing.circumstances)
    return replace(reply, pressed=Pressed.REPLACE)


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
    answer = ready_answer(defender, switches)
    result = resolve_attack(attack, answer, defence, switches, ctx.dice)
    outnumbered, limit = None, foe_limit(defender.sheet, switches)
    if result.guard and attack.circumstances.foes > limit:
        advice = md("{} can fend off only {}. The rest attack with defense:none.", defender, limit)
        outnumbered = veiled(defender, small(advice))
    before = attacker, defender
    attacker = here.store(ctx, attacker, result.to_attacker.applied_to(attacker.sheet, switches))
    defender = here.store(ctx, defender, result.to_defender.applied_to(defender.sheet, switches))
    struck = ((defender, result.to_defender), (attacker, result.to_attacker))
    hurt = [person for person, effects in struck if effects.wounds]
    brief = attack_report.outcome(result)
    news = wording.condition_news(before, {attacker.id: attacker, defender.id: defender})
    outcome = lines(brief, health_of_each(hurt), news.text)
    rolled = attack_report.report(result, attacker, defender)
    reply = Reply(
        lines(
            outcome, rolled, small(attack_report.working(result, attacker, defender)), outnumbered
        ),
        data={
            "damage": result.to_defender.wounds,
            "hit": result.to_defender.damage is not None,
            "counter_damage": result.to_attacker.wounds,
        },
        buttons=attack_report.first_aid(hurt),
        then=wording.asides(ctx, [result]),
    )
    data_about(reply, attacker, defender)["chance"] = str(result.chance)
    events = [*attack_report.events(result, wording.felled(before, hurt)), *news.events]
    who = defender if answered else attacker
    ctx.announce(with_health_data(reply, defender), who=who, brief=brief, events=events)
    dice = small(attack_report.dice(result, attacker, defender))
    strains = attack_report.strains(result, attacker, defender)
    return replace(reply, text=lines(outcome, strains, dice, outnumbered), working=[ctx.request.id])
