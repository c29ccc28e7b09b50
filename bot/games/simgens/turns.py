"""Where a fight stands: who is in it, who can act, and what each means to do (§5.4)."""

from collections.abc import Container
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple, Self

from bot.core.context import Context
from bot.core.document import Document
from bot.games.simgens.lookup import Person, fighter, here
from bot.services.fights import Fight, current_fight, fight_here, fighters
from rules.refusal import Refusal
from rules.sheet import Status
from rules.simgens.attack import Attack
from rules.simgens.board import Turn
from rules.simgens.declarations import Beat, Declaration, timeline
from rules.simgens.defence import Defence
from rules.simgens.engagements import defences_in_turn, plan_for
from rules.simgens.magic import unsharpened


class Turns(Document):
    kind = "simgens-turn"

    table: int
    turn: Turn

    @property
    def key(self) -> int:
        return self.table

    def without(self, ids: Container[int]) -> Self:
        declared, previous = (
            {who: it for who, it in each.items() if who not in ids}
            for each in (self.turn.declared, self.turn.previous)
        )
        return self.but(turn=self.turn.but(declared=declared, previous=previous))


class Threat(NamedTuple):
    defender: Person
    attacks: list[Attack]
    choices: list[Defence]


class Board:
    """A snapshot. After saving a turn or a sheet, take another."""

    def __init__(self, ctx: Context) -> None:
        fight = current_fight(ctx)
        stored = ctx.get(Turns, fight.table)
        self.turn = stored.turn if stored else Turn()
        self.content, self.switches = here.content(ctx), here.switches(ctx)
        self._timelines: dict[tuple[int, Declaration], list[Beat]] = {}
        self.people: dict[int, Person] = {p.id: p for p in fighters(ctx, fight)}

    @cached_property
    def standing(self) -> dict[int, Person]:
        return {who: p for who, p in self.people.items() if p.sheet.status is Status.OK}

    @cached_property
    def able(self) -> dict[int, Person]:
        """Those who get to act this turn."""
        return {who: p for who, p in self.standing.items() if who not in self.turn.surprised}

    @cached_property
    def orders(self) -> dict[int, Declaration]:
        """What has been declared, and what each NPC does if the GM says nothing."""
        declared = {who: d for who, d in self.turn.declared.items() if who in self.people}
        assailants = {d.target: who for who, d in reversed(declared.items())}
        return declared | {
            who: self._habit(npc, assailants.get(who))
            for who, npc in self.able.items()
            if npc.is_npc and who not in declared
        }

    @property
    def waiting(self) -> list[Person]:
        return [person for who, person in self.able.items() if who not in self.orders]

    @property
    def decided(self) -> bool:
        """Whether the players faced NPCs, and one side has nobody left standing."""
        sides = {person.is_npc for person in self.people.values()}
        return sides != {person.is_npc for person in self.standing.values()}

    @cached_property
    def unanswered(self) -> list[Threat]:
        """Players under attack who have a choice of defence, and no standing one that fits."""
        threats = []
        for who, person in self.standing.items():
            if person.is_npc or (self.turn.unaware and who in self.turn.surprised):
                continue
            attacks, stance = self._attacks_on(who), self.turn.stances.get(who)
            declared = self.orders.get(who) or Declaration()
            choices = defences_in_turn(fighter(person), declared, attacks, self.switches)
            if len(choices) > 1 and stance not in (*choices, Defence.NONE):
                threats.append(Threat(person, attacks, choices))
        return threats

    def _attacks_on(self, victim: int) -> list[Attack]:
        attacks = []
        for who, declared in self.orders.items():
            if declared.target == victim:
                with suppress(Refusal):  # the turn's report says why it came to nothing
                    plan = plan_for(
                        fighter(self.people[who]), declared, self.content, self.switches
                    )
                    attacks += [plan.attack] if plan.attack and plan.threatens(victim) else []
        return attacks

    def beats(self, person: Person, declared: Declaration) -> list[Beat]:
        key = person.id, declared
        if key not in self._timelines:
            self._timelines[key] = timeline(fighter(person), declared, self.content, self.switches)
        return self._timelines[key]

    def repeat(self, person: Person) -> Declaration:
        """What someone did last, or a refusal that says why it cannot be done again."""
        last = self.turn.previous.get(person.id)
        if last is None or (last.escape and not person.sheet.held_by):
            raise Refusal(f"{person.name} has nothing to repeat. Choose from the card.")
        if last.target is not None and last.target not in self.standing:
            raise Refusal(f"{person.name}'s foe is out of the fight. Choose another.")
        # Nobody stays unaware of a blow, and the GM's leave to break a rule is given once.
        if last.forced or last.circumstances.unaware:
            last = last.but(forced=False, circumstances=last.circumstances.but(unaware=False))
        self.beats(person, last)
        return last

    def _habit(self, npc: Person, assailant: int | None) -> Declaration:
        """An NPC struggles if held, or else repeats itself, or else turns on an attacker."""
        if npc.sheet.held_by:
            return Declaration(escape=True)
        try:
            return self.repeat(npc)
        except Refusal:
            earlier = self.turn.previous.get(npc.id) or Declaration()
            return Declaration(target=assailant).following(earlier)


def save_turn(ctx: Context, turn: Turn, *, called: bool = False) -> None:
    """Any change to a turn that the GM has called gives it back to the GM, unless `called`."""
    ctx.save(Turns(table=ctx.open_table().id, turn=turn.but(called=called)))


def in_fight(ctx: Context, *people: Person) -> bool:
    fight = fight_here(ctx)
    return fight is not None and all(person.id in fight.fighters for person in people)


def reorder(ctx: Context, fight: Fight) -> None:
    """Those who have left take with them what they declared, and what was aimed at them."""
    turn = Board(ctx).turn
    staying = {
        who: declared
        for who, declared in turn.declared.items()
        if who in fight.fighters and declared.target in (None, *fight.fighters)
    }
    save_turn(ctx, turn.but(declared=staying))


def finish(ctx: Context, fight: Fight) -> None:
    for person in fighters(ctx, fight):
        here.store(ctx, person, unsharpened(person.sheet).but(held_by=None))
    if stored := ctx.get(Turns, fight.table):
        ctx.delete(stored)
