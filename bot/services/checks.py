"""What `/check` and `/attack` have in common. Each game subclasses these with its rules."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Annotated, Any

from bot.core.command import Command, Force, Visibility
from bot.core.context import Context
from bot.core.options import Offered, Option
from bot.core.reply import Suggestion
from bot.core.text import Text, bold, md, percent
from bot.services import name_options
from bot.services.game import GAMES
from rules.names import suggest
from storage.journal import Audience


def rollable(ctx: Context, typed: str, given: Mapping[str, Any]) -> Offered:
    character = name_options.given_character(ctx, given)
    checks = GAMES[character.system].sheets.checks(ctx, character.sheet)
    return [Suggestion(f"{name} · {checks[name]}", name) for name in suggest(typed, checks)]


class CheckOptions(Command):
    """Roll a skill or ability, and see the working and the chance."""

    what: Annotated[str, Option("The skill or ability", rollable, open_ended=True)]
    difficulty: Annotated[str | None, Option("How hard it is")] = None
    who: name_options.Who = None
    visibility: Visibility = Audience.PUBLIC


class AttackOptions(Command):
    """Attack someone. A player answers with a tap, unless the GM gives the defence."""

    target: Annotated[str, Option("Who is attacked", name_options.at_hand)]
    weapon: Annotated[str | None, Option("With what; the weapon in hand if left out")] = None
    who: name_options.Who = None
    defense: Annotated[str | None, Option("GM: how the target defends")] = None
    range: Annotated[str | None, Option("How far away the target is")] = None
    force: Force = False


# What a roll is called when it succeeds, and when it fails.
Verdicts = tuple[str, str]
PLAIN: Verdicts = ("Success", "Failure")
HIT: Verdicts = ("Hit", "Miss")


def verdict(success: bool, margin: int = 0, words: Verdicts = PLAIN) -> Text:
    """`**Success** by 2`. A margin of 0 goes unsaid."""
    judged = bold(words[0] if success else words[1])
    return md("{} by {}", judged, abs(margin)) if margin else judged


def chance_text(chance: Fraction) -> Text:
    return md("{} chance", percent(chance))
