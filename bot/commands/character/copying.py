"""/character copy and hand-over: a character from another server, or for another player."""

import asyncio
from collections.abc import Mapping
from typing import Annotated, Any

from bot.commands.character.files import NewName, arrive, kept_by_user, packed_up
from bot.core import roster, seating
from bot.core.character import AnyCharacter, Character
from bot.core.command import Command, command
from bot.core.context import Context
from bot.core.options import Offered, Option
from bot.core.reply import Button, Reply, Suggestion, menus_of
from bot.core.request import Member
from bot.core.text import lines, md, small
from bot.services import name_options
from bot.services.game import GAMES
from rules.names import exact, starting_with
from rules.refusal import Refusal
from storage import documents
from storage.journal import Kind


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
