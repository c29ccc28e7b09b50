"""Action Sequence: ending turns, by hand or by themselves, and turns that tactics play."""

from collections import Counter
from itertools import chain
from typing import cast

from bot.core import roster
from bot.core.character import Character
from bot.core.command import Access, Command, Force, command
from bot.core.context import Context
from bot.core.reply import Button, Pressed, Reply
from bot.core.text import NOTHING, lines, md, small
from bot.games.simple3d6 import GAME, Person, defending, here, manoeuvres, turns
from bot.games.simple3d6.attack import AttackHook, foe_seen
from bot.games.simple3d6.improve import AwardLessons, award_buttons
from bot.games.simple3d6.turns import TableRound
from bot.services import fights, positions, turn_order
from rules.conditions import PRONE, is_fighting, stops_moving
from rules.refusal import Refusal, forbid
from rules.simple3d6 import tactics
from rules.simple3d6.attack import Attack
from rules.simple3d6.rounds import can_act, is_spent
from rules.simple3d6.tactics import Step
from storage.journal import Kind

# Whoever was told “you are next” within this time is not called again, in milliseconds.
_STILL_WATCHING = 120_000


def play_on(ctx: Context, reply: Reply) -> None:
    """Play on until somebody has to decide something, and call on them. It follows any command."""
    for settled in defending.without_the_deleted(ctx):
        _append(reply, settled)
    if TableRound.here(ctx) is None:
        return
    while (more := _next_step(ctx)) is not None:
        _append(reply, more)
    now = turns.the_round(ctx)
    stored = ctx.state.get(now.kind, str(now.key))
    passed_on = stored is None or cast("TableRound", stored.document).moment != now.moment
    if turns.awaits_defence(ctx, now):
        _warn_the_next(ctx, reply, now)
    elif decided := reply.working and fights.decided_notice(fights.fighters(ctx)):
        _append(reply, Reply(md("**{}**", decided), pings=_others(ctx, None)))
    elif passed_on and not reply.live:
        call = _call(ctx, now, edited=reply.pressed is Pressed.REPLACE)
        # After a tap, the card's change is answer enough.
        if reply.text or call.pings or ctx.request.on_private_message is None:
            _append(reply, call)
    if passed_on:
        reply.data |= turns.as_data(ctx, now)


def _others(ctx: Context, character: Person | None) -> list[int]:
    return [user for user in fights.players_of(ctx, character) if user != ctx.actor.id]


def _call(ctx: Context, now: TableRound, *, edited: bool) -> Reply:
    current = turns.current(ctx, now)
    watching = edited and ctx.request.now < now.warned.get(now.current or 0, 0) + _STILL_WATCHING
    return Reply(turns.whose(current), pings=[] if watching else _others(ctx, current))


def _warn_the_next(ctx: Context, reply: Reply, now: TableRound) -> None:
    """The result will be edited into the prompt, and an edit notifies nobody."""
    prompts = [message for message in reply.messages() if message.data.get("pending")]
    after, _passed_over = now.advanced(turns.sheets(ctx))
    following = turns.current(ctx, after)
    runs_itself = following and following.is_npc and after.npcs_run == after.number
    if prompts and following and not runs_itself and _is_over(ctx, now):
        last = prompts[-1]
        if all(attack.defender != following.id for attack in fights.pending_attacks(ctx)):
            last.text = lines(last.text, small(md("{} is next.", following)))
        last.pings = [*last.pings, *_others(ctx, following)]
        ctx.save(now.but(warned={following.id: ctx.request.now}))


def _append(reply: Reply, more: Reply) -> None:
    """Results share a message. A question, or anything that is not plain and public, is apart."""
    last = reply.then[-1] if reply.then else reply
    if not (more.text or more.then):
        return
    if not (last.text or last.card or last.private or last.every_button()):
        last.data, last.gm_data = more.data | last.data, more.gm_data | last.gm_data
    elif (
        last.private or last.card or last.speech or any(m.data.get("pending") for m in (last, more))
    ):
        reply.then = [*reply.then, more]
        return
    buttons = [*last.buttons, *more.buttons]
    awards = [b.action.lessons for b in buttons if isinstance(b.action, AwardLessons)]
    others = [b for b in buttons if not isinstance(b.action, AwardLessons)]
    last.buttons = [*others, *award_buttons(list(chain(*awards)))]
    last.text, last.pings = lines(last.text, more.text), [*last.pings, *more.pings]
    last.working = list(dict.fromkeys([*last.working, *more.working]))
    reply.then = [*reply.then, *more.then]


def _next_step(ctx: Context) -> Reply | None:
    now = turns.the_round(ctx)
    everyone, current = turns.in_order(ctx, now), turns.current(ctx, now)
    if turns.awaits_defence(ctx, now) or fights.decided_notice(everyone):
        return None
    if not any(can_act(each.sheet) for each in everyone):
        return None
    if current is None or _is_over(ctx, now):
        return Reply(turns.advance(ctx, now, by_itself=True))
    return play(ctx, current) if current.is_npc and now.npcs_run == now.number else None


def _is_over(ctx: Context, now: TableRound) -> bool:
    """On a map, an unused move is worth keeping, except for someone toe to toe with a foe."""
    current = turns.current(ctx, now)
    if current is None:
        return True
    turn, free = now.turns[current.id], False
    if turn.acted and positions.place_of(ctx, current):
        gaps = (positions.apart(ctx, current, foe) for foe in _foes(ctx, current))
        free = all(gap is None or gap > 1 for gap in gaps)
    return is_spent(current.sheet, turn, may_move=free)


