"""Where a turn stands: who can act, and what each means to do, NPCs included (§5.4)."""

from collections import Counter
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import cached_property
from typing import Generic, NamedTuple

from pydantic import Field

from rules.refusal import Refusal
from rules.sheet import Record, Status
from rules.simgens.attack import Attack
from rules.simgens.content import Content
from rules.simgens.declarations import Beat, Declaration, defences_in_turn, plan_for, timeline
from rules.simgens.defence import Defence
from rules.simgens.sheet import F
from rules.simgens.switches import Switches


class Turn(Record):
    number: int = 1
    declared: dict[int, Declaration] = Field(default_factory=dict)  # and long actions under way
    previous: dict[int, Declaration] = Field(default_factory=dict)
    stances: dict[int, Defence] = Field(default_factory=dict)  # each stands until it is changed
    called: bool = False  # declaring is over, and only defenders are awaited
    surprised: tuple[int, ...] = ()  # these do nothing this turn (§5.3)
    unaware: bool = False  # and do not defend either
    engaged: tuple[tuple[int, int], ...] = ()  # pairs who have already closed

    def surprising(self, victims: Collection[int], *, aware: bool) -> "Turn":
        """The other side has a free turn, so whatever these had declared is lost (§5.3)."""
        declared = {who: it for who, it in self.declared.items() if who not in victims}
        return self.but(surprised=tuple(victims), unaware=not aware, declared=declared)

    def among(self, fighters: Collection[int]) -> "Turn":
        """Those who have left take with them what they declared, and what was aimed at them."""
        staying = {
            who: declared
            for who, declared in self.declared.items()
            if who in fighters and declared.target in (None, *fighters)
        }
        return self.but(declared=staying)


class Threat(NamedTuple, Generic[F]):
    defender: F
    attacks: list[Attack]
    choices: list[Defence]


class Board(Generic[F]):
    """A snapshot. Once a turn or a sheet has changed, take another."""

    def __init__(self, turn: Turn, fighters: Iterable[F], content: Content, switches: Switches):
        self.turn, self.content, self.switches = turn, content, switches
        self.people = {fighter.id: fighter for fighter in fighters}
        self._timelines: dict[tuple[int, Declaration], list[Beat]] = {}

    @cached_property
    def standing(self) -> dict[int, F]:
        return {who: p for who, p in self.people.items() if p.sheet.status is Status.OK}

    @cached_property
    def able(self) -> dict[int, F]:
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
    def waiting(self) -> list[F]:
        return [person for who, person in self.able.items() if who not in self.orders]

    @cached_property
    def unanswered(self) -> list[Threat[F]]:
        """Players under attack who have a choice of defence, and no standing one that fits."""
        threats = []
        for who, person in self.standing.items():
            if person.is_npc or (self.turn.unaware and who in self.turn.surprised):
                continue
            attacks, stance = self._attacks_on(who), self.turn.stances.get(who)
            declared = self.orders.get(who) or Declaration()
            choices = defences_in_turn(person, declared, attacks, self.switches)
            if len(choices) > 1 and stance not in (*choices, Defence.NONE):
                threats.append(Threat(person, attacks, choices))
        return threats

    def _attacks_on(self, victim: int) -> list[Attack]:
        attacks = []
        for who, declared in self.orders.items():
            if declared.target == victim:
                with suppress(Refusal):  # the turn's report says why it came to nothing
                    plan = plan_for(self.people[who], declared, self.content, self.switches)
                    attacks += [plan.attack] if plan.attack and plan.threatens(victim) else []
        return attacks

    def beats(self, person: F, declared: Declaration) -> list[Beat]:
        key = person.id, declared
        if key not in self._timelines:
            self._timelines[key] = timeline(person, declared, self.content, self.switches)
        return self._timelines[key]

    def repeat(self, person: F) -> Declaration:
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

    def declaring(self, declarations: Iterable[tuple[F, Declaration]]) -> Turn:
        """The turn with these declared. A defence that comes with one stands from then on."""
        turn = self.turn
        declared, stances = dict(turn.declared), dict(turn.stances)
        for person, declaration in declarations:
            if person.id not in self.people:
                raise Refusal(f"{person.name} is not in the fight. Use /fight join.")
            if person.id in turn.surprised:
                raise Refusal(f"{person.name} is surprised, and can do nothing this turn.")
            self.beats(person, declaration)
            earlier = declared.get(person.id) or turn.previous.get(person.id) or Declaration()
            declared[person.id] = declaration.but(defence=None).following(earlier)
            if declaration.defence:
                stances[person.id] = declaration.defence
        return turn.but(declared=declared, stances=stances)

    @property
    def idle_npcs(self) -> list[F]:
        return [npc for who, npc in self.able.items() if npc.is_npc and self.orders[who].idle]

    def sent_in(self) -> list[tuple[F, Declaration]]:
        """By house rule, each idle NPC goes for the player character with the fewest attackers."""
        party = [who for who, person in self.standing.items() if not person.is_npc]
        if not (party and self.idle_npcs):
            raise Refusal("No NPC is idle." if party else "No player character is left standing.")
        attackers, declarations = Counter(it.target for it in self.orders.values()), []
        for npc in self.idle_npcs:
            foe = min(party, key=attackers.__getitem__)
            attackers[foe] += 1
            declarations.append((npc, Declaration(target=foe)))
        return declarations

    def _habit(self, npc: F, assailant: int | None) -> Declaration:
        """By house rule an NPC struggles if held, or repeats itself, or turns on an attacker."""
        if npc.sheet.held_by:
            return Declaration(escape=True)
        try:
            return self.repeat(npc)
        except Refusal:
            earlier = self.turn.previous.get(npc.id) or Declaration()
            return Declaration(target=assailant).following(earlier)
