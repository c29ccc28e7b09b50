"""/setting show: what a table's setting adds to the book."""

from typing import Annotated, Any

from pydantic import Field

from bot.commands.table.switches import Rule
from bot.core.command import Access, Command, command
from bot.core.context import Context
from bot.core.options import Option
from bot.core.reply import Button, Card, Pressed, Reply, Section, menus_of
from bot.core.text import Text, dotted, lines, md
from bot.services import links, random_tables
from bot.services.settings import lists
from bot.services.settings.kits import kit_menus
from bot.services.settings.records import setting_here

_PAGE = 20


@command("setting show", access=Access.TABLE, private=True, examples=["/setting show"])
class ShowSetting(Command):
    """See what this table's setting adds to the book."""

    list: Annotated[str | None, Option("One list, with its figures", lists.suggestions)] = None
    start: Annotated[int, Field(ge=0)] = 0

    def run(self, ctx: Context) -> Reply:
        filled = {kind: it for kind in lists.readable(ctx) if (it := lists.entries(ctx, kind))}
        choices = [Button(lists.title(kind), ShowSetting(list=kind)) for kind in filled]
        menus = menus_of("See a list", choices) + kit_menus(ctx)
        reply = Reply(private=True, menus=menus, pressed=Pressed.REPLACE)
        if self.list is None:
            reply.card = _overview(ctx, filled)
            reply.buttons = [Button("Table rules", Rule())]
            return reply
        kind = lists.named(ctx, self.list)
        entries, end = [*filled.get(kind, {}).items()], self.start + _PAGE
        rows = lines(*(lists.line(*entry) for entry in entries[self.start : end]))
        reply.card = Card(lists.title(kind), rows or md("None yet. `/setting add` adds one."))
        if kind == lists.NPCS:
            adds = [Button(n, links.AddNpc(name=n)) for n, _ in entries[self.start : end]]
            reply.menus = [*menus_of("Add one to the table", adds), *menus]
        if end < len(entries):
            reply.buttons = [Button("More", ShowSetting(list=kind, start=end))]
        return reply


def _overview(ctx: Context, filled: dict[str, dict[str, Any]]) -> Card:
    setting = setting_here(ctx)
    sections = [Section(lists.title(kind), _some([*entries])) for kind, entries in filled.items()]
    if drawn_from := random_tables.saved(ctx):
        sections.append(Section("Random tables, for /random draw", _some([*drawn_from])))
    bare = md("This table plays by the book. `/setting use`, `import` and `add` change that.")
    body = lines(setting.about) if sections or setting.name else bare
    return Card(setting.name or ctx.open_table().name, body, sections)


def _some(names: list[str]) -> Text:
    more = f"and {len(names) - _PAGE} more" if len(names) > _PAGE else None
    return dotted(*names[:_PAGE], more)
