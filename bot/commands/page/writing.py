"""Writing, editing and removing a page."""

from typing import Annotated

from pydantic import Field

from bot.commands.page.reading import ListPages, Title, opened
from bot.core.command import Access, Command, command
from bot.core.context import Context
from bot.core.options import Option
from bot.core.pictures import PICTURE_SIDE
from bot.core.reply import Blank, Form, Reply, Suggestion
from bot.core.request import File
from bot.core.text import md
from bot.services.pages import layout, store
from bot.services.pages.store import MAX_TITLE, Page
from rules.names import exact
from rules.refusal import Refusal, Unclear
from storage.journal import Audience

_BOX = 4000  # the most that a form's box holds
_COMMANDS = "A command in `backticks` becomes a button"
_PICTURE = Blank("picture", "A picture to show with it", required=False, upload=True)

Picture = Annotated[File | None, Option("A picture to show with it", picture=PICTURE_SIDE)]


def _save(ctx: Context, page: Page, title: str, text: str, picture: File | None) -> Reply:
    title = store.one_line(title)
    others = [other.title for other in store.pages(ctx) if other.id != page.id]
    if exact(title, others):  # its button keeps what was written in a form
        another = f"{title[: MAX_TITLE - 6]} ({len(others) + 1})"
        taken = f"There is a page called {title} already. /page edit changes it, or call this:"
        raise Unclear(taken, title, [another])
    if picture:
        gms_own = [each for each in page.pictures if not each.shown]
        page = page.but(pictures=(store.keep_picture(ctx, picture), *gms_own))
    page = ctx.save(page.but(title=title, text=layout.tidied(text)))
    store.require_room(ctx)
    ctx.record(md("Page written: **{}**", title), audience=Audience.BLIND)
    return opened(ctx, page)


def _box(name: str, label: str, value: str, hint: str = "") -> Blank:
    return Blank(name, label, value, hint, long=True, required=False, longest=_BOX)


@command(
    "page add",
    access=Access.GM,
    private=True,
    examples=['/page add The mill text:"The wheel has stopped." secret:"Oswin jammed it."'],
)
class AddPage(Command):
    """Write a page: words to read aloud when the time comes, and notes for yourself."""

    title: Annotated[
        str, Option("What it is called", bare="open a form"), Field(max_length=MAX_TITLE)
    ] = ""
    text: Annotated[str, Option("What is read aloud", verbatim=True)] = ""
    secret: Annotated[str, Option(f"For you alone. {_COMMANDS}", verbatim=True)] = ""
    picture: Picture = None

    def run(self, ctx: Context) -> Reply:
        if self.title and (self.text or self.secret or self.picture):
            last = max((page.position for page in store.pages(ctx)), default=0)
            page = Page(id=ctx.next_id(), table=ctx.open_table().id, position=last + 1)
            text = f"{layout.quoted(self.text)}\n\n{layout.unquoted(self.secret)}"
            return _save(ctx, page, self.title, text, self.picture)
        title, _, notes = self.title.partition(": ") if ctx.request.loose else (self.title, "", "")
        if notes.count(" ") < 3:  # Act 2: The Mill
            title, notes = self.title, ""
        blanks = [
            Blank("title", "Title", title, longest=MAX_TITLE),
            _box("text", "To read aloud", self.text[:_BOX]),
            _box("secret", "For you alone", notes or self.secret[:_BOX], _COMMANDS),
            _PICTURE,
        ]
        return Reply(form=Form("A new page", AddPage(), blanks), private=True)


@command("page edit", access=Access.GM, private=True, examples=["/page edit The mill"])
class EditPage(Command):
    """Change a page in a form, or change its picture."""

    title: Title
    picture: Picture = None
    name: str | None = Field(default=None, max_length=MAX_TITLE)  # these come from the form
    text: str | None = Field(default=None, max_length=_BOX)
    remove_pictures: Annotated[bool, Option("Take its pictures off it")] = False

    def run(self, ctx: Context) -> Reply:
        page = store.find(ctx, self.title)
        if self.name is not None or self.picture or self.remove_pictures:
            page = page.but(pictures=()) if self.remove_pictures else page
            text = page.text if self.text is None else self.text
            return _save(ctx, page, self.name or page.title, text, self.picture)
        if len(page.text.encode("utf-16-le")) > 2 * _BOX:
            raise Refusal(
                "It is too long for a form. Change it with /page export and /page import."
            )
        blanks = [
            Blank("name", "Title", page.title, longest=MAX_TITLE),
            _box("text", "Lines that start with > are read aloud", page.text, _COMMANDS),
            _PICTURE,
        ]
        if page.pictures:
            ways = [Suggestion("Keep them", "false"), Suggestion("Remove them", "true")]
            blanks.append(
                Blank("remove_pictures", "Its pictures", "false", required=False, choices=ways)
            )
        return Reply(form=Form("Edit the page", EditPage(title=page.ref), blanks), private=True)


@command("page remove", access=Access.GM, private=True, examples=["/page remove The mill"])
class RemovePage(Command):
    """Delete a page. What the players were shown of it stays in their journals."""

    title: Title

    def run(self, ctx: Context) -> Reply:
        page = store.find(ctx, self.title)
        ctx.delete(page)
        gone = md("Page removed: **{}**", page.title)
        ctx.record(gone, audience=Audience.BLIND)
        reply = ListPages().run(ctx)
        reply.text = md("{}. `/undo` brings it back.", gone)
        return reply
