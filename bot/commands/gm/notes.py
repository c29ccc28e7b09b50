"""/gm note: lines that only the GM's edition of the transcript holds."""

from typing import Annotated

from pydantic import Field

from bot.commands.gm.entry_pages import Page, label_of, page_of
from bot.core.command import Access, Command, command
from bot.core.context import Context
from bot.core.options import Option
from bot.core.reply import Button, Pressed, Reply, Tone, menus_of
from bot.core.text import lines, markdown, md, small, text
from rules.refusal import Refusal
from storage import journal, rulings
from storage.journal import Audience, Kind

MAX_NOTE = 2000


@command("gm note", access=Access.GM, private=True, examples=["/gm note The abbot is lying"])
class Note(Command):
    """Write a note that only the GM's edition of the transcript holds, or read your notes."""

    text: Annotated[
        str | None,
        Option("The note", bare="read or delete your notes", verbatim=True),
        Field(max_length=MAX_NOTE),
    ] = None
    page: Page = 0

    async def run(self, ctx: Context) -> Reply:
        if self.text is None:
            notes, reply = await page_of(ctx, self, Kind.NOTE, self.page)
            deletes = [Button(label_of(n), DeleteNote(action=n.action)) for n in notes.values()]
            reply.menus = menus_of("Delete a note", deletes)
            return reply
        ctx.record(text(self.text), kind=Kind.NOTE, audience=Audience.BLIND)
        noted = lines(md("Noted: {}", self.text), small("The players cannot see this."))
        delete = Button("Delete", DeleteNote(action=ctx.request.id), Tone.BAD)
        return Reply(noted, private=True, buttons=[Button("All notes", Note()), delete])


@command("note-delete", access=Access.GM, typed=False, private=True)
class DeleteNote(Command):
    """Delete a note for good, after confirming."""

    action: int  # an entry's own id can be given out again once it is deleted
    confirmed: bool = False

    async def run(self, ctx: Context) -> Reply:
        entries = await journal.of_action(ctx.host.database, ctx.server, self.action)
        table = ctx.open_table().id
        note = next((e for e in entries if e.kind == Kind.NOTE and e.table_id == table), None)
        if note is None:
            raise Refusal("That note is deleted already.")
        reply = Reply(private=True, pressed=Pressed.REPLACE)
        if self.confirmed:
            ctx.write(rulings.delete_note(note))
            reply.text, reply.buttons = md("The note is deleted."), [Button("All notes", Note())]
        else:
            reply.text = lines(md("Delete this note for good?"), markdown(note.text))
            delete = DeleteNote(action=self.action, confirmed=True)
            reply.buttons = [Button("Keep it", Note()), Button("Delete for good", delete, Tone.BAD)]
        return reply
