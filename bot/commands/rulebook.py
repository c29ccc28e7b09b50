"""/rules: a mechanic in our own words, as this table plays it."""

from collections.abc import Mapping
from typing import Annotated, Any

from bot.core.command import Access, Command, command
from bot.core.context import Context
from bot.core.options import Offered, Option
from bot.core.reply import Button, Card, Menu, Pressed, Reply, Section, menus_of
from bot.core.text import dotted, lines, markdown
from bot.services import name_options
from bot.services.game import Game, Topic
from bot.services.table_rules import switch_line
from rules.names import fold, pick


def _topics(ctx: Context, _typed: str, given: Mapping[str, Any]) -> Offered:
    return [topic.name for topic in name_options.game_here(ctx, given.get("system")).topics]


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
            card = Card(f"{game.title} rules", dotted(*(topic.name for topic in game.topics)))
        else:
            card = _page(ctx, game, _topic_for(game, self.topic))
        return Reply(card=card, menus=_contents(game), private=True, pressed=Pressed.REPLACE)


def _topic_for(game: Game[Any], typed: str) -> Topic:
    topics = {topic.name: topic for topic in game.topics}
    if not any(fold(typed) in fold(name) for name in topics):
        mentions = {t.name: fold(t.body).count(fold(typed)) for t in game.topics}
        best = max(mentions, key=mentions.__getitem__)
        if mentions[best]:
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
    pages = [Button(t.name, Rules(topic=t.name, system=game.id)) for t in game.topics]
    return menus_of("Look up a topic", pages)
