"""The turn's card: what everyone has declared, and who has yet to (§5.4)."""

from collections.abc import Sequence

from bot.core.audience import veiled
from bot.core.call import Call
from bot.core.context import Context
from bot.core.reply import Button, Card, Menu, Pressed, Reply, Section, Tone, menus_of
from bot.core.text import Text, bold, counted, dotted, join, lines, md, names_of, own_words, text
from bot.games.simgens import blows, wording
from bot.games.simgens.board import Board, save_turn
from bot.games.simgens.here import Person
from bot.services.health import health
from rules.refusal import Refusal
from rules.simgens.arms import weapon_in_hand
from rules.simgens.declarations import TURN_SECONDS, Declaration, turns_for
from rules.simgens.defence import Defence
from rules.simgens.magic import castable
from storage.journal import Kind

_STANCES = {
    Defence.DUEL: "Weapon against weapon; strike if you win",
    Defence.PARRY: "Weapon against weapon; do no harm",
    Defence.EVADE: "With Coordination",
    Defence.SHIELD: "With the Shield skill",
}


def declare(ctx: Context, declarations: Sequence[tuple[Person, Declaration]]) -> Reply:
    """Store declarations, and answer with the card as it now stands."""
    board = Board(ctx)
    turn, declared, stances, said = board.turn, dict(board.turn.declared), {}, []
    for person, declaration in declarations:
        if person.id not in board.people:
            raise Refusal(f"{person.name} is not in the fight. Use /fight join.")
        if person.id in turn.surprised:
            raise Refusal(f"{person.name} is surprised, and can do nothing this turn.")
        board.beats(person, declaration)
        earlier = declared.get(person.id) or turn.previous.get(person.id) or Declaration()
        declared[person.id] = declaration.but(defence=None).following(earlier)
        if declaration.defence:
            stances[person.id] = declaration.defence
        intention = _intention(board, person, declared[person.id])
        said.append(md("**{}** declares: {}", person, intention))
    save_turn(ctx, turn.but(declared=declared, stances=turn.stances | stances))
    speaker = declarations[0][0] if len(said) == 1 else None
    ctx.record(lines(*said), kind=Kind.NOTICE, who=speaker)
    return redrawn(ctx)


def take_stance(
    ctx: Context, board: Board, people: list[Person], defence: Defence, *, called: bool = False
) -> None:
    stances = board.turn.stances | {person.id: defence for person in people}
    save_turn(ctx, board.turn.but(stances=stances), called=called)
    chosen = md("{} will defend: {}", names_of(people), blows.DEFENCES[defence].lower())
    ctx.record(chosen, kind=Kind.NOTICE, who=people[0] if len(people) == 1 else None)


def redrawn(ctx: Context) -> Reply:
    reply = show(ctx)
    reply.pressed, reply.pings = Pressed.REPLACE, ()
    return reply


def _intention(board: Board, person: Person, declared: Declaration) -> Text:
    def name(who: int) -> Text:
        return text(board.people.get(who) or "someone who has left")

    victims = join(", ", map(name, declared.affects))
    weapon = declared.weapon or _weapon_of_several(person, declared)
    manner = [weapon and f"with {weapon}", *blows.notes(declared.circumstances)]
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
    return weapon_in_hand(
        person.sheet, melee=False if declared.circumstances.distance else None
    ).name


def _duration(board: Board, person: Person, declared: Declaration) -> Text | None:
    try:
        beats = board.beats(person, declared)
    except Refusal as refusal:
        return veiled(person, str(refusal))
    if not beats or beats[-1].at <= TURN_SECONDS:
        return None
    return md("turn {} of {}", declared.turns_spent + 1, turns_for(beats[-1].at))


def show(ctx: Context) -> Reply:
    board = Board(ctx)
    waiting, number = board.waiting, board.turn.number
    sides = [
        Section(title, lines(*(_line(board, p) for p in board.people.values() if p.is_npc == npcs)))
        for title, npcs in (("Players", False), ("NPCs", True))
    ]
    body = text("All have declared.")
    if board.decided:
        body = text("One side has nobody left standing.")
    elif waiting:
        body = md("Yet to declare: {}", names_of(waiting))
    footer = "Everyone acts at once when the GM resolves the turn."
    return Reply(
        card=Card(f"Turn {number}", body, [side for side in sides if side.body], footer, Tone.MAIN),
        menus=_menus(board),
        buttons=_buttons(board),
        pings=[person.owner for person in waiting if person.owner and not board.decided],
        data={"turn": number, "waiting": [person.name for person in waiting]},
    )


def _line(board: Board, person: Person) -> Text:
    doing: Text | str | None = "surprised" if person.id in board.turn.surprised else None
    declared = board.orders.get(person.id)
    if declared and (declared.forced or person.id in board.standing):
        doing = _intention(board, person, declared)
    mark = "⏳ " if person.id in board.able and doing is None else ""
    held = person.sheet.held_by and f"held by {person.sheet.held_by}"
    stance = board.turn.stances.get(person.id) if person.id in board.standing else None
    name = md("{}{}", mark, bold(person))
    return dotted(name, health(person, bar=False), held, doing, stance and f"defence: {stance}")


def _menus(board: Board) -> list[Menu]:
    standing = sorted(board.standing.values(), key=lambda person: not person.is_npc)
    targets = [
        Button(f"Attack {p.name}", Call("fight declare", {"target": p.ref})) for p in standing
    ]
    stances = [
        Button(f"Defend: {defence}", Call("fight-stance", {"defense": defence.value}), note=note)
        for defence, note in _STANCES.items()
    ]
    return [*menus_of("Attack", targets, most=2), Menu("Choose how you defend", stances)]


def _buttons(board: Board) -> list[Button]:
    """Only those that someone has a use for."""
    players = [person.sheet for person in board.able.values() if not person.is_npc]
    idle = any(p.is_npc and board.orders[who].idle for who, p in board.able.items())
    resolve = Call("fight resolve", {"turn": board.turn.number})
    ready = not (board.waiting or board.decided)
    offers = (
        (board.turn.previous, Button("Same again", Call("fight-again", {}))),
        (True, Button("Stand and defend", Call("fight declare", {}))),
        (any(map(castable, players)), Button("Magic", Call("magic list", {}))),
        (any(sheet.held_by for sheet in players), Button("Break free", Call("fight escape", {}))),
        (True, Button("Something else", Call("fight-other", {}))),
        (idle and not board.decided, Button("GM: Send in NPCs", Call("fight-engage", {}))),
        (True, Button("GM: Resolve", resolve, Tone.MAIN if ready else Tone.PLAIN)),
        (True, Button("GM: End fight", Call("fight end", {}), Tone.BAD)),
    )
    return [button for useful, button in offers if useful]
