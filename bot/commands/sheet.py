"""/sheet: a character at a glance."""

from collections.abc import Mapping
from typing import Annotated, Any

from bot.commands import naming
from bot.commands.health import health, with_health_data
from bot.core import roster
from bot.core.audience import EVERYONE, sees_numbers
from bot.core.character import AnyCharacter
from bot.core.command import Call, Command, command
from bot.core.context import Context
from bot.core.game import GAMES
from bot.core.options import Option
from bot.core.reply import Button, Card, Reply, Section, Tone, menus_of
from bot.core.text import text
from rules.sheet import Status


@command("sheet", examples=["/sheet", "/sheet who:Guard"])
class ShowSheet(Command):
    """See a character sheet, and roll or edit from it."""

    who: naming.Anyone = None
    show: Annotated[bool, Option("Show it to the whole table")] = False

    @classmethod
    def answers_privately(cls, given: Mapping[str, Any]) -> bool:
        return not given.get("show")

    def run(self, ctx: Context) -> Reply:
        return sheet_reply(ctx, roster.find(ctx, self.who), public=self.show)


def sheet_reply(ctx: Context, character: AnyCharacter, *, public: bool = False) -> Reply:
    game = GAMES[character.system]
    kind = "NPC, offstage" if character.offstage and not public else "NPC"
    card = Card(
        character.name,
        health(character),
        footer=f"{game.title} {kind}" if character.is_npc else game.title,
        tone=Tone.MAIN if character.sheet.status is Status.OK else Tone.BAD,
        picture=character.portrait,
    )
    reply = with_health_data(Reply(card=card, private=not public), character)
    if not sees_numbers(EVERYONE if public else ctx.viewer, character):
        return reply
    card.sections = list(game.sheets.sections(ctx, character))
    reply.data["scores"] = character.sheet.current_scores()
    if roster.controls(ctx, character):
        _add_controls(ctx, character, reply)
        if character.notes and not public:
            card.sections.append(Section("Notes", text(character.notes)))
    return reply


def _add_controls(ctx: Context, character: AnyCharacter, reply: Reply) -> None:
    who = character.ref
    scores = character.sheet.current_scores()
    rolls = [
        Button(what, Call("check", {"what": what, "who": who}), note=note)
        for what, note in GAMES[character.system].sheets.checks(ctx, character.sheet).items()
    ]
    reply.menus = menus_of("Roll a check", [roll for roll in rolls if scores.get(roll.label)])
    if not character.is_npc:  # a GM wants what an NPC can do, not every skill that it lacks
        untrained = [roll for roll in rolls if not scores.get(roll.label)]
        reply.menus += menus_of("Roll untrained", untrained, most=1)
    reply.buttons = [
        Button("Edit", Call("character edit", {"who": who})),
        Button("Gear", Call("gear list", {"who": who})),
    ]
    if character.is_npc and reply.private:
        reply.buttons.append(Button("Save as template", Call("npc save", {"who": who})))
    if character.offstage and reply.private:
        reply.buttons = [
            Button("Bring on", Call("npc stage", {"names": who}), Tone.MAIN),
            *reply.buttons,
        ]
    elif reply.private:
        reply.buttons = [*reply.buttons, Button("Show the table", ShowSheet(who=who, show=True))]
