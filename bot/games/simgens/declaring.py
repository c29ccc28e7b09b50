"""Saying what a fighter does this turn (§5.4)."""

import re
from abc import abstractmethod
from collections.abc import Sequence
from typing import Annotated, get_args

from pydantic import Field

from bot.core import roster
from bot.core.call import Action
from bot.core.command import Access, Command, Force, command
from bot.core.completion import loses_a_word
from bot.core.context import Context
from bot.core.events import Entered
from bot.core.invocation import run_now
from bot.core.options import Option
from bot.core.refusals import Ways
from bot.core.reply import Blank, Button, Form, Pressed, Reply, Tone, menus_of
from bot.core.text import NOTHING, Text, lines, md, names_of, text
from bot.games.simgens import GAME, Person, attack_options, here, tracker
from bot.games.simgens.resolving import Answer, proceed, take_stance
from bot.games.simgens.turns import board_here, save_turn
from bot.services import links, name_options
from bot.services.attack_words import is_attack
from bot.services.characters import led_by_people, named, refs
from bot.services.fights import MAX_FIGHTERS, current_fight, in_fight
from bot.services.game import table_game
from bot.services.positions import Stride
from rules.conditions import FLED
from rules.names import fold
from rules.refusal import MissingOption, Refusal, Unclear
from rules.remarks import remark
from rules.simgens import deeds
from rules.simgens.arms import Arm
from rules.simgens.board import Board
from rules.simgens.closing import closing_on
from rules.simgens.conditions import Manoeuvre, after_moving
from rules.simgens.declarations import MAX_DEED, TURN_SECONDS, Declaration, squares_left
from rules.simgens.defence import Defence, read_defence, require_shield
from storage.journal import Kind

_ATTACK = re.compile(r"(?:I )?attack ", re.IGNORECASE)
_AT_WHAT = re.compile(rf"(?:I )?({'|'.join(get_args(Manoeuvre))})s? {deeds.WHERE}", re.IGNORECASE)
_SENTENCE = re.compile(r"I |[Cc]ast |[A-Za-z]+ (?:my|the|an?|to|at) [a-z]")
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


