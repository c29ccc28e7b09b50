"""Exchanges: anything that waits on somebody's answer. Each is a document, never a coroutine."""

from abc import abstractmethod
from typing import TypeVar

from bot.core.context import Context
from bot.core.document import KINDS, Document
from bot.core.reply import Reply
from bot.core.text import Text
from rules.refusal import Refusal

MAX_WAITING = 100

E = TypeVar("E", bound="Exchange")


class Exchange(Document):
    id: int
    table: int

    @property
    def key(self) -> int:
        return self.id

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


def still_open(ctx: Context, model: type[E], exchange_id: int, *, otherwise: str) -> E:
    """The exchange that a button answers. It may be over, or belong to an earlier table."""
    exchange = ctx.get(model, exchange_id)
    if exchange is None or exchange.table != ctx.open_table().id:
        raise Refusal(otherwise)
    return exchange


def begin(ctx: Context, exchange: Exchange) -> Reply:
    """Store an exchange, and return its prompt."""
    if len(waiting(ctx)) >= MAX_WAITING:
        raise Refusal(f"This table is already waiting on {MAX_WAITING} things. /recap lists them.")
    return ctx.save(exchange).prompt(ctx)
