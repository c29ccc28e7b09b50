"""What a character can roll: their own scores, and what stands in for those they lack."""

import re

from bot.core import roster
from bot.core.audience import hidden
from bot.core.context import Context
from bot.games.freeform import Person, here
from rules.freeform.checks import (
    SKILLS,
    ability_for,
)
from rules.freeform.sheet import FreeSheet
from rules.names import Named
from rules.short_forms import in_either_form, named_in


def rollable(_ctx: Context, sheet: FreeSheet) -> dict[str, str]:
    return {
        name: str(score).replace("-", "−") for name, score in sheet.scores.items()
    } | sheet.rolls


def lone_dice(sheet: FreeSheet) -> dict[str, int]:
    dice = {name: re.fullmatch(r"1?d(\d+)", it) for name, it in sheet.rolls.items()}
    return {name: int(die[1]) for name, die in dice.items() if die}


def _die_sizes(ctx: Context, sheet: FreeSheet) -> dict[str, int]:
    """Where a score is the size of a die, `Fight d8` is a score of 8."""
    sizes = lone_dice(sheet)
    return sizes if sizes and here.switches(ctx).sizes_dice else {}


def own_rolls(ctx: Context, sheet: FreeSheet) -> dict[str, str]:
    scores = _die_sizes(ctx, sheet)
    return {name: dice for name, dice in sheet.rolls.items() if name not in scores}


def least_score(ctx: Context) -> int:
    return 4 if here.switches(ctx).sizes_dice else 0


def scores_of(ctx: Context, character: Person) -> dict[str, int]:
    """A score that only others in the party have is the template's, its ability or the least."""
    own = character.sheet.current_scores() | _die_sizes(ctx, character.sheet)
    others = {
        name: least_score(ctx) for pc in here.own(roster.party(ctx)) for name in pc.sheet.scores
    }
    taken = Named({**own, **character.sheet.rolls})
    lacking = others | here.switches(ctx).blank_sheet().scores
    lacking |= {n: own[it] for n in lacking if (it := ability_for(here.switches(ctx), n, own))}
    return own | {name: it for name, it in lacking.items() if not in_either_form(name, taken)}


def unlisted_skill(ctx: Context, character: Person, typed: str) -> dict[str, int]:
    """The d20 skill that a line begins with, at its ability, if no sheet here has it."""
    scores, switches = scores_of(ctx, character), here.switches(ctx)
    if not (skill := named_in(typed, SKILLS)) or named_in(typed, scores):
        return {}
    ability = ability_for(switches, skill[0], scores)
    return {} if ability is None else {skill[0]: scores.get(ability, 0)}


def own_up_to(ctx: Context, character: Person, name: str, score: int) -> str | None:
    """Where a score that is not on the sheet came from."""
    switches, own = here.switches(ctx), character.sheet.current_scores()
    if hidden(character) or name in own:
        return None
    if (ability := ability_for(switches, name, own)) and own[ability] == score:
        return f"Not on the sheet, so {ability}."
    if not score and switches.has_own_target:  # where 0 is no fair default
        return f"Not on the sheet, so 0. To give it a value, check “{name} (20)”."
    return None
