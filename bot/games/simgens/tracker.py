"""The turn's card: what everyone has declared, and the taps that declare (§5.4)."""

from bot.core.audience import veiled
from bot.core.call import Link
from bot.core.context import Context
from bot.core.reply import MENU_LENGTH, Button, Menu, Reply, Tone, menus_of
from bot.core.text import NOTHING, Text, counted, dotted, join, md, names_of, own_words, text
from bot.games.simgens import Person, attack_report, wording
from bot.games.simgens.turns import Resolve, board_here
from bot.services import links, maps, positions
from bot.services.fight_card import Line, layout
from bot.services.fights import decided_notice, players_of
from rules.conditions import PRONE
from rules.refusal import Refusal
from rules.simgens.arms import weapon_in_hand
from rules.simgens.board import Board
from rules.simgens.conditions import AIM_BONUS, USUAL_COVER, Manoeuvre
from rules.simgens.declarations import TURN_SECONDS, Declaration, turns_for
from rules.simgens.defence import Defence
from rules.simgens.magic import castable

_STANCES = {
    Defence.DUEL: "Weapon against weapon; strike if you win",
    Defence.PARRY: "Weapon against weapon; do no harm",
    Defence.EVADE: "With Coordination",
    Defence.SHIELD: "With the Shield skill",
}
_MANOEUVRES: dict[Manoeuvre, str] = {
    "take cover": f"Cover {USUAL_COVER} from missiles, until you move",
    "aim": f"House rule: +{AIM_BONUS} to your next shot",
    "drop prone": "House rule: harder to shoot, easier to strike",
    "get up": "",
    "surrender": "",
}


class Declare(Link, to="fight declare"):
    target: str | None = None
    action: Manoeuvre | None = None
    towards: str | None = None
    away_from: str | None = None


class Stance(Link, to="fight-stance"):
    defense: Defence


class Again(Link, to="fight-again"):
    pass


class SomethingElse(Link, to="fight-other"):
    pass


class RunNpcs(Link, to="fight-engage"):
    pass


class Escape(Link, to="fight escape"):
    who: str | None = None


def intention(board: Board[Person], person: Person, declared: Declaration) -> Text:
    """What a declaration comes to as things stand."""
    try:
        plan = board.plan(person, declared)
    except Refusal as refusal:
        return dotted(_doing(board, person, declared), veiled(person, str(refusal)))
    doing = _doing(board, person, plan.declared)
    if not plan.beats or (plan.beats[-1].at <= TURN_SECONDS and not declared.turns_spent):
        return doing
    turn, more = declared.turns_spent + 1, turns_for(plan.beats[-1].at) - 1
    return dotted(doing, md("turn {} of {}", turn, turn + more))


def _doing(board: Board[Person], person: Person, declared: Declaration) -> Text:
    def name(who: int) -> Text:
        return text(board.people.get(who) or "someone who has left")

    victims = join(", ", [declared.spot, *map(name, declared.affects)])
    weapon = declared.weapon or _weapon_of_several(person, declared)
    claims = attack_report.notes(declared.circumstances.but(distance=None))  # the card has ranges
    manner = [weapon and f"with {weapon}", *claims]
    going = text(f"move {counted(declared.move, 'square')}")
    if declared.towards:
        going = md("{} {}", "run from" if declared.away else "close on", name(declared.towards))
    taking = declared.seconds and f"({wording.seconds(declared.seconds)})"
    rising = declared.manoeuvre == "get up"
    parts = (
        declared.escape and "break free",
        rising and "get up",
        declared.move and going,
        not rising and declared.manoeuvre,
        declared.deed and join(" ", [own_words(person, declared.deed), taking or None]),
        declared.spell and join(" on ", [f"cast {declared.spell}", victims]),
        declared.target and join(", ", [md("attack {}", name(declared.target)), *manner]),
    )
    idle = "has moved" if declared.walked else "stand and defend"
    return join(", then ", [part for part in parts if part]) or text(idle)


def _weapon_of_several(person: Person, declared: Declaration) -> str | None:
    """A player who carries several, or has put one away, may not hold what they think."""
    arms = [item for item in person.sheet.items if item.weapon]
    if person.is_npc or not (arms[1:] or (arms and not arms[0].ready)):
        return None
    melee = False if declared.circumstances.distance else None
    return weapon_in_hand(person.sheet, melee=melee).name


