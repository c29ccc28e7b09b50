"""/setting show and kit: what a table's setting adds to the book, and its starting gear."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Field

from bot.commands.table.switches import Rule
from bot.core import roster
from bot.core.command import Access, Command, command
from bot.core.context import Context
from bot.core.options import Offered, Option
from bot.core.reply import Button, Card, Pressed, Reply, Section, menus_of
from bot.core.text import Text, dotted, join, lines, md
from bot.services import links, name_options, random_tables
from bot.services.approval import require_approval
from bot.services.characters import announce_change
from bot.services.game import table_game
from bot.services.gear import money
from bot.services.settings import lists
from bot.services.settings.records import setting_here
from bot.services.settings.templates import Outfitted, kit_menus, with_gear
from rules.names import pick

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


def _kits(ctx: Context, _typed: str, _given: Mapping[str, Any]) -> Offered:
    return setting_here(ctx).kits


@command("setting kit", access=Access.TABLE, examples=["/setting kit Traveller"])
class TakeKit(Command):
    """Take one of the setting's starting kits. A second one needs the GM's approval."""

    name: Annotated[str, Option("Which kit", _kits)]
    who: name_options.Who = None

    def run(self, ctx: Context) -> Reply:
        kits = setting_here(ctx).kits
        name = pick(self.name, kits, "kit", "/setting show lists them.")
        character = roster.acting(ctx, self.who, table_game(ctx).sheet)
        if ctx.get(Outfitted, character.id):
            wish = md("**{}** has starting gear, and would like the {} kit too.", character, name)
            require_approval(ctx, wish, name=name, who=character.ref)
        kit = kits[name]
        ctx.save(Outfitted(character=character.id))
        sheet = with_gear(ctx, character.sheet, kit.gear, displace=False)
        gains = join(", ", [kit.gear, money(character, kit.money) if kit.money else None])
        news = md("**{}** takes the {} kit: {}.", character, name, gains or "nothing")
        return announce_change(ctx, character, sheet.but(money=sheet.money + kit.money), news)
