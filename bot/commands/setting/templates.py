"""Sheets made from a setting's templates and kits."""

from collections.abc import Iterator
from typing import Any

from bot.commands.setting.records import Template, setting_here
from bot.core.context import Context
from bot.core.game import GAMES
from bot.core.house import content
from rules import inventory
from rules.names import fold, pick
from rules.refusal import Misspelt, Refusal
from rules.score_line import read_list
from rules.sheet import Record, Sheet


def sheet_from(ctx: Context, template: Template, source: Record | None = None) -> Sheet[Any]:
    """Its spells and powers are looked up in `source`, or else in the table's setting."""
    game = GAMES[ctx.open_table().system]
    source = source or content(ctx, game.content)
    sheet: Sheet[Any] = game.sheets.npc(ctx, template.stats, template.gear)
    for part in ("spells", "powers"):
        if names := read_list(getattr(template, part)):
            known = getattr(source, part, {})
            hint = f"List it in the setting's {part} first."
            chosen = [pick(name, known, part.removesuffix("s"), hint) for name in names]
            sheet = sheet.but(**{part: {name: known[name] for name in chosen}})
    return sheet.but(money=template.money)


def with_gear(ctx: Context, sheet: Sheet[Any], line: str, *, displace: bool) -> Sheet[Any]:
    """The sheet with a list of gear, as an NPC's is read. It is equipped where there is room."""
    game = GAMES[ctx.open_table().system]
    stock = game.sheets.npc(ctx, "", line)
    for listed in stock.items:
        sheet, item = inventory.with_item(sheet, listed.but(equipped=False))
        if listed.equipped:
            armed = game.gear.equip(sheet, item)
            sheet = armed if displace or _equipped(sheet) <= _equipped(armed) else sheet
    return sheet


def _equipped(sheet: Sheet[Any]) -> set[str]:
    return {item.name for item in sheet.items if item.equipped}


def proofs(ctx: Context, naming: str = "") -> Iterator[None]:
    """Try in turn each template and kit that has the words `naming`. Refuse the first to fail."""
    setting = setting_here(ctx)
    for part in ("npcs", "characters", "kits"):
        for name, entry in getattr(setting, part).items():
            if fold(naming) not in fold(f"{name} {entry.model_dump_json()}"):
                continue
            try:
                if isinstance(entry, Template) and not {",", ";"}.isdisjoint(name):
                    raise Refusal("A character's name cannot hold a comma or a semicolon.")
                sheet_from(ctx, Template(**dict(entry)))
            except Refusal as refusal:
                raise Refusal(f"“{part} › {name}”: {_fault_in(refusal)}") from refusal
            yield


def _fault_in(refusal: Refusal) -> str:
    if isinstance(refusal, Misspelt):
        return f"{refusal} Look at “{refusal.text[refusal.start : refusal.end][:60]}”."
    return str(refusal)