def show(ctx: Context, change: Text = NOTHING) -> Reply:
    board = board_here(ctx)
    turn, waiting = board.turn, board.waiting
    decided = decided_notice(board.people.values())
    defenders = [threat.defender for threat in board.unanswered] if turn.called else []
    awaited = [] if decided else waiting or defenders
    gm = "the GM" if not awaited or _npcs_await_gm(board) else None
    sides = sorted(board.people.values(), key=lambda person: person.is_npc)
    card = layout(
        ctx,
        f"Turn {turn.number}",
        [_line(ctx, board, person) for person in sides],
        heading=NOTHING if decided else md("Waiting for {}", join(", ", [names_of(awaited), gm])),
        menus=_menus(ctx, board),
        buttons=_buttons(board, decided=bool(decided)),
        pings=[user for person in awaited for user in players_of(ctx, person)],
        data={"turn": turn.number, "waiting": [person.name for person in waiting]},
    )
    card.live = card.live and card.live._replace(change=change)
    return card


def _npcs_await_gm(board: Board[Person]) -> bool:
    return bool(board.unordered_npcs) and not (board.turn.called or board.switches.npcs_act)


def _line(ctx: Context, board: Board[Person], person: Person) -> Line:
    doing: Text | str | None = "surprised" if person.id in board.turn.surprised else None
    if declared := board.orders.get(person.id):
        unbidden = declared.idle and person.id not in board.turn.declared
        doing = NOTHING if unbidden else intention(board, person, declared)
    holder = wording.holder_of(ctx, person)
    stance = board.turn.stances.get(person.id) if person.id in board.standing else None
    notes = holder and md("in {}'s grip", holder), doing, stance and f"defence: {stance}"
    return Line(person, "⏳" if person.id in board.able and doing is None else "•", notes)


def _menus(ctx: Context, board: Board[Person]) -> list[Menu]:
    standing = sorted(board.standing.values(), key=lambda person: not person.is_npc)
    targets = [Button(f"Attack {p.name}", Declare(target=p.ref)) for p in standing]
    attacks = menus_of("Attack", targets, most=2)
    other = Menu("Other actions, and defences", _other_actions(board))
    return [*attacks[:1], other, *menus_of("Move", _moves(ctx, standing), most=1), *attacks[1:]]


def _other_actions(board: Board[Person]) -> list[Button]:
    """Only those that someone has a use for."""
    sheets = [person.sheet for person in board.able.values()]
    players = [person.sheet for person in board.able.values() if not person.is_npc]
    useful = {
        "aim": any(weapon_in_hand(sheet).figures.range for sheet in sheets),
        "get up": any(PRONE in sheet.conditions for sheet in sheets),
    }
    return [
        Button("Stand and defend", Declare()),
        *([Button("Magic", links.ListMagic())] if any(map(castable, players)) else []),
        *([Button("Break free", Escape())] if any(sheet.held for sheet in players) else []),
        *(
            Button(action.capitalize(), Declare(action=action), note=note)
            for action, note in _MANOEUVRES.items()
            if useful.get(action, True)
        ),
        Button("Something else", SomethingElse(), note="In your own words"),
        *(Button(f"Defend: {it}", Stance(defense=it), note=note) for it, note in _STANCES.items()),
    ]


def _moves(ctx: Context, standing: list[Person]) -> list[Button]:
    """By whoever taps, towards or away from anyone whose place is known."""

    def placed(person: Person) -> bool:
        gaps = positions.ranges(ctx).get(person.id, {})
        apart = any(gaps.get(other.id, 1) != 1 for other in standing)
        return apart or bool(positions.place_of(ctx, person))

    known = [
        person for person in standing if placed(person) and not positions.is_hidden(ctx, person)
    ]
    moves = [Button("To a square…", maps.AskSquare())] if positions.Map.here(ctx) else []
    for person in known[: MENU_LENGTH // 2]:
        moves.append(Button(f"Towards {person.name}", Declare(towards=person.ref)))
        moves.append(Button(f"Away from {person.name}", Declare(away_from=person.ref)))
    return moves


def _buttons(board: Board[Person], *, decided: bool) -> list[Button]:
    unrun = _npcs_await_gm(board) and not decided
    ready = not (board.waiting or decided or unrun)
    resolve = Resolve(turn=board.turn.number)
    offers = (
        (board.turn.previous, Button("Same again", Again())),
        (unrun, Button("GM: Run NPCs", RunNpcs(), Tone.MAIN)),
        (True, Button("GM: Resolve", resolve, Tone.MAIN if ready else Tone.PLAIN)),
    )
    return [button for useful, button in offers if useful]
