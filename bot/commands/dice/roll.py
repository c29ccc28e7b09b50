"""/roll: any dice, anywhere."""

from typing import Annotated, Any

from bot.commands.dice import reading, suggestions
from bot.commands.dice.notation_hints import other_meaning
from bot.commands.dice.summary import totals
from bot.commands.dice.working import Plan
from bot.core import events, references
from bot.core.character import AnyCharacter
from bot.core.command import Access, Command, Visibility, command
from bot.core.context import Context
from bot.core.options import Option
from bot.core.reply import Button, Card, Reply
from bot.core.request import NO_SERVER
from bot.core.text import Text, lines, markdown, small, text
from bot.services import name_options
from rules.dice.results import Rolled
from storage.journal import Audience, Kind

# Discord takes 2,000 characters, and a secret roll gains a line saying so.
LONGEST_WORKING = 1_850
# The data from which a hidden score could be worked out.
_TELLING = ("notation", "margin", "margins")


@command(
    "roll",
    access=Access.ANYWHERE,
    examples=[
        "/roll 3d6+2 climb",
        "/roll 3d6 <= 12",
        "/roll d10+5 vs d10+3",
        "/roll 6#4d6kh3",
        "/roll d20 visibility:secret",
    ],
)
class RollDice(Command):
    """Roll any dice, or make the game's standard roll."""

    dice: Annotated[
        str | None,
        Option(
            "Such as 3d6+2 climb, 4d6kh3 or a saved roll",
            suggestions.dice_or_standard,
            bare=suggestions.STANDARD,
            open_ended=True,
            bounds=suggestions.BOUNDS,
        ),
    ] = None
    visibility: Visibility = Audience.PUBLIC
    who: name_options.Who = None

    def run(self, ctx: Context) -> Reply:
        return roll_and_record(ctx, self.dice, self.visibility, self.who)


def roll_and_record(
    ctx: Context, dice: str | None, visibility: Audience = Audience.PUBLIC, who: str | None = None
) -> Reply:
    """Roll what was typed, add it to the transcript, and answer as its audience allows."""
    character = reading.roller(ctx, who)
    typed = dice or reading.standard_roll(ctx, character)
    plan = reading.read(ctx, typed, character)
    results = plan.roll(ctx.dice)

    roller = character or ctx.actor
    name = f"**{text(roller).shown}** · "
    worked, brief = name + plan.worked(results), name + totals(plan, results, formulas=False)
    if any(roll.label for roll in plan.rolls):
        worked, brief = (references.claimed(each, ctx.actor.id) for each in (worked, brief))
    veil = plan.tells_on(character)
    reply = Reply(Text(brief if veil else worked, worked), data=_data(plan, results))
    if veil:
        reply.gm_data = {key: reply.data.pop(key) for key in _TELLING if key in reply.data}
    else:
        reply.buttons = [_again(plan.spelling(typed), visibility, character if who else None)]

    answer = ctx.announce(
        reply,
        kind=Kind.ROLL,
        audience=visibility,
        who=character,
        brief=markdown(brief),
        events=[events.Rolled(roller, plan.rolls[0].label, results[0].success)],
    )
    if answer is reply and len(worked) > LONGEST_WORKING:
        _shorten(ctx, reply, worked, name + totals(plan, results, formulas=not veil))
    elif answer is reply and not veil and (doubt := other_meaning(results[0])):
        reply.text = lines(reply.text, small(doubt))
    return answer


def _data(plan: Plan, results: list[Rolled]) -> dict[str, Any]:
    data: dict[str, Any] = {"notation": plan.echo, "totals": [result.total for result in results]}
    if margins := [result.margin for result in results if result.margin is not None]:
        data |= {"success": margins[0] >= 0, "margin": margins[0]}
        if len(results) > 1:
            data["margins"] = [result.margin for result in results]
    return data


def _again(dice: str, visibility: Audience, character: AnyCharacter | None) -> Button:
    who = character.ref if character else None
    return Button("Roll again", RollDice(dice=dice, visibility=visibility, who=who))


def _shorten(ctx: Context, reply: Reply, worked: str, short: str) -> None:
    """The transcript has taken the whole working. The message keeps every total."""
    secrecy = markdown(reply.text.full.removeprefix(worked).strip())
    kept = "" if ctx.server == NO_SERVER else " The transcript has every one."
    reply.text = lines(small(f"Too many dice to show.{kept}"), secrecy)
    if len(short) <= LONGEST_WORKING:
        reply.text = lines(markdown(short), reply.text)
    else:
        reply.card = Card("Totals", markdown(short))
