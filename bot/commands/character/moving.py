"""Moving a character: as a file, from another server, or to another player."""

import asyncio
from base64 import b64encode
from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any

from pydantic import Base64Bytes, Field, create_model

from bot.commands.character.editing import ShowSheet
from bot.core import pictures, portraits, roster, running, seating
from bot.core.character import MAX_NOTES, MAX_PORTRAIT_URL, AnyCharacter, Character
from bot.core.command import Command, command
from bot.core.context import Context
from bot.core.options import Offered, Option
from bot.core.reply import Button, Reply, Suggestion, menus_of
from bot.core.request import File, Member
from bot.core.text import dotted, lines, md, small
from bot.services import name_options
from bot.services.characters import audience_for
from bot.services.game import GAMES
from bot.services.gear import money, some
from bot.services.sheet_card import sheet_reply
from bot.services.toml_files import as_file, game_of, parse, validated, value_of, written
from rules.names import Name, exact, fold, starting_with
from rules.refusal import Refusal
from rules.sheet import Record
from storage import documents
from storage.journal import Kind

NewName = Annotated[Name | None, Option("Another name, if theirs is taken here")]


class Picture(Record):
    base64: Base64Bytes


class CharacterFile(Record):
    """All of a character that travels. `sheet` is that of the game in `system`."""

    name: Name
    system: str
    npc: bool = False
    notes: str = Field(default="", max_length=MAX_NOTES)
    portrait: str | None = Field(default=None, max_length=MAX_PORTRAIT_URL)
    sheet: Any
    picture: Picture | None = None  # an uploaded portrait


@cache
def _file_model(system: str) -> type[CharacterFile]:
    sheet: Any = (GAMES[system].sheet, ...)
    return create_model("CharacterFile", __base__=CharacterFile, sheet=sheet)


async def packed_up(ctx: Context, server: int, character: AnyCharacter) -> CharacterFile:
    upload = await portraits.uploaded(ctx.host, server, character.portrait)
    return CharacterFile(
        **{name: getattr(character, name) for name in ("name", "system", "notes", "sheet")},
        npc=character.is_npc,
        portrait=portraits.usable_link(character.portrait),
        picture=Picture(base64=b64encode(upload.content)) if upload else None,
    )


def _read(file: File) -> CharacterFile:
    data = parse(file)
    if value_of(data, "sheet") is None:
        raise Refusal("That file has no [sheet]. /character export makes one that I can read.")
    system = game_of(data).id
    packed = validated(_file_model(system), data).but(system=system)
    names = [fold(item.name) for item in packed.sheet.items]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise Refusal(f"“sheet › items” lists {twice} twice. Give it a quantity, or another name.")
    return packed


async def arrive(
    ctx: Context, packed: CharacterFile, name: str | None, how: str, *, npc: bool = False
) -> Reply:
    """Add a character whose numbers nobody here saw being made, and so show the table them."""
    portrait = await _portrait_of(ctx, packed)
    return await running.aside(ctx, lambda _ctx: _add(ctx, packed, portrait, name, how, npc=npc))


def _add(
    ctx: Context,
    packed: CharacterFile,
    portrait: File | str | None,
    name: str | None,
    how: str,
    *,
    npc: bool,
) -> Reply:
    ctx.find_table()
    game = GAMES[packed.system]
    if npc and ctx.require_gm("import an NPC").system != game.id:
        raise Refusal(
            f"{packed.name} is a {game.title} character, and this table plays another game."
        )
    try:
        name = roster.free_name(ctx, name or packed.name)
    except Refusal as refusal:
        raise Refusal(f"{refusal} The “name” option takes one.") from refusal
    character = roster.add(ctx, name, game.id, packed.sheet, npc=npc)
    kept = portraits.replace(ctx, character, portrait)
    character = ctx.save(character.but(notes=packed.notes, portrait=kept))
    sheet = character.sheet
    news = md("{} {} **{}**", ctx.actor, how, character)
    carried = ", ".join(some(item.quantity, item.name) for item in sheet.items)
    figures = dotted(game.sheets.score_line(sheet), carried, money(character, sheet.money))
    told = lines(news, small(figures))
    ctx.record(told, kind=Kind.NOTICE, who=character, brief=news, audience=audience_for(character))
    reply = sheet_reply(ctx, character)
    if packed.portrait and not portrait:
        reply.text = small("The portrait is left out, because its link is not a whole address.")
    if ctx.table and not npc:
        reply.then = [Reply(told, buttons=[Button("Sheet", ShowSheet(who=character.ref))])]
    return reply


async def _portrait_of(ctx: Context, packed: CharacterFile) -> File | str | None:
    if packed.picture:
        return await pictures.read(ctx, File("portrait", packed.picture.base64), portraits.SIDE)
    if packed.portrait and not packed.portrait.startswith("https://"):
        return portraits.checked_link(packed.portrait)
    return portraits.usable_link(packed.portrait)  # an earlier release exported some that are not


def kept_by_user(ctx: Context, who: str | None, doing: str) -> AnyCharacter:
    """A GM may act for a player's character, but not take it anywhere."""
    character = roster.find(ctx, who)
    if character.owner != ctx.actor.id and not (character.is_npc and ctx.is_gm):
        owner = "the GM" if character.is_npc else "their own player"
        raise Refusal(f"Only {owner} can {doing} {character.name}.")
    return character


