"""Naming several characters at once, and who hears of changes to one."""

from bot.core import roster
from bot.core.audience import hidden
from bot.core.character import AnyCharacter
from bot.core.context import Context
from bot.core.tags import Tag
from bot.services.game import GAMES
from bot.services.numbering import bands
from rules.names import fold
from rules.refusal import Refusal
from rules.score_line import MAX_LISTED, read_names
from storage.journal import Audience


def audience_for(character: AnyCharacter) -> Audience:
    """Who hears of housekeeping on a sheet. A GM prepares NPCs out of the players' sight."""
    return Audience.BLIND if character.offstage or hidden(character) else Audience.PUBLIC


def what_players_know(npc: AnyCharacter) -> str:
    if npc.offstage:
        return "Offstage: the players know nothing yet."
    return "Players can see the name, but not the numbers."


def named(ctx: Context, names: str) -> list[AnyCharacter]:
    """The characters in a list. `Guard` stands for `Guard 1`, `Guard 2` and so on.

    It takes in those offstage only if no guard is on stage.
    """
    sheet, typed = GAMES[ctx.open_table().system].sheet, read_names(names)
    banded, near = bands(roster.npcs(ctx)), roster.at_hand(ctx)
    found: dict[Tag, None] = {}
    for name in typed:
        band = banded.get(fold(name)) or [roster.find_tag(ctx, name, near)]
        found |= dict.fromkeys([each for each in band if not each.offstage] or band)
    if len(found) > MAX_LISTED:
        raise Refusal(f"That names {len(found):,} characters. Name at most {MAX_LISTED} at once.")
    return [roster.target(ctx, character.ref, sheet) for character in found]
