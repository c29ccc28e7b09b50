"""/scene: a heading in the transcript, and a cleared stage."""

import re
from typing import Annotated

from pydantic import Field

from bot.commands.npc.managing import engaged
from bot.core import roster
from bot.core.command import Access, Command, command
from bot.core.context import Context
from bot.core.options import Option
from bot.core.reply import Button, Reply
from bot.core.text import lines, markdown, md, names_of, printable, text
from bot.services import maps, new_names
from bot.services.chat.lines import Line, record, thread_of
from bot.services.table_document import TableDocument
from rules.new_names import TITLE
from rules.refusal import Refusal
from storage.journal import Audience, Kind

LONGEST_TITLE = 200
# Four words or more after a full stop are narration. The stop in St. Ives or Act 1. ends nothing.
_THEN_PROSE = re.compile(r"(?<=[a-z\d]{3})(?<!\bCapt|\bProf)\. (?=(?:\S+ ){3}\S)")


class Stage(TableDocument):
    """The scene under way. Until a table's first, whoever is added is being made ready for it."""

    kind = "stage"
    undoable = False

    scene: int  # the action that began it
    sent_off: tuple[int, ...] = ()


@command("scene", access=Access.GM, examples=["/scene The drowned chapel"])
class Scene(Command):
    """Start a new scene, with a heading in the transcript. The last one's NPCs go offstage."""

    title: Annotated[str, Option("Where or what it is"), Field(max_length=LONGEST_TITLE)]
    description: Annotated[
        str | None, Option("A few words of narration to open it", verbatim=True)
    ] = None
    keep: Annotated[bool, Option("Leave the stage as it is")] = False

    def run(self, ctx: Context) -> Reply:
        typed = " ".join(self.title.split())
        heading, *prose = [typed] if self.description else _THEN_PROSE.split(typed, maxsplit=1)
        new_names.vet(ctx, heading, TITLE)
        title = text(heading)
        if not title:
            raise Refusal("A scene needs a title.")
        ctx.record(title, kind=Kind.SCENE, data=thread_of(ctx))
        opening = printable(self.description or "".join(prose))
        record(ctx, Line(opening, kind=Kind.NARRATION))
        clears = Stage.here(ctx) is not None and not self.keep
        stage = ctx.save(Stage(table=ctx.open_table().id, scene=ctx.request.id))
        after = _clear(ctx, stage) if clears else []
        return Reply(lines(md("## {}", title), markdown(opening)), then=after)


def _clear(ctx: Context, stage: Stage) -> list[Reply]:
    fighting = engaged(ctx)
    leaving = [npc for npc in roster.on_stage(ctx) if npc.id not in fighting]
    for npc in roster.with_sheets(ctx, leaving):
        ctx.save(npc.but(offstage=True))
    ctx.save(stage.but(sent_off=tuple(npc.id for npc in leaving)))
    keep_them = Button("Keep them", KeepStage(scene=stage.scene)) if leaving else None
    keep_map = maps.put_away(ctx)
    told = lines(
        md("Offstage: {}.", names_of(leaving)) if leaving else None,
        "The map is put away." if keep_map else None,
    )
    reply = Reply(told, buttons=list(filter(None, (keep_them, keep_map))))
    return [ctx.announce(reply, audience=Audience.BLIND)] if told else []


@command("scene-keep", access=Access.GM, typed=False, private=True)
class KeepStage(Command):
    """Bring back the NPCs that this scene sent off."""

    scene: int

    def run(self, ctx: Context) -> Reply:
        stage = Stage.here(ctx)
        if stage is None or stage.scene != self.scene:
            raise Refusal("Another scene has begun. /npc stage brings NPCs on.")
        sent_off = set(stage.sent_off)
        back = [npc for npc in roster.npcs(ctx) if npc.id in sent_off and npc.offstage]
        if not back:
            raise Refusal("They are back already.")
        for npc in roster.with_sheets(ctx, back):
            ctx.save(npc.but(offstage=False))
        return ctx.announce(md("Still on stage: {}.", names_of(back)), audience=Audience.BLIND)
