"""Sheets made from a setting's templates and kits."""

from typing import Any

from bot.core.context import Context
from bot.core.document import Document
from bot.core.reply import Button, Menu, menus_of
from bot.services import links
from bot.services.game import GAMES
from bot.services.settings.records import Kit, Template, setting_here
from bot.services.sheet_card import GIFTS
from bot.services.table_rules import content
from rules import inventory
from rules.names import Named, fold, pick
from rules.refusal import Misspelt, Refusal
from rules.score_line import read_list
from rules.sheet import Record, Sheet


def sheet_from(ctx: Context, template: Template, source: Record | None = None) -> Sheet[Any]:
    """Its spells and powers are looked up in `source`, or else in the table's setting."""
    game = GAMES[ctx.open_table().system]
    source = source or content(ctx, game.content)
    ctx.spend_on_text(template.stats, template.gear, template.spells, template.powers)
    sheet: Sheet[Any] = game.sheets.npc(ctx, template.stats, template.gear)
    for part in GIFTS:
        if names := read_list(getattr(template, part)):
            known = Named(getattr(source, part, {}))
            hint = f"List it in the setting's {part} first."
            chosen = [pick(name, known, part.removesuffix("s"), hint) for name in names]
            sheet = sheet.but(**{part: {name: known[name] for name in chosen}})
    return sheet.but(money=template.money)


def with_gear(ctx: Context, sheet: Sheet[Any], line: str, *, displace: bool) -> Sheet[Any]:
    """The sheet with a list of gear, as an NPC's is read. It is equipped where there is room."""
    game = GAMES[ctx.open_table().system]
    ctx.spend_on_text(line)
    stock = game.sheets.npc(ctx, "", line)
    for listed in stock.items:
        sheet, item = inventory.with_item(sheet, listed.but(equipped=False))
        if listed.equipped:
            armed = game.gear.equip(sheet, item)
            sheet = armed if displace or _equipped(sheet) <= _equipped(armed) else sheet
    return sheet


def _equipped(sheet: Sheet[Any]) -> set[str]:
    return {item.name for item in sheet.items if item.equipped}


def prove(ctx: Context, kind: str, name: str, entry: Kit) -> None:
    """Refuse a template or kit from which no sheet can be made."""
    try:
        if not isinstance(entry, Template):
            entry = Template(**dict(entry))
        elif not {",", ";"}.isdisjoint(name):
            raise Refusal("A character's name cannot hold a comma or a semicolon.")
        sheet_from(ctx, entry)
    except Refusal as refusal:
        raise Refusal(f"“{kind} › {name}”: {_fault_in(refusal)}") from refusal


def prove_all(ctx: Context, naming: str = "") -> None:
    """`prove` each template and kit that has the words `naming`."""
    setting = setting_here(ctx)
    for kind in ("npcs", "characters", "kits"):
        for name, entry in getattr(setting, kind).items():
            if fold(naming) in fold(entry.model_dump_json()):
                prove(ctx, kind, name, entry)


def _fault_in(refusal: Refusal) -> str:
    if isinstance(refusal, Misspelt):
        return f"{refusal} Look at “{refusal.text[refusal.start : refusal.end][:60]}”."
    return str(refusal)


class Outfitted(Document):
    """That a character has had their starting gear."""

    kind = "outfitted"

    character: int

    @property
    def key(self) -> int:
        return self.character


def kit_menus(ctx: Context, who: str | None = None) -> list[Menu]:
    kits = setting_here(ctx).kits.items()
    choices = [
        Button(name, links.TakeKit(name=name, who=who), note=kit.about or kit.gear)
        for name, kit in kits
    ]
    return menus_of("Take a starting kit", choices)
