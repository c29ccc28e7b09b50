"""/rules and /table rule: a mechanic in our own words, and a table's optional rules."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Annotated, Any, Self

from bot.core.command import Access, Command, command
from bot.core.context import Context
from bot.core.options import Offered, Option, kind_of
from bot.core.reply import Blank, Button, Card, Form, Menu, Pressed, Reply, Section, menus_of
from bot.core.text import dotted, lines, markdown, md, small
from bot.services import name_options
from bot.services.game import GAMES, Game, table_game
from bot.services.table_rules import spoken_name, switch_line, value_here
from bot.services.toml_files import checked
from rules.names import find, fold, listed, pick, starting_with
from rules.refusal import Refusal
from storage.journal import Kind

_ON_OFF = ("on", "off")
_QUESTION = re.compile(r"^(?:(?:how|what|do|does|can|is|are|to|i|we|you|an?|the) )+| works?\b|\?")


@dataclass(frozen=True)
class Topic:
    """A page of `/rules`, from `topics.toml` in a game's package."""

    name: str
    source: str  # where to find it in the book
    body: str
    house_rules: str = ""  # what we added, which the book does not say
    switches: Sequence[str] = ()
    also_called: Sequence[str] = ()


@cache
def topics_of(system: str) -> list[Topic]:
    path = files(GAMES[system].package) / "topics.toml"
    pages = tomllib.loads(path.read_text("utf-8")) if path.is_file() else {}
    return [Topic(name, **page) for name, page in pages.items()]


def _topics(ctx: Context, _typed: str, given: Mapping[str, Any]) -> Offered:
    return [topic.name for topic in topics_of(name_options.game_here(ctx, given.get("system")).id)]


@command("rules", access=Access.ANYWHERE, private=True, examples=["/rules checks"])
class Rules(Command):
    """Look up how a rule works at this table."""

    topic: Annotated[
        str | None, Option("What to look up", _topics, bare="list the topics", open_ended=True)
    ] = None
    system: name_options.System = None

    def run(self, ctx: Context) -> Reply:
        game = name_options.game_here(ctx, self.system)
        if self.topic is None:
            card = Card(
                f"{game.title} rules", dotted(*(topic.name for topic in topics_of(game.id)))
            )
        else:
            card = _page(ctx, game, _topic_for(game, self.topic))
        return Reply(card=card, menus=_contents(game), private=True, pressed=Pressed.REPLACE)


def _topic_for(game: Game[Any], typed: str) -> Topic:
    topics = {topic.name: topic for topic in topics_of(game.id)}
    if named := find(typed, topics, {name: it.also_called for name, it in topics.items()}):
        return topics[named]
    if topics and not any(fold(typed) in fold(name) for name in topics):
        for sought in (fold(typed), _QUESTION.sub("", fold(typed)) or fold(typed)):
            mentions = {name: fold(f"{name} {t.body}").count(sought) for name, t in topics.items()}
            if mentions[best := max(mentions, key=mentions.__getitem__)]:
                return topics[best]
    return topics[pick(typed, topics, "topic", "/rules lists them.")]


def _page(ctx: Context, game: Game[Any], topic: Topic) -> Card:
    here = lines(*(switch_line(ctx, game, switch) for switch in topic.switches))
    sections = [
        Section("House rules (ours, not the book's)", markdown(topic.house_rules)),
        Section("At this table", here),
    ]
    return Card(
        topic.name,
        markdown(topic.body),
        [section for section in sections if section.body],
        footer=f"{game.title} · {topic.source}",
    )


def _contents(game: Game[Any]) -> list[Menu]:
    pages = [Button(t.name, Rules(topic=t.name, system=game.id)) for t in topics_of(game.id)]
    return menus_of("Look up a topic", pages)


def _switch_named(game: Game[Any], typed: str) -> str:
    names = {spoken_name(switch): switch for switch in game.switches.model_fields}
    return names[pick(spoken_name(typed), names, "rule", "/table rule lists them.")]


def _choices(game: Game[Any], switch: str) -> tuple[str, ...]:
    kind, choices = kind_of(game.switches.model_fields[switch].annotation)
    return _ON_OFF if kind is bool else choices


def _rule_names(ctx: Context, _typed: str, _given: Mapping[str, Any]) -> Offered:
    return map(spoken_name, table_game(ctx).switches.model_fields)


def _rule_values(ctx: Context, _typed: str, given: Mapping[str, Any]) -> Offered:
    game = table_game(ctx)
    return _choices(game, _switch_named(game, str(given.get("name", ""))))


@command("table rule", access=Access.TABLE, examples=["/table rule"])
class Rule(Command):
    """See this table's optional rules and rulings, or as its GM change one."""

    name: Annotated[
        str | None, Option("Which rule", _rule_names, bare="list them", open_ended=True)
    ] = None
    value: Annotated[str | None, Option("What to set it to", _rule_values, open_ended=True)] = None
    by_form: bool = False

    def run(self, ctx: Context) -> Reply | Self:
        game = table_game(ctx)
        if self.name is None:
            if self.value is not None:
                raise Refusal("Say which rule with the “name” option.")
            return _all_switches(ctx, game)
        if self.value is None and (both := _name_and_value(game, self.name)):
            return self.but(name=both.name, value=both.value)
        switch = _switch_named(game, self.name)
        if self.value is None and self.by_form:
            hint = game.switches.model_fields[switch].description or ""
            blank = Blank("value", "Set it to", value_here(ctx, game, switch), hint, long=True)
            return Reply(form=Form(spoken_name(switch), Rule(name=switch), [blank]), private=True)
        if self.value is None:
            buttons = [Button(it, Rule(name=switch, value=it)) for it in _choices(game, switch)]
            buttons = buttons or [Button("Change", Rule(name=switch, by_form=True))]
            said = switch_line(ctx, game, switch)
            return Reply(said, private=True, buttons=buttons if ctx.is_gm else ())
        table = ctx.require_gm("change its rules")
        value = _parsed(game, table.switches, switch, self.value)
        ctx.save(table.but(switches=table.switches | {switch: value}))
        ctx.find_table()
        remark = game.vet_rule(ctx, switch) or ""
        changed = lines(md("Table rule · {}", switch_line(ctx, game, switch)), small(remark))
        return ctx.announce(Reply(changed, pressed=Pressed.RETIRE), kind=Kind.NOTICE)


def _name_and_value(game: Game[Any], typed: str) -> Rule | None:
    """`check 2d6 + score`, typed straight on."""
    names = list(map(spoken_name, game.switches.model_fields))
    for name in () if starting_with(typed, names) else sorted(names, key=len, reverse=True):
        if fold(spoken_name(typed[: len(name)])) == fold(name) and typed[len(name) :][:1] == " ":
            return Rule(name=name, value=typed[len(name) :].strip(' "“”'))
    return None


def _parsed(game: Game[Any], current: Mapping[str, object], switch: str, typed: str) -> Any:
    choices = _choices(game, switch)
    if choices and choices != _ON_OFF:
        typed = pick(typed, choices, "choice", f"Choose {listed(choices, 'or')}.")
    return checked(game.switches, {**current, switch: typed}).model_dump(mode="json")[switch]


def _all_switches(ctx: Context, game: Game[Any]) -> Reply:
    names = list(game.switches.model_fields)
    body = lines(*(switch_line(ctx, game, switch) for switch in names))
    choices = [Button(spoken_name(s), Rule(name=s), note=value_here(ctx, game, s)) for s in names]
    menus = menus_of("Change a rule", choices) if ctx.is_gm else []
    return Reply(card=Card(f"{game.title} at this table", body), menus=menus, private=True)
