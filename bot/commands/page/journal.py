"""Each player's journal: the pages that they were shown, their whispers, and the party's notes."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from bot.core import roster, running, seating
from bot.core.call import Link
from bot.core.command import Access, Command, command
from bot.core.context import Context
from bot.core.options import Option
from bot.core.references import unmarked
from bot.core.refusals import Ways
from bot.core.reply import MENU_LENGTH, Blank, Button, Card, Form, Pressed, Reply, Tone, menus_of
from bot.core.text import Text, clipped, lines, markdown, md, printable, small
from bot.services import handouts, paging
from bot.services.handouts import MAX_WORDS, Handout
from bot.services.pages import store
from bot.transcript.markup import plain
from rules.names import fold
from rules.refusal import Refusal
from rules.roll_terms import find_secrecy

Search = Annotated[str, Option("Words to look for", bare="list them all"), Field(max_length=200)]
Skip = Annotated[int, Field(ge=0)]


class Whisper(Link, to="whisper"):
    words: str | None = None
    to: str | None = None


class PrivatePage(Link, to="page add"):
    title: str
    secret: str


def holds(words: str, search: str) -> bool:
    folded = fold(words) if search else ""
    return all(word in folded for word in fold(search).split())


def listing(
    asked: Command, skip: int, title: str, rows: Sequence[tuple[Text, Button]], none: str
) -> Reply:
    """A menu's worth of `rows`, with buttons that turn to the rest."""
    shown = rows[skip : skip + MENU_LENGTH]
    return Reply(
        card=Card(title, lines(*(row for row, _choice in shown)) or lines(none)),
        buttons=paging.back_and_more(lambda to: asked.but(skip=to), skip, MENU_LENGTH, len(rows)),
        menus=menus_of("Open", [choice for _row, choice in shown]),
        private=True,
        pressed=Pressed.REPLACE,
    )


@command("page journal", access=Access.TABLE, private=True, examples=["/page journal"])
class Journal(Command):
    """Read again what you have been shown or whispered, and the party's notes."""

    search: Search = ""
    skip: Skip = 0

    def run(self, ctx: Context) -> Reply:
        found = [
            it for it in handouts.journal(ctx) if holds(f"{_title(it)} {it.words}", self.search)
        ]
        none = "Nothing has those words." if self.search else "Nothing yet."
        reply = listing(self, self.skip, "Journal", list(map(_row, found)), none)
        reply.buttons = [*reply.buttons, Button("Add a note", AddNote(), Tone.MAIN)]
        reply.buttons += [] if ctx.is_gm else [Button("Whisper to the GM", Whisper())]
        reply.data = {"journal": list(map(_title, found))}
        return reply


def _title(handout: Handout) -> str:
    return plain(unmarked(handout.title))


def _row(handout: Handout) -> tuple[Text, Button]:
    start = clipped(plain(handout.words[:200]), 60)
    choice = Button(clipped(_title(handout), 100), Read(handout=handout.id), note=start)
    return md("{} · {}", markdown(handout.title), start), choice


@command("read", access=Access.TABLE, typed=False, private=True)
class Read(Command):
    """Read a whisper, a page or a note that is meant for you."""

    handout: int

    async def run(self, ctx: Context) -> Reply:
        handout = handouts.by_id(ctx, self.handout)
        buttons = [Button("Journal", Journal())]
        if handout.sort == "whisper" and handout.user != ctx.actor.id:
            party = await running.aside(ctx, roster.party_tags)
            theirs = [pc for pc in party if handout.user in (pc.owner, seating.player_of(ctx, pc))]
            replies = {f"Reply to {pc.name}": Whisper(to=pc.ref) for pc in theirs}
            replies = replies if ctx.is_gm else {"Reply": Whisper()}
            buttons[:0] = [Button(label, reply, Tone.MAIN) for label, reply in replies.items()]
        if handout.sort == "note" and handout.user == ctx.actor.id:
            buttons.append(Button("Edit", AddNote(replaces=handout.id)))
        if ctx.is_gm or handout.user == ctx.actor.id:
            buttons.append(
                Button("Remove from the journal", Withdraw(handout=handout.id), Tone.BAD)
            )
        return Reply(
            lines(markdown(handout.title), markdown(handout.words)),
            buttons=buttons,
            files=await store.picture_files(ctx, handout.pictures),
            private=True,
            pressed=Pressed.REPLACE,
        )


@command("handout-remove", access=Access.TABLE, typed=False, private=True)
class Withdraw(Command):
    """Take something out of everyone's journal: your own, or as GM anyone's."""

    handout: int

    def run(self, ctx: Context) -> Reply:
        handout = handouts.by_id(ctx, self.handout)
        if handout.user != ctx.actor.id:
            ctx.require_gm("remove what someone else wrote")
        ctx.delete(handout)
        reply = Journal().run(ctx)
        reply.text = lines(md("Removed. It read:"), markdown(handout.words))
        return reply


@command("page note", access=Access.TABLE, private=True, examples=["/page note The miller owes us"])
class AddNote(Command):
    """Keep a note in the party's journal, which everyone at the table can read."""

    text: Annotated[
        str | None,
        Option("The note", bare="open a box for more, with line breaks", verbatim=True),
        Field(max_length=MAX_WORDS),
    ] = None
    replaces: int | None = None

    def run(self, ctx: Context) -> Reply:
        old = handouts.by_id(ctx, self.replaces) if self.replaces else None
        if old and (old.sort, old.user) != ("note", ctx.actor.id):
            raise Refusal("You can edit only your own notes.")
        if not (words := printable(self.text or "").strip()):
            box = Blank("text", "The note", old.words if old else "", long=True, longest=MAX_WORDS)
            return Reply(form=Form("A note for the party", self, [box]), private=True)
        if ctx.request.loose and (word := find_secrecy(words)) and word.plain:
            keep = (
                PrivatePage(title=clipped(word.rest, 40), secret=word.rest)
                if ctx.is_gm
                else Whisper(words=word.rest)
            )
            ways = {"For the GM alone": keep, "For everyone": self}
            raise Ways("Everyone at the table can read a note. Who is this for?", ways)
        note = old or handouts.draft(ctx, "note", md("**{}**'s note", ctx.actor), "")
        handouts.give(ctx, note.but(words=words))
        reply = Journal().run(ctx)
        reply.text = lines("Noted.", small("Everyone at the table can read it in their journal."))
        return reply
