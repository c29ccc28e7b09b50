"""/odds: the exact chances of any roll."""

from collections.abc import Mapping
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from typing import Annotated, Any

from bot.commands.dice import suggestions
from bot.commands.dice.layout import chart
from bot.commands.dice.roll import RollDice
from bot.core.audience import hidden
from bot.core.command import Access, Command, command
from bot.core.context import Context
from bot.core.options import Option
from bot.core.reply import Button, Reply, Tone
from bot.core.text import Text, clipped, code, counted, dotted, join, lines, md, percent, small
from bot.services import dice_reading, name_options, roll_words
from bot.services.dice_working import Plan, number
from bot.services.game import GAMES
from rules.dice.echo import formula
from rules.dice.odds import Bar, Odds, is_quickly_estimated, is_trivial, odds_of_all
from rules.dice.tree import Roll
from rules.refusal import Refusal

TIME_LIMIT = 2.5  # seconds, so that even a refusal comes inside Discord's three
MOST_COMPARED = 5
_LONGEST_FORMULA = 120
_LONGEST_FRACTION = 7  # digits


@command(
    "odds",
    access=Access.ANYWHERE,
    examples=["/odds 3d6 <= 12", "/odds 4d6kh3", "/odds 2d6; d12"],
)
class ShowOdds(Command):
    """See the exact odds of any roll: its average, its range and a chart."""

    dice: Annotated[
        str,
        Option(
            "Such as 4d6kh3 or 3d6 <= 12",
            suggestions.dice,
            open_ended=True,
            bounds=suggestions.BOUNDS,
        ),
    ]
    who: name_options.Who = None
    shared: bool = False

    @classmethod
    def answers_privately(cls, given: Mapping[str, Any]) -> bool:
        return not given.get("shared")

    async def run(self, ctx: Context) -> Reply:
        character = dice_reading.roller(ctx, self.who)
        dice_reading.ask_if_check(ctx, self.dice, character)
        words, added = roll_words.after_usual_dice(ctx, self.dice, character)
        own_sum = added or roll_words.OWN_NUMBER.search(words)
        if character and not own_sum and roll_words.score_leading(ctx, words, character):
            with suppress(Refusal):  # then the words are only a label
                return await self.but(dice=words).run(ctx)
        try:
            plan = dice_reading.read(ctx, self.dice, character)
            dice, secret = plan.spelling(self.dice), plan.shows_hidden_score(character)
        except dice_reading.NotDice:
            if not (character and (roll_for := GAMES[character.system].sheets.check_roll)):
                raise
            plan = Plan((roll_for(ctx, character, self.dice),))
            dice, secret = self.dice, hidden(character)
        if len(plan.rolls) > MOST_COMPARED:
            raise Refusal(f"Ask for the odds of at most {MOST_COMPARED} rolls at a time.")
        found = await _work_out(ctx, plan)

        parts = [_figures(roll, odds) for roll, odds in zip(plan.rolls, found, strict=True)]
        reply = Reply(join("\n\n", parts), private=secret or not self.shared, data=_data(found[0]))
        if len(found) == 1:
            reply.text = lines(reply.text, _chart(found[0]))
        who = character.ref if character and (self.who or secret) else None
        reply.buttons = [Button("Roll it", RollDice(dice=dice, who=who), Tone.MAIN)]
        if reply.private and not secret:
            show = Button("Show everyone", ShowOdds(dice=dice, who=who, shared=True))
            reply.buttons = [*reply.buttons, show]
        return reply


async def _work_out(ctx: Context, plan: Plan) -> list[Odds]:
    if all(is_trivial(roll) or is_quickly_estimated(roll) for roll in plan.rolls):
        return odds_of_all(plan.rolls)
    try:
        return await ctx.host.workers["odds"].run(ctx.actor.id, TIME_LIMIT, odds_of_all, plan.rolls)
    except TimeoutError:
        raise Refusal(
            "Working that out exactly was taking too long, so I stopped. Try fewer or smaller dice."
        ) from None


def _figures(roll: Roll, odds: Odds) -> Text:
    heading = code(clipped(formula(roll), _LONGEST_FORMULA))
    chance = None
    if odds.chance is not None:
        aside = ", approximately" if odds.approximate else _aside(odds.chance)
        chance = md("**{}** chance{}", percent(odds.chance), aside)
    mean = f"{float(odds.mean):,.2f}".rstrip("0").removesuffix(".").replace("-", "−")
    spread = dotted(
        md("{} **{}**", "Left side's average" if odds.opposed else "Average", mean),
        f"{odds.low:,} to {odds.high:,}".replace("-", "−"),
        f"standard deviation {odds.deviation:,.2f}",
    )
    notes = [
        "Too many totals to count, so chances are approximate." if odds.approximate else None,
        f"These are the odds of each of the {roll.repeats} rolls." if roll.repeats > 1 else None,
        f"Exploding dice are cut off after {counted(odds.cut_off, 'explosion')} in a row."
        if odds.cut_off
        else None,
    ]
    return lines(dotted(heading, chance), spread, small(join(" ", notes)))


def _aside(chance: Fraction) -> str:
    short = 0 < chance < 1 and chance.denominator < 10**_LONGEST_FRACTION
    return f" ({chance.numerator:,} in {chance.denominator:,})" if short else ""


def _chart(odds: Odds) -> Text | None:
    if len(odds.bars) < 2:
        return None
    notes = [
        "The chart shows how far the left side leads." if odds.opposed else None,
        "The rarest totals are left out." if odds.trimmed else None,
    ]
    return lines(chart([(_label(bar), bar.chance) for bar in odds.bars]), small(join(" ", notes)))


def _label(bar: Bar) -> str:
    if bar.low == bar.high:
        return number(bar.low)
    return f"{number(bar.low)}{'…' if bar.low < 0 else '–'}{number(bar.high)}"


def _data(odds: Odds) -> dict[str, Any]:
    data: dict[str, Any] = {"mean": _exact(odds.mean), "low": odds.low, "high": odds.high}
    if odds.chance is not None:
        data["chance"] = _exact(odds.chance)
    if odds.approximate:
        data["approximate"] = True
    if odds.cut_off:
        data["cut_off"] = odds.cut_off
    return data


def _exact(fraction: Fraction) -> str:
    # Unlike an int, a Decimal can be written out however many digits it has.
    return f"{Decimal(fraction.numerator)}/{Decimal(fraction.denominator)}".removesuffix("/1")
