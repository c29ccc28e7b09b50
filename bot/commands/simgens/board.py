"""Where a fight stands: who is in it, who can act, and what each means to do (§5.4)."""

from functools import cached_property

from bot.commands.simgens import here
from bot.commands.simgens.here import Person
from bot.core.context import Context
from bot.core.document import Document
from bot.core.fight import Fight, current_fight, fight_here, fighters
from rules.refusal import Refusal
from rules.sheet import Status
from rules.simgens.declarations import Beat, Declaration, timeline
from rules.simgens.magic import unsharpened
from rules.simgens.turns import Turn


class Turns(Document):
    kind = "simgens-turn"

    table: int
    turn: Turn

    @property
    def key(self) -> int:
        return self.table


class Board:
    """A snapshot. After saving a turn or a sheet, take another."""

    def __init__(self, ctx: Context) -> None:
        fight = current_fight(ctx)
        stored = ctx.get(Turns, fight.table)
        self.turn = stored.turn if stored else Turn()
        self.people: dict[int, Person] = {person.id: person for person in fighters(ctx, fight)}
        self.content, self.switches = here.content(ctx), here.switches(ctx)

    @cached_property
    def standing(self) -> dict[int, Person]:
        return {
            who: person
            for who, person in self.people.items()
            if person.sheet.status_under(self.switches) is Status.OK
        }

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

    def beats(self, person: Person, declared: Declaration) -> list[Beat]:
        return timeline(here.fighter(person), declared, self.content, self.switches)

    def repeat(self, person: Person) -> Declaration:
        """What someone did last, or a refusal that says why it cannot be done again."""
        last = self.turn.previous.get(person.id)
        if last is None or (last.escape and not person.sheet.held_by):
            raise Refusal(f"{person.name} has nothing to repeat. Choose from the card.")
        if last.target is not None and last.target not in self.standing:
            raise Refusal(f"{person.name}'s foe is out of the fight. Choose another.")
        # Nobody stays unaware of a blow, and the GM's leave to break a rule is given once.
        again = last.but(forced=False, circumstances=last.circumstances.but(unaware=False))
        self.beats(person, again)
        return again

    def _habit(self, npc: Person, assailant: int | None) -> Declaration:
        """An NPC struggles if held, or else repeats itself, or else turns on an attacker."""
        if npc.sheet.held_by:
            return Declaration(escape=True)
        try:
            return self.repeat(npc)
        except Refusal:
            earlier = self.turn.previous.get(npc.id) or Declaration()
            return Declaration(target=assailant).following(earlier)


def save_turn(ctx: Context, turn: Turn) -> None:
    ctx.save(Turns(table=ctx.open_table().id, turn=turn))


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
