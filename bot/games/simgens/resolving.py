"""/fight resolve: ask the defenders who have a choice, then play out the turn (§5.4)."""

from collections.abc import Sequence
from itertools import groupby
from typing import Annotated

from bot.core import roster
from bot.core.audience import veiled
from bot.core.command import Access, Command, Force, command
from bot.core.context import Context
from bot.core.events import Acted, Event, Fighting, Moved
from bot.core.options import Option
from bot.core.reply import Button, Pressed, Reply, Tone
from bot.core.text import Text, bold, counted, dotted, lines, md, own_words, small
from bot.games.simgens import (
    GAME,
    Person,
    attack_report,
    casting,
    here,
    manoeuvres,
    tracker,
    wording,
)
from bot.games.simgens.turns import board_here, save_turn
from bot.services import links
from bot.services.results import health_of_each
from rules.names import listed
from rules.refusal import Impossible, Refusal
from rules.simgens.attack import AttackResult
from rules.simgens.board import Board
from rules.simgens.competency import Unable
from rules.simgens.declarations import Beat
from rules.simgens.defence import Defence, Struggle
from rules.simgens.magic import CastResult
from rules.simgens.melee import Happening, Thwarted, play_turn


@command("fight resolve", game=GAME, access=Access.GM, examples=["/fight resolve force:true"])
class Resolve(Command):
    """Play out the turn that everyone has declared."""

    split: Annotated[bool, Option("Roll Coordination to order simultaneous actions")] = False
    force: Force = False
    turn: int | None = None  # that the button belongs to

    def run(self, ctx: Context) -> Reply:
        board = board_here(ctx)
        if self.turn not in (None, board.turn.number):
            raise Refusal(f"Turn {self.turn} is over. /fight show posts the current one.")
        if self.force:
            return _play(ctx, board, self.split)
        if board.waiting:
            names = listed([person.name for person in board.waiting])
            raise Impossible(f"Waiting for {names} to declare. If forced, they stand and defend.")
        if not board.unanswered:
            return _play(ctx, board, self.split)
        save_turn(ctx, board.turn, called=True)
        reply = _ask_defenders(board, self.split)
        reply.pings = [owner for threat in board.unanswered if (owner := threat.defender.owner)]
        reply.pressed = Pressed.RETIRE
        return reply


@command("fight-answer", game=GAME, access=Access.TABLE, typed=False)
class Answer(Command):
    """Choose a defence against this turn's attacks. The last to choose rolls the turn."""

    defense: Defence
    turn: int
    split: bool

    def run(self, ctx: Context) -> Reply:
        board = board_here(ctx)
        if self.turn != board.turn.number or not board.turn.called:
            raise Refusal("The turn has moved on since that was asked. /fight show posts its card.")
        mine = [threat for threat in board.unanswered if roster.controls(ctx, threat.defender)]
        if not mine:
            raise Refusal("No attack is waiting for your answer.")
        threat = next((threat for threat in mine if self.defense in threat.choices), mine[0])
        if self.defense not in threat.choices:
            choices = listed(threat.choices, "or")
            raise Refusal(f"That is not open to {threat.defender.name}. Choose {choices}.")
        tracker.take_stance(ctx, board, [threat.defender], self.defense, called=True)
        board = board_here(ctx)
        if board.unanswered:
            return _ask_defenders(board, self.split)
        return _play(ctx, board, self.split)


def _ask_defenders(board: Board[Person], split: bool) -> Reply:
    number, asked = board.turn.number, []
    for defender, attacks, choices in board.unanswered:
        foes = listed([f"{attack.attacker.name}'s {attack.arm.name}" for attack in attacks])
        asked.append(md("**{}**, how do you answer {}?", defender, foes))
        asked.append(
            small(attack_report.defence_notes(defender, choices, len(attacks), board.switches))
        )
    offered = dict.fromkeys(choice for threat in board.unanswered for choice in threat.choices)
    answers = [
        Button(
            attack_report.DEFENCES[choice],
            Answer(defense=choice, turn=number, split=split),
            Tone.MAIN,
        )
        for choice in offered
    ]
    return Reply(
        lines(*asked, small("Your choice stands until you change it on the turn's card.")),
        buttons=[*answers, Button("GM: Roll now", Resolve(split=split, force=True, turn=number))],
        pressed=Pressed.REPLACE,
        data={"turn": number, "pending": True},
    )


