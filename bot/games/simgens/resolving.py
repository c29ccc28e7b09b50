"""Playing a turn once nothing is left to do: ask the defenders who have a choice, then roll."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

from bot.core import roster
from bot.core.command import Access, Command, Force, command
from bot.core.context import Context
from bot.core.events import Fighting
from bot.core.options import Option
from bot.core.reply import Button, Pressed, Reply, Tone
from bot.core.text import Text, bold, lines, md, names_of, small
from bot.games.simgens import GAME, Person, attack_report, here, tracker, wording
from bot.games.simgens.ground import TableGround
from bot.games.simgens.turn_report import TurnReport
from bot.games.simgens.turns import Turns, board_here, save_turn
from bot.services import links, maps
from bot.services.fights import decided_notice, fight_here, players_of
from bot.services.results import health_of_each
from rules.conditions import SPELLBOUND
from rules.names import listed
from rules.refusal import Impossible, Refusal
from rules.simgens.board import Board
from rules.simgens.defence import Defence
from rules.simgens.magic import CastResult
from rules.simgens.melee import play_turn
from storage.journal import Kind


def proceed(ctx: Context, *, split: bool = False) -> Reply | None:
    """Play the turn, or ask its defenders, if the GM is done and everyone has declared."""
    board = board_here(ctx)
    if board.waiting or not board.turn.called:
        return None
    split = split or board.turn.split
    return _ask_defenders(ctx, board, split) if board.unanswered else _play(ctx, board, split)


def play_on(ctx: Context, reply: Reply) -> None:
    """Any command may leave nothing to wait for, as when the last to declare is put to sleep."""
    turns = Turns.here(ctx)
    if turns and turns.turn.called and fight_here(ctx):
        board = board_here(ctx)
        if not (board.waiting or board.unanswered or decided_notice(board.people.values())):
            played = _play(ctx, board, board.turn.split)
            reply.then = [*reply.then, replace(played, then=()), *played.then]


def take_stance(ctx: Context, people: list[Person], defence: Defence) -> Text:
    turn = board_here(ctx).turn
    save_turn(ctx, turn.but(stances=turn.stances | {person.id: defence for person in people}))
    chosen = md("{} will defend: {}", names_of(people), attack_report.DEFENCES[defence].lower())
    ctx.record(chosen, kind=Kind.NOTICE, who=people[0] if len(people) == 1 else None)
    return chosen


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
        save_turn(ctx, board.turn.but(called=True, split=self.split))
        return proceed(ctx, split=self.split) or Reply()


@command("fight-answer", game=GAME, access=Access.TABLE, typed=False)
class Answer(Command):
    """Choose a defence against this turn's attacks. The last to choose rolls the turn."""

    defense: Defence
    turn: int
    split: bool
    who: str | None = None

    def run(self, ctx: Context) -> Reply:
        board = board_here(ctx)
        if self.turn != board.turn.number or not board.turn.called:
            raise Refusal("The turn has moved on since that was asked. /fight show posts its card.")
        mine = [threat for threat in board.unanswered if roster.controls(ctx, threat.defender)]
        mine = [threat for threat in mine if self.who in (None, threat.defender.ref)]
        if not mine:
            raise Refusal("No attack is waiting for your answer.")
        threat = next((threat for threat in mine if self.defense in threat.choices), mine[0])
        if self.defense not in threat.choices:
            choices = listed(threat.choices, "or")
            raise Refusal(f"That is not open to {threat.defender.name}. Choose {choices}.")
        take_stance(ctx, [threat.defender], self.defense)
        return replace(proceed(ctx, split=self.split) or tracker.show(ctx), pressed=Pressed.REPLACE)


def _ask_defenders(ctx: Context, board: Board[Person], split: bool) -> Reply:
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
        pings=[user for it in board.unanswered for user in players_of(ctx, it.defender)],
        data={"turn": number, "pending": True},
    )


def _play(ctx: Context, board: Board[Person], split: bool) -> Reply:
    turn, before, ground = board.turn.but(declared=board.orders), board.people, TableGround(ctx)
    rules = board.content, board.switches
    played = play_turn(turn, before.values(), *rules, ctx.dice, split=split, ground=ground)
    after = {who: here.store(ctx, p, played.sheets[who]) for who, p in before.items()}
    save_turn(ctx, played.following)

    title, results = bold(f"Turn {turn.number}"), [each.result for each in played.happenings]
    report = TurnReport(played.happenings, after, ground)
    hurt = [p for who, p in after.items() if p.sheet.wounds != before[who].sheet.wounds]
    news = wording.condition_news(before.values(), after)
    busy = [after[who] for who in played.following.declared]
    rest = lines(news.text, md("Not done yet: {}", names_of(busy)) if busy else None)
    brief = lines(report.in_brief(), rest)
    brief = lines(title, brief if brief.shown else "Nothing happens.")
    ctx.record(
        lines(title, report.in_full(ctx), rest, health_of_each(hurt)),
        brief=brief,
        data={"turn": turn.number},
        events=[Fighting("turn", number=turn.number), *report.events(), *news.events],
    )
    if ground.moves or turn.walked:
        maps.record(ctx)
    card = tracker.show(ctx)
    pings, card.pings = card.pings, ()
    return Reply(
        brief,
        buttons=[*attack_report.first_aid(hurt), *_rulings(results)],
        pings=pings,
        pressed=Pressed.RETIRE,
        then=[*wording.asides(ctx, results), card],
        data={"turn": turn.number},
        working=[ctx.request.id] if results else (),
    )


def _rulings(results: Sequence[object]) -> list[Button]:
    """A spell that only has words may have put its victims out of the fight. The GM says."""
    victims = [
        f"#{touched.target.id}"
        for result in results
        if isinstance(result, CastResult)
        for touched in result.touched
        if touched.save and not (touched.saved or touched.spell.damage or touched.causes)
    ]
    bind = links.AddCondition(what=SPELLBOUND, who=", ".join(victims))
    return [Button("GM: They are spellbound", bind, once=True)] if victims else []
