"""/recap: catching up on the scene, the wounded, what is pending and what you missed."""

from itertools import islice
from typing import NamedTuple

from bot.commands.fight import ShowFight
from bot.commands.transcript import quoting
from bot.core import roster, running
from bot.core.audience import Viewer
from bot.core.command import Access, Command, command
from bot.core.context import Context
from bot.core.reply import Button, Card, Reply, Section, menus_of
from bot.core.text import NOTHING, Text, bold, dotted, lines, md, shortened, small, text
from bot.services import exchanges, transcripts
from bot.services.fights import fight_here
from bot.services.results import health
from bot.transcript import jobs, markup
from bot.transcript.edition import visible
from rules.refusal import Refusal
from storage.journal import Entry, Kind
from storage.snapshot import Snapshot, Span

_SHOWN = 12
_CONTEXT = 3  # shown to someone who has missed nothing
_REACH = 500
_LINE_LENGTH = 180
_LABEL_LENGTH = 70


class Story(NamedTuple):
    scene: Text = NOTHING
    heading: str = ""
    events: Text = NOTHING


@command("recap", private=True, examples=["/recap"])
class Recap(Command):
    """Catch up: the scene, who is hurt, what is pending, and what you missed."""

    async def run(self, ctx: Context) -> Reply:
        span, viewer, story = Span(ctx.server, ctx.channel), ctx.viewer, Story()
        if ctx.actor.reads_history:
            story = await jobs.read(ctx, _story, span, viewer)
        hurt = await running.aside(ctx, roster.hurt)
        pending = [(waits, waits.summary(ctx)) for waits in exchanges.waiting(ctx)]
        sections = [
            Section("Hurt", lines(*(dotted(bold(c), health(c, bar=False)) for c in hurt))),
            Section("Pending", lines(*(summary for _waits, summary in pending))),
            Section(story.heading, story.events),
        ]
        sections = [section for section in sections if section.body]
        if not sections and not story.scene:
            return Reply(md("There is nothing here to catch up on."), private=True)
        prompts = [
            Button(
                shortened(markup.plain(summary.shown), _LABEL_LENGTH) or "…", Repost(id=waits.id)
            )
            for waits, summary in pending
        ]
        return Reply(
            card=Card(transcripts.order_for(ctx, span).title, story.scene, sections),
            buttons=[Button("Show the fight", ShowFight())] if fight_here(ctx) else [],
            menus=menus_of("Post a prompt again", prompts, most=4),
            private=True,
            data={"hurt": [character.name for character in hurt], "pending": len(pending)},
        )


@command("repost", access=Access.TABLE, typed=False)
class Repost(Command):
    """Post a pending prompt again, with its buttons."""

    id: int

    def run(self, ctx: Context) -> Reply:
        waits = next((waits for waits in exchanges.waiting(ctx) if waits.id == self.id), None)
        if waits is None:
            raise Refusal("That has been settled already.")
        prompt = waits.prompt(ctx)
        if not ctx.is_gm:
            prompt.pings = ()  # or anyone could pester the table with it
            prompt.private = prompt.private or not ctx.actor.may_speak
        return prompt


def _story(snapshot: Snapshot, span: Span, viewer: Viewer) -> Story:
    scene = next(visible(viewer, snapshot.entries(span, newest_first=True, kind=Kind.SCENE)), None)
    title = md("Scene: **{}**", markup.plain(scene.text)) if scene else NOTHING
    newest = visible(viewer, snapshot.entries(span, newest_first=True))
    events = list(islice((entry for entry in newest if entry.kind != Kind.OOC), _REACH))
    missed = next((n for n, entry in enumerate(events) if _spoken_by(entry, viewer)), None)
    if missed is None:
        return Story(title, "Lately", _retold(events[:_SHOWN]))
    if not missed:
        return Story(title, "Nothing new since you last spoke", _retold(events[:_CONTEXT]))
    earlier = None
    if missed > _SHOWN:
        earlier = small(quoting.jump_link(f"{missed - _SHOWN} more before these", events[missed]))
    return Story(
        title, "Since you last spoke", lines(earlier, _retold(events[: min(missed, _SHOWN)]))
    )


def _spoken_by(entry: Entry, viewer: Viewer) -> bool:
    return entry.user == viewer.user and entry.kind in (Kind.CHAT, Kind.NARRATION)


def _retold(newest_first: list[Entry]) -> Text:
    return lines(*map(_line, reversed(newest_first)))


def _line(entry: Entry) -> Text:
    return quoting.attributed(
        entry, text(shortened(quoting.words_of(entry, brief=True), _LINE_LENGTH))
    )
