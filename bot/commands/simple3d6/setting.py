"""This game's view of the table: its characters, its switches and its setting."""

from typing import TypeAlias

from bot.core import house, roster
from bot.core.character import Character
from bot.core.context import Context
from rules.simple3d6.content import Content
from rules.simple3d6.sheet import Sheet3d6
from rules.simple3d6.switches import Switches

GAME = "3d6"

Person: TypeAlias = Character[Sheet3d6]


def switches(ctx: Context) -> Switches:
    return house.switches(ctx, Switches)


def content(ctx: Context) -> Content:
    return house.content(ctx, Content)


def acting(ctx: Context, who: str | None) -> Person:
    return roster.acting(ctx, who, Sheet3d6)


def target(ctx: Context, who: str) -> Person:
    return roster.target(ctx, who, Sheet3d6)


def by_id(ctx: Context, character_id: int) -> Person:
    return roster.playing(roster.by_id(ctx, character_id), Sheet3d6)


def store(ctx: Context, character: Person, sheet: Sheet3d6) -> Person:
    return character if sheet == character.sheet else ctx.save(character.but(sheet=sheet))
