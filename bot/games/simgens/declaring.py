"""Saying what a fighter does this turn (§5.4)."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Annotated

from bot.core import roster
from bot.core.call import Action
from bot.core.command import Access, Command, command
from bot.core.context import Context
from bot.core.events import Entered
from bot.core.invocation import run_now
from bot.core.options import Option
from bot.core.refusals import Ways
from bot.core.reply import Button, Pressed, Reply, Tone, menus_of
from bot.core.text import NOTHING, Text, lines, md, names_of, text
from bot.games.simgens import GAME, Person, here, tracker
from bot.games.simgens.resolving import Answer, proceed, take_stance
from bot.games.simgens.turns import board_here, save_turn
from bot.services import links, name_options
from bot.services.characters import named
from bot.services.fights import MAX_FIGHTERS, current_fight, in_fight
from bot.services.game import table_game
from bot.services.positions import Stride
from rules.refusal import MissingOption, Refusal
from rules.remarks import remark
from rules.simgens.arms import Arm
from rules.simgens.board import Board
from rules.simgens.conditions import after_moving
from rules.simgens.declarations import Declaration, squares_left
from rules.simgens.defence import Defence, read_defence, require_shield
from storage.journal import Kind

_PLANNING = 2000  # for one NPC, as bytes of the event loop's allowance
Fighters = Annotated[str | None, Option("Who, or several", name_options.several, bare="yourself")]
Declarations = Sequence[tuple[Person, Declaration]]


def declare(ctx: Context, declarations: Declarations, *, unattended: bool = False) -> Reply:
    """Store declarations. The answer is the card, or the turn if that was all that it lacked."""
    board = board_here(ctx)
    for person, new in declarations if ctx.request.loose else ():
        old = board.turn.declared.get(person.id)
        if old and (old.spell or old.target or old.deed) and old != new:
            remark(f"That replaces what {person.name} had declared.")
        if new.target and not board.plan(person, new).declared.target:
            remark(f"{person.name} is out of reach, and closes in. To shoot, name the weapon.")
    said = _note(ctx, board, declarations)
    claimed = any(declared.circumstances.claims_advantage for _, declared in declarations)
    if claimed and not ctx.is_gm:  # the GM has yet to see it
        save_turn(ctx, board_here(ctx).turn.but(called=False))
    return _carry_on(ctx, unattended=unattended) or _card(ctx, said)


def ask_if_as_before(ctx: Context, person: Person, in_hand: Arm) -> None:
    """Naming a weapon does not equip it, so an attack that names none may mean either."""
    last = board_here(ctx).turn.previous.get(person.id) if ctx.request.loose else None
    if last and last.weapon and last.weapon != in_hand.name:
        either = {name: name for name in (last.weapon, in_hand.name)}
        raise MissingOption(f"With {last.weapon} again, or {in_hand.name}?", "weapon", either)


def ask_before_replacing(ctx: Context, person: Person, order: Action) -> None:
    """While a turn waits on a defence, a new order may be meant for the next one."""
    board = board_here(ctx) if ctx.request.loose else None
    if board and board.turn.called and not board.waiting and person.id in board.turn.declared:
        ask = f"This turn has yet to be played, and {person.name} has an order for it."
        raise Ways(ask, {"Replace that order": order, "Show the fight": links.ShowFight()})


def draw_in(ctx: Context, attacker: Person, targets: Sequence[Person]) -> None:
    """Whoever a fighter attacks joins the fight, so that the blow waits for the turn."""
    joining = [each for each in targets if not in_fight(ctx, each)]
    if joining and in_fight(ctx, attacker):
        fight = current_fight(ctx)
        if len(fight.fighters) + len(joining) > MAX_FIGHTERS:
            raise Refusal(f"A fight can hold {MAX_FIGHTERS}. Make room with /fight leave.")
        ctx.save(fight.but(fighters=(*fight.fighters, *(each.id for each in joining))))
        table_game(ctx).fights.reorder(ctx)
        ctx.record(md("Joining the fight: {}.", names_of(joining)), events=[Entered(joining)])


def _note(ctx: Context, board: Board[Person], declarations: Declarations) -> Text:
    turn, people = board.declaring(declarations), [person for person, _ in declarations]
    save_turn(ctx, turn)
    intended = ((p, tracker.intention(board, p, turn.declared[p.id])) for p in people)
    if said := lines(*(md("**{}** declares: {}", *each) for each in intended)):
        ctx.record(said, kind=Kind.NOTICE, who=people[0] if len(people) == 1 else None)
    return said


def _carry_on(ctx: Context, *, unattended: bool = False) -> Reply | None:
    """The GM is done once every NPC has orders. A turn that is all typed awaits /fight resolve."""
    board, tapped = board_here(ctx), unattended or ctx.request.on_private_message is not None
    if board.disputable and (unattended or not ctx.is_gm):
        return proceed(ctx)
    if board.switches.npcs_act and not board.waiting:
        _run_npcs(ctx)
    elif tapped and not board.unordered_npcs:
        save_turn(ctx, board.turn.but(called=True))
    return proceed(ctx)


def _run_npcs(ctx: Context) -> None:
    board = board_here(ctx)
    ctx.spend(_PLANNING * len(board.unordered_npcs))
    _note(ctx, board, board.sent_in())
    save_turn(ctx, board_here(ctx).turn.but(called=True))


def _card(ctx: Context, change: Text = NOTHING) -> Reply:
    card = tracker.show(ctx, change)
    card.pings, card.pressed = (), Pressed.RETIRE
    return card


def stride(ctx: Context, person: Person) -> Stride:
    """Moving a token takes the first seconds of the turn."""
    board = board_here(ctx)

    def spend(squares: int, force: bool) -> Reply:
        save_turn(ctx, board.walking(person, squares, forced=force))
        here.store(ctx, person, after_moving(person.sheet))
        return _carry_on(ctx) or Reply()

    left = squares_left(person, board.turn.so_far(person.id), board.switches)
    return Stride(left if person.id in board.able else 0, spend)


class ForFighters(Command):
    """A command for one fighter or several. A GM who names nobody is asked who."""

    who: Fighters = None
    all_npcs: bool = False

    @abstractmethod
    def apply(self, ctx: Context, board: Board[Person], people: list[Person]) -> Reply: ...

    def run(self, ctx: Context) -> Reply:
        board = board_here(ctx)
        able = board.able.values()
        if self.all_npcs:
            ctx.require_gm("declare for the NPCs")
            people = [person for person in able if person.is_npc]
        elif self.who:
            chosen = [here.acting(ctx, person.ref) for person in named(ctx, self.who)]
            people = [person for person in chosen if person.id in board.able or len(chosen) == 1]
        elif ctx.is_gm and roster.active(ctx) is None:
            return self._ask_who(sorted(able, key=lambda person: not person.is_npc))
        else:
            people = [here.acting(ctx, None)]
        if not people:
            raise Refusal("None of them can act this turn.")
        return self.apply(ctx, board, people)

    def _ask_who(self, people: list[Person]) -> Reply:
        each = [Button(p.name, self.but(who=p.ref)) for p in people]
        return Reply(
            text("Who does that?"),
            buttons=[Button("All NPCs", self.but(all_npcs=True), Tone.MAIN)],
            menus=menus_of("One fighter", each),
            private=True,
        )


@command("fight-again", game=GAME, access=Access.TABLE, typed=False)
class Again(ForFighters):
    """Declare the same as last turn."""

    def apply(self, ctx: Context, board: Board[Person], people: list[Person]) -> Reply:
        again = [(p, board.orders[p.id] if self.all_npcs else board.repeat(p)) for p in people]
        return declare(ctx, again)


@command("fight-orders", game=GAME, access=Access.GM, typed=False)
class FollowOrders(Command):
    """Declare for a player who is not here, by standing orders."""

    who: str

    def run(self, ctx: Context) -> Reply:
        board, person = board_here(ctx), here.acting(ctx, self.who)
        return declare(ctx, [(person, board.habit(person, board.orders))], unattended=True)


@command("fight-stance", game=GAME, access=Access.TABLE, typed=False)
class Stance(ForFighters):
    """Choose a defence, which stands until it is changed. It is not a declaration."""

    defense: Defence

    def apply(self, ctx: Context, board: Board[Person], people: list[Person]) -> Reply:
        for person in people:
            require_shield(person, self.defense)
        chosen = take_stance(ctx, people, self.defense)
        return proceed(ctx) or _card(ctx, chosen)


def answer(ctx: Context, typed: str, who: str | None) -> Reply:
    """`/fight defend`: for the attacks that the turn waits on, or else for any that come."""
    board, defence = board_here(ctx), read_defence(typed)
    if board.waiting or not board.turn.called:
        return run_now(ctx, Stance(defense=defence, who=who))
    ref = roster.controlled(ctx, who).ref if who else None
    return Answer(defense=defence, turn=board.turn.number, split=False, who=ref).run(ctx)


@command("fight-engage", game=GAME, access=Access.GM, typed=False)
class RunNpcs(Command):
    """Send in each NPC that has nothing to do, and let the turn play once the players are ready."""

    def run(self, ctx: Context) -> Reply:
        _run_npcs(ctx)
        return proceed(ctx) or _card(ctx)


@command("fight npcs", game=GAME, access=Access.GM, examples=["/fight npcs"])
class RunNpcsByName(RunNpcs):
    """Send in each NPC that has nothing to do this turn, as the card's button does."""
