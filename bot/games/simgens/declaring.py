"""/fight declare, and the buttons of the turn's card that stand in for it (§5.4)."""

from abc import abstractmethod
from collections import Counter
from typing import Annotated

from pydantic import Field

from bot.core import roster
from bot.core.call import Call
from bot.core.command import Access, Command, Force, command
from bot.core.context import Context
from bot.core.options import Option
from bot.core.reply import Blank, Button, Form, Reply, Tone, menus_of
from bot.core.text import text
from bot.games.simgens import attack_options, tracker
from bot.games.simgens.board import Board, in_fight
from bot.games.simgens.here import GAME, Person, here
from bot.services import name_options
from bot.services.characters import named
from rules.refusal import Refusal
from rules.simgens.declarations import MAX_DEED, TURN_SECONDS, Declaration
from rules.simgens.defence import Defence

Fighters = Annotated[str | None, Option("Who, or several", name_options.several, bare="yourself")]


class ForFighters(Command):
    """A command for one fighter or several. A GM who names nobody is asked who."""

    who: Fighters = None
    all_npcs: bool = False

    @abstractmethod
    def apply(self, ctx: Context, board: Board, people: list[Person]) -> Reply: ...

    def run(self, ctx: Context) -> Reply:
        board = Board(ctx)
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


@command(
    "fight declare",
    game=GAME,
    access=Access.TABLE,
    examples=["/fight declare target:Mira who:Guard", '/fight declare do:"bar the door" who:Mira'],
)
class Declare(ForFighters):
    """Say what you do this turn. With no options, you stand and defend."""

    target: Annotated[str | None, Option("Who you attack", name_options.at_hand)] = None
    weapon: attack_options.WeaponName = None
    move: Annotated[int, Option("Squares to move first"), Field(ge=0, le=999)] = 0
    do: Annotated[str, Option("Anything else, in your words"), Field(max_length=MAX_DEED)] = ""
    seconds: Annotated[float, Option("How long that takes"), Field(ge=0, le=3600)] = TURN_SECONDS
    defense: Annotated[Defence | None, Option("How you meet attacks")] = None
    foes: Annotated[int | None, Option("The most you will fend off"), Field(ge=1, le=99)] = None
    range: attack_options.Range = None
    cover: attack_options.Cover = 0
    circumstances: attack_options.Flags = None
    force: Force = False

    def apply(self, ctx: Context, board: Board, people: list[Person]) -> Reply:
        return tracker.declare(ctx, [(p, self._declaration(ctx, p)) for p in people])

    def _declaration(self, ctx: Context, person: Person) -> Declaration:
        _require_shield(person, self.defense)
        declared = Declaration(
            move=self.move,
            deed=" ".join(self.do.split()),
            seconds=self.seconds,
            defence=self.defense,
            foes=self.foes,
            forced=self.force,
        )
        if self.target is None:
            if self.weapon or self.range or self.cover or self.circumstances:
                raise Refusal("Say who is attacked, with the “target” option.")
            return declared
        foe = here.target(ctx, self.target)
        if foe.id == person.id:
            raise Refusal(f"{person.name} cannot be on both sides. Name another target.")
        if not in_fight(ctx, foe):
            raise Refusal(f"{foe.name} is not in the fight. The GM adds them with /fight join.")
        arm = attack_options.read_arm(ctx, person, self.weapon, bool(self.range), self.force)
        around = attack_options.read_circumstances(
            arm, self.range, self.circumstances, cover=self.cover
        )
        return declared.but(target=foe.id, weapon=self.weapon and arm.name, circumstances=around)


def _require_shield(person: Person, defence: Defence | None) -> None:
    if defence is Defence.SHIELD and person.sheet.shield is None:
        raise Refusal(f"{person.name} has no shield in hand. Choose another defence.")


@command("fight-again", game=GAME, access=Access.TABLE, typed=False)
class Again(ForFighters):
    """Declare the same as last turn."""

    def apply(self, ctx: Context, board: Board, people: list[Person]) -> Reply:
        again = [(p, board.orders[p.id] if self.all_npcs else board.repeat(p)) for p in people]
        return tracker.declare(ctx, again)


@command("fight-stance", game=GAME, access=Access.TABLE, typed=False)
class Stance(ForFighters):
    """Choose a defence, which stands until it is changed. It is not a declaration."""

    defense: Defence

    def apply(self, ctx: Context, board: Board, people: list[Person]) -> Reply:
        for person in people:
            _require_shield(person, self.defense)
        tracker.take_stance(ctx, board, people, self.defense)
        return tracker.redrawn(ctx)


@command("fight-other", game=GAME, access=Access.TABLE, typed=False, private=True)
class SomethingElse(Command):
    """Open a form for moving, or for anything but a plain attack."""

    def run(self, ctx: Context) -> Reply:
        blanks = [
            Blank("move", "Squares to move", hint="3 fill a turn", required=False),
            Blank("do", "Something to do", hint="bar the door", required=False),
            Blank("seconds", "Seconds that it takes", hint=str(TURN_SECONDS), required=False),
            Blank("target", "Then attack, if there is time", required=False),
        ]
        if ctx.is_gm:
            blanks.insert(0, Blank("who", "Who", hint="Guard"))
        return Reply(form=Form("This turn", Call("fight declare", {}), blanks), private=True)


@command("fight-engage", game=GAME, access=Access.GM, typed=False)
class Engage(Command):
    """Set each NPC that has nothing to do on the player character with the fewest attackers."""

    def run(self, ctx: Context) -> Reply:
        board = Board(ctx)
        orders = board.orders
        party = [who for who, person in board.standing.items() if not person.is_npc]
        idle = [npc for who, npc in board.able.items() if npc.is_npc and orders[who].idle]
        if not (party and idle):
            raise Refusal("No NPC is idle." if party else "No player character is left standing.")
        attackers = Counter(declared.target for declared in orders.values())
        declarations = []
        for npc in idle:
            foe = min(party, key=attackers.__getitem__)
            attackers[foe] += 1
            declarations.append((npc, Declaration(target=foe)))
        return tracker.declare(ctx, declarations)