def _foes(ctx: Context, fighter: Person) -> list[Person]:
    everyone = here.own(fights.fighters(ctx))
    foes = (c for c in everyone if c.is_npc != fighter.is_npc and not c.offstage)
    return [foe for foe in foes if is_fighting(foe.sheet) and not foe.sheet.object_size]


def play(ctx: Context, fighter: Person) -> Reply:
    """A whole turn by `tactics`, for whoever has it."""
    told = NOTHING
    if PRONE in fighter.sheet.conditions and not stops_moving(fighter.sheet):
        told = manoeuvres.settle(ctx, fighter, force=True)
    try:
        reply = _act(ctx, here.by_id(ctx, fighter.id))
    except Refusal:
        reply = Reply()
    if not (told or reply.text):
        reply = ctx.announce(md("**{}** waits.", fighter), kind=Kind.NOTICE, who=fighter)
    reply.text = lines(told, reply.text)
    turns.keep_turn(ctx, fighter, turns.turn_of(ctx, fighter).but(acted=True, finished=True))
    return reply


def _act(ctx: Context, fighter: Person) -> Reply:
    turn, foes = turns.turn_of(ctx, fighter), {foe.id: foe for foe in _foes(ctx, fighter)}
    beset = Counter(other.target for other in turns.the_round(ctx).turns.values())
    seen = [foe_seen(ctx, fighter, foe)._replace(attackers=beset[foe.id]) for foe in foes.values()]
    known = [foe for foe in seen if foe.in_sight or foe.distance]
    if (chosen := tactics.choose_foe(known, turn)) is None:
        return Reply()
    foe = foes[chosen.id]
    step, weapon = tactics.plan(fighter.sheet, turn, chosen)
    if step is Step.READY:
        return manoeuvres.make_ready(ctx, fighter, weapon.name)
    circumstances = "aim" if step is Step.AIM else ""
    if step in (Step.CLOSE, Step.CHARGE, Step.ADVANCE):
        fighter, told, ran = manoeuvres.close_in(ctx, fighter, foe, weapon)
        turn = turns.turn_of(ctx, fighter)
        step, weapon = tactics.plan(fighter.sheet, turn, foe_seen(ctx, fighter, foe))
        if step is not Step.ATTACK or (ran and not Attack(fighter.sheet, weapon).melee):
            return Reply(told)
        circumstances = "charge" if ran else ""
    attack = AttackHook(target=foe.ref, weapon=weapon.name, circumstances=circumstances)
    return attack.attack(ctx, fighter)


@command("fight next", game=GAME, access=Access.TABLE, examples=["/fight next"])
class NextTurn(Command):
    """End the turn, and call on whoever is next."""

    force: Force = False
    ending: str = ""  # the turn that a button meant
    on_card: bool = False  # unused, but buttons posted by an earlier release pass it

    def run(self, ctx: Context) -> Reply:
        now = turns.the_round(ctx)
        turn_order.require_current(self.ending, now.moment)
        current, reply = turns.current(ctx, now), Reply()
        if self._comes_late(ctx, now, current):
            ctx.save(now.but(just_ended=None))
            reply.text = small("The last turn had ended by itself.")
            if ctx.is_gm:
                reply.buttons = [Button("End this one too", NextTurn(ending=now.moment), once=True)]
        elif not ctx.is_gm and not (current and roster.controls(ctx, current)):
            raise Refusal("Only the GM, or the player whose turn it is, can end the turn.")
        else:
            if turns.awaits_defence(ctx, now):
                forbid(["This turn's attack has yet to be answered."], self.force)
            reply.text = turns.advance(ctx, now)
        after = turns.the_round(ctx)
        whose = turns.whose(turns.current(ctx, after))
        ctx.record(lines(reply.text, whose), kind=Kind.NOTICE)
        if after.moment == now.moment:  # otherwise `play_on` calls on them
            reply.text, reply.data = lines(whose, reply.text), turns.as_data(ctx, after)
        return reply

    def _comes_late(self, ctx: Context, now: TableRound, current: Person | None) -> bool:
        """Done out of habit, after a turn that ended by itself, it must not cost the next one."""
        if (self.ending and ctx.is_gm) or self.force or now.just_ended is None:
            return False
        last = ctx.get(Character, now.just_ended)
        passing = current is not None and current.owner == ctx.actor.id
        return not passing and (ctx.is_gm or (last is not None and roster.controls(ctx, last)))


@command("fight npcs", game=GAME, access=Access.GM, examples=["/fight npcs"])
class RunNpcs(Command):
    """Let the NPCs take their own turns for the rest of this round."""

    def run(self, ctx: Context) -> Reply:
        now = turns.the_round(ctx)
        if decided := fights.decided_notice(fights.fighters(ctx)):
            raise Refusal(f"{decided} End the fight, or bring someone in with /fight join.")
        ctx.save(now.but(npcs_run=now.number))
        news = small("The NPCs take their own turns this round.")
        ctx.record(news, kind=Kind.NOTICE)
        current = turns.current(ctx, now)
        at_once = current and current.is_npc and can_act(current.sheet)
        at_once = at_once and not turns.awaits_defence(ctx, now)
        return Reply() if at_once else Reply(news, private=True)


@command("3d6-play-turn", access=Access.GM, typed=False)
class PlayTurn(Command):
    """Take one turn by tactics, for someone whose player is away."""

    turn: str

    def run(self, ctx: Context) -> Reply:
        now = turns.the_round(ctx)
        current = turns.current(ctx, now)
        if self.turn != now.moment or current is None or turns.awaits_defence(ctx, now):
            raise Refusal("That turn is over already.")
        return play(ctx, current)
