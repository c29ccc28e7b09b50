"""Reading a setting's lists, and adding to them in play. A player's addition awaits the GM."""

from collections.abc import Mapping
from typing import Annotated, Any, get_args, get_origin

from bot.commands.setting.adoption import lists_data, save_lists
from bot.commands.setting.figures import figures_line, read_figures
from bot.commands.setting.kits import kit_menus
from bot.commands.setting.records import SettingFile, Shared, read_setting, setting_here
from bot.commands.setting.templates import proofs
from bot.commands.toml_files import fields_of
from bot.core import house
from bot.core.approval import ask_gm, needs_approval
from bot.core.command import Access, Call, Command, command
from bot.core.context import Context
from bot.core.game import GAMES
from bot.core.options import Offered, Option
from bot.core.reply import Button, Card, Pressed, Reply, Section, menus_of
from bot.core.text import Text, bold, dotted, lines, md
from rules.names import Name, exact, pick
from rules.refusal import Refusal
from storage.journal import Audience

_GM_ONLY = "npcs"
_PAGE = 20


def _lists(ctx: Context) -> dict[str, Any]:
    """The type of each list that this user may read."""
    fields = fields_of(GAMES[ctx.open_table().system].content) | fields_of(Shared)
    lists = {name: it for name, it in fields.items() if get_origin(it) in (dict, tuple)}
    return {name: it for name, it in lists.items() if ctx.is_gm or name != _GM_ONLY}


def _title(kind: str) -> str:
    return "NPCs" if kind == _GM_ONLY else kind.replace("_", " ").capitalize()


def _kind(ctx: Context, typed: str) -> str:
    titles = {_title(kind): kind for kind in _lists(ctx)}
    singular = typed.replace("_", " ").lower().replace("ability", "abilities")
    return titles[pick(singular, titles, "list")]


def _kinds(ctx: Context, _typed: str, _given: Mapping[str, Any]) -> Offered:
    return map(_title, _lists(ctx))


def _names(ctx: Context, _typed: str, given: Mapping[str, Any]) -> Offered:
    return list(lists_data(ctx).get(_kind(ctx, str(given.get("list", ""))), ()))


def _entry_line(entries: Any, name: str) -> Text:
    return dotted(bold(name), figures_line(entries[name]) if isinstance(entries, dict) else None)


def _checked(ctx: Context, data: dict[str, Any]) -> SettingFile:
    return read_setting(GAMES[ctx.open_table().system], data)


def _change(ctx: Context, data: dict[str, Any], kind: str, name: str, news: Text) -> Reply:
    save_lists(ctx, _checked(ctx, data))
    list(proofs(ctx, naming=name))
    return ctx.announce(news, audience=Audience.BLIND if kind == _GM_ONLY else Audience.PUBLIC)


@command(
    "setting add",
    access=Access.TABLE,
    examples=[
        '/setting add list:armour name:Furs details:"absorbs 1"',
        '/setting add list:npcs name:Thug details:"Strength 7" gear:dagger',
        '/setting add list:"house rules" name:Cocked details:"A cocked die is rolled again"',
    ],
)
class AddEntry(Command):
    """Add a skill, weapon, spell, NPC template or the like to the setting, or propose one."""

    list: Annotated[str, Option("Which list", _kinds)]
    name: Annotated[Name, Option("What it is called; an existing name is replaced")]
    details: Annotated[
        str, Option("A skill's ability; figures such as deadliness 5, range 60; an NPC's scores")
    ] = ""
    gear: Annotated[str, Option("For a template, character or kit: sword, leather")] = ""

    def run(self, ctx: Context) -> Reply:
        kind, data = _kind(ctx, self.list), lists_data(ctx)
        entries = data.get(kind, ())
        name = exact(self.name, entries) or self.name
        if get_origin(_lists(ctx)[kind]) is tuple:
            if name in entries or self.details or self.gear:
                raise Refusal(f"{_title(kind)} take only a name that they do not have yet.")
            data[kind] = [*entries, name]
        else:
            data[kind] = dict(entries) | {name: self._entry(get_args(_lists(ctx)[kind])[1])}
        line = md("{}: {}", _title(kind), _entry_line(data[kind], name))
        if needs_approval(ctx):
            _checked(ctx, data)
            return ask_gm(ctx, md("{} proposes, for the setting's {}", ctx.actor.name, line), self)
        verb = "Changed in" if name in entries else "Added to"
        return _change(ctx, data, kind, name, md("{} the setting's {}", verb, line))

    def _entry(self, annotation: Any) -> Any:
        fields = fields_of(annotation)
        if "stats" in fields:
            return {key: it for key, it in {"stats": self.details, "gear": self.gear}.items() if it}
        if "gear" in fields:
            return {"gear": ", ".join(filter(None, (self.details, self.gear)))}
        if self.gear:
            raise Refusal("Only a template, a character or a kit has “gear”. Use “details”.")
        if not (self.details or fields):
            raise Refusal("That needs “details”: for a skill, the ability that it goes with.")
        return read_figures(annotation, self.details)


