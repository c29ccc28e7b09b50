"""A character's sheet as a card, with its controls."""

from bot.core import roster
from bot.core.audience import EVERYONE, sees_numbers
from bot.core.character import AnyCharacter
from bot.core.context import Context
from bot.core.reply import Button, Card, Reply, Section, Tone, menus_of
from bot.core.text import text
from bot.services import links
from bot.services.game import GAMES
from bot.services.health import health, with_health_data
from rules.sheet import Status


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
        Button(what, links.Check(what=what, who=who), note=note)
        for what, note in GAMES[character.system].sheets.checks(ctx, character.sheet).items()
    ]
    reply.menus = menus_of("Roll a check", [roll for roll in rolls if scores.get(roll.label)])
    if not character.is_npc:  # a GM wants what an NPC can do, not every skill that it lacks
        untrained = [roll for roll in rolls if not scores.get(roll.label)]
        reply.menus += menus_of("Roll untrained", untrained, most=1)
    reply.buttons = [
        Button("Edit", links.EditCharacter(who=who)),
        Button("Gear", links.ListGear(who=who)),
    ]
    if character.is_npc and reply.private:
        reply.buttons.append(Button("Save as template", links.SaveNpc(who=who)))
    if character.offstage and reply.private:
        reply.buttons = [
            Button("Bring on", links.StageNpcs(names=who), Tone.MAIN),
            *reply.buttons,
        ]
    elif reply.private:
        reply.buttons = [
            *reply.buttons,
            Button("Show the table", links.ShowSheet(who=who, show=True)),
        ]
