"""Where fighters are, with a map or without: range, cover, blasts and moving.

Distances are in squares. Between two who are not both on a map, the last range given in this fight
stands. Cover that someone has taken is their `in cover` condition.
"""

from collections.abc import Callable, Iterable
from math import ceil, inf
from typing import Any, NamedTuple, Self, TypeVar, cast

from bot.core import roster
from bot.core.character import AnyCharacter, Character
from bot.core.context import Context
from bot.core.reply import Reply
from bot.core.seating import Someone
from bot.core.text import NOTHING, Text, dotted, gm_only, md, text
from bot.services.fights import fight_here
from bot.services.table_document import TableDocument
from rules import conditions
from rules.grid import sight
from rules.grid.board import Board, Terrain
from rules.grid.paths import Stop, Walker
from rules.grid.sight import Gap
from rules.grid.squares import Diagonals, Square, distance
from rules.refusal import Refusal
from rules.sheet import Condition, Status, derived

C = TypeVar("C", bound=Character[Any])

MAX_TOKENS = 100
_RANGES_SHOWN = 2


class Map(TableDocument):
    kind = "map"

    board: Board
    fog: Board
    picture: int = 0  # a stored one, behind the grid
    put_away: bool = False  # by a new scene

    @classmethod
    def here(cls, ctx: Context) -> Self | None:
        found = super().here(ctx)
        return None if found is None or found.put_away else found

    @property
    @derived
    def seen(self) -> Board:
        return self.board.under(self.fog)

    def known_to(self, character: Someone) -> Board:
        return self.board if character.is_npc else self.seen

    def hides(self, character: Someone, at: Square) -> bool:
        """Whether players know nothing of this token."""
        return character.offstage or self.fog.beneath(at) == {Terrain.FOG}


class Tokens(TableDocument):
    """Apart from the map, so that the undo history of a move is small."""

    kind = "tokens"

    places: dict[int, Square]


class Ranges(TableDocument):
    kind = "ranges"

    fight: int
    squares: dict[int, dict[int, float]]


class Step(NamedTuple):
    squares: int  # that were moved
    text: Text  # for the caller to record. Players' version is empty if they saw nothing


class Stride(NamedTuple):
    """A game's answer when someone in a fight is to move."""

    squares: int  # as far as a tap takes them
    # Takes the squares moved and `force`. It pays for them, or raises `Impossible`.
    spend: Callable[[int, bool], Reply]


def places(ctx: Context) -> dict[int, Square]:
    """The tokens of those who are still at the table."""
    _map, tokens = _laid_out(ctx)
    tags = filter(None, map(ctx.tag, tokens))
    return {tag.id: tokens[tag.id] for tag in tags if tag.is_npc or roster.is_present(ctx, tag)}


def place_of(ctx: Context, character: Someone) -> Square | None:
    return _laid_out(ctx)[1].get(character.id)


def _laid_out(ctx: Context) -> tuple[Map | None, dict[int, Square]]:
    map_ = Map.here(ctx)
    tokens = Tokens.here(ctx) if map_ else None
    return map_, tokens.places if tokens else {}


def is_hidden(ctx: Context, character: Someone) -> bool:
    """Whether they have a token that players cannot see."""
    map_, tokens = _laid_out(ctx)
    return bool(map_ and character.id in tokens and map_.hides(character, tokens[character.id]))


def in_view(ctx: Context, *characters: Someone) -> bool:
    """Whether players may be told how far apart these are."""
    return not any(is_hidden(ctx, each) for each in characters)


def put(ctx: Context, character: Someone, at: Square | None) -> None:
    """Set a token down, or take it off, with no questions asked."""
    now = {who: its for who, its in (places(ctx) | {character.id: at}).items() if its}
    if len(now) > MAX_TOKENS:
        raise Refusal(f"A map holds {MAX_TOKENS} tokens. Take some off with /map move to:off.")
    ctx.save(Tokens(table=ctx.open_table().id, places=now))


