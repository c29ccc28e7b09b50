"""The fight's card, and passing the turn on. The card shows the order, and never the Speeds."""

from collections.abc import Sequence

from bot.core import roster
from bot.core.audience import hidden
from bot.core.command import Access, Command, Force, command
from bot.core.context import Context
from bot.core.reply import Button, Card, Menu, Pressed, Reply, Tone, menus_of
from bot.core.text import Text, bold, dotted, lines, md
from bot.games.simple3d6 import GAME, Person, here, turns
from bot.games.simple3d6.attack import AttackHook, Strike
from bot.games.simple3d6.manoeuvres import Move, Ready
from bot.games.simple3d6.turns import TableRound
from bot.services import fights, links
from bot.services.results import health
from rules.refusal import Refusal, forbid
from rules.sheet import Status
from rules.simple3d6 import hands, magic
from rules.simple3d6.attack import Attack
from rules.simple3d6.rounds import Gait, Round
from rules.simple3d6.scores import Trait
from storage.journal import Kind

MOVING = {
    Gait.STAND: "",
    Gait.WALK: "moving",
    Gait.RUN: "running",
    Gait.FLY: "flying",
    Gait.FLY_HARD: "flying hard",
}


def show(ctx: Context) -> Reply:
    now = _round(ctx)
    order = turns.in_order(ctx, now)
    body = lines(*(_line(now, character) for character in order), fights.decided_notice(order))
    card = Card(f"Round {now.number}", body, tone=Tone.MAIN)
    reply = Reply(card=card, data={"round": now.number, "order": [c.name for c in order]})
    reply.buttons = [Button("End turn", NextTurn(ending=now.moment, on_card=True), Tone.MAIN)]
    current = next((character for character in order if character.id == now.current), None)
    if current is None:
        reply.text = md("Nobody has the turn.")
    else:
        reply.text = md("It is **{}**'s turn.", current)
        reply.data["turn"] = current.name
        reply.pings = [user for user in _players(ctx, current) if user != ctx.actor.id]
    if current and current.sheet.status is Status.OK:
        reply.menus = _actions(ctx, current)
        reply.buttons[:0] = [
            Button(f"Ready {weapon}", Ready(weapon=weapon, who=current.ref))
            for weapon in list(now.turns[current.id].unready)[:1]
        ]
        if magic.known(current.sheet) and not hidden(current):
            reply.buttons.insert(0, Button("Magic", links.ListMagic(who=current.ref)))
    reply.buttons.append(Button("GM: End fight", links.EndFight(), Tone.BAD))
    return reply


def _round(ctx: Context) -> TableRound:
    fights.current_fight(ctx)
    now = TableRound.here(ctx)
    assert now is not None  # it is made with the fight
    return now


def _players(ctx: Context, character: Person) -> Sequence[int]:
    return [character.owner] if character.owner else ctx.open_table().gms


def _line(now: Round, character: Person) -> Text:
    turn = now.turns[character.id]
    mark = "▶" if character.id == now.current else "✓" if character.id in now.done else "•"
    if character.sheet.status is not Status.OK:
        return dotted(md("✕ ~~{}~~", character), health(character, bar=False))
    return dotted(
        md("{} {}", mark, bold(character)),
        health(character, bar=False),
        MOVING[turn.gait],
        "mounted" if character.sheet.mounted else None,
        "loses next turn" if turn.owes_turn else None,
        *(f"{weapon} not ready" for weapon in turn.unready),
        *(effect.name for effect in character.sheet.effects),
    )


def _actions(ctx: Context, current: Person) -> list[Menu]:
    others = [
        other
        for other in here.own(fights.fighters(ctx))
        if other.id != current.id and other.sheet.status is Status.OK
    ]
    others.sort(key=lambda other: other.is_npc == current.is_npc)
    strikes = [Button(other.name, Strike(who=current.ref, target=other.ref)) for other in others]
    foes = [other for other in others if other.is_npc != current.is_npc]
    if sum(Attack(current.sheet, weapon).melee for weapon in hands.held(current.sheet)) > 1:
        strikes += [
            _attack(f"Both weapons on {foe.name}", current, foe, "two weapons") for foe in foes
        ]
    flies = Trait.WINGS in current.sheet.traits and not hidden(current)
    moves = [
        Button(
            gait.capitalize(),
            Move(how=gait, who=current.ref),
            note="Takes the action too" if gait.takes_action else "",
        )
        for gait in Gait
        if gait is not Gait.STAND and (flies or not gait.airborne)
    ]
    if Attack(current.sheet, hands.usable(current.sheet)[0]).melee:
        moves += [_attack(f"Charge {foe.name}", current, foe, "charge") for foe in foes]
    return [*menus_of("Attack", strikes, most=2), *menus_of("Move", moves, most=1)]


def _attack(label: str, attacker: Person, target: Person, circumstances: str) -> Button:
    return Button(
        label, AttackHook(who=attacker.ref, target=target.ref, circumstances=circumstances)
    )


@command("fight next", game=GAME, access=Access.TABLE, examples=["/fight next"])
class NextTurn(Command):
    """End the turn, and call on whoever is next."""

    force: Force = False
    ending: str = ""  # the turn that a button meant
    on_card: bool = False

    def run(self, ctx: Context) -> Reply:
        now = _round(ctx)
        if self.ending not in ("", now.moment):
            raise Refusal("That turn is over already. /fight show posts the card again.")
        current = next((c for c in turns.in_order(ctx, now) if c.id == now.current), None)
        if not ctx.is_gm and not (current and roster.controls(ctx, current)):
            raise Refusal("Only the GM, or the player whose turn it is, can end the turn.")
        if any(attack.attacker == now.current for attack in fights.pending_attacks(ctx)):
            forbid(["This turn's attack has yet to be answered."], self.force)
        news = turns.advance(ctx, now)
        reply = show(ctx)
        reply.text = lines(news, reply.text)
        ctx.record(reply.text, kind=Kind.NOTICE)
        if self.on_card:
            # Discord notifies nobody of an edit, so a ping needs a new message.
            reply.pressed = Pressed.RETIRE if reply.pings else Pressed.REPLACE
        return reply
