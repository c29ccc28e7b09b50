"""/sheet, and /character edit: scores, notes and portrait, typed or through a form."""

import re
from functools import partial
from typing import Annotated, Self

from bot.core import portraits, roster
from bot.core.character import MAX_NOTES, MAX_PORTRAIT_URL, AnyCharacter
from bot.core.command import Command, command
from bot.core.context import Context
from bot.core.options import Bounds, Option
from bot.core.refusals import Ways
from bot.core.reply import Blank, Form, Pressed, Reply
from bot.core.request import File
from bot.core.text import Text, bold, dotted, join, md
from bot.services import name_options
from bot.services.characters import (
    Change,
    announce_changes,
    are_people,
    audience_for,
    controlled,
    led_by_people,
)
from bot.services.doubts import with_doubts
from bot.services.game import GAMES
from bot.services.sheet_card import sheet_reply
from rules.names import fold
from rules.refusal import Refusal
from rules.score_line import read_scores
from storage.journal import Audience

_CLEAR = "none"
_NOTES = re.compile(r"(?:^|[,;\n])[ *_#-]{0,8}notes?[*_]{0,2}:[*_]{0,2}", re.IGNORECASE)
_WHOSE = re.compile(r"(?:(?:set|change|make) )?([^,:'’]{1,60})['’]s (.+)", re.IGNORECASE)

Picture = Annotated[File | None, Option("A portrait to upload", picture=portraits.SIDE)]


@command("sheet", private_unless="show", examples=["/sheet", "/sheet who:Guard"])
class ShowSheet(Command):
    """See a character sheet, and roll or edit from it."""

    who: name_options.Anyone = None
    show: Annotated[bool, Option("Show it to the whole table")] = False

    def run(self, ctx: Context) -> Reply:
        return sheet_reply(ctx, roster.find(ctx, self.who), public=self.show)


@command("character edit", examples=['/character edit scores:"Strength 7" who:Guard'])
class EditCharacter(Command):
    """Change a character's scores, notes or portrait. With nothing else given, opens a form."""

    scores: Annotated[
        str | None, Option("What changes: Strength 7, Climb +1, …", bare="open a form, or as below")
    ] = None
    who: name_options.Who = None
    notes: Annotated[
        str | None,
        Option(
            "Seen by you and the GM; “none” clears them",
            verbatim=True,
            hidden=True,
            bounds=Bounds(longest=MAX_NOTES),
        ),
    ] = None
    picture: Picture = None
    portrait: Annotated[
        str | None,
        Option(
            "A link to a portrait; “none” clears either kind",
            bounds=Bounds(longest=MAX_PORTRAIT_URL),
        ),
    ] = None

    def run(self, ctx: Context) -> Reply | Self:
        if not self.who and (theirs := _for_someone(ctx, self.scores or "")):
            return self.but(who=theirs[0], scores=theirs[1])
        character = roster.controlled(ctx, self.who)
        if self.picture and self.portrait:
            raise Refusal("Give either “picture” or “portrait”, not both.")
        if self.scores or self.notes or self.portrait or self.picture:
            scores, pasted = split_notes(self.scores or "")
            notes = _or_kept(self.notes or pasted or None, character.notes)
            if ctx.request.loose and notes and character.notes and character.notes not in notes:
                both = self.but(scores=scores or None, notes=f"{character.notes}\n{notes}")
                raise Ways("There are notes already.", {"Add to them": both, "Replace them": self})
            portrait = self.picture or _or_kept(self.portrait, character.portrait or "")
            return _edit(ctx, character, scores, notes, portrait)
        sheets = GAMES[character.system].sheets
        return sheets.guide(ctx, character) or Reply(form=_form(character), private=True)


@command("edit-form", typed=False)
class SubmitEdit(Command):
    """Apply the edit form."""

    who: str
    scores: str = ""
    notes: str = ""
    picture: Picture = None
    portrait: str = ""

    def run(self, ctx: Context) -> Reply:
        character = roster.controlled(ctx, self.who)
        # The form cannot show an upload, so an empty link leaves one as it is.
        upload = character.portrait if portraits.image_of(character.portrait) else None
        portrait = self.picture or _or_kept(self.portrait.strip() or None, upload or "")
        return _edit(ctx, character, self.scores, self.notes.strip(), portrait, whole=True)


