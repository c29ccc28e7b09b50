"""/fight resolve: play out a turn, and tell it second by second (§5.4)."""

from itertools import groupby
from typing import Annotated

from bot.commands.health import health
from bot.commands.simgens import blows, casting, here, manoeuvres, tracker, wording
from bot.commands.simgens.board import Board, save_turn
from bot.commands.simgens.here import GAME, Person
from bot.core.audience import veiled
from bot.core.command import Access, Command, Force, command
from bot.core.context import Context
from bot.core.options import Option
from bot.core.reply import Pressed, Reply
from bot.core.text import Text, bold, counted, dotted, lines, md, small
from rules.names import listed
from rules.refusal import Impossible, Refusal
from rules.simgens.attack import Exchange
from rules.simgens.declarations import Beat
from rules.simgens.grabs import Struggle
from rules.simgens.magic import Cast
from rules.simgens.turns import Event, Thwarted, play_turn


@command("fight resolve", game=GAME, access=Access.GM, examples=["/fight resolve force:true"])
class Resolve(Command):
    """Play out the turn that everyone has declared."""

    split: Annotated[bool, Option("Roll Coordination to order simultaneous actions")] = False
    force: Force = False
    turn: int | None = None  # that the button belongs to

    def run(self, ctx: Context) -> Reply:
        board = Board(ctx)
        turn, before = board.turn, board.people
        if self.turn not in (None, turn.number):
            raise Refusal(f"Turn {self.turn} is over. /fight show posts the current one.")
        if (waiting := board.waiting) and not self.force:
            names = listed([person.name for person in waiting])
            raise Impossible(f"Waiting for {names} to declare. If forced, they stand and defend.")
        played = play_turn(
            turn.but(declared=board.orders),
            map(here.fighter, before.values()),
            board.content,
            board.switches,
            ctx.dice,
            split=self.split,
        )
        after = {who: here.store(ctx, p, played.sheets[who]) for who, p in before.items()}
        save_turn(ctx, played.following)

        title = bold(f"Turn {turn.number}")
        hurt = [p for who, p in after.items() if p.sheet.wounds != before[who].sheet.wounds]
        underway = [
            md("**{}** is not done yet.", after[who].name) for who in played.following.declared
        ]
        story = lines(_story(ctx, played.events, after), *underway) or "Nothing happens."
        toll = dotted(*(md("**{}** {}", p.name, health(p, bar=False)) for p in hurt))
        outcomes = [
            blows.outcome(e.result, after[e.who], after[e.result.answer.attacker.id])
            for e in played.events
            if isinstance(e.result, Exchange)
        ]
        reply = Reply(lines(title, story, toll), pressed=Pressed.RETIRE, data={"turn": turn.number})
        reply.buttons = blows.first_aid(hurt)
        reply = ctx.announce(reply, brief=dotted(title, *outcomes))
        reply.then = [*wording.asides(ctx, (e.result for e in played.events)), tracker.show(ctx)]
        return reply


def _story(ctx: Context, events: list[Event], people: dict[int, Person]) -> Text:
    return lines(
        *(
            lines(
                small(f"After {wording.seconds(at)}" if at else "At once"),
                *(_told(ctx, event, people) for event in together),
            )
            for at, together in groupby(events, key=lambda event: event.at)
        )
    )


def _told(ctx: Context, event: Event, people: dict[int, Person]) -> Text:
    person = people[event.who]
    match event.result:
        case Exchange() as exchange:
            return blows.report(exchange, person, people[exchange.answer.attacker.id], terse=True)
        case Cast() as cast:
            return casting.report(ctx, cast, people)
        case Struggle() as struggle:
            return manoeuvres.struggle_line(
                struggle, person, people.get(struggle.holder.id) if struggle.holder else None
            )
        case Thwarted(reason):
            return dotted(
                md("**{}** cannot go through with it", person.name), veiled(person, reason)
            )
        case Beat(kind="move"):
            return md("**{}** moves {}.", person.name, counted(event.declared.move, "square"))
        case _:
            return md("**{}**: {}", person.name, event.declared.deed)
