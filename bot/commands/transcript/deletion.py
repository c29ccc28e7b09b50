"""/transcript delete: a GM removes a session, or their table's whole record."""

from typing import Annotated

from bot.commands.privacy.erasing import for_good
from bot.commands.transcript import shelf
from bot.core.command import Command, command
from bot.core.context import Context
from bot.core.options import Option
from bot.core.reply import Button, Pressed, Reply, Tone
from bot.core.request import time_of
from bot.core.text import counted, lines, md, small
from bot.services.chat.consent import Deletion
from bot.transcript import press
from rules.refusal import Refusal
from storage import erasure
from storage.snapshot import LARGEST


@command("transcript delete", private=True, examples=["/transcript delete session:1"])
class DeleteTranscript(Command):
    """GM: delete a session, or this table's whole record, for good. You confirm first."""

    session: Annotated[str, Option("A number, or all", shelf.session_choices)]
    up_to: int | None = None  # the last action that the GM agreed to lose

    async def run(self, ctx: Context) -> Reply:
        tables = [table.id for table in shelf.run_here(ctx)]
        if not tables:
            raise Refusal("Only this table's GM can delete its record.")
        span = await shelf.find_session(ctx, self.session, ctx.viewer)
        found = await press.read(ctx, lambda now: erasure.entries_of_tables(now, span, tables))
        found = [entry for entry in found if entry.action <= (self.up_to or LARGEST)]
        if not found:
            raise Refusal("None of that was recorded at a table of yours, so you cannot delete it.")
        number = span.first.session
        what = f"session {number}" if number else "this table's whole record"
        first, last = min(found).action, max(found).action
        if self.up_to is None:
            confirm = DeleteTranscript(session=str(number or "all"), up_to=last)
            question = md(
                "Delete **{}**? That is {}.", what, counted(len(found), "entry", "entries")
            )
            note = small(
                "It cannot be undone, so export it first if you want a copy."
                " Characters and the messages in Discord stay."
            )
            button = Button("Delete for good", confirm, Tone.BAD, once=True)
            return Reply(lines(question, note), buttons=[button], private=True)
        history = await press.read(
            ctx,
            lambda now: erasure.history_of_tables(now, span, tables, first if number else 0, last),
        )
        async with for_good(ctx, lambda now: _remember(now, time_of(last))) as database:
            await erasure.commit_gently(database, history)
            await erasure.revise(database, found, lambda _entry: None)
        return Reply(
            md("Deleted {}.", what),
            private=True,
            pressed=Pressed.REPLACE,
            then=[Reply(md("{} deleted {} from the transcript.", ctx.actor.name, what))],
        )


def _remember(ctx: Context, until: int) -> None:
    earlier = ctx.get(Deletion, ctx.channel)
    ctx.save(Deletion(channel=ctx.channel, until=max(until, earlier.until if earlier else 0)))
