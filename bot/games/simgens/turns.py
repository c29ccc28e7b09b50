"""The stored turn of a fight (§5.4)."""

from collections.abc import Container
from typing import Self

from bot.core.context import Context
from bot.games.simgens import Person, here
from bot.services.fights import current_fight, fighters
from bot.services.table_document import TableDocument
from rules.simgens.board import Board, Turn
from rules.simgens.magic import unsharpened


class Turns(TableDocument):
    kind = "simgens-turn"

    turn: Turn

    def without(self, ids: Container[int]) -> Self:
        declared, previous = (
            {who: it for who, it in each.items() if who not in ids}
            for each in (self.turn.declared, self.turn.previous)
        )
        return self.but(turn=self.turn.but(declared=declared, previous=previous))


def board_here(ctx: Context) -> Board[Person]:
    people, stored = here.own(fighters(ctx)), Turns.here(ctx)
    return Board(stored.turn if stored else Turn(), people, here.content(ctx), here.switches(ctx))


def save_turn(ctx: Context, turn: Turn, *, called: bool = False) -> None:
    """Any change to a turn that the GM has called gives it back to the GM, unless `called`."""
    ctx.save(Turns(table=ctx.open_table().id, turn=turn.but(called=called)))


def reorder(ctx: Context) -> None:
    save_turn(ctx, board_here(ctx).turn.among(current_fight(ctx).fighters))


def finish(ctx: Context) -> None:
    for person in here.own(fighters(ctx)):
        here.store(ctx, person, unsharpened(person.sheet).but(held_by=None))
    if stored := Turns.here(ctx):
        ctx.delete(stored)
