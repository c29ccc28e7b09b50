"""The turn's card, which shows what everyone has declared, and declaring (§5.4)."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from bot.core import roster
from bot.core.audience import veiled
from bot.core.call import Link
from bot.core.command import Access, Command, Force, command
from bot.core.context import Context
from bot.core.options import Option
from bot.core.reply import Blank, Button, Card, Form, Menu, Pressed, Reply, Section, Tone, menus_of
from bot.core.text import Text, bold, counted, dotted, join, lines, md, names_of, own_words, text
from bot.games.simgens import GAME, Person, attack_options, attack_report, here, wording
from bot.games.simgens.turns import board_here, save_turn
from bot.games.simgens.wording import holder_of
from bot.services import links, name_options
from bot.services.characters import named
from bot.services.fights import decided_notice, in_fight
from bot.services.results import health
from rules.refusal import Refusal
from rules.simgens.arms import weapon_in_hand
from rules.simgens.board import Board
from rules.simgens.declarations import MAX_DEED, TURN_SECONDS, Declaration, turns_for
from rules.simgens.defence import Defence, require_shield
from rules.simgens.magic import castable
from storage.journal import Kind

_STANCES = {
    Defence.DUEL: "Weapon against weapon; strike if you win",
    Defence.PARRY: "Weapon against weapon; do no harm",
    Defence.EVADE: "With Coordination",
    Defence.SHIELD: "With the Shield skill",
}
Fighters = Annotated[str | None, Option("Who, or several", name_options.several, bare="yourself")]


class Resolve(Link, to="fight resolve"):
    turn: int


class Escape(Link, to="fight escape"):
    pass


def declare(ctx: Context, declarations: Sequence[tuple[Person, Declaration]]) -> Reply:
    """Store declarations, and answer with the card as it now stands."""
    board = board_here(ctx)
    turn, people = board.declaring(declarations), [person for person, _ in declarations]
    save_turn(ctx, turn)
    said = [md("**{}** declares: {}", p, _intention(board, p, turn.declared[p.id])) for p in people]
    ctx.record(lines(*said), kind=Kind.NOTICE, who=people[0] if len(people) == 1 else None)
    return redrawn(ctx)


def take_stance(
    ctx: Context,
    board: Board[Person],
    people: list[Person],
    defence: Defence,
    *,
    called: bool = False,
) -> None:
    stances = board.turn.stances | {person.id: defence for person in people}
    save_turn(ctx, board.turn.but(stances=stances), called=called)
    chosen = md("{} will defend: {}", names_of(people), attack_report.DEFENCES[defence].lower())
    ctx.record(chosen, kind=Kind.NOTICE, who=people[0] if len(people) == 1 else None)


def redrawn(ctx: Context) -> Reply:
    return replace(show(ctx), pressed=Pressed.REPLACE, pings=())


def _intention(board: Board[Person], person: Person, declared: Declaration) -> Text:
    def name(who: int) -> Text:
        return text(board.people.get(who) or "someone who has left")

    victims = join(", ", map(name, declared.affects))
    weapon = declared.weapon or _weapon_of_several(person, declared)
    manner = [weapon and f"with {weapon}", *attack_report.notes(declared.circumstances)]
    parts = (
        declared.escape and "break free",
        declared.move and f"move {counted(declared.move, 'square')}",
        declared.deed
        and md("{} ({})", own_words(person, declared.deed), wording.seconds(declared.seconds)),
        declared.spell and join(" on ", [f"cast {declared.spell}", victims]),
        declared.target and join(", ", [md("attack {}", name(declared.target)), *manner]),
    )
    doing = join(", then ", [part for part in parts if part]) or text("stand and defend")
    return dotted(doing, _duration(board, person, declared))


def _weapon_of_several(person: Person, declared: Declaration) -> str | None:
    """A player who carries several may not have the one in hand that they think."""
    if person.is_npc or sum(bool(item.weapon) for item in person.sheet.items) < 2:
        return None
    melee = False if declared.circumstances.distance else None
    return weapon_in_hand(person.sheet, melee=melee).name


def _duration(board: Board[Person], person: Person, declared: Declaration) -> Text | None:
    try:
        beats = board.beats(person, declared)
    except Refusal as refusal:
        return veiled(person, str(refusal))
    if not beats or beats[-1].at <= TURN_SECONDS:
        return None
    return md("turn {} of {}", declared.turns_spent + 1, turns_for(beats[-1].at))


def show(ctx: Context) -> Reply:
    board = board_here(ctx)
    waiting, number = board.waiting, board.turn.number
    sides = [
        Section(
            title, lines(*(_line(ctx, board, p) for p in board.people.values() if p.is_npc == npcs))
        )
        for title, npcs in (("Players", False), ("NPCs", True))
    ]
    decided = decided_notice(board.people.values())
    body = md("Yet to declare: {}", names_of(waiting)) if waiting else text("All have declared.")
    body = text(decided) if decided else body
    footer = "Everyone acts at once when the GM resolves the turn."
    return Reply(
        card=Card(f"Turn {number}", body, [side for side in sides if side.body], footer, Tone.MAIN),
        menus=_menus(board),
        buttons=_buttons(board, decided=bool(decided)),
        pings=[person.owner for person in waiting if person.owner and not decided],
        data={"turn": number, "waiting": [person.name for person in waiting]},
    )


def _line(ctx: Context, board: Board[Person], person: Person) -> Text:
    doing: Text | str | None = "surprised" if person.id in board.turn.surprised else None
    declared = board.orders.get(person.id)
    if declared and (declared.forced or person.id in board.standing):
        doing = _intention(board, person, declared)
    mark = "⏳ " if person.id in board.able and doing is None else ""
    held = md("held by {}", holder_of(ctx, person) or "someone") if person.sheet.held_by else None
    stance = board.turn.stances.get(person.id) if person.id in board.standing else None
    name = md("{}{}", mark, bold(person))
    return dotted(name, health(person, bar=False), held, doing, stance and f"defence: {stance}")


def _menus(board: Board[Person]) -> list[Menu]:
    standing = sorted(board.standing.values(), key=lambda person: not person.is_npc)
    targets = [Button(f"Attack {p.name}", Declare(target=p.ref)) for p in standing]
    stances = [
        Button(f"Defend: {defence}", Stance(defense=defence), note=note)
        for defence, note in _STANCES.items()
    ]
    return [*menus_of("Attack", targets, most=2), Menu("Choose how you defend", stances)]


def _buttons(board: Board[Person], *, decided: bool) -> list[Button]:
    """Only those that someone has a use for."""
    players = [person.sheet for person in board.able.values() if not person.is_npc]
    resolve, ready = Resolve(turn=board.turn.number), not (board.waiting or decided)
    offers = (
        (board.turn.previous, Button("Same again", Again())),
        (True, Button("Stand and defend", Declare())),
        (any(map(castable, players)), Button("Magic", links.ListMagic())),
        (any(sheet.held_by for sheet in players), Button("Break free", Escape())),
        (True, Button("Something else", SomethingElse())),
        (board.idle_npcs and not decided, Button("GM: Send in NPCs", Engage())),
        (True, Button("GM: Resolve", resolve, Tone.MAIN if ready else Tone.PLAIN)),
        (True, Button("GM: End fight", links.EndFight(), Tone.BAD)),
    )
    return [button for useful, button in offers if useful]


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

    def apply(self, ctx: Context, board: Board[Person], people: list[Person]) -> Reply:
        return declare(ctx, [(p, self._declaration(ctx, p)) for p in people])

    def _declaration(self, ctx: Context, person: Person) -> Declaration:
        require_shield(person, self.defense)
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
        foe = here.opponent(ctx, person, self.target)
        if not in_fight(ctx, foe):
            raise Refusal(f"{foe.name} is not in the fight. The GM adds them with /fight join.")
        arm, around = attack_options.read_attack(
            ctx, person, self.weapon, self.range, self.circumstances, self.force, cover=self.cover
        )
        return declared.but(target=foe.id, weapon=self.weapon and arm.name, circumstances=around)


@command("fight-again", game=GAME, access=Access.TABLE, typed=False)
class Again(ForFighters):
    """Declare the same as last turn."""

    def apply(self, ctx: Context, board: Board[Person], people: list[Person]) -> Reply:
        again = [(p, board.orders[p.id] if self.all_npcs else board.repeat(p)) for p in people]
        return declare(ctx, again)


@command("fight-stance", game=GAME, access=Access.TABLE, typed=False)
class Stance(ForFighters):
    """Choose a defence, which stands until it is changed. It is not a declaration."""

    defense: Defence

    def apply(self, ctx: Context, board: Board[Person], people: list[Person]) -> Reply:
        for person in people:
            require_shield(person, self.defense)
        take_stance(ctx, board, people, self.defense)
        return redrawn(ctx)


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
        return Reply(form=Form("This turn", Declare(), blanks), private=True)


@command("fight-engage", game=GAME, access=Access.GM, typed=False)
class Engage(Command):
    """Set each NPC that has nothing to do on the player character with the fewest attackers."""

    def run(self, ctx: Context) -> Reply:
        return declare(ctx, board_here(ctx).sent_in())
