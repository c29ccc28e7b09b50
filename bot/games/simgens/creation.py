"""New sheets, and who may change which score."""

from bot.core.context import Context
from bot.core.text import Text, dotted, md
from bot.games.simgens.lookup import Person, here
from rules.refusal import Impossible
from rules.score_line import read_scores
from rules.simgens import creation
from rules.simgens.gear_line import outfit
from rules.simgens.sheet import SimgensSheet
from rules.simgens.switches import Switches


def create(ctx: Context, scores: str | None) -> SimgensSheet:
    sheet, pools = creation.new_character(ctx.dice, here.content(ctx), here.switches(ctx))
    ctx.record(md("A new character starts with {}", dotted(*map(_rolled, pools))))
    try:
        return _bought(ctx, sheet, scores or "")
    except Impossible as refusal:
        raise Impossible(
            f"{refusal} Abilities start at 5, and the points to spend are rolled: "
            "leave “scores” out to see yours first."
        ) from None


def _rolled(pool: creation.Pool) -> Text:
    faces = " + ".join(map(str, pool.faces))
    if pool.halved:
        faces = f"({faces}) ÷ 2" if len(pool.faces) > 1 else f"{faces} ÷ 2"
    return md("{} + {} = **{}** {}", pool.base, faces, pool.total, pool.name)


def spending_rules(ctx: Context) -> Switches:
    """A GM's own inventions need no vetting."""
    switches = here.switches(ctx)
    return switches.but(vet_skills=False) if ctx.is_gm else switches


def _bought(ctx: Context, sheet: SimgensSheet, line: str) -> SimgensSheet:
    """Paid for from the pools. What they cannot pay for, a GM may simply set."""
    scores, content = read_scores(line), here.content(ctx)
    try:
        return creation.spend(sheet, scores, content, spending_rules(ctx))
    except Impossible:
        if not ctx.is_gm:
            raise
        return creation.assign(sheet, scores, content)


def edit(ctx: Context, person: Person, line: str) -> SimgensSheet:
    """Away from a table there is no GM to ask, so a finished sheet is its player's to change."""
    if not person.sheet.creating and (ctx.is_gm or ctx.table is None):
        return creation.assign(person.sheet, read_scores(line), here.content(ctx))
    return _bought(ctx, person.sheet, line)


def npc(ctx: Context, scores: str, gear: str) -> SimgensSheet:
    content, switches = here.content(ctx), here.switches(ctx)
    sheet = creation.assign(creation.average_sheet(content, switches), read_scores(scores), content)
    return outfit(sheet, gear, content, switches)


def random_scores(ctx: Context) -> str:
    """Each ability is the mean of two d10, so that most people are near average."""
    names = creation.average_sheet(here.content(ctx), here.switches(ctx)).abilities
    return ", ".join(f"{name} {sum(ctx.dice.pool(2, 10)) // 2}" for name in names)