def apart(ctx: Context, one: Someone, other: Someone) -> float | None:
    """None if nobody has said, and from a PC to a token that players cannot see."""
    map_, tokens = _laid_out(ctx)
    if map_ and (start := tokens.get(one.id)) and (end := tokens.get(other.id)):
        unseen = not one.is_npc and map_.hides(other, end)
        return None if unseen else distance(start, end, _diagonals(ctx))
    return ranges(ctx).get(one.id, {}).get(other.id)


def between(
    ctx: Context, viewer: Someone, target: AnyCharacter, covers: tuple[int, int] = (1, 2)
) -> Gap:
    """`covers` are half and three-quarter cover on the game's scale. The better cover counts."""
    taken = target.sheet.conditions.get(conditions.IN_COVER)
    cover = (taken.level or covers[0]) if taken else 0
    (map_, tokens), squares = _laid_out(ctx), apart(ctx, viewer, target)
    start, end = tokens.get(viewer.id), tokens.get(target.id)
    if not (map_ and start and end):
        return Gap(squares, cover)
    if squares is None:
        return Gap(None, cover, sight=False, mapped=True)
    grade = sight.cover(map_.known_to(viewer), start, end)
    cover = max(cover, (0, *covers, covers[1])[grade])
    secret = map_.hides(viewer, start) or map_.hides(target, end)
    return Gap(squares, cover, sight=grade < sight.TOTAL_COVER, mapped=True, secret=secret)


def to_square(ctx: Context, viewer: Someone, square: str) -> Gap:
    """`between`, to a named square of the map."""
    map_, start = the_map(ctx), place_of(ctx, viewer)
    end = map_.board.square(square)
    if start is None:
        return Gap(None, 0, mapped=True)
    grade = sight.cover(map_.known_to(viewer), start, end)
    squares = distance(start, end, _diagonals(ctx))
    return Gap(squares, 0, sight=grade < sight.TOTAL_COVER, mapped=True)


def remember(
    ctx: Context, viewer: Someone, target: C, squares: float | None, cover: int | None = None
) -> C:
    """Keep a range or cover that was typed, for the rest of the fight. Returns the target."""
    fight = fight_here(ctx)
    if fight is None or viewer.id == target.id:
        return target
    if squares is not None and not (place_of(ctx, viewer) and place_of(ctx, target)):
        known = dict(ranges(ctx))
        for one, other in ((viewer.id, target.id), (target.id, viewer.id)):
            older = {who: far for who, far in known.get(one, {}).items() if who != other}
            known[one] = {other: squares} | older
        ctx.save(Ranges(table=fight.table, fight=fight.id, squares=known))
    if cover is None:
        return target
    sheet = target.sheet.rid_of(conditions.IN_COVER)
    if cover:
        sheet = conditions.given(sheet, conditions.IN_COVER, Condition(level=min(cover, 99)))
    return target if sheet == target.sheet else ctx.save(target.but(sheet=sheet))


def nearest_first(ctx: Context, character: Someone, others: Iterable[C]) -> list[C]:
    """Those at an unknown range come last, in the order given."""
    return sorted(others, key=lambda it: inf if (far := apart(ctx, character, it)) is None else far)


