"""The typed lines that make or change a sheet."""

from bot.core.context import Context
from bot.games.simple3d6.lookup import Person, here
from bot.services.approval import needs_approval
from rules.names import fold
from rules.refusal import Refusal
from rules.simple3d6 import creation, editing
from rules.simple3d6.gear_line import outfit
from rules.simple3d6.sheet import Sheet3d6


def create(ctx: Context, line: str | None) -> Sheet3d6:
    switches, content = here.switches(ctx), here.content(ctx)
    sheet, line = _of_race(ctx, line or "")
    if fold(line) in ("roll", "rolled", "random"):
        sheet, _ = creation.roll_characteristics(sheet, ctx.dice)
    elif line:
        sheet = editing.spend_line(sheet, line, content)
    sheet, _ = creation.roll_optional(sheet, creation.unrolled(sheet, switches, content), ctx.dice)
    pools = creation.under_way(sheet)
    return sheet if pools.points or pools.skill_points else sheet.but(creation=None)


def npc(ctx: Context, stats: str, gear: str) -> Sheet3d6:
    sheet, stats = _of_race(ctx, stats)
    content, level = here.content(ctx), here.switches(ctx).technology
    return outfit(editing.set_line(sheet.but(creation=None), stats, content), gear, content, level)


def _of_race(ctx: Context, line: str) -> tuple[Sheet3d6, str]:
    content = here.content(ctx)
    race, rest = editing.race_in(line, content)
    return creation.begin(here.switches(ctx), race, content.all_races()[race]), rest


def random_scores(ctx: Context) -> str:
    """A rolled human, with the starting skill points placed by the dice too."""
    content = here.content(ctx)
    sheet, skills = create(ctx, "roll"), list(content.all_skills())
    for face in ctx.dice.pool(creation.SKILL_POINTS, len(skills)):
        name = skills[face - 1]
        sheet = creation.spend(sheet, {name: sheet.level(name) + 1}, content)
    return editing.as_line(sheet)


def edit(ctx: Context, character: Person, line: str) -> Sheet3d6:
    """At a table, players spend points and note specialities. The rest is for the GM."""
    sheet, content = character.sheet, here.content(ctx)
    if sheet.creation and not ctx.is_gm:
        return editing.spend_line(sheet, line, content)
    changed = editing.set_line(sheet, line, content)
    if needs_approval(ctx) and not editing.only_noted(sheet, changed):
        raise Refusal(
            "Only the GM can set scores and traits. You can raise one with /improve spend, "
            "or note a speciality, as in Fight +0 (swords)."
        )
    return changed
