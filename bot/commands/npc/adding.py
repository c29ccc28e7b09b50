"""/npc add: NPCs from a line of scores, a template or another NPC."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Field

from bot.commands.character.editing import ShowSheet
from bot.commands.fight import JoinFight, StartFight
from bot.core import roster
from bot.core.character import AnyCharacter, Character
from bot.core.command import Access, Command, command
from bot.core.context import Context
from bot.core.options import Option
from bot.core.reply import Button, Reply, Tone
from bot.core.text import dotted, lines, md, names_of, small
from bot.services import links
from bot.services.characters import numbered, what_players_know
from bot.services.fights import fight_here
from bot.services.game import GAMES, table_game
from bot.services.results import with_health_data
from bot.services.settings.records import setting_here
from bot.services.settings.templates import sheet_from, with_gear
from bot.services.sheet_card import as_understood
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


def model_named(ctx: Context, typed: str) -> str:
    return pick(typed, _models(ctx, typed, {}), "template", "/setting show lists them.")


def sheet_like(ctx: Context, name: str, stats: str, gear: str) -> Sheet[Any]:
    """A template's sheet, or an NPC's without its wounds, with `stats` and `gear` on top."""
    table, templates = ctx.open_table(), setting_here(ctx).npcs
    npcs = {npc.name: npc for npc in roster.npcs(ctx)}
    if name in templates:
        sheet = sheet_from(ctx, templates[name])
    else:
        [model] = roster.with_sheets(ctx, [npcs[name]])
        sheet = model.sheet.healed(model.sheet.wounds)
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
    game = table_game(ctx)
    npcs: list[AnyCharacter] = [
        roster.add(ctx, name, game.id, sheet, npc=True, notes=notes, offstage=offstage)
        for name in names
    ]
    made = md("New {}: {}", "NPCs" if len(npcs) > 1 else "NPC", names_of(npcs))
    made = dotted(made, notes, game.sheets.score_line(sheet))
    ctx.record(made, kind=Kind.CHANGE, who=npcs[0], audience=Audience.BLIND)
    return npcs


def added_reply(ctx: Context, npcs: list[AnyCharacter], model: str | None) -> Reply:
    """New NPCs who are all alike, and what to do with them next."""
    first, foes = npcs[0], ", ".join(npc.ref for npc in npcs)
    fight = Button("Start a fight", StartFight(foes=foes))
    if fight_here(ctx):
        fight = Button("Join the fight", JoinFight(names=foes))
    edit = Button("Edit", links.EditCharacter(who=first.ref))
    buttons = [fight, Button("Sheet", ShowSheet(who=first.ref)), edit]
    if first.offstage:
        buttons.insert(0, Button("Bring on", links.StageNpcs(names=foes), Tone.MAIN))
    origin = " from the {} template" if model in setting_here(ctx).npcs else " as a copy of {}"
    like = md(origin, model) if model else ""
    byline = small(md("Added{}. {}", like, what_players_know(first)))
    said = lines(as_understood(ctx, npcs), byline)
    reply = with_health_data(Reply(said, buttons=buttons, private=True), first)
    reply.gm_data["scores"] = first.sheet.current_scores()
    return reply


@command(
    "npc add",
    access=Access.GM,
    private=True,
    examples=['/npc add Bandit stats:"Strength 6" gear:dagger count:3'],
)
class AddNpc(Command):
    """Make an NPC, or several alike, in one line. Players never see their numbers."""

    name: Annotated[
        Name, Option("Its name; a template's name alone is enough", _templates, open_ended=True)
    ]
    stats: Stats = ""
    gear: Gear = ""
    count: Annotated[int, Option("How many"), Field(ge=1, le=MAX_AT_ONCE)] = 1
    template: Model = None
    offstage: Offstage = False

    def run(self, ctx: Context) -> Reply:
        templates = setting_here(ctx).npcs
        singular = self.name.removesuffix("s") if self.count > 1 else self.name
        listed_as = exact(self.name, templates) or exact(singular, templates)
        model = model_named(ctx, self.template) if self.template else listed_as
        if model:
            sheet = sheet_like(ctx, model, self.stats, self.gear)
        else:
            sheet = table_game(ctx).sheets.npc(ctx, self.stats, self.gear)
        name = listed_as or self.name
        names = numbered(ctx, name, self.count) if model or self.count > 1 else [name]
        source = templates.get(model or "")
        npcs = add_npcs(ctx, names, sheet, source.about if source else "", offstage=self.offstage)
        return added_reply(ctx, npcs, model)