@command("reread", typed=False)
class Reread(Command):
    """Take the other reading of a piece of a typed sheet."""

    who: str
    line: str
    undo: str = ""

    def run(self, ctx: Context) -> Reply:
        changes = []
        for before in controlled(ctx, self.who):
            edit = partial(GAMES[before.system].sheets.edit, ctx)
            undone = before.but(sheet=edit(before, self.undo)) if self.undo else before
            after = before.but(sheet=edit(undone, self.line))
            if after == before or (self.undo and undone == before):
                raise Refusal(f"That has been changed on {before.name}'s sheet already.")
            gear = self.line if self.line.startswith("Gear:") else None
            news = dotted(bold(after), _differences(before, after), gear)
            changes.append(Change(before, after.sheet, news))
        return announce_changes(ctx, changes)


def _for_someone(ctx: Context, typed: str) -> tuple[str, str] | None:
    """`Tom's AC is 18` or `give Tom 2 Luck`, as whose sheet it is and the edit."""
    verb, _, rest = typed.partition(" ")
    if fold(verb) == "give" and (led := led_by_people(ctx, rest)):
        return led[0], "add " * led[1][0].isdecimal() + led[1]
    found = _WHOSE.fullmatch(typed)
    return (found[1], found[2]) if found and are_people(ctx, found[1]) else None


def split_notes(typed: str) -> tuple[str, str]:
    """A pasted sheet, and whatever follows `Notes:` in it, which is not for the table to read."""
    scores, *notes = _NOTES.split(typed, maxsplit=1)
    return scores, "".join(notes).strip()


def _form(character: AnyCharacter) -> Form:
    scores = GAMES[character.system].sheets.score_line(character.sheet)
    uploaded = portraits.image_of(character.portrait)
    link = "" if uploaded else character.portrait or ""
    hint = "“none” removes the one that was uploaded" if uploaded else ""
    blank = partial(Blank, required=False)
    return Form(
        f"Edit {character.name}",
        SubmitEdit(who=character.ref),
        [
            blank("scores", "Scores", scores, long=True),
            blank(
                "notes", "Notes, for you and the GM", character.notes, long=True, longest=MAX_NOTES
            ),
            blank("picture", "Upload a portrait", upload=True),
            blank("portrait", "Or link to one", link, hint, longest=MAX_PORTRAIT_URL),
        ],
    )


def _or_kept(typed: str | None, current: str) -> str:
    return current if typed is None else "" if fold(typed) == _CLEAR else typed


def _edit(
    ctx: Context,
    before: AnyCharacter,
    scores: str,
    notes: str,
    portrait: File | str,
    *,
    whole: bool = False,
) -> Reply:
    if isinstance(portrait, str) and portrait not in ("", before.portrait):
        portrait = portraits.checked_link(portrait)
    sheets = GAMES[before.system].sheets
    rescored = scores.strip() not in ("", sheets.score_line(before.sheet))
    edit = (whole and sheets.rewrite) or sheets.edit
    sheet = edit(ctx, before, scores) if rescored else before.sheet
    kept = portraits.replace(ctx, before, portrait or None)
    after = ctx.save(before.but(sheet=sheet, notes=notes, portrait=kept))
    if after == before:
        raise Refusal(f"That is what {before.name}'s sheet says already.")
    changed = dotted(bold(after), _differences(before, after) or scores)
    if after.sheet != before.sheet:
        told = ctx.announce(changed, who=after, audience=audience_for(after))
        return with_doubts(ctx, told, [after], scores, before.sheet)
    ctx.record(changed, who=after, audience=Audience.SECRET)
    reply = sheet_reply(ctx, after)
    reply.pressed = Pressed.REPLACE
    return reply


def _differences(before: AnyCharacter, after: AnyCharacter) -> Text:
    sheets = GAMES[before.system].sheets
    lacking = "none" if sheets.entries else 0
    old, new = (
        sheets.entries(sheet)
        if sheets.entries
        else {s.name: s.applied_to(0) for s in read_scores(sheets.score_line(sheet))}
        for sheet in (before.sheet, after.sheet)
    )
    changes: list[Text | str] = [
        md("{} {} → {}", name, *(it if it != "" else "yes" for it in (was, now)))
        for name in {**old, **new}
        if (was := old.get(name, lacking)) != (now := new.get(name, lacking))
    ]
    changes += [
        f"{part} changed"
        for part in ("notes", "portrait")
        if getattr(before, part) != getattr(after, part)
    ]
    return join(", ", changes)
