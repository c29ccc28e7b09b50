"""The stored round of a fight: whose turn it is, and what everyone has done."""

from bot.core.call import Link
from bot.core.character import Character
from bot.core.context import Context
from bot.core.events import Fighting
from bot.core.reply import Button, Tone
from bot.core.text import Text, lines, md
from bot.games.simple3d6 import Person, here
from bot.services import clock, fights
from bot.services.table_document import TableDocument
from rules.clock import Clock
from rules.simple3d6.rounds import ROUND_SECONDS, Round, Turn
from rules.simple3d6.sheet import Sheet3d6
from storage.journal import Kind


class TableRound(Round, TableDocument):
    kind = "3d6-round"

    fight: int

    @property
    def moment(self) -> str:
        """Tells this turn from every other, so that an old button cannot end it."""
        return f"{self.fight}.{self.number}.{self.current}"


class EndTurn(Link, to="fight next"):
    ending: str
    on_card: bool = False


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
    current = ctx.get(Character, now.current) if now.current else None
    whose = f"{current.name}'s turn, not {character.name}'s" if current else "nobody's turn"
    return [f"It is {whose}. {advice}".strip()]


def on_turn(ctx: Context) -> int | None:
    now = TableRound.here(ctx)
    return now.current if now else None


def turn_buttons(ctx: Context, character: Person) -> list[Button]:
    """What someone whose turn it is may want next, for the foot of a result."""
    now = round_with(ctx, character)
    if now is None or now.current != character.id:
        return []
    return [Button("End turn", EndTurn(ending=now.moment), Tone.MAIN)]


def _sheets(ctx: Context) -> dict[int, Sheet3d6]:
    return {each.id: each.sheet for each in here.own(fights.fighters(ctx))}


def in_order(ctx: Context, now: Round) -> list[Person]:
    people = {each.id: each for each in here.own(fights.fighters(ctx))}
    return [people[who] for who in now.order(_sheets(ctx))]


def reorder(ctx: Context) -> None:
    fight = fights.current_fight(ctx)
    before = TableRound.here(ctx) or TableRound(table=fight.table, fight=fight.id)
    now = ctx.save(before.among(_sheets(ctx), ctx.dice))
    if now.current not in now.turns:
        advance(ctx, now)


def finish(ctx: Context) -> None:
    if found := TableRound.here(ctx):
        ctx.delete(found)


def advance(ctx: Context, now: TableRound) -> Text:
    """Pass the turn on. Says what wore off as a round ended, and who was passed over."""
    after, passed_over = now.advanced(_sheets(ctx))
    ctx.save(after)
    news = []
    if rounds := after.number - now.number:
        begun = Fighting("turn", number=after.number)
        ctx.record(md("Round {}.", after.number), kind=Kind.CHANGE, events=[begun])
        later = Clock().after(seconds=rounds * ROUND_SECONDS)
        news = [clock.wear_off(ctx, each, Clock(), later) for each in in_order(ctx, now)]
    spent = "**{}** spent this turn on a reaction."
    return lines(*news, *(md(spent, ctx.tag(who) or "") for who in passed_over))
