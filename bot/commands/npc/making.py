"""Making NPCs from scores, gear and a template, and saying what was made."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Annotated, Any

from bot.commands.character.editing import ShowSheet
from bot.commands.fight import JoinFight, StartFight
from bot.commands.npc.one_line import without_verbs
from bot.core import roster
from bot.core.character import AnyCharacter, Character
from bot.core.context import Context
from bot.core.options import Option
from bot.core.reply import Button, Reply, Tone
from bot.core.text import dotted, lines, md, names_of, small
from bot.services import links
from bot.services.characters import what_players_know
from bot.services.fights import fight_here
from bot.services.game import GAMES, table_game
from bot.services.gear import blank_sheet, made, read_wanted
from bot.services.results import with_health_data
from bot.services.settings.records import setting_here
from bot.services.settings.templates import sheet_from, with_gear
from bot.services.sheet_card import as_understood
from rules import inventory
from rules.names import pick
from rules.refusal import Refusal
from rules.sheet import Sheet, Status
from storage.journal import Audience, Kind


def npc_names(ctx: Context, _typed: str, _given: Mapping[str, Any]) -> list[str]:
    return [npc.name for npc in roster.npcs(ctx)]


def template_names(ctx: Context, _typed: str, _given: Mapping[str, Any]) -> list[str]:
    return list(setting_here(ctx).npcs)


def models(ctx: Context, typed: str, given: Mapping[str, Any]) -> list[str]:
    return template_names(ctx, typed, given) + npc_names(ctx, typed, given)


Stats = Annotated[str, Option("Its scores, such as Strength 6, Club 4")]
Gear = Annotated[str, Option("What it holds and wears: sword, leather, 10 gp")]
Offstage = Annotated[bool, Option("Keep it from the players until it acts or you bring it on")]
Model = Annotated[str | None, Option("One of the setting's templates, or an NPC to copy", models)]


def model_named(ctx: Context, typed: str) -> str:
    return pick(typed, models(ctx, typed, {}), "template", "/setting show lists them.")


def carrying(ctx: Context, line: str, armed_with: Callable[[str], Sheet[Any]]) -> Sheet[Any]:
    """A sheet with a typed list of gear, whose slips are queried and whose money is counted."""
    if not line:
        return armed_with("")
    game = table_game(ctx)
    wanted, coins = read_wanted(ctx, game, blank_sheet(ctx), without_verbs(line))
    sheet = armed_with(", ".join(each.typed for each in wanted if not each.plain))
    plain = made(ctx, game, sheet, [each for each in wanted if each.plain])
    return inventory.with_items(sheet.but(money=sheet.money + coins), plain)[0]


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
    return carrying(ctx, gear, partial(with_gear, ctx, sheet, displace=True))


def add_npcs(
    ctx: Context, names: list[str], sheet: Sheet[Any], notes: str, *, offstage: bool
) -> list[AnyCharacter]:
    game = table_game(ctx)
    npcs: list[AnyCharacter] = [
        roster.add(ctx, name, game.id, sheet, npc=True, notes=notes, offstage=offstage)
        for name in names
    ]
    news = md("New {}: {}", "NPCs" if len(npcs) > 1 else "NPC", names_of(npcs))
    news = dotted(news, notes, game.sheets.score_line(sheet))
    ctx.record(news, kind=Kind.CHANGE, who=npcs[0], audience=Audience.BLIND)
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
