"""The base of what a table has at most one of: its fight, its clock, its setting."""

from typing import Self

from bot.core.context import Context
from bot.core.document import Document


class TableDocument(Document):
    table: int

    @property
    def key(self) -> int:
        return self.table

    @classmethod
    def here(cls, ctx: Context) -> Self | None:
        return ctx.get(cls, ctx.table.id) if ctx.table else None
