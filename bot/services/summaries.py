"""Characters in a few lines each, for a GM who has many to keep in view."""

from collections.abc import Callable
from itertools import groupby

from bot.core.character import AnyCharacter
from bot.core.context import Context
from bot.core.text import Text, bold, dotted, lines
from bot.services.game import GAMES
from bot.services.gear import some
from bot.services.health import health

GIFTS = ("spells", "powers")  # a game's sheet has one or both
_AT_A_GLANCE = 20  # scores, spells or things in hand; the sheet has the rest


def at_a_glance(
    ctx: Context, characters: list[AnyCharacter], remark: Callable[[AnyCharacter], str | None]
) -> Text:
    """Two lines each. A run of look-alikes, such as three guards, shares its second."""
    average = _average(ctx)

    def figures(character: AnyCharacter) -> Text:
        held = [item.name for item in character.sheet.items if item.equipped]
        return dotted(_scores(character, average, _AT_A_GLANCE), _first(held, _AT_A_GLANCE))

    rows = []
    for shared, alike in groupby(characters, figures):
        rows += [*(dotted(_heading(each), remark(each)) for each in alike), shared]
    return lines(*rows)


def as_understood(ctx: Context, alike: list[AnyCharacter]) -> Text:
    """New look-alikes, with each item's figures, so that the GM sees how the line was read."""
    first = alike[0]
    describe = GAMES[first.system].gear.describe
    gear = (
        dotted(some(item.quantity, item.name), describe(first.sheet, item) or "only carried")
        for item in first.sheet.items
    )
    return lines(*map(_heading, alike), _scores(first, _average(ctx)), *gear, first.notes)


def _average(ctx: Context) -> dict[str, int]:
    return dict(GAMES[ctx.open_table().system].sheets.npc(ctx, "", "").current_scores())


def _heading(character: AnyCharacter) -> Text:
    return dotted(bold(character), health(character, bar=False))


def _scores(character: AnyCharacter, average: dict[str, int], most: int | None = None) -> Text:
    scores = character.sheet.current_scores().items()
    unusual = [f"{name} {score}" for name, score in scores if score != average.get(name, 0)]
    gifts = [name for part in GIFTS for name in getattr(character.sheet, part, ())]
    return dotted(_first(unusual, most) or "Average scores", _first(gifts, most))


def _first(names: list[str], most: int | None) -> str:
    shown = names[:most]
    more = [f"and {len(names) - len(shown)} more"] if shown != names else []
    return ", ".join(shown + more)
