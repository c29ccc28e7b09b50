"""/character: making, choosing, listing, renaming and deleting characters."""

from typing import Annotated, Self

from pydantic import Field

from bot.commands.character.editing import ShowSheet, split_notes
from bot.core import roster, seating
from bot.core.audience import hidden
from bot.core.character import AnyCharacter
from bot.core.command import Command, command
from bot.core.context import Context
from bot.core.options import Option
from bot.core.reply import Button, Card, Pressed, Reply, Section, Tone, menus_of
from bot.core.tags import Tag
from bot.core.text import Text, bold, dotted, lines, md, small
from bot.core.visits import BelongsAt, table_of
from bot.services import name_options, new_names, paging
from bot.services.characters import audience_for, what_players_know
from bot.services.doubts import with_doubts
from bot.services.fights import in_fight
from bot.services.game import GAMES
from bot.services.results import health
from bot.services.settings.templates import kit_menus
from bot.services.sheet_card import sheet_reply
from rules.names import Name
from rules.new_names import CHARACTER
from rules.refusal import Refusal
from rules.score_line import USUAL_SCORES, before_scores
from storage.journal import Kind

LISTED = 50


@command("character create", private=True, examples=["/character create name:Mira"])
class CreateCharacter(Command):
    """Make a character, step by step or from a line of scores."""

    name: Annotated[Name, Option("Their name", reads=new_names.reader(CHARACTER, "name"))]
    system: name_options.System = None
    scores: Annotated[str | None, Option("Skip the steps: Strength 6, Climb 4, …")] = None

    def run(self, ctx: Context) -> Reply | Self:
        game = name_options.game_here(ctx, self.system)
        if not self.scores and any(map(str.isdecimal, self.name)):
            known = game.sheets.create(ctx, None).current_scores() or USUAL_SCORES
            if parts := before_scores(self.name, known):
                return self.but(name=parts[0], scores=parts[1])
        name = roster.free_name(ctx, self.name)
        new_names.vet(ctx, name, CHARACTER, players=False)
        scores, notes = split_notes(self.scores or "")
        sheet = game.sheets.create(ctx, scores or None)
        character = roster.add(ctx, name, game.id, sheet, notes=notes)
        made = md("{} creates **{}**", ctx.actor, character)
        ctx.record(
            dotted(made, game.sheets.score_line(character.sheet)),
            kind=Kind.NOTICE,
            who=character,
            brief=made,
        )
        reply = game.sheets.guide(ctx, character) or sheet_reply(ctx, character)
        with_doubts(ctx, reply, [character], scores)
        if ctx.table and ctx.table.system == game.id and (kits := kit_menus(ctx, character.ref)):
            offer = md("**{}** can have one of this setting's kits, free.", character)
            reply.then = [*reply.then, Reply(offer, menus=kits, private=True)]
        return reply


@command("character use", examples=["/character use name:Mira"])
class UseCharacter(Command):
    """Choose who you play in this channel."""

    name: name_options.Controlled

    def run(self, ctx: Context) -> Reply:
        character = roster.controlled(ctx, self.name)
        if character.owner not in (None, ctx.actor.id):
            raise Refusal(f"{character.name} is a player's. Act for them with the “who” option.")
        if ctx.table and ctx.table.system != character.system:
            theirs, ours = GAMES[character.system].title, GAMES[ctx.table.system].title
            raise Refusal(f"{character.name} is a {theirs} character, and this table plays {ours}.")
        seating.sit(ctx, character)
        playing = md("{} is playing **{}**.", ctx.actor, character)
        return ctx.announce(
            playing, kind=Kind.NOTICE, who=character, audience=audience_for(character)
        )


@command("character leave", examples=["/character leave who:Mira"])
class LeaveTable(Command):
    """Take a player's character away from its table, whose GM then has no say over it."""

    who: Annotated[
        str | None, Option("Which character", name_options.controllable, bare="yours")
    ] = None

    def run(self, ctx: Context) -> Reply:
        pc = roster.find_tag(ctx, self.who)
        if pc.is_npc:
            raise Refusal(f"{pc.name} is an NPC. The GM has /npc stage and /npc remove.")
        if not roster.controls(ctx, pc):
            raise Refusal(f"Only {pc.name}'s player, or their table's GM, can take them away.")
        if not (ctx.table and roster.is_present(ctx, pc)):
            if table := table_of(ctx, pc):
                raise BelongsAt(table)
            raise Refusal(f"{pc.name} is not at any open table.")
        if in_fight(ctx, pc):
            raise Refusal(f"{pc.name} is in a fight. Use /fight leave at the table first.")
        seating.leave(ctx, pc)
        news = md("**{}** leaves the table.", pc)
        return ctx.announce(news, kind=Kind.NOTICE, who=roster.by_id(ctx, pc.id))


