"""The stored round of a fight: whose turn it is, and what everyone has done."""

from bot.core import roster
from bot.core.character import Character
from bot.core.context import Context
from bot.core.document import Document
from bot.core.text import Text, md
from bot.games.simple3d6.lookup import Person, here
from bot.services import fights
from bot.services.fights import Fight
from rules.sheet import Status
from rules.simple3d6 import magic
from rules.simple3d6.rounds import Turn, precedence

_LOTS = 100


class Round(Document):
    """`lots` settle ties. Everyone draws one, since drawing only for a tie would reveal it."""

    kind = "3d6-round"

    table: int
    fight: int
    number: int = 1
    current: int | None = None
    done: tuple[int, ...] = ()
    lots: dict[int, int]
    turns: dict[int, Turn]

    @property
    def key(self) -> int:
        return self.table

    @property
    def moment(self) -> str:
        """Tells this turn from every other, so that an old button cannot end it."""
        return f"{self.fight}.{self.number}.{self.current}"

    def with_turn(self, character_id: int, turn: Turn) -> "Round":
        return self.but(turns=self.turns | {character_id: turn})


def round_here(ctx: Context) -> Round | None:
    return ctx.get(Round, ctx.table.id) if ctx.table else None


def round_with(ctx: Context, character: Person) -> Round | None:
    found = round_here(ctx)
    return found if found and character.id in found.turns else None


def turn_of(ctx: Context, character: Person) -> Turn:
    """Outside a fight nobody counts actions, so every turn is a fresh one."""
    found = round_with(ctx, character)
    return found.turns[character.id] if found else Turn()


def keep_turn(ctx: Context, character: Person, turn: Turn) -> None:
    if (found := round_with(ctx, character)) and found.turns[character.id] != turn:
        ctx.save(found.with_turn(character.id, turn))


def has_the_turn(ctx: Context, character: Person) -> bool:
    found = round_here(ctx)
    return found is not None and found.current == character.id


def fighter(ctx: Context, who: str | None) -> Person:
    """Who acts. A GM who is playing nobody need not name the NPC whose turn it is."""
    now = round_here(ctx)
    if not who and now and now.current and ctx.is_gm and roster.active(ctx) is None:
        current = ctx.get(Character, now.current)
        who = current.ref if current and current.is_npc else None
    return here.acting(ctx, who or None)


def out_of_turn(ctx: Context, character: Person, advice: str = "") -> list[str]:
    now = round_with(ctx, character)
    if now is None or now.current == character.id:
        return []
    current = ctx.get(Character, now.current) if now.current else None
    whose = f"{current.name}'s turn, not {character.name}'s" if current else "nobody's turn"
    return [f"It is {whose}. {advice}".strip()]


def in_order(ctx: Context, now: Round) -> list[Person]:
    people = [c for c in fights.fighters(ctx, fights.current_fight(ctx)) if c.id in now.lots]
    return sorted(people, key=lambda c: (precedence(c.sheet), now.lots[c.id]), reverse=True)


def reorder(ctx: Context, under_way: Fight) -> None:
    before = round_here(ctx) or Round(table=under_way.table, fight=under_way.id, lots={}, turns={})
    ids = [c.id for c in fights.fighters(ctx, under_way) if not c.sheet.object_size]
    now = before.but(
        lots={each: before.lots.get(each) or ctx.dice.roll(_LOTS) for each in ids},
        turns={each: before.turns.get(each, Turn()) for each in ids},
    )
    ctx.save(now if now.current in ids else advance(ctx, now)[0])


def finish(ctx: Context, _fight: Fight) -> None:
    if found := round_here(ctx):
        ctx.delete(found)


def advance(ctx: Context, now: Round) -> tuple[Round, list[Text]]:
    """Pass the turn on, over anyone who is down or has spent it on a reaction."""
    news: list[Text] = []
    standing = [c for c in in_order(ctx, now) if c.sheet.status is Status.OK]
    while standing:
        if now.current is not None:
            now = now.but(done=(*now.done, now.current), current=None)
        following = next((c for c in standing if c.id not in now.done), None)
        if following is None:
            now = _new_round(ctx, now, news)
            continue
        turn = now.turns[following.id]
        now = now.with_turn(following.id, turn.begun()).but(current=following.id)
        if not turn.owes_turn:
            return now, news
        news.append(md("**{}** spent this turn on a reaction.", following))
    return now.but(current=None), news


def _new_round(ctx: Context, now: Round, news: list[Text]) -> Round:
    for character in in_order(ctx, now):
        news += pass_rounds(ctx, character, 1)
    turns = {each: turn.in_new_round() for each, turn in now.turns.items()}
    return now.but(number=now.number + 1, done=(), turns=turns)


def pass_rounds(ctx: Context, character: Person, rounds: int) -> list[Text]:
    """Run down the powers at work on a character, and say which have ended."""
    sheet = here.store(ctx, character, magic.after_rounds(character.sheet, rounds)).sheet
    lasting = {effect.name for effect in sheet.effects}
    ended = [effect.name for effect in character.sheet.effects if effect.name not in lasting]
    return [md("{} wears off **{}**.", name, character) for name in ended]
