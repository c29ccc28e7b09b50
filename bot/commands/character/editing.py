"""/character edit: scores, notes and portrait, typed or through a form."""

from typing import Annotated
from urllib.parse import urlsplit

from bot.commands import naming
from bot.commands.character import audience_for
from bot.commands.sheet import sheet_reply
from bot.core import roster
from bot.core.character import AnyCharacter
from bot.core.command import Call, Command, command
from bot.core.context import Context
from bot.core.game import GAMES
from bot.core.options import Option
from bot.core.reply import Blank, Form, Pressed, Reply
from bot.core.text import Text, bold, dotted, join, md
from rules.names import fold
from rules.refusal import Refusal
from rules.score_line import read_scores
from storage.journal import Audience

_CLEAR = "none"
_DISCORD_FILE_HOSTS = ("cdn.discordapp.com", "media.discordapp.net")


@command("character edit", examples=['/character edit scores:"Strength 7" who:Guard'])
class EditCharacter(Command):
    """Change a character's scores, notes or portrait. With nothing else given, opens a form."""

    scores: Annotated[str | None, Option("What changes: Strength 7, Climb +1, …")] = None
    who: naming.Who = None
    notes: Annotated[
        str | None, Option("Seen by you and the GM; “none” clears them", verbatim=True, hidden=True)
    ] = None
    portrait: Annotated[str | None, Option("A link to a picture; “none” clears it")] = None

    def run(self, ctx: Context) -> Reply:
        character = roster.controlled(ctx, self.who)
        if self.scores or self.notes or self.portrait:
            notes = _or_kept(self.notes, character.notes)
            portrait = _or_kept(self.portrait, character.portrait or "")
            return _edit(ctx, character, self.scores or "", notes, portrait)
        sheets = GAMES[character.system].sheets
        return sheets.guide(ctx, character) or Reply(form=_form(character), private=True)


@command("edit-form", typed=False)
class SubmitEdit(Command):
    """Apply the edit form."""

    who: str
    scores: str = ""
    notes: str = ""
    portrait: str = ""

    def run(self, ctx: Context) -> Reply:
        character = roster.controlled(ctx, self.who)
        return _edit(ctx, character, self.scores, self.notes.strip(), self.portrait.strip())


def _form(character: AnyCharacter) -> Form:
    scores = GAMES[character.system].sheets.score_line(character.sheet)
    return Form(
        f"Edit {character.name}",
        Call("edit-form", {"who": character.ref}),
        [
            Blank("scores", "Scores", scores, long=True, required=False),
            Blank("notes", "Notes, for you and the GM", character.notes, long=True, required=False),
            Blank("portrait", "Link to a portrait", character.portrait or "", required=False),
        ],
    )


def _or_kept(typed: str | None, current: str) -> str:
    return current if typed is None else "" if fold(typed) == _CLEAR else typed


def _edit(ctx: Context, before: AnyCharacter, scores: str, notes: str, portrait: str) -> Reply:
    sheets = GAMES[before.system].sheets
    rescored = scores.strip() not in ("", sheets.score_line(before.sheet))
    sheet = sheets.edit(ctx, before, scores) if rescored else before.sheet
    after = ctx.save(before.but(sheet=sheet, notes=notes, portrait=picture_link(portrait)))
    if after == before:
        raise Refusal(f"That is what {before.name}'s sheet says already.")
    changed = dotted(bold(after.name), _differences(before, after) or scores)
    if after.sheet != before.sheet:
        return ctx.announce(changed, who=after, audience=audience_for(after))
    ctx.record(changed, who=after, audience=Audience.SECRET)
    reply = sheet_reply(ctx, after)
    reply.pressed = Pressed.REPLACE
    return reply


def _differences(before: AnyCharacter, after: AnyCharacter) -> Text:
    line = GAMES[before.system].sheets.score_line
    old, new = (
        {s.name: s.applied_to(0) for s in read_scores(line(c.sheet))} for c in (before, after)
    )
    changes: list[Text | str] = [
        md("{} {} → {}", name, old.get(name, 0), new.get(name, 0))
        for name in old | new
        if old.get(name, 0) != new.get(name, 0)
    ]
    changes += [
        f"{part} changed"
        for part in ("notes", "portrait")
        if getattr(before, part) != getattr(after, part)
    ]
    return join(", ", changes)


def picture_link(typed: str) -> str | None:
    if not typed:
        return None
    try:
        link = urlsplit(typed.strip("<>"))
    except ValueError:
        link = urlsplit("")
    if link.scheme != "https" or "." not in link.netloc or len(typed.split()) > 1:
        raise Refusal("A portrait is a link to a picture, starting with https://.")
    # Discord's own links expire, but it renews one that is given without its signature.
    return (link._replace(query="") if link.netloc in _DISCORD_FILE_HOSTS else link).geturl()
