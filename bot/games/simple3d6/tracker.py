"""The fight's card, and passing the turn on. The card shows the order, and never the Speeds."""

from collections.abc import Sequence

from bot.core import roster
from bot.core.audience import hidden
from bot.core.call import Call
from bot.core.command import Access, Command, Force, command
from bot.core.context import Context
from bot.core.reply import Button, Card, Menu, Pressed, Reply, Tone, menus_of
from bot.core.text import Text, bold, dotted, lines, md
from bot.games.simple3d6 import turns
from bot.games.simple3d6.lookup import GAME, Person
from bot.games.simple3d6.turns import Round
from bot.services import fights
from bot.services.fights import Fight
from bot.services.health import health
from rules.refusal import Refusal
from rules.sheet import Status
from rules.simple3d6 import hands, magic
from rules.simple3d6.attack import Attack
from rules.simple3d6.checks import forbid
from rules.simple3d6.rounds import Gait
from rules.simple3d6.scores import Trait
from storage.journal import Kind

MOVING = {
    Gait.STAND: "",
    Gait.WALK: "moving",
    Gait.RUN: "running",
    Gait.FLY: "flying",
    Gait.FLY_HARD: "flying hard",
}


def tracker(ctx: Context, _fight: Fight | None = None) -> Reply:
    now = _round(ctx)
    order = turns.in_order(ctx, now)
    decided = "One side has nobody left standing." if _decided(order) else None
    body = lines(*(_line(now, character) for character in order), decided)
    card = Card(f"Round {now.number}", body, tone=Tone.MAIN)
    reply = Reply(card=card, data={"round": now.number, "order": [c.name for c in order]})
    reply.buttons = [_end_turn(now, on_card=True)]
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
            Button(f"Ready {weapon}", Call("fight ready", {"weapon": weapon, "who": current.ref}))
            for weapon in list(now.turns[current.id].unready)[:1]
        ]
        if magic.known(current.sheet) and not hidden(current):
            reply.buttons.insert(0, Button("Magic", Call("magic list", {"who": current.ref})))
    reply.buttons.append(Button("GM: End fight", Call("fight end", {}), Tone.BAD))
    return reply


def turn_buttons(ctx: Context, character: Person) -> list[Button]:
    """What someone whose turn it is may want next, for the foot of a result."""
    now = turns.round_with(ctx, character)
    return [_end_turn(now, on_card=False)] if now and now.current == character.id else []


def _round(ctx: Context) -> Round:
    fights.current_fight(ctx)
    now = turns.round_here(ctx)
    assert now is not None  # it is made with the fight
    return now


def _decided(order: Sequence[Person]) -> bool:
    standing = {c.is_npc for c in order if c.sheet.status is Status.OK}
    return standing < {c.is_npc for c in order}


def _players(ctx: Context, character: Person) -> Sequence[int]:
    return [character.owner] if character.owner else ctx.open_table().gms


def _end_turn(now: Round, *, on_card: bool) -> Button:
    return Button("End turn", NextTurn(ending=now.moment, on_card=on_card), Tone.MAIN)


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
        for other in fights.fighters(ctx, fights.current_fight(ctx))
        if other.id != current.id and other.sheet.status is Status.OK
    ]
    others.sort(key=lambda other: other.is_npc == current.is_npc)
    strikes = [
        Button(other.name, Call("3d6-strike", {"who": current.ref, "target": other.ref}))
        for other in others
    ]
    foes = [other for other in others if other.is_npc != current.is_npc]
    if sum(Attack(current.sheet, weapon).melee for weapon in hands.held(current.sheet)) > 1:
        strikes += [
            _attack(f"Both weapons on {foe.name}", current, foe, "two weapons") for foe in foes
        ]
    flies = Trait.WINGS in current.sheet.traits and not hidden(current)
    moves = [
        Button(
            gait.capitalize(),
            Call("fight move", {"how": gait.value, "who": current.ref}),
            note="Takes the action too" if gait.takes_action else "",
        )
        for gait in Gait
        if gait is not Gait.STAND and (flies or not gait.airborne)
    ]
    if Attack(current.sheet, hands.usable(current.sheet)[0]).melee:
        moves += [_attack(f"Charge {foe.name}", current, foe, "charge") for foe in foes]
    return [*menus_of("Attack", strikes, most=2), *menus_of("Move", moves, most=1)]


def _attack(label: str, attacker: Person, target: Person, circumstances: str) -> Button:
    options = {"who": attacker.ref, "target": target.ref, "circumstances": circumstances}
    return Button(label, Call("attack", options))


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
        after, news = turns.advance(ctx, now)
        ctx.save(after)
        reply = tracker(ctx)
        reply.text = lines(*news, reply.text)
        new_round = md("Round {}.", after.number) if after.number > now.number else None
        ctx.record(lines(new_round, reply.text), kind=Kind.NOTICE)
        if self.on_card:
            # Discord notifies nobody of an edit, so a ping needs a new message.
            reply.pressed = Pressed.RETIRE if reply.pings else Pressed.REPLACE
        return reply
