"""Exchanges: anything that waits on somebody's answer. Each is a document, never a coroutine."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Iterable
from typing import ClassVar, Literal, Self

from bot.core.call import Action, Link
from bot.core.character import AnyCharacter
from bot.core.context import Context
from bot.core.document import KINDS
from bot.core.reply import Reply
from bot.core.text import Text
from bot.services.waits import Wait, Waiting
from rules.refusal import Refusal

MAX_WAITING = 100  # begun by the GMs, and as many by the players
MAX_WAITING_EACH = 20  # begun by one player


class Repost(Link, to="repost"):
    id: int


class Exchange(Waiting):
    over: ClassVar[str]  # what a button that comes too late is told
    holds_session: ClassVar[Literal["fight", "roll"] | None] = "roll"

    id: int
    user: int | None = None  # who began it

    @property
    def key(self) -> int:
        return self.id

    @classmethod
    def still_open(cls, ctx: Context, exchange_id: int) -> Self:
        """The one that a button answers. It may be over, or belong to an earlier table."""
        exchange = ctx.get(cls, exchange_id)
        if exchange is None or exchange.table != ctx.open_table().id:
            raise Refusal(cls.over)
        return exchange

    def waits(self, ctx: Context) -> Iterable[Wait]:
        return [self.wait(None, "answer")]

    def calls_for(self, _character: AnyCharacter, /) -> str:
        """What this character has been told to roll, if anything."""
        return ""

    def wait(self, character: AnyCharacter | None, to: str, default: Action | None = None) -> Wait:
        return Wait(character, to, default, prompt=Repost(id=self.id))

    @abstractmethod
    def summary(self, ctx: Context) -> Text:
        """One line on what is awaited, and from whom. It must not refuse."""

    @abstractmethod
    def prompt(self, ctx: Context) -> Reply:
        """The message whose buttons answer it."""


def waiting(ctx: Context) -> list[Exchange]:
    """Everything that this table is waiting on, oldest first."""
    table = ctx.table.id if ctx.table else None
    kinds = [model for model in KINDS.values() if issubclass(model, Exchange)]
    found = [exchange for model in kinds for exchange in ctx.every(model)]
    return sorted((e for e in found if e.table == table), key=lambda exchange: exchange.id)


def begin(ctx: Context, exchange: Exchange) -> Reply:
    """Store an exchange, and return its prompt."""
    _require_room(ctx)
    return ctx.save(exchange.but(user=ctx.actor.id)).prompt(ctx)


def _require_room(ctx: Context) -> None:
    """The GMs have room of their own, and each player a share of the rest.

    What this command has begun is not counted, so a blast is never cut short.
    """
    gms = ctx.open_table().gms
    begun = Counter(e.user for e in waiting(ctx) if (e.kind, str(e.id)) not in ctx.edits)
    if ctx.is_gm:
        taken = sum(begun[gm] for gm in gms)
    elif begun[ctx.actor.id] >= MAX_WAITING_EACH:
        raise Refusal(
            f"You have {MAX_WAITING_EACH} things waiting here already. /recap lists them."
            " Wait for an answer, or withdraw a proposal with its Decline button."
        )
    else:
        taken = sum(min(n, MAX_WAITING_EACH) for user, n in begun.items() if user not in gms)
    if taken >= MAX_WAITING:
        raise Refusal(f"This table is already waiting on {MAX_WAITING} things. /recap lists them.")
