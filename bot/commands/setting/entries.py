"""Adding to a setting in play, and taking from it. A player's addition awaits the GM."""

from collections.abc import Mapping
from typing import Annotated, Any, get_args, get_origin

from bot.core.command import Access, Command, command
from bot.core.context import Context
from bot.core.options import Offered, Option
from bot.core.reply import Reply
from bot.core.text import lines, md, small
from bot.services import name_options
from bot.services.approval import require_approval
from bot.services.settings import lists
from bot.services.settings.lists import read_figures
from bot.services.settings.templates import prove_all
from bot.services.toml_files import fields_of, written
from rules.names import Name, exact, pick
from rules.refusal import Refusal
from rules.sheet import Record
from storage.journal import Audience, Kind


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

    def run(self, ctx: Context) -> Reply:
        kind = lists.named(ctx, self.list)
        entries, annotation = lists.entries(ctx, kind), lists.readable(ctx)[kind]
        name = exact(self.name, entries) or self.name
        entry = None
        if get_origin(annotation) is dict:
            entry = self._entry(get_args(annotation)[1])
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
