"""A setting's entries: showing them, taking a kit, adding to them in play and removing one."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Self, get_args, get_origin

from pydantic import Field

from bot.commands.rulebook import Rule
from bot.core import roster
from bot.core.command import Access, Command, command
from bot.core.context import Context
from bot.core.options import Offered, Option
from bot.core.reply import Button, Card, Pressed, Reply, Section, menus_of
from bot.core.text import Text, dotted, join, lines, md, small
from bot.services import links, name_options, random_tables
from bot.services.approval import require_approval
from bot.services.characters import announce_change
from bot.services.game import table_game
from bot.services.gear import blank_sheet, money
from bot.services.settings import book_words, lists
from bot.services.settings.lists import read_figures
from bot.services.settings.records import setting_here
from bot.services.settings.templates import Outfitted, kit_menus, prove_all, with_gear
from bot.services.toml_files import fields_of, written
from rules.names import Name, exact, pick, starting_with
from rules.refusal import MissingOption, Refusal
from rules.score_line import read_list
from rules.sheet import Record
from storage.journal import Audience, Kind

_PAGE = 20
_BASED_ON = re.compile(r"^(?:based on|uses|with) |[- ]based$", re.IGNORECASE)
_WITH_BASIS = re.compile(
    r"(.+?)(?:,? (?:based on|uses|using) | ?[(,:] ?)(\w{3,})\)?", re.IGNORECASE
)
_NAMED_SPELL = re.compile(r"(?:spell|casts)[ :=]+(?!level\b)([^()]+)", re.IGNORECASE)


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


@command("setting kit", access=Access.TABLE, examples=["/setting kit Traveller"])
class TakeKit(Command):
    """Take one of the setting's starting kits. A second one needs the GM's approval."""

    name: Annotated[str, Option("Which kit", lambda ctx, *_: setting_here(ctx).kits)]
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


def _names(ctx: Context, _typed: str, given: Mapping[str, Any]) -> Offered:
    return lists.entries(ctx, lists.named(ctx, str(given.get("list", ""))))


def _figures(ctx: Context, typed: str, given: Mapping[str, Any]) -> Offered:
    """The names of the figures that an entry of this list can have."""
    held = get_args(lists.readable(ctx)[lists.named(ctx, str(given.get("list", "")))])[-1]
    fields = fields_of(held)
    names = [] if "gear" in fields else [name.replace("_", " ") for name in fields]
    return name_options.list_suggestions(typed, names)


def _audience(kind: str) -> Audience:
    return Audience.BLIND if kind == lists.NPCS else Audience.PUBLIC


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

    list: Annotated[str, Option("Which list", lists.suggestions)]
    name: Annotated[Name, Option("What it is called; an existing name is changed")]
    details: Annotated[
        str,
        Option(
            "A skill's ability; figures such as deadliness 5, range 60; an NPC's scores", _figures
        ),
    ] = ""
    gear: Annotated[str, Option("For a template, character or kit: sword, leather")] = ""

    def run(self, ctx: Context) -> Reply | Self:
        kind = lists.named(ctx, self.list)
        based = _WITH_BASIS.fullmatch(self.name) if kind == "skills" and not self.details else None
        if based and starting_with(based[2], blank_sheet(ctx).current_scores()):
            return self.but(name=based[1], details=based[2])
        entries, annotation = lists.entries(ctx, kind), lists.readable(ctx)[kind]
        name = exact(self.name, entries) or self.name
        entry = None
        if get_origin(annotation) is dict:
            entry = self._entry(ctx, get_args(annotation)[1], kind)
        elif name in entries or self.details or self.gear:
            raise Refusal(f"{lists.title(kind)} take only a name that they do not have yet.")
        if isinstance(old := entries.get(name), Record):
            entry = written(old) | (entry or {})  # the figures that are not typed stay
        changed = getattr(lists.checked(ctx, kind, entries | {name: entry}), kind)
        line = md("{}: {}", lists.title(kind), lists.line(name, lists.by_name(changed).get(name)))
        if old:
            line = lines(line, small(md("It was: {}", lists.line(name, old))))
        wish = "proposes a change to" if name in entries else "proposes, for"
        require_approval(ctx, md("{} {} the setting's {}", ctx.actor, wish, line))
        lists.store(ctx, kind, entries | {name: entry}, name)
        verb = "Changed in" if name in entries else "Added to"
        news = md("{} the setting's {}", verb, line)
        return ctx.announce(news, kind=Kind.NOTICE, audience=_audience(kind))

    def _entry(self, ctx: Context, annotation: Any, kind: str) -> Any:
        fields = fields_of(annotation)
        if "stats" in fields:
            return {key: it for key, it in {"stats": self.details, "gear": self.gear}.items() if it}
        if "gear" in fields:
            return {"gear": ", ".join(filter(None, (self.details, self.gear)))}
        if self.gear:
            raise Refusal("Only a template, a character or a kit has “gear”. Use “details”.")
        if kind == "skills" and (bases := table_game(ctx).sheets.bases(ctx)):
            if not (basis := _BASED_ON.sub("", self.details)):
                ask = f"Which characteristic is {self.name} based on?"
                raise MissingOption(ask, "details", dict(zip(bases, bases, strict=True)))
            return pick(basis, bases, "characteristic")
        if not (self.details or fields):
            raise Refusal("That needs “details”: for a skill, the ability that it goes with.")
        if not fields:
            return read_figures(annotation, self.details)
        figures, named = [], {}
        for figure in read_list(re.sub(r"^\((.*)\)$", r"\1", self.details)):
            if "spell" in fields and (spell := _NAMED_SPELL.fullmatch(figure)):
                spells = lists.entries(ctx, "spells")
                hint = "Add it to the setting's spells first, or give its figures: spell (level 2)."
                named["spell"] = written(spells[pick(spell[1], spells, "spell", hint)])
            else:
                figures.append(book_words.respelt(figure, fields))
        figures = book_words.in_own_units(figures, fields)
        return read_figures(annotation, ", ".join(figures)) | named


@command("setting remove", access=Access.GM, examples=["/setting remove list:npcs name:Thug"])
class RemoveEntry(Command):
    """Take something out of the setting. Characters who have it keep it."""

    list: Annotated[str, Option("Which list", lists.suggestions)]
    name: Annotated[str, Option("Which entry", _names)]

    def run(self, ctx: Context) -> Reply:
        kind = lists.named(ctx, self.list)
        entries = lists.entries(ctx, kind)
        name = pick(self.name, entries, "entry", "/setting show lists them.")
        del entries[name]
        lists.store(ctx, kind, entries, name)
        prove_all(ctx, naming=name)
        news = md("Removed from the setting's {}: **{}**", lists.title(kind), name)
        return ctx.announce(news, kind=Kind.NOTICE, audience=_audience(kind))
