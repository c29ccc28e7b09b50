"""/character: making, choosing, listing, renaming and deleting characters."""

from typing import Annotated

from bot.commands import naming
from bot.commands.character import audience_for, what_players_know
from bot.commands.health import health
from bot.commands.setting.kits import kit_menus
from bot.commands.sheet import ShowSheet, sheet_reply
from bot.core import roster
from bot.core.audience import hidden
from bot.core.character import AnyCharacter
from bot.core.command import Command, command
from bot.core.context import Context
from bot.core.game import GAMES
from bot.core.options import Option
from bot.core.reply import Button, Card, Pressed, Reply, Section, Tone, menus_of
from bot.core.text import Text, bold, dotted, lines, md, small
from rules.names import Name
from rules.refusal import Refusal
from storage.journal import Kind


@command("character create", private=True, examples=["/character create name:Mira"])
class CreateCharacter(Command):
    """Make a character, step by step or from a line of scores."""

    name: Annotated[Name, Option("Their name")]
    system: naming.System = None
    scores: Annotated[str | None, Option("Skip the steps: Strength 6, Climb 4, …")] = None

    def run(self, ctx: Context) -> Reply:
        game = naming.game_here(ctx, self.system)
        name = roster.free_name(ctx, self.name)
        character = roster.add(ctx, name, game.id, game.sheets.create(ctx, self.scores))
        made = md("{} creates **{}**", ctx.actor.name, character.name)
        ctx.record(
            dotted(made, game.sheets.score_line(character.sheet)),
            kind=Kind.NOTICE,
            who=character,
            brief=made,
        )
        reply = game.sheets.guide(ctx, character) or sheet_reply(ctx, character)
        if ctx.table and ctx.table.system == game.id and (kits := kit_menus(ctx, character.ref)):
            offer = md("**{}** can have one of this setting's kits, free.", character.name)
            reply.then = [*reply.then, Reply(offer, menus=kits, private=True)]
        return reply


@command("character use", examples=["/character use name:Mira"])
class UseCharacter(Command):
    """Choose who you play in this channel."""

    name: naming.Controlled

    def run(self, ctx: Context) -> Reply:
        character = roster.controlled(ctx, self.name)
        if character.owner not in (None, ctx.actor.id):
            raise Refusal(f"{character.name} is a player's. Act for them with the “who” option.")
        if ctx.table and ctx.table.system != character.system:
            theirs, ours = GAMES[character.system].title, GAMES[ctx.table.system].title
            raise Refusal(f"{character.name} is a {theirs} character, and this table plays {ours}.")
        roster.sit(ctx, character)
        playing = md("{} is playing **{}**.", ctx.actor.name, character.name)
        return ctx.announce(
            playing, kind=Kind.NOTICE, who=character, audience=audience_for(character)
        )


@command("character list", private=True, examples=["/character list"])
class ListCharacters(Command):
    """See your characters, and who else is here."""

    def run(self, ctx: Context) -> Reply:
        mine, active = roster.owned(ctx), roster.active(ctx)
        others = [pc for pc in roster.party(ctx) if pc.owner != ctx.actor.id]
        groups = {"Yours": mine, "Also here": others, "NPCs": roster.npcs(ctx)}
        sections = [
            Section(title, lines(*(_line(character, active) for character in characters)))
            for title, characters in groups.items()
            if characters
        ]
        if not sections:
            return Reply(
                md("Nobody here yet. Make someone with `/character create`."), private=True
            )
        everyone = [character for characters in groups.values() for character in characters]
        sheets = [Button(character.name, ShowSheet(who=character.ref)) for character in everyone]
        return Reply(
            card=Card("Characters", sections=sections),
            menus=menus_of("Open a sheet", sheets, most=2),
            private=True,
            data={"characters": [character.name for character in everyone]},
        )


def _line(character: AnyCharacter, active: AnyCharacter | None) -> Text:
    playing = "playing" if active and active.id == character.id else None
    offstage = "offstage" if character.offstage else None
    game = None if character.is_npc else GAMES[character.system].title
    return dotted(bold(character.name), game, health(character, bar=False), playing, offstage)


@command("character rename", examples=['/character rename name:"Mira Vane" who:Mira'])
class RenameCharacter(Command):
    """Change a character's name. The transcript keeps the old one where it was used."""

    name: Annotated[Name, Option("The new name")]
    who: naming.Who = None

    def run(self, ctx: Context) -> Reply:
        character = roster.controlled(ctx, self.who)
        renamed = ctx.save(character.but(name=roster.free_name(ctx, self.name, character.id)))
        news = md("**{}** is now **{}**.", character.name, renamed.name)
        if not hidden(renamed):
            return ctx.announce(news, who=renamed, audience=audience_for(renamed))
        ctx.record(news, who=renamed, audience=audience_for(renamed))
        return Reply(lines(news, small(what_players_know(renamed))), private=True)


@command("character delete", private=True, examples=["/character delete who:Guard"])
class DeleteCharacter(Command):
    """Delete one of your characters or NPCs, after confirming."""

    who: naming.Controlled
    confirmed: bool = False

    def run(self, ctx: Context) -> Reply:
        character = roster.controlled(ctx, self.who)
        if character.owner not in (None, ctx.actor.id):
            raise Refusal(f"Only {character.name}'s player can delete them.")
        if not self.confirmed:
            confirm = DeleteCharacter(who=character.ref, confirmed=True)
            return Reply(
                md("Delete **{}**? Their lines stay in the transcript.", character.name),
                buttons=[Button("Delete", confirm, Tone.BAD)],
                private=True,
            )
        ctx.delete(character)
        gone = md("**{}** is deleted.", character.name)
        ctx.record(gone, kind=Kind.NOTICE, who=character, audience=audience_for(character))
        return Reply(
            md("{} `/undo` brings them back.", gone), private=True, pressed=Pressed.REPLACE
        )
