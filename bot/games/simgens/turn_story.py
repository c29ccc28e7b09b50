"""How a turn reads, second by second (§5.4)."""

from itertools import groupby

from bot.core.audience import veiled
from bot.core.context import Context
from bot.core.text import Text, counted, dotted, lines, md, own_words
from bot.games.simgens import blows, casting, manoeuvres, wording
from bot.games.simgens.here import Person
from rules.simgens.attack import Exchange
from rules.simgens.declarations import Beat
from rules.simgens.grabs import Struggle
from rules.simgens.magic import Cast
from rules.simgens.turns import Event, Thwarted


def story(ctx: Context, events: list[Event], people: dict[int, Person]) -> Text:
    return lines(
        *(
            lines(
                md("*{}*", f"After {wording.seconds(at)}" if at else "At once"),
                *(_told(ctx, event, people) for event in together),
            )
            for at, together in groupby(events, key=lambda event: event.at)
        )
    )


def _told(ctx: Context, event: Event, people: dict[int, Person]) -> Text:
    person = people[event.who]
    match event.result:
        case Exchange() as exchange:
            return blows.summary(exchange, person, people[exchange.answer.attacker.id])
        case Cast() as cast:
            return casting.summary(ctx, cast, people)
        case Struggle() as struggle:
            return manoeuvres.struggle_line(
                struggle, person, people.get(struggle.holder.id) if struggle.holder else None
            )
        case Thwarted(reason):
            return dotted(md("**{}** cannot go through with it", person), veiled(person, reason))
        case Beat(kind="move"):
            return md("**{}** moves {}.", person, counted(event.declared.move, "square"))
        case _:
            return md("**{}**: {}", person, own_words(person, event.declared.deed))