@command("character export", private=True, examples=["/character export"])
class ExportCharacter(Command):
    """Get one of your characters as a file that you can read, keep and import."""

    who: name_options.Who = None

    async def run(self, ctx: Context) -> Reply:
        character = kept_by_user(ctx, self.who, "export")
        packed = await packed_up(ctx, ctx.server, character)
        data = written(packed)
        if packed.picture:
            data["picture"] = packed.picture.model_dump(mode="json")
        # The scores are what a reader looks for, so the gear goes last.
        data["sheet"] |= {"items": data["sheet"].pop("items", [])}
        return Reply(
            md("Here is **{}**. `/character import` takes this file.", character),
            files=[as_file(character.name, data)],
            private=True,
        )


@command("character import", private=True, examples=["/character import file:mira.toml"])
class ImportCharacter(Command):
    """Add a character from a file. At an open table, everyone is shown a player's sheet."""

    file: Annotated[File, Option("A file from /character export")]
    name: NewName = None
    npc: Annotated[bool | None, Option("GM: make it an NPC here; an NPC's file does anyway")] = None

    async def run(self, ctx: Context) -> Reply:
        packed = await asyncio.to_thread(_read, self.file)
        ctx.find_table()
        npc = packed.npc and ctx.is_gm if self.npc is None else self.npc
        return await arrive(ctx, packed, self.name, "imports", npc=npc)


async def _elsewhere(ctx: Context, typed: str) -> dict[str, AnyCharacter]:
    """Those of this user's characters on other servers that `typed` may mean, by address."""
    rows = await documents.elsewhere(ctx.host.database, ctx.actor.id, ctx.server)
    return await asyncio.to_thread(_meant, rows, typed)


def _meant(rows: list[tuple[int, str]], typed: str) -> dict[str, AnyCharacter]:
    found: dict[str, AnyCharacter] = {}
    for server, body in rows:
        character: AnyCharacter = Character.model_validate_json(body)
        found[f"{server}{character.ref}"] = character
    if typed in found:
        return {typed: found[typed]}
    named = {where: c for where, c in found.items() if exact(typed, [c.name])}
    return named or {where: c for where, c in found.items() if starting_with(typed, [c.name])}


def _gist(character: AnyCharacter) -> str:
    game = GAMES[character.system]
    return f"{game.title} · {game.sheets.score_line(character.sheet)}"


async def _copyable(ctx: Context, typed: str, _given: Mapping[str, Any]) -> Offered:
    found = await _elsewhere(ctx, typed)
    return [Suggestion(f"{c.name} · {_gist(c)}", where) for where, c in found.items()]


@command("character copy", private=True, examples=["/character copy"])
class CopyCharacter(Command):
    """Copy one of your own characters here from another server."""

    character: Annotated[str, Option("Which", _copyable, bare="list them")] = ""
    name: NewName = None

    async def run(self, ctx: Context) -> Reply:
        found = await _elsewhere(ctx, self.character)
        if not found:
            such = "no such character" if self.character else "no characters"
            raise Refusal(f"You have {such} on another server. Run this where the copy should go.")
        if self.character and len(found) == 1:
            [(where, original)] = found.items()
            packed = await packed_up(ctx, int(where.partition("#")[0]), original)
            return await arrive(ctx, packed, self.name, "brings in")
        choices = [
            Button(c.name, CopyCharacter(character=where, name=self.name), note=_gist(c)[:100])
            for where, c in found.items()
        ]
        asks = md("Who is coming? The copy and the original go their own ways afterwards.")
        return Reply(asks, menus=menus_of("Yours, on other servers", choices), private=True)


@command("character hand-over", examples=["/character hand-over to:sam who:Guard"])
class HandOverCharacter(Command):
    """Give your character, or as GM an NPC, to another player for good."""

    to: Annotated[Member, Option("Their new player")]
    who: name_options.Who = None

    def run(self, ctx: Context) -> Reply:
        character = roster.find(ctx, self.who)
        # Someone has to be able to rehome the character of a player who has left.
        if character.is_npc or not ctx.actor.manages_server:
            character = kept_by_user(ctx, self.who, "hand over")
        if character.owner == self.to.id:
            raise Refusal(f"{character.name} is {self.to.name}'s already.")
        was_here = roster.is_present(ctx, character)
        roster.free_name(ctx, character.name, character.id)
        # Only an owner can choose to pass notes on, and an NPC's are the GM's secrets.
        notes = character.notes if character.owner == ctx.actor.id else ""
        given = ctx.save(
            character.but(owner=self.to.id, table=None, opened=False, offstage=False, notes=notes)
        )
        if was_here:
            seating.sit(ctx, given, activate=False, player=self.to)
        news = md("{} hands **{}** over to {}.", ctx.actor, given, self.to)
        reply = ctx.announce(news, kind=Kind.NOTICE, who=given)
        reply.pings = [self.to.id]
        if character.is_npc and character.notes:
            left = md("Your notes did not go with it. They said:\n{}", character.notes)
            reply.then = [Reply(left, private=True)]
        elif character.notes != notes:
            reply.text = lines(reply.text, small("The last player's private notes are cleared."))
        return reply