@command(
    "fight declare",
    game=GAME,
    access=Access.TABLE,
    examples=["/fight declare target:Mira who:Guard", '/fight declare do:"bar the door" who:Mira'],
)
class Declare(ForFighters):
    """Say what you do this turn. With no options, you stand and defend."""

    target: Annotated[str | None, Option("Who you attack", name_options.foes_first)] = None
    weapon: attack_options.WeaponName = None
    move: Annotated[int, Option("Squares to move first"), Field(ge=0, le=999)] = 0
    towards: Annotated[str | None, Option("Who you move towards", name_options.at_hand)] = None
    away_from: Annotated[str | None, Option("Who you move away from", name_options.at_hand)] = None
    action: Annotated[Manoeuvre | None, Option("Aim, take cover and the like")] = None
    do: Annotated[str, Option("Anything else, in your words"), Field(max_length=MAX_DEED)] = ""
    seconds: Annotated[
        float | None,
        Option("How long that takes; the turn, or no time if you do more"),
        Field(ge=0, le=3600),
    ] = None
    defense: Annotated[Defence | None, Option("How you meet attacks")] = None
    foes: Annotated[int | None, Option("The most you will fend off"), Field(ge=1, le=99)] = None
    range: attack_options.Range = None
    cover: Annotated[
        int | None,
        Option("The target's cover; or with no target, what you take"),
        Field(ge=0, le=99),
    ] = None
    circumstances: attack_options.Flags = None
    force: Force = False

    def run(self, ctx: Context) -> Reply:
        """What is typed straight after the command lands in `who`, though it may be a deed."""
        words = self.who or ""
        if not self.target and is_attack(ctx, self.do):
            return run_now(ctx, self.but(do="", target=self.do))
        led = led_by_people(ctx, words) if ctx.is_gm else None
        who, does = led or (None, words)
        if fold(does) in deeds.STANDING and not _names_anyone(ctx, does):
            return run_now(ctx, self.but(who=who))
        if not (self.action or self.target) and (at := _AT_WHAT.fullmatch(does)):
            remark(f"Read “{does}” as “{at[1].lower()}”.")  # whoever is aimed at does not aim
            return run_now(ctx, self.but(who=who, action=at[1].lower()))
        lone = " " not in words and not deeds.is_flight(words.lower())
        if lone or self.do or self.target or _names_anyone(ctx, words):
            return super().run(ctx)
        if _ATTACK.match(words) or is_attack(ctx, words):
            return run_now(ctx, self.but(who=None, target=words))
        does = does[:MAX_DEED]
        ask = md("Nobody here is called “{}”. Is it what you do this turn?", does)
        if who:
            if is_attack(ctx, does):
                return run_now(ctx, self.but(who=who, target=does))
            ask = md("Is “{}” what {} will do this turn?", does, who)
        order = deeds.as_an_order(does)
        playable = deeds.has_a_rule(order) or name_options.foes_in(ctx, order, ctx.is_gm)
        if ctx.request.loose and (who or playable or _SENTENCE.match(does)):
            return run_now(ctx, self.but(who=who, do=does))
        deed = Button("Do that", self.but(who=who, do=does), Tone.MAIN, once=True)
        return Reply(ask, buttons=[deed], private=True, ok=False)

    def _played(self, ctx: Context, person: Person) -> Reply | None:
        """A deed is only told. One that the rules could play is played, or else asked about."""
        order = deeds.as_an_order(self.do)
        if re.match("cast (?!off )", order) and not (self.move or self.action or self.all_npcs):
            cast = links.CastSpell(spell=order[5:], target=self.target, who=self.who or person.ref)
            return run_now(ctx, cast)
        if not self.target and is_attack(ctx, order):
            return run_now(ctx, self.but(do="", target=order))
        ways: dict[str, Action] = {}
        if person.sheet.held and deeds.is_struggle(order):
            ways["Break free"] = tracker.Escape(who=person.ref)
            if order in deeds.STRUGGLING:
                return run_now(ctx, ways["Break free"])
        for called, what, whole in deeds.playable_in(order):
            option = "defense" if isinstance(what, Defence) else "action"
            if not dict(self)[option]:
                if whole:
                    return run_now(ctx, self.but(do="", **{option: what}))
                ways[called] = self.but(**{option: what})
        ways |= self._flight_and_arms(ctx, person, order)
        if ways and not deeds.is_only_speech(order):
            ask = f"“{self.do}” would only be told, with no effect. Add one?"
            raise Ways(ask, ways | {"Only tell it": self})
        return None

    def _flight_and_arms(self, ctx: Context, person: Person, order: str) -> dict[str, Action]:
        ways: dict[str, Action] = {}
        if deeds.is_flight(order):
            ways["Flee the fight"] = links.AddCondition(what=FLED, who=self.who or person.ref)
        held = (it.name for it in person.sheet.items if it.weapon and not self.weapon)
        arm = next((it for it in held if it.lower().split()[-1] in re.findall(r"\w+", order)), None)
        if self.target and arm:
            ways[f"Attack with {arm}"] = self.but(weapon=arm)
        elif arm and deeds.takes_up_arms(order):
            ways[f"Equip {arm}"] = links.Equip(item=arm, who=person.ref)
        for foe in () if self.target else name_options.foes_in(ctx, order, person.is_npc):
            ways[f"Attack {foe}"] = self.but(target=foe, weapon=arm or self.weapon)
        return ways

    def apply(self, ctx: Context, board: Board[Person], people: list[Person]) -> Reply:
        if ctx.request.loose and self.do and (played := self._played(ctx, people[0])):
            return played
        if self.target or self.do or self.action:
            ask_before_replacing(ctx, people[0], self)
        declarations = [(p, self._declaration(ctx, board, p, len(people) > 1)) for p in people]
        reply = declare(ctx, declarations)
        if self.cover and self.target and not (self.action or ctx.is_gm) and reply.live:
            meant = Declare(who=refs(people), cover=self.cover)
            note = md("That cover is your target's. Taking cover is an action of its own.")
            reply.then = [Reply(note, private=True, buttons=[Button("Take cover instead", meant)])]
        return reply

    def _declaration(
        self, ctx: Context, board: Board[Person], person: Person, seeks: bool
    ) -> Declaration:
        if self.target and (options := attack_options.in_words(ctx, dict(self), person)):
            return self.but(**options)._declaration(ctx, board, person, seeks)
        require_shield(person, self.defense)
        hides = self.action == "take cover" or bool(self.cover and not (self.target or self.action))
        busy = self.move or self.target or self.towards or self.away_from or self.action or hides
        declared = board.turn.so_far(person.id).but(
            move=self.move,
            manoeuvre="take cover" if hides else self.action,
            cover=(self.cover or 0) if hides else 0,
            deed=" ".join(self.do.split()),
            seconds=self.seconds if self.seconds is not None else 0 if busy else TURN_SECONDS,
            defence=self.defense,
            foes=self.foes,
            forced=self.force,
        )
        if not declared.deed:
            declared = declared.but(seconds=TURN_SECONDS)
        if self.towards and self.away_from:
            raise Refusal("Move towards someone or away from someone, not both.")
        if heading := self.towards or self.away_from:
            other = _fighting(ctx, person, heading)
            declared = declared.but(towards=other.id, away=bool(self.away_from))
            if not (self.move or self.target):
                declared = closing_on(person, other, declared, board.switches)
        if self.target is None:
            if self.weapon or self.range or self.circumstances:
                raise Refusal("Say who is attacked, with the “target” option.")
            return declared
        foe = _fighting(ctx, person, self.target)
        if spell := attack_options.spell_named(person, self.weapon):
            return declared.but(spell=spell, affects=(foe.id,))
        arm, around = attack_options.read_attack(
            ctx, person, self.weapon, self.range, self.circumstances, self.force
        )
        # Until it is played, a player's word for the target's cover is only a claim on the card.
        cover = None if hides else self.cover
        around = attack_options.remember(ctx, person, foe, arm, around, cover, declaring=True)
        if not self.weapon:
            ask_if_as_before(ctx, person, arm)
        weapon = self.weapon and arm.name
        return declared.but(target=foe.id, weapon=weapon, circumstances=around, seeks=seeks)


