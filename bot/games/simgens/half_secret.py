"""Half-secret rolls (§3.4): the player's die is public, and the GM has the last word.

A ruling reads the same whether or not it agrees with the dice, and its entry always hides
something, so players cannot tell the two apart.
"""

from typing import Literal

from bot.core.command import Access, Command, command
from bot.core.context import Context
from bot.core.events import Tried
from bot.core.reply import Button, Pressed, Reply, Tone
from bot.core.text import Text, bold, dotted, gm_only, lines, markdown, md, small
from bot.games.simgens import wording
from bot.games.simgens.lookup import GAME, Person
from bot.services import exchanges
from rules.refusal import Refusal
from rules.simgens.opposed import Opposed
from storage.journal import Kind

Outcome = Literal["success", "draw", "failure"]


class HalfSecretRoll(exchanges.Exchange):
    kind = "half-secret"

    character: int | None = None
    rival: int | None = None
    what: str = ""
    speaker: str = ""  # a roll of database format 5 has this name in place of those three
    title: Text
    attempt: Text  # the player's side, and no more
    truth: Text  # both sides, and what the dice said
    outcome: Outcome

    def summary(self, ctx: Context) -> Text:
        return md("The GM has yet to rule on {}.", markdown(self.title.shown))

    def prompt(self, ctx: Context) -> Reply:
        rolled = md("{}: {}", self.title, self.attempt)
        return Reply(
            lines(markdown(rolled.shown), small("For the GM to rule on.")),
            buttons=[
                Button("Peek", Peek(roll=self.id)),
                Button("Confirm", Rule(roll=self.id), Tone.MAIN),
                Button("Rule success", Rule(roll=self.id, outcome="success")),
                Button("Rule failure", Rule(roll=self.id, outcome="failure")),
            ],
            pings=ctx.open_table().gms,
            data={"pending": True},
        )


def await_ruling(
    ctx: Context,
    person: Person,
    rival: Person | None,
    what: str,
    title: Text,
    roll: Opposed,
    outcome: Outcome,
    truth: Text,
) -> Reply:
    if ctx.table is None:
        raise Refusal("A half-secret roll needs a GM to rule on it, and no table is open here.")
    attempt = md("{} against a secret roll", wording.side(roll.die, roll.competency, person))
    if person.is_npc and rival and not rival.is_npc:
        resisting = wording.side(roll.opposing_die, roll.difficulty, rival)
        attempt = md("a secret roll against {}", resisting)
    ctx.record(md("{}: {}", title, gm_only(truth, attempt)), who=person, brief=title)
    waiting = HalfSecretRoll(
        id=ctx.next_id(),
        table=ctx.table.id,
        character=person.id,
        rival=rival.id if rival else None,
        what=what,
        title=title,
        attempt=attempt,
        truth=truth,
        outcome=outcome,
    )
    return exchanges.begin(ctx, waiting)


def _waiting(ctx: Context, roll_id: int) -> HalfSecretRoll:
    return exchanges.still_open(
        ctx, HalfSecretRoll, roll_id, otherwise="That roll has been ruled on already."
    )


@command("half-secret-peek", game=GAME, access=Access.GM, typed=False, private=True)
class Peek(Command):
    """See both dice of a half-secret roll."""

    roll: int

    def run(self, ctx: Context) -> Reply:
        roll = _waiting(ctx, self.roll)
        return Reply(md("{}: {}", roll.title, roll.truth), private=True)


@command("half-secret-rule", game=GAME, access=Access.GM, typed=False)
class Rule(Command):
    """Give the verdict on a half-secret roll: the dice's, or the GM's own."""

    roll: int
    outcome: Literal["success", "failure"] | None = None

    def run(self, ctx: Context) -> Reply:
        roll = _waiting(ctx, self.roll)
        ctx.delete(roll)
        outcome = self.outcome or roll.outcome
        ruling = md("{}: {} · {}", roll.title, roll.attempt, bold(outcome.title()))
        how = (
            "as rolled" if outcome == roll.outcome else f"overruled: the dice gave a {roll.outcome}"
        )
        brief = md("{}: {}", roll.title, bold(outcome.title()))
        person, rival = (ctx.tag(each or 0) for each in (roll.character, roll.rival))
        told = [Tried(person, roll.what, outcome, rival)] if person else []
        entry = dotted(ruling, gm_only(how))
        ctx.record(entry, kind=Kind.ROLL, who=roll.speaker or None, brief=brief, events=told)
        shown = markdown(ruling.shown)
        return Reply(shown, pressed=Pressed.RETIRE, data={"success": outcome == "success"})
