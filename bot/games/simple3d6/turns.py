"""The stored round of a fight: whose turn it is, and what everyone has done."""

from math import inf
from typing import Any

from bot.core.call import Link
from bot.core.character import Character
from bot.core.context import Context
from bot.core.reply import Button
from bot.core.text import Text, lines, md
from bot.games.simple3d6 import Person, here
from bot.games.simple3d6.improve import award_buttons
from bot.services import clock, conditions, fights, positions, turn_order
from bot.services.table_document import TableDocument
from bot.services.waits import Wait, Waiting
from rules.clock import Clock
from rules.conditions import is_fighting, stops_acting
from rules.refusal import Refusal
from rules.sheet import Status
from rules.simple3d6.rounds import ROUND_SECONDS, Round, Turn, can_act
from rules.simple3d6.sheet import Sheet3d6


class PlayTurn(Link, to="3d6-play-turn"):
    turn: str


class TableRound(Round, TableDocument, Waiting):
    kind = "3d6-round"

    fight: int

    @property
    def moment(self) -> str:
        """Tells this turn from every other, so that an old button cannot end it."""
        return f"{self.fight}.{self.number}.{self.current}"

    def waits(self, ctx: Context) -> list[Wait]:
        who = current(ctx, self)
        if who is None or awaits_defence(ctx, self) or fights.decided_notice(fights.fighters(ctx)):
            return []
        return [Wait(who, "take a turn", PlayTurn(turn=self.moment), str(self.number))]


def the_round(ctx: Context) -> TableRound:
    fights.current_fight(ctx)
    now = TableRound.here(ctx)
    if now is None:  # a button from this channel's earlier table
        raise Refusal("That is from a fight in another game. /fight show has this one's buttons.")
    return now


def current(ctx: Context, now: Round) -> Person | None:
    found = ctx.get(Character, now.current) if now.current in now.turns and now.current else None
    return here.own([found])[0] if found else None


def whose(fighter: Person | None) -> Text:
    return md("It is **{}**'s turn.", fighter) if fighter else md("Nobody has the turn.")


def as_data(ctx: Context, now: Round) -> dict[str, Any]:
    data = {"round": now.number, "order": [each.name for each in in_order(ctx, now)]}
    return data | ({"turn": who.name} if (who := current(ctx, now)) else {})


def awaits_defence(ctx: Context, now: TableRound) -> bool:
    """An attack on an outsider that was left unanswered before this fight holds nobody up."""
    theirs = (it for it in fights.pending_attacks(ctx) if it.attacker == now.current)
    return any(it.defender in now.turns or it.id > now.fight for it in theirs)


def round_with(ctx: Context, character: Person) -> TableRound | None:
    found = TableRound.here(ctx)
    return found if found and character.id in found.turns else None


def turn_of(ctx: Context, character: Person) -> Turn:
    """Outside a fight nobody counts actions, so every turn is a fresh one."""
    found = round_with(ctx, character)
    return found.turns[character.id] if found else Turn()


def keep_turn(ctx: Context, character: Person, turn: Turn) -> None:
    if (found := round_with(ctx, character)) and found.turns[character.id] != turn:
        ctx.save(found.with_turn(character.id, turn))


def out_of_turn(ctx: Context, character: Person, advice: str = "") -> list[str]:
    now = round_with(ctx, character)
    if now is None or now.current == character.id:
        return []
    other = current(ctx, now)
    turn = f"{other.name}'s turn, not {character.name}'s" if other else "nobody's turn"
    return [f"It is {turn}. {advice}".strip()]


def on_turn(ctx: Context) -> int | None:
    now = TableRound.here(ctx)
    return now.current if now else None


def targets_for(ctx: Context, fighter: Person) -> list[Person]:
    """Everyone else who is standing: foes first, and for a PC the nearest that is known of."""
    standing = (c for c in here.own(fights.fighters(ctx)) if c.sheet.status is Status.OK)

    def rank(other: Person) -> tuple[bool, bool, float]:
        known = positions.apart(ctx, fighter, other) if not fighter.is_npc else None
        return other.is_npc == fighter.is_npc, not is_fighting(other.sheet), known or inf

    return sorted((other for other in standing if other.id != fighter.id), key=rank)


def sheets(ctx: Context) -> dict[int, Sheet3d6]:
    return {each.id: each.sheet for each in here.own(fights.fighters(ctx))}


def in_order(ctx: Context, now: Round) -> list[Person]:
    people = {each.id: each for each in here.own(fights.fighters(ctx))}
    return [people[who] for who in now.order(sheets(ctx))]


def reorder(ctx: Context) -> None:
    fight = fights.current_fight(ctx)
    before = TableRound.here(ctx) or TableRound(table=fight.table, fight=fight.id)
    now = ctx.save(before.among(sheets(ctx), ctx.dice))
    if now.current not in now.turns:
        advance(ctx, now)


def finish(ctx: Context) -> list[Button]:
    """Experience: mortal combat is a learning experience, for those who live through it."""
    now = the_round(ctx)
    alive = (c for c in in_order(ctx, now) if not c.is_npc and c.sheet.status is not Status.DEAD)
    lessons = [(each.id, now.turns[each.id].skill or "Fight") for each in alive]
    ctx.delete(now)
    fought = any(turn.target for turn in now.turns.values())
    return award_buttons(lessons) if fought or fights.decided_notice(fights.fighters(ctx)) else []


def advance(ctx: Context, now: TableRound, *, by_itself: bool = False) -> Text:
    """Pass the turn to the next who can take it. Says what wore off, and who was passed over."""
    ended, news = now.current or 0, []
    while True:
        now, told = _pass_on(ctx, now)
        news.append(told)
        who = current(ctx, now)
        if who is None or can_act(who.sheet) or not any(map(can_act, sheets(ctx).values())):
            break
        if is_fighting(who.sheet):
            news.append(md("**{}** is {}, and loses the turn.", who, stops_acting(who.sheet) or ""))
    ctx.save(now.but(just_ended=ended if by_itself else None))
    return lines(*news)


def _pass_on(ctx: Context, now: TableRound) -> tuple[TableRound, Text]:
    news = [conditions.end_turn(ctx, who)] if (who := current(ctx, now)) else []
    after, passed_over = now.advanced(sheets(ctx))
    if rounds := after.number - now.number:
        turn_order.record_round(ctx, after.number)
        later = Clock().after(seconds=rounds * ROUND_SECONDS)
        news += [clock.wear_off(ctx, each, Clock(), later) for each in in_order(ctx, now)]
    for each in filter(None, (ctx.get(Character, who) for who in passed_over)):
        news += [md("**{}** spent this turn on a reaction.", each), conditions.end_turn(ctx, each)]
    return after, lines(*news)
