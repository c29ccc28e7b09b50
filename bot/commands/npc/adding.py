"""/npc add: NPCs from a line of scores, a template or another NPC."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Field

from bot.commands import numbering
from bot.commands.setting.records import setting_here
from bot.commands.setting.templates import sheet_from, with_gear
from bot.commands.sheet import sheet_reply
from bot.core import roster
from bot.core.character import AnyCharacter, Character
from bot.core.command import Access, Call, Command, command
from bot.core.context import Context
from bot.core.fight import fight_here
from bot.core.game import GAMES
from bot.core.options import Option
from bot.core.reply import Button, Reply, Tone
from bot.core.text import Text, bold, dotted, join, lines, md, small
from rules.names import Name, exact, pick
from rules.refusal import Refusal
from rules.sheet import Sheet, Status
from storage.journal import Audience, Kind

MAX_AT_ONCE = 30


def npc_names(ctx: Context, _typed: str, _given: Mapping[str, Any]) -> list[str]:
    return [npc.name for npc in roster.npcs(ctx)]


def _templates(ctx: Context, _typed: str, _given: Mapping[str, Any]) -> list[str]:
    return list(setting_here(ctx).npcs)


def _models(ctx: Context, typed: str, given: Mapping[str, Any]) -> list[str]:
    return _templates(ctx, typed, given) + npc_names(ctx, typed, given)


Stats = Annotated[str, Option("Strength 6, Club 4, …; the rest are average")]
Gear = Annotated[str, Option("What it holds and wears: sword, leather")]
Offstage = Annotated[bool, Option("Keep it from the players until it acts or you bring it on")]
Model = Annotated[str | None, Option("One of the setting's templates, or an NPC to copy", _models)]


def sheet_like(ctx: Context, model: str, stats: str, gear: str) -> Sheet[Any]:
    """A template's sheet, or an NPC's without its wounds, with `stats` and `gear` on top."""
    table, templates = ctx.open_table(), setting_here(ctx).npcs
    npcs = {npc.name: npc for npc in roster.npcs(ctx)}
    name = pick(model, [*templates, *npcs], "template", "/setting show lists them.")
    if name in templates:
        sheet = sheet_from(ctx, templates[name])
    else:
        sheet = npcs[name].sheet.healed(npcs[name].sheet.wounds)
        if sheet.status is not Status.OK:
            raise Refusal(f"{name} is {sheet.status.value}. Copy one who is standing.")
    if stats:
        draft: AnyCharacter = Character(
            id=0, name=name, system=table.system, sheet=sheet, table=table.id
        )
        sheet = GAMES[table.system].sheets.edit(ctx, draft, stats)
    return with_gear(ctx, sheet, gear, displace=True)


def add_npcs(
    ctx: Context, names: list[str], sheet: Sheet[Any], notes: str, *, offstage: bool
) -> list[AnyCharacter]:
    game = GAMES[ctx.open_table().system]
    npcs: list[AnyCharacter] = [roster.add(ctx, name, game.id, sheet, npc=True) for name in names]
    if notes or offstage:
        npcs = [ctx.save(npc.but(notes=notes, offstage=offstage)) for npc in npcs]
    made = md("New {}: {}", "NPCs" if len(npcs) > 1 else "NPC", join(", ", map(bold, names)))
    made = dotted(made, notes, game.sheets.score_line(sheet))
    ctx.record(made, kind=Kind.CHANGE, who=npcs[0], audience=Audience.BLIND)
    return npcs


def what_players_know(npc: AnyCharacter) -> Text:
    if npc.offstage:
        return small("Offstage: the players know nothing yet.")
    return small("Players can see the name, but not the numbers.")


@command(
    "npc add",
    access=Access.GM,
    private=True,
    examples=['/npc add Bandit stats:"Strength 6" gear:dagger count:3'],
)
class AddNpc(Command):
    """Make an NPC, or several alike, in one line. Players never see their numbers."""

    name: Annotated[Name, Option("Its name; a template's name alone is enough", _templates)]
    stats: Stats = ""
    gear: Gear = ""
    count: Annotated[int, Option("How many"), Field(ge=1, le=MAX_AT_ONCE)] = 1
    template: Model = None
    offstage: Offstage = False

    def run(self, ctx: Context) -> Reply:
        templates = setting_here(ctx).npcs
        listed_as = exact(self.name, templates)
        model = self.template or listed_as
        if model:
            sheet = sheet_like(ctx, model, self.stats, self.gear)
        else:
            sheet = GAMES[ctx.open_table().system].sheets.npc(ctx, self.stats, self.gear)
        name = listed_as or self.name
        names = numbering.numbered(ctx, name, self.count) if model or self.count > 1 else [name]
        source = templates.get(exact(model or "", templates) or "")
        npcs = add_npcs(ctx, names, sheet, source.about if source else "", offstage=self.offstage)
        reply = sheet_reply(ctx, npcs[0])
        like = md(", from the {} template", listed_as) if listed_as and not self.template else ""
        plain = "" if model or self.stats else ", with average scores"
        added = md("Added {}{}.", join(", ", map(bold, names)), like or plain)
        reply.text = lines(added, what_players_know(npcs[0]))
        foes = ", ".join(npc.ref for npc in npcs)
        joins = Call("fight join", {"names": foes})
        fight = joins if fight_here(ctx) else Call("fight start", {"foes": foes})
        buttons = [Button("Join the fight" if fight is joins else "Fight", fight)]
        if self.offstage:
            buttons.insert(0, Button("Bring on", Call("npc stage", {"names": foes}), Tone.MAIN))
        reply.buttons = [*buttons, Button("Edit", Call("character edit", {"who": npcs[0].ref}))]
        return reply
