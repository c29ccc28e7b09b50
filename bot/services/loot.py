"""Gear that nobody carries: what can be taken from the fallen, and the party's stash."""

from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import SerializeAsAny, WrapValidator

from bot.core.call import Link
from bot.core.character import AnyCharacter, sheet_of_its_game
from bot.core.context import Context
from bot.core.document import Document
from bot.core.reply import Button, Tone
from bot.services import gear
from bot.services.characters import refs
from bot.services.game import GAMES
from rules import hauls
from rules.hauls import Haul
from rules.score_line import MAX_LISTED
from rules.sheet import Item, Sheet, Status

Place = Literal["loot", "stash"]


class LayOutLoot(Link, to="gear loot"):
    bodies: str


class Pile(Document):
    """Things that nobody carries. A blank sheet holds them, as it knows its game's figures."""

    kind = "pile"

    table: int
    place: Place
    system: str
    sheet: Annotated[SerializeAsAny[Sheet[Item]], WrapValidator(sheet_of_its_game)]

    @property
    def key(self) -> str:
        return f"{self.table}:{self.place}"

    @property
    def everything(self) -> Haul:
        return Haul(self.sheet.items, self.sheet.money)


def pile_at(ctx: Context, place: Place) -> Pile:
    table = ctx.open_table()
    return ctx.get(Pile, f"{table.id}:{place}") or Pile(
        table=table.id, place=place, system=table.system, sheet=gear.blank_sheet(ctx)
    )


def add_to_pile(ctx: Context, place: Place, haul: Haul) -> None:
    pile = pile_at(ctx, place)
    ctx.save(pile.but(sheet=hauls.given(pile.sheet, haul)[0]))


def stripped(character: AnyCharacter) -> tuple[Sheet[Item], Haul]:
    """The sheet with only its claws and hide, and all the rest."""
    sheet, bodily = character.sheet, GAMES[character.system].gear.bodily
    kept = tuple(filter(bodily, sheet.items))
    haul = Haul([item for item in sheet.items if not bodily(item)], sheet.money)
    return sheet.but(items=kept, money=0), haul


def fallen(characters: Iterable[AnyCharacter], *, offstage: bool = False) -> list[AnyCharacter]:
    """The NPCs who are down, and have something worth taking."""
    down = (c for c in characters if c.is_npc and c.sheet.status is not Status.OK)
    return [body for body in down if body.offstage == offstage and any(stripped(body)[1])]


def offer(fighters: Iterable[AnyCharacter]) -> list[Button]:
    """For a fight's end. What NPCs carry stays hidden until the GM has pressed or approved it."""
    bodies = refs(fallen(fighters)[:MAX_LISTED])
    return [Button("Loot the fallen", LayOutLoot(bodies=bodies), Tone.MAIN)] if bodies else []