@command("setting remove", access=Access.GM, examples=["/setting remove list:npcs name:Thug"])
class RemoveEntry(Command):
    """Take something out of the setting. Characters who have it keep it."""

    list: Annotated[str, Option("Which list", _kinds)]
    name: Annotated[str, Option("Which entry", _names)]

    def run(self, ctx: Context) -> Reply:
        kind, data = _kind(ctx, self.list), lists_data(ctx)
        entries = data.get(kind, ())
        name = pick(self.name, entries, "entry", "/setting show lists them.")
        left = [other for other in entries if other != name]
        data[kind] = (
            {other: entries[other] for other in left} if isinstance(entries, dict) else left
        )
        return _change(
            ctx, data, kind, name, md("Removed from the setting's {}: **{}**", _title(kind), name)
        )


@command("setting show", access=Access.TABLE, private=True, examples=["/setting show"])
class ShowSetting(Command):
    """See what this table's setting adds to the book."""

    list: Annotated[str | None, Option("One list, with its figures", _kinds)] = None
    start: int = 0

    def run(self, ctx: Context) -> Reply:
        content = house.content(ctx, GAMES[ctx.open_table().system].content)
        data = content.model_dump(mode="json", exclude_defaults=True)
        data |= setting_here(ctx).model_dump(mode="json", exclude_defaults=True)
        filled = {kind: data[kind] for kind in _lists(ctx) if kind in data}
        lists = [Button(_title(kind), ShowSetting(list=kind)) for kind in filled]
        reply = Reply(private=True, menus=menus_of("See a list", lists), pressed=Pressed.REPLACE)
        if self.list is None:
            reply.card = _overview(ctx, filled)
            reply.buttons = [Button("Table rules", Call("table rule", {}))]
        else:
            kind = _kind(ctx, self.list)
            entries, end = filled.get(kind, ()), self.start + _PAGE
            rows = [_entry_line(entries, name) for name in [*entries][self.start : end]]
            reply.card = Card(
                _title(kind), lines(*rows) or md("None yet. `/setting add` adds one.")
            )
            if end < len(entries):
                reply.buttons = [Button("More", ShowSetting(list=kind, start=end))]
        reply.menus = [*reply.menus, *kit_menus(ctx)]
        return reply


def _overview(ctx: Context, filled: dict[str, Any]) -> Card:
    setting = setting_here(ctx)
    sections = []
    for kind, entries in filled.items():
        names = [*entries]
        more = f"and {len(names) - _PAGE} more" if len(names) > _PAGE else None
        sections.append(Section(_title(kind), dotted(*names[:_PAGE], more)))
    bare = md("This table plays by the book. `/setting use`, `import` and `add` change that.")
    body = lines(setting.about) if sections or setting.name else bare
    return Card(setting.name or ctx.open_table().name, body, sections)