def _play(ctx: Context, board: Board[Person], split: bool) -> Reply:
    turn, before = board.turn.but(declared=board.orders), board.people
    played = play_turn(turn, before.values(), board.content, board.switches, ctx.dice, split=split)
    after = {who: here.store(ctx, p, played.sheets[who]) for who, p in before.items()}
    save_turn(ctx, played.following)

    title, results = bold(f"Turn {turn.number}"), [each.result for each in played.happenings]
    hurt = [p for who, p in after.items() if p.sheet.wounds != before[who].sheet.wounds]
    busy = [md("**{}** is not done yet.", after[who]) for who in played.following.declared]
    told = lines(story(ctx, played.happenings, after), *busy) or "Nothing happens."
    outcomes = [
        attack_report.outcome(result)
        if isinstance(result, AttackResult)
        else casting.outcome(result)
        for result in results
        if isinstance(result, AttackResult | CastResult)
    ]
    reply = Reply(
        lines(title, told, health_of_each(hurt)), pressed=Pressed.RETIRE, data={"turn": turn.number}
    )
    reply.buttons = [*attack_report.first_aid(hurt), *_removals(results)]
    events = [
        Fighting("turn", number=turn.number),
        *(e for h in played.happenings for e in _events(h, after[h.who])),
    ]
    reply = ctx.announce(reply, brief=dotted(title, *outcomes), events=events)
    reply.then = [*wording.asides(ctx, results), tracker.show(ctx)]
    return reply


def _removals(results: Sequence[object]) -> list[Button]:
    """A spell that only has words may have put its victims out of the fight. The GM says."""
    victims = [
        f"#{touched.target.id}"
        for result in results
        if isinstance(result, CastResult)
        for touched in result.touched
        if touched.save and not (touched.saved or touched.spell.damage)
    ]
    leave = links.LeaveFight(names=", ".join(victims))
    return [Button("GM: Take out the spellbound", leave, once=True)] if victims else []


def story(ctx: Context, happenings: list[Happening], people: dict[int, Person]) -> Text:
    return lines(
        *(
            lines(
                md("*{}*", f"After {wording.seconds(at)}" if at else "At once"),
                *(_told(ctx, happening, people) for happening in together),
            )
            for at, together in groupby(happenings, key=lambda happening: happening.at)
        )
    )


def _told(ctx: Context, happening: Happening, people: dict[int, Person]) -> Text:
    person = people[happening.who]
    match happening.result:
        case AttackResult() as exchange:
            return attack_report.summary(exchange, person, people[exchange.answer.attacker.id])
        case CastResult() as cast:
            return casting.summary(ctx, cast, people)
        case Struggle() as struggle:
            return manoeuvres.struggle_line(
                struggle, person, people.get(struggle.holder.id) if struggle.holder else None
            )
        case Thwarted(refusal):
            own = isinstance(refusal, Unable) and md("{} {}", person, refusal.predicate)
            reason = own or str(refusal)
            return dotted(md("**{}** cannot go through with it", person), veiled(person, reason))
        case Beat(kind="move"):
            return md("**{}** moves {}.", person, counted(happening.declared.move, "square"))
        case _:
            return md("**{}**: {}", person, own_words(person, happening.declared.deed))


def _events(happening: Happening, person: Person) -> list[Event]:
    match happening.result:
        case AttackResult() as attack:
            return attack_report.events(attack, happening.felled)
        case CastResult() as cast:
            return casting.events(cast, happening.felled)
        case Struggle() as struggle:
            return [manoeuvres.struggle_event(struggle)]
        case Beat(kind=kind):
            return [Moved(person) if kind == "move" else Acted(person, happening.declared.deed)]
    return []
