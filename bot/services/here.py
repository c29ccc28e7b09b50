"""A game's view of the table, typed as its own: its characters, its switches and its setting."""

from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from bot.core import roster
from bot.core.character import Character
from bot.core.context import Context
from bot.services import table_rules
from rules.sheet import Record, Sheet

SheetT = TypeVar("SheetT", bound=Sheet[Any])


SwitchesT = TypeVar("SwitchesT", bound=Record)


ContentT = TypeVar("ContentT", bound=Record)


@dataclass(frozen=True)
class Here(Generic[SheetT, SwitchesT, ContentT]):
    sheet_model: type[SheetT]
    switches_model: type[SwitchesT]
    content_model: type[ContentT]

    def switches(self, ctx: Context) -> SwitchesT:
        return table_rules.switches(ctx, self.switches_model)

    def content(self, ctx: Context) -> ContentT:
        return table_rules.content(ctx, self.content_model)

    def acting(self, ctx: Context, who: str | None) -> Character[SheetT]:
        return roster.acting(ctx, who, self.sheet_model)

    def target(self, ctx: Context, who: str) -> Character[SheetT]:
        return roster.target(ctx, who, self.sheet_model)

    def by_id(self, ctx: Context, character_id: int) -> Character[SheetT]:
        return roster.playing(roster.by_id(ctx, character_id), self.sheet_model)

    def store(self, ctx: Context, character: Character[SheetT], sheet: SheetT) -> Character[SheetT]:
        return character if sheet == character.sheet else ctx.save(character.but(sheet=sheet))
