"""Fights for any game that gives its `initiative`: the stored round, and the card."""

import re
from collections.abc import Iterable, Mapping

from bot.core.audience import veiled
from bot.core.call import Link
from bot.core.character import AnyCharacter
from bot.core.context import Context
from bot.core.events import Fighting
from bot.core.reply import Button, Reply, Tone, menus_of
from bot.core.text import Text, lines, markdown, md, names_of
from bot.services import conditions, fights, maps
from bot.services.dice_working import Plan
from bot.services.fight_card import Line, layout
from bot.services.game import FightHooks, table_game
from bot.services.table_document import TableDocument
from bot.services.waits import Wait, Waiting
from rules.conditions import stops_acting
from rules.dice.formulas import filled_in, sample
from rules.dice.tree import pools_in
from rules.names import fold
from rules.refusal import Refusal
from rules.sheet import Status
from rules.short_forms import in_either_form
from rules.turn_order import FREE, Round, formula_of
from storage.journal import Kind


class Attack(Link, to="attack"):
    target: str


class EndTurn(Link, to="fight next"):
    ending: str
    who: str | None = None


class TableRound(Round, TableDocument, Waiting):
    kind = "turn-order"

    fight: int
    formula: str  # as the fight began, and empty if nothing is rolled or looked up
    called: int | None = None  # who was last known to be on turn

    @property
    def is_rolled(self) -> bool:
        return bool(self.formula and pools_in(sample(self.formula).term))

    def on_turn(self, ctx: Context) -> list[AnyCharacter]:
        able = {each.id: each for each in _able(ctx)}
        return [able[who] for who in self.to_act(able)]

    def moment(self, ctx: Context) -> str:
        """Tells this turn from every other, so that an old button cannot end it."""
        current = [] if self.free else self.on_turn(ctx)
        return f"{self.fight}.{self.number}.{current[0].id if current else 0}"

    def waits(self, ctx: Context) -> Iterable[Wait]:
        if fights.decided_notice(fights.fighters(ctx)):
            return []
        moment = self.moment(ctx)
        return [
            Wait(each, "take a turn", EndTurn(ending=moment, who=each.ref), moment)
            for each in self.on_turn(ctx)
        ]


def _able(ctx: Context) -> list[AnyCharacter]:
    everyone = fights.fighters(ctx)
    return [c for c in everyone if c.sheet.status is Status.OK and not stops_acting(c.sheet)]


def _on_turn(ctx: Context) -> int | None:
    now = TableRound.here(ctx)
    current = now.on_turn(ctx) if now and not now.free else []
    return current[0].id if current else None


def current(ctx: Context) -> TableRound:
    fight, initiative = fights.current_fight(ctx), table_game(ctx).initiative
    assert initiative is not None
    return TableRound.here(ctx) or TableRound(
        table=fight.table,
        fight=fight.id,
        free=fold(initiative(ctx)) in FREE,
        formula=formula_of(initiative(ctx)),
    )


def _own_formula(formula: str, scores: Mapping[str, int]) -> str:
    """A sheet's own Initiative already counts whatever quickness the formula asks for."""
    if in_either_form("initiative", scores) and not re.search("init", formula, re.IGNORECASE):
        return re.sub(r"(?i)@(?:dexterity|speed)\b", "@Initiative", formula)
    return formula


def _reorder(ctx: Context) -> None:
    now = current(ctx)
    newcomers = [each for each in fights.fighters(ctx) if each.id not in now.initiative]
    places, told = dict.fromkeys([each.id for each in newcomers], 0), []
    for each in newcomers if now.formula else ():
        scores = each.sheet.current_scores()
        plan = Plan((filled_in(_own_formula(now.formula, scores), scores),))
        [result] = plan.roll(ctx.dice)
        places[each.id] = result.total
        worked = veiled(each, markdown(plan.worked([result])), result.total)
        told.append(md("**{}** · initiative: {}", each, worked))
    if told and now.is_rolled:
        ctx.record(lines(*told), kind=Kind.ROLL)
    ctx.save(now.joined_by(places))


def _finish(ctx: Context) -> None:
    if found := TableRound.here(ctx):
        ctx.delete(found)


def require_current(ending: str, moment: str) -> None:
    """`ending` is the turn that a button meant, and is empty for a typed command."""
    if ending not in ("", moment):
        raise Refusal("That turn is over already. /fight show posts the card again.")


def record_round(ctx: Context, number: int) -> None:
    ctx.record(md("Round {}.", number), kind=Kind.CHANGE, events=[Fighting("turn", number=number)])
    maps.record(ctx)


def advance(ctx: Context, now: TableRound, ending: list[AnyCharacter]) -> Text:
    """Pass the turn on. Says what wore off."""
    after, gone = now.after([each.id for each in ending], [each.id for each in _able(ctx)])
    ctx.record(md("End of turn: {}.", names_of(ending) if ending else "nobody"), kind=Kind.NOTICE)
    news = conditions.end_turn(ctx, *(c for c in fights.fighters(ctx) if c.id in gone))
    ctx.save(after.but(called=None))  # /fight next calls on them itself
    if after.number > now.number:
        record_round(ctx, after.number)
    return news


def _play_on(ctx: Context, reply: Reply) -> None:
    """When whoever is on turn falls or leaves, the next is called, or their turn would be lost."""
    now = TableRound.here(ctx)
    if now is None or now.free or (who := _on_turn(ctx)) == now.called:
        return
    ctx.save(now.but(called=who))
    if who and now.called and not fights.decided_notice(fights.fighters(ctx)):
        [next_up] = now.on_turn(ctx)
        call = Reply(md("**{}**, your turn.", next_up), pings=fights.players_of(ctx, next_up))
        reply.then = [*reply.then, call]


def card(ctx: Context) -> Reply:
    now, people = current(ctx), {each.id: each for each in fights.fighters(ctx)}
    order, on_turn = [people[who] for who in now.initiative if who in people], now.on_turn(ctx)

    def line(each: AnyCharacter) -> Line:
        place = md("initiative {}", now.initiative[each.id])
        note = place if now.is_rolled else veiled(each, place) if now.formula else None
        return Line(each, "▶" if each in on_turn else "✓" if each.id in now.acted else "•", [note])

    standing = [each for each in order if each.sheet.status is Status.OK]
    targets = standing if now.free else [each for each in standing if each not in on_turn]
    attacks = [Button(each.name, Attack(target=each.ref)) for each in targets]
    moves = maps.move_menu(ctx, on_turn[0]) if on_turn and not now.free else None
    return layout(
        ctx,
        f"Round {now.number}",
        [line(each) for each in order],
        footer="Any order. The GM's End turn is for every NPC, and then for the rest." * now.free,
        menus=[
            *(menus_of("Attack…", attacks) if table_game(ctx).attack else ()),
            *filter(None, [moves]),
        ],
        buttons=[Button("End turn", EndTurn(ending=now.moment(ctx)), Tone.MAIN)],
        pings=list({user: None for each in on_turn for user in fights.players_of(ctx, each)}),
        data={"round": now.number} | ({} if now.free else {"order": [c.name for c in order]}),
    )


HOOKS = FightHooks(
    reorder=_reorder,
    tracker=card,
    finish=_finish,
    on_turn=_on_turn,
    play_on=_play_on,
    round_number=lambda ctx: current(ctx).number,
)
