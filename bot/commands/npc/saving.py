"""/npc save: an NPC as a template in the table's setting."""

from typing import Annotated, Any

from bot.commands.npc.adding import npc_names
from bot.core import roster
from bot.core.character import AnyCharacter
from bot.core.command import Access, Command, command
from bot.core.context import Context
from bot.core.options import Option
from bot.core.reply import Button, Pressed, Reply, Tone
from bot.core.text import lines, md
from bot.services import links, table_rules
from bot.services.game import GAMES
from bot.services.settings import lists
from bot.services.settings.records import NpcTemplate
from bot.services.settings.templates import sheet_from
from bot.services.toml_files import validated
from rules.names import Name, exact, fold
from rules.refusal import Refusal
from rules.sheet import Sheet
from storage.journal import Audience


@command("npc save", access=Access.GM, private=True, examples=["/npc save Guard"])
class SaveNpc(Command):
    """Keep an NPC as a template, to add more like it here or wherever the setting goes."""

    who: Annotated[str, Option("Which NPC", npc_names)]
    name: Annotated[Name | None, Option("The template's name, if not the NPC's")] = None
    confirmed: bool = False

    def run(self, ctx: Context) -> Reply:
        npc = roster.controlled(ctx, self.who)
        if not npc.is_npc:
            raise Refusal(f"{npc.name} is a player's character. Name an NPC.")
        templates = lists.entries(ctx, lists.NPCS)
        name = self.name or npc.name.rstrip("0123456789").rstrip() or npc.name
        if (taken := exact(name, templates)) and not self.confirmed:
            replace = SaveNpc(who=npc.ref, name=taken, confirmed=True)
            asks = md("There is a **{}** template already. Replace it, or give a “name”.", taken)
            return Reply(asks, buttons=[Button("Replace", replace, Tone.BAD)], private=True)
        name, template = taken or name, _template_of(ctx, npc)
        lists.store(ctx, lists.NPCS, templates | {name: template}, name)
        lost = _not_carried(npc.sheet, sheet_from(ctx, template))
        caveat = "Not kept as they are: {}. Add them to the setting with `/setting add`."
        saved = lines(
            md("**{}** is a template now, for `/npc add`.", name),
            md(caveat, ", ".join(lost)) if lost else None,
        )
        another = Button("Add another", links.AddNpc(name=name), Tone.MAIN)
        reply = Reply(saved, buttons=[another], pressed=Pressed.RETIRE)
        return ctx.announce(reply, audience=Audience.BLIND)


def _template_of(ctx: Context, npc: AnyCharacter) -> NpcTemplate:
    """A template holds only names, so it can have only the spells that the setting lists."""
    game, sheet = GAMES[npc.system], npc.sheet
    content = table_rules.content(ctx, game.content)
    gear = (f"{i.quantity} {i.name}" if i.quantity > 1 else i.name for i in sheet.items)
    spells, powers = (
        [name for name in own if exact(name, listed)]
        for own, listed in zip(sheet.spellbook, content.spellbook, strict=True)
    )
    parts = {"stats": game.sheets.score_line(sheet), "gear": list(gear), "money": sheet.money}
    return validated(NpcTemplate, {"about": npc.notes, "spells": spells, "powers": powers, **parts})


def _not_carried(original: Sheet[Any], made: Sheet[Any]) -> list[str]:
    """The gear and spells that the template does not give back as they are."""
    figures = [_figures(sheet) for sheet in (original, made)]
    given = {fold(name): it for name, it in figures[1].items()}
    return [name for name, it in figures[0].items() if given.get(fold(name)) != it]


def _figures(sheet: Sheet[Any]) -> dict[str, Any]:
    items = {item.name: item.but(name="", equipped=False) for item in sheet.items}
    return items | sheet.spellbook.known
