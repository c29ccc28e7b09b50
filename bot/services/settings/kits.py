"""Starting kits: a bundle of gear, free once to each character."""

from bot.core.context import Context
from bot.core.document import Document
from bot.core.reply import Button, Menu, menus_of
from bot.services import links
from bot.services.settings.records import setting_here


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