def in_blast(ctx: Context, centre: AnyCharacter | str, across: int) -> list[AnyCharacter]:
    """Who is on stage in a blast so many squares across, round a character or a named square."""
    map_ = Map.here(ctx)
    at = the_map(ctx).board.square(centre) if isinstance(centre, str) else place_of(ctx, centre)
    caught = [] if isinstance(centre, str) else [centre.id]
    if map_ and at:
        caught += [w for w, its in places(ctx).items() if sight.blast(map_.board, at, across, its)]
    else:
        caught += [who for who, far in ranges(ctx).get(caught[0], {}).items() if far <= across // 2]
    everyone = (ctx.get(Character, who) for who in dict.fromkeys(caught))
    return [each for each in everyone if each and not each.offstage]


def step(
    ctx: Context,
    character: AnyCharacter,
    other: AnyCharacter,
    allowance: float,
    *,
    away: bool = False,
    reach: int = 1,
) -> Step:
    """Move towards someone until within `reach`, or away, by at most `allowance` squares."""
    start, goal = place_of(ctx, character), place_of(ctx, other)
    if (far := apart(ctx, character, other)) is None:
        return Step(0, NOTHING)
    if start and goal:
        way = walker(ctx, character, start)
        stop = way.away(goal, allowance) if away else way.towards(goal, allowance, reach)
        return arrive(ctx, character, stop) if stop.squares else Step(0, NOTHING)
    moved = int(allowance if away else min(allowance, ceil(far - reach)))
    if moved <= 0:
        return Step(0, NOTHING)
    now = far + moved if away else max(far - moved, reach)
    remember(ctx, character, other, now)
    return Step(moved, md("**{}** moves to {} from **{}**.", character, in_squares(now), other))


def walker(ctx: Context, character: AnyCharacter, start: Square) -> Walker:
    """A PC goes by what players know. Nobody on stage is stopped by the fallen or offstage."""
    map_ = the_map(ctx)
    ctx.spend_on_text(map_.board.cells)
    sides: dict[bool, list[Square]] = {True: [], False: []}
    for who, at in places(ctx).items():
        other = cast("AnyCharacter", ctx.get(Character, who))
        unknown = other.offstage > character.offstage if character.is_npc else map_.hides(other, at)
        if who != character.id and other.sheet.status is Status.OK and not unknown:
            sides[other.is_npc == character.is_npc].append(at)
    board = map_.known_to(character)
    return Walker(board, start, _diagonals(ctx), friends=sides[True], foes=sides[False])


def arrive(ctx: Context, character: AnyCharacter, stop: Stop) -> Step:
    map_, start = the_map(ctx), place_of(ctx, character)
    put(ctx, character, stop.at)
    was_seen = start and not map_.hides(character, start)
    told = md("**{}** {} {}", character, "moves to" if start else "is at", stop.at.name)
    full = dotted(told, in_squares(stop.squares) if stop.squares else None)
    if map_.hides(character, stop.at):
        gone = md("**{}** moves out of sight", character) if was_seen else NOTHING
        return Step(stop.squares, gm_only(full, gone))
    appears = md("**{}** is at {}", character, stop.at.name)
    return Step(stop.squares, full if was_seen else gm_only(full, appears))


def notes(ctx: Context, character: AnyCharacter) -> Text:
    """For a fight's card: their square, or else a PC's latest ranges."""
    map_, tokens = _laid_out(ctx)
    if map_ and (at := tokens.get(character.id)):
        return NOTHING if map_.hides(character, at) else text(at.name)
    fight, known = fight_here(ctx), ranges(ctx).get(character.id, {})
    others = (ctx.get(Character, who) for who in known if fight and who in fight.fighters)
    standing = [c for c in others if c and not c.offstage and conditions.is_fighting(c.sheet)]
    shown = [] if character.is_npc else standing[:_RANGES_SHOWN]
    return dotted(*(md("{} from {}", in_squares(known[other.id]), other) for other in shown))


def the_map(ctx: Context) -> Map:
    map_ = Map.here(ctx)
    if map_ is None:
        raise Refusal("There is no map here. The GM lays one out with /map new.")
    return map_


def in_squares(number: float) -> str:
    return f"{round(number, 1):,g} square{'s' * (round(number, 1) != 1)}"


def ranges(ctx: Context) -> dict[int, dict[int, float]]:
    """From each fighter to others, the latest first."""
    kept, fight = Ranges.here(ctx), fight_here(ctx)
    return kept.squares if kept and fight and kept.fight == fight.id else {}


def _diagonals(ctx: Context) -> Diagonals:
    return cast("Diagonals", ctx.open_table().switches.get("diagonals", "one"))
