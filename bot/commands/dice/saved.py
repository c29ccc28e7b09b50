"""/saved: keep a roll under a name, for yourself or for a character."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Self

from bot.commands.dice import suggestions
from bot.commands.dice.layout import menu_list
from bot.commands.dice.roll import RollDice
from bot.core.character import AnyCharacter
from bot.core.command import Command, command
from bot.core.context import Context
from bot.core.options import NOTE, Option
from bot.core.refusals import Ways
from bot.core.reply import Button, Reply, menus_of
from bot.core.text import Text, clipped, code, lines, md, small
from bot.services import dice_reading, name_options, new_names
from bot.services.dice_reading import MAX_SAVED
from rules.dice.parser import parse
from rules.names import Name, exact, pick
from rules.new_names import DESIGN
from rules.refusal import Misspelt, Refusal

_LONGEST_LISTED = 60
_BEFORE_DICE = re.compile(r"(?::| [-=])? (?=\d*d[\d%]|[a-z]+ ?\+ ?[a-z])", re.IGNORECASE)


def _names(ctx: Context, _typed: str, given: Mapping[str, Any]) -> list[str]:
    return list(
        dice_reading.saved_rolls(ctx, dice_reading.given_roller(ctx, given), on_sheet=False)
    )


@command(
    "saved add",
    private=True,
    examples=['/saved add name:Sword dice:"d8 + 2"', "/roll sword + 1"],
)
class SaveRoll(Command):
    """Save a roll, to make it later with /roll and its name."""

    name: Annotated[Name, Option("What to call it")]
    dice: Annotated[
        str,
        Option(
            "The roll, such as d10 + @Strength",
            suggestions.dice,
            open_ended=True,
            bounds=suggestions.BOUNDS,
        ),
    ]
    who: Annotated[
        str | None,
        Option("Save it for this character alone, not for you", name_options.controllable),
    ] = None
    as_typed: bool = False  # any dice in the name are only part of it

    def run(self, ctx: Context) -> Reply | Self:
        if not self.name[0].isalnum() or NOTE in self.name or _is_dice(self.name):
            raise Refusal(
                f"“{self.name}” could be taken for dice. Name it with a word, like Sword."
            )
        if not self.as_typed and (gap := _BEFORE_DICE.search(self.name)):
            name, named = self.name[: gap.start()], self.name[gap.end() :]
            if named == self.dice:  # Discord insists on “dice”, so it repeats them
                return self.but(name=name)
            ways = {
                f"{name}: {each}": self.but(name=name, dice=each) for each in (named, self.dice)
            }
            ways[f"Keep “{self.name}”"] = self.but(as_typed=True)
            raise Ways("That name has dice in it. Which roll should be saved?", ways)
        new_names.vet(ctx, self.name, DESIGN, players=False)
        character = dice_reading.roller(ctx, self.who)
        dice_reading.ask_if_check(ctx, self.dice, character)
        dice = dice_reading.read(ctx, self.dice, character).spelling(self.dice)
        owner = character if self.who else None
        kept = dice_reading.saved_by(ctx, owner)
        replaced = exact(self.name, kept.rolls)
        rolls = {name: each for name, each in kept.rolls.items() if name != replaced}
        if len(rolls) >= MAX_SAVED:
            raise Refusal(f"{MAX_SAVED} saved rolls is the limit. Make room with /saved remove.")
        ctx.save(kept.but(rolls=rolls | {self.name: dice}))
        said = md("Saved **{}** for {}: {}", self.name, owner or "you", _short(dice))
        was = md("It replaces {}.", _short(kept.rolls[replaced])) if replaced else None
        hint = small(md("To make it, type /roll {}", self.name))
        found = dice_reading.saved_rolls(ctx, character)
        if character and found.get(exact(self.name, found) or "", dice) != dice:
            hint = md("**{}** has a roll of that name, which comes first.", character)
        button = Button("Roll it", _rolling(self.name, owner))
        return Reply(lines(said, was, hint), private=True, buttons=[button])


@command("saved remove", private=True, examples=["/saved remove Sword"])
class RemoveRoll(Command):
    """Forget a saved roll."""

    name: Annotated[str, Option("Which one", _names)]
    who: name_options.Who = None

    def run(self, ctx: Context) -> Reply:
        character = dice_reading.roller(ctx, self.who)
        saved = dice_reading.saved_rolls(ctx, character, on_sheet=False)
        name = pick(self.name, saved, "saved roll", "/saved list shows them.")
        owner = character if name in dice_reading.saved_by(ctx, character).rolls else None
        kept = dice_reading.saved_by(ctx, owner)
        if rolls := {each: dice for each, dice in kept.rolls.items() if each != name}:
            ctx.save(kept.but(rolls=rolls))
        else:
            ctx.delete(kept)
        restore = SaveRoll(
            name=name, dice=saved[name], who=owner.ref if owner else None, as_typed=True
        )
        said = md("Removed **{}**: {}", name, _short(saved[name]))
        return Reply(said, private=True, buttons=[Button("Put it back", restore, once=True)])


@command("saved list", private=True, examples=["/saved list"])
class ListRolls(Command):
    """See your saved rolls and your character's, and make any of them with a tap."""

    who: name_options.Who = None

    def run(self, ctx: Context) -> Reply:
        character = dice_reading.roller(ctx, self.who)
        saved = dice_reading.saved_rolls(ctx, character)
        if not saved:
            return Reply(md("No saved rolls yet. Keep one with /saved add."), private=True)
        its_own = dice_reading.saved_by(ctx, character).rolls if character else {}
        owner = md(" · {}'s", character) if character else ""
        rows = [
            md("**{}** {}{}", name, _short(dice), owner if name in its_own else "")
            for name, dice in saved.items()
        ]
        choices = [
            Button(name, _rolling(name, character), note=clipped(dice, _LONGEST_LISTED))
            for name, dice in saved.items()
        ]
        return Reply(menu_list(rows), private=True, menus=menus_of("Roll…", choices, most=4))


def _rolling(name: str, character: AnyCharacter | None) -> RollDice:
    return RollDice(dice=name, who=character.ref if character else None)


def _short(dice: str) -> Text:
    return code(clipped(dice, _LONGEST_LISTED))


def _is_dice(name: str) -> bool:
    try:
        parse(name)
    except Refusal as refusal:
        return not isinstance(refusal, Misspelt)
    return True