def _names_anyone(ctx: Context, typed: str) -> bool:
    """A near miss counts, as its refusal offers the name."""
    try:
        return bool(named(ctx, typed))
    except Refusal as refusal:
        names = refusal.candidates if isinstance(refusal, Unclear) else ()
        near = not all(loses_a_word(typed.lower().removeprefix("the "), name) for name in names)
        attacks = _ATTACK.match(typed) or is_attack(ctx, typed)
        return (near or "," in typed) and not attacks and typed[:2] != "I "


def _fighting(ctx: Context, person: Person, name: str) -> Person:
    other = here.opponent(ctx, person, name)
    if not in_fight(ctx, other):
        raise Refusal(f"{other.name} is not in the fight. The GM adds them with /fight join.")
    return other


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


@command("fight-other", game=GAME, access=Access.TABLE, typed=False, private=True)
class SomethingElse(Command):
    """Open a form for moving, or for anything but a plain attack."""

    def run(self, ctx: Context) -> Reply:
        blanks = [
            Blank("move", "Squares to move", hint="3 fill a turn", required=False),
            Blank("do", "Something to do", hint="bar the door", required=False),
            Blank("seconds", "Seconds that it takes", hint="3, or 0 on the move", required=False),
            Blank("target", "Then attack, if there is time", required=False),
        ]
        if ctx.is_gm:
            blanks.insert(0, Blank("who", "Who", hint="Guard"))
        return Reply(form=Form("This turn", Declare(), blanks), private=True)


@command("fight-engage", game=GAME, access=Access.GM, typed=False)
class RunNpcs(Command):
    """Send in each NPC that has nothing to do, and let the turn play once the players are ready."""

    def run(self, ctx: Context) -> Reply:
        _run_npcs(ctx)
        return proceed(ctx) or _card(ctx)


@command("fight npcs", game=GAME, access=Access.GM, examples=["/fight npcs"])
class RunNpcsByName(RunNpcs):
    """Send in each NPC that has nothing to do this turn, as the card's button does."""