@command("character list", private=True, examples=["/character list"])
class ListCharacters(Command):
    """See your characters, and who else is here."""

    start: Annotated[int, Field(ge=0)] = 0

    def run(self, ctx: Context) -> Reply:
        others = [pc for pc in roster.party_tags(ctx) if pc.owner != ctx.actor.id]
        groups = {"Yours": roster.owned(ctx), "Also here": others, "NPCs": roster.npcs(ctx)}
        everyone = [character for characters in groups.values() for character in characters]
        if not everyone:
            return Reply(
                md("Nobody here yet. Make someone with `/character create`."), private=True
            )
        start = self.start if self.start < len(everyone) else 0
        page, active = dict.fromkeys(everyone[start : start + LISTED]), roster.active_tag(ctx)
        sections = [
            Section(title, lines(*(_line(c, active) for c in roster.with_sheets(ctx, shown))))
            for title, characters in groups.items()
            if (shown := [character for character in characters if character in page])
        ]
        sheets = [Button(character.name, ShowSheet(who=character.ref)) for character in page]
        buttons = paging.back_and_more(
            lambda to: ListCharacters(start=to), start, LISTED, len(everyone)
        )
        extent = f"{start + 1:,} to {start + len(page):,} of {len(everyone):,}" if buttons else ""
        return Reply(
            card=Card("Characters", sections=sections, footer=extent),
            buttons=buttons,
            menus=menus_of("Open a sheet", sheets, most=2),
            private=True,
            pressed=Pressed.REPLACE,
            data={"characters": [character.name for character in everyone]},
        )


def _line(character: AnyCharacter, active: Tag | None) -> Text:
    playing = "playing" if active and active.id == character.id else None
    offstage = "offstage" if character.offstage else None
    game = None if character.is_npc else GAMES[character.system].title
    return dotted(bold(character), game, health(character, bar=False), playing, offstage)


@command("character rename", examples=['/character rename name:"Mira Vane" who:Mira'])
class RenameCharacter(Command):
    """Change a character's name. The transcript keeps the old one where it was used."""

    name: Annotated[Name, Option("The new name", reads=new_names.reader(CHARACTER, "name"))]
    who: name_options.Who = None

    def run(self, ctx: Context) -> Reply:
        character = roster.controlled(ctx, self.who)
        new_names.vet(ctx, self.name, CHARACTER, players=False)
        renamed = ctx.save(character.but(name=roster.free_name(ctx, self.name, character.id)))
        news = md("**{}** is now **{}**.", character, renamed)
        if not hidden(renamed):
            return ctx.announce(news, who=renamed, audience=audience_for(renamed))
        ctx.record(news, who=renamed, audience=audience_for(renamed))
        return Reply(lines(news, small(what_players_know(renamed))), private=True)


@command("character delete", private=True, examples=["/character delete who:Guard"])
class DeleteCharacter(Command):
    """Delete one of your characters or NPCs, after confirming."""

    who: name_options.Controlled
    confirmed: bool = False

    def run(self, ctx: Context) -> Reply:
        character = roster.controlled(ctx, self.who)
        if character.owner not in (None, ctx.actor.id):
            raise Refusal(f"Only {character.name}'s player can delete them.")
        if not self.confirmed:
            confirm = DeleteCharacter(who=character.ref, confirmed=True)
            return Reply(
                md("Delete **{}**? Their lines stay in the transcript.", character),
                buttons=[Button("Delete", confirm, Tone.BAD)],
                private=True,
            )
        ctx.delete(character)
        gone = md("**{}** is deleted.", character)
        ctx.record(gone, kind=Kind.NOTICE, who=character, audience=audience_for(character))
        return Reply(
            md("{} `/undo` brings them back.", gone), private=True, pressed=Pressed.REPLACE
        )
