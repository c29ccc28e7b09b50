"""/map move and /map door. In a fight, the game says how far a fighter may go."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import inf
from typing import Annotated, Any, Self

from pydantic import Field

from bot.core import roster
from bot.core.character import AnyCharacter
from bot.core.command import Access, Command, Force, command
from bot.core.context import Context
from bot.core.invocation import run_now
from bot.core.options import Offered, Option
from bot.core.reply import Blank, Form, Reply, joined
from bot.core.text import Text, gm_only, lines, md
from bot.services import name_options, positions
from bot.services.approval import require_approval
from bot.services.characters import are_people, controlled, fighter, led_by_people, one_named
from bot.services.fights import in_fight
from bot.services.game import table_game
from bot.services.positions import Map, Step, Stride
from rules import conditions
from rules.grid.board import SOLID, Terrain
from rules.grid.paths import Stop, Walker
from rules.grid.squares import Square, box, distance, is_square
from rules.names import MAX_TYPED, fold
from rules.quantities import ask_in_squares
from rules.refusal import MissingOption, Refusal, forbid
from rules.sheet import Status
from storage.journal import Audience

LARGEST_TOKEN = 6
_RETREAT = 6  # squares, where no game sets an allowance
_HEADING = re.compile(
    r"(?:(?P<away>away from|away|from) |(?:towards?|next to|behind|to) )?(.*)",
    re.IGNORECASE | re.DOTALL,
)
_SPOT = re.compile(
    r"(?:(?:behind|into|onto|under|to the|the) \D+ (?:at|on|in)|(?:go |move |walk )?to) (\w+)"
)
_HIDING = re.compile(r"(?:behind|into|under|take) (\D+)", re.IGNORECASE)
_STEPS = re.compile(
    r"""(?:(?P<before>[0-9]{1,3})(?:[ ](?:square|space|step)s?)?[ ])?
    (?P<way>(?:north|south)(?:[- ]?(?:east|west))?|east|west|up|down|left|right)
    (?(before)|[ ](?P<after>[0-9]{1,3})(?:[ ](?:square|space|step)s?)?)""",
    re.VERBOSE,
)
_DOOR_ORDER = re.compile(r"(open|close|shut)(?: the door)?(?: at)?(?: (\w+))?", re.IGNORECASE)
_DOORS = {Terrain.DOOR: Terrain.OPEN_DOOR, Terrain.OPEN_DOOR: Terrain.DOOR}


def set_down(
    ctx: Context, characters: Sequence[AnyCharacter], at: Square, size: int | None, *, force: bool
) -> Text:
    """Place one character on a square, or several round it, whatever lies between."""
    told = []
    for character in characters:
        was = positions.place_of(ctx, character)
        goal = at._replace(size=size or (was.size if was else 1))
        way = positions.walker(ctx, character, goal)
        way = replace(way, board=positions.the_map(ctx).board) if ctx.is_gm else way
        if len(characters) > 1 and way.board.beneath(goal).isdisjoint(SOLID):
            goal = way.nearest_room() or goal
        _require_room(way, goal, force)
        told.append(positions.arrive(ctx, character, Stop(goal, 0)).text)
    ctx.called_on.clear()  # an offstage NPC's token is hidden, so naming it shows nothing
    return lines(*told)


def _require_room(way: Walker, goal: Square, force: bool) -> None:
    if goal.x + goal.size > way.board.width or goal.y + goal.size > way.board.height:
        raise Refusal(f"So large a token does not fit with its top left corner on {goal.name}.")
    ground = way.board.beneath(goal)
    causes = {
        "is under fog, which only the GM can lift": Terrain.FOG in ground,
        "is blocked by a wall": Terrain.WALL in ground,
        "is blocked by a shut door. Open it with /map door": Terrain.DOOR in ground,
        "is taken": not way.can_stand(goal),
    }
    forbid((f"{goal.name} {cause}." for cause, holds in causes.items() if holds), force)


def _require_able(character: AnyCharacter, force: bool) -> None:
    sheet = character.sheet
    state = conditions.stops_moving(sheet) if sheet.status is Status.OK else sheet.condition
    forbid([f"{character.name} cannot move while {state}."] if state else [], force)


def _square_after(ctx: Context, mover: AnyCharacter, steps: re.Match[str]) -> Square:
    board, start = positions.the_map(ctx).board, positions.place_of(ctx, mover)
    if start is None:
        raise Refusal(f"{mover.name} is not on the map yet. Name a square, such as C4.")
    count, way = int(steps["before"] or steps["after"]), steps["way"]
    x = start.x + count * (way.endswith(("east", "right")) - way.endswith(("west", "left")))
    y = start.y + count * (way.startswith(("south", "down")) - way.startswith(("north", "up")))
    if not (0 <= x < board.width and 0 <= y < board.height):
        raise Refusal(f"That is off the map: {mover.name} is at {start.name}.")
    return Square(x, y)


def _cover_near(ctx: Context, mover: AnyCharacter) -> dict[str, str]:
    """The nearest free squares of cover that the mover knows of."""
    if (start := positions.place_of(ctx, mover)) is None:
        return {}
    way, low = positions.walker(ctx, mover, start), (Terrain.COVER, Terrain.HEAVY_COVER)
    squares = (at for at in way.board.area("all") if way.board.at(at.x, at.y) in low)
    near = sorted(squares, key=lambda at: (distance(start, at, way.diagonals), at))
    return {at.name: at.name for at in near[:5] if at != start and way.can_stand(at)}


def _placings(ctx: Context, typed: str) -> list[tuple[str, str]]:
    """`Guard 1 C3, Wolf to D6` as each name and its square, or nothing unless all are so."""
    led = led_by_people(ctx, typed) if "," not in typed else None
    if led and (_STEPS.fullmatch(fold(led[1])) or _HEADING.sub(r"\2", led[1]) != led[1]):
        return [led]  # Wolf 2 west, or Wolf towards Mira
    parts = (part.strip().rpartition(" ") for part in typed.split(","))
    pairs = [(who.removesuffix(" to").removesuffix(" at"), square) for who, _gap, square in parts]
    return pairs if all(is_square(at) and are_people(ctx, who) for who, at in pairs) else []


def _destinations(ctx: Context, typed: str, _given: Mapping[str, Any]) -> Offered:
    """A square is left as it is typed, so that Enter does not take a name for it."""
    names = [] if is_square(typed) else list(roster.at_hand(ctx))
    return [f"{way} {name}" for way in ("towards", "away from") for name in names]


@command(
    "map move",
    access=Access.TABLE,
    examples=["/map move C4", "/map move to:F2 who:Guard", "/map move towards Guard"],
)
class Move(Command):
    """Move to a square, or towards or away from someone. It also puts a token on the map."""

    to: Annotated[
        str,
        Option("C4, towards or away from someone, or off", _destinations, open_ended=True),
        Field(max_length=MAX_TYPED),
    ]
    who: Annotated[str | None, Option("Who; your character if left out", name_options.several)] = (
        None
    )
    size: Annotated[
        int | None, Option("GM: how many squares wide the token is"), Field(ge=1, le=LARGEST_TOKEN)
    ] = None
    force: Force = False

    def run(self, ctx: Context) -> Reply | Self:
        if not self.who and (placings := _placings(ctx, self.to)):
            return joined([run_now(ctx, self.but(to=square, who=who)) for who, square in placings])
        movers = controlled(ctx, self.who) if self.who else [fighter(ctx, None)]
        movers = [roster.target(ctx, each.ref, table_game(ctx).sheet) for each in movers]
        if fold(self.to) == "off":
            return _told(ctx, _taken_off(ctx, movers))
        if self.size:
            ctx.require_gm("change a token's size")
        if (steps := _STEPS.fullmatch(fold(self.to))) and len(movers) == 1:
            return self.but(to=_square_after(ctx, movers[0], steps).name)
        if _STEPS.search(fold(self.to).rpartition(" ")[2] + " 1"):  # it ends in a direction
            ask_in_squares(self.to)
        if (spot := _SPOT.fullmatch(fold(self.to))) and is_square(spot[1]):
            return self.but(to=spot[1])
        if (hiding := _HIDING.fullmatch(self.to)) and not are_people(ctx, hiding[1]):
            ask = "The map has no names for things. Give a square, such as C4, or pick some cover."
            raise MissingOption(ask, "to", _cover_near(ctx, movers[0]))
        if not is_square(self.to):
            return joined([self._head(ctx, each) for each in movers])
        at, mover = positions.the_map(ctx).board.square(self.to), movers[0]
        start = positions.place_of(ctx, mover)
        if len(movers) > 1:
            ctx.require_gm("move several tokens at once")
        elif start and not self.size and (in_fight(ctx, mover) or not ctx.is_gm):
            return self._walk(ctx, mover, start, at._replace(size=start.size))
        elif in_fight(ctx, mover) and table_game(ctx).fights.round_number(ctx) > 1:
            wish = md("**{}** would come onto the map at {}.", mover, at.name)
            require_approval(ctx, wish, who=mover.ref)  # or it would be a free move of any length
        return _told(ctx, set_down(ctx, movers, at, self.size, force=self.force))

    def _walk(self, ctx: Context, mover: AnyCharacter, start: Square, goal: Square) -> Reply:
        if goal == start:
            raise Refusal(f"{mover.name} is at {goal.name} already.")
        _require_able(mover, self.force)
        way = positions.walker(ctx, mover, start)
        _require_room(way, goal, self.force)
        stop = way.to(goal)
        forbid([] if stop else [f"{mover.name} has no way through to {goal.name}."], self.force)
        stride, stop = _stride(ctx, mover), stop or Stop(goal, distance(start, goal, way.diagonals))
        return self._paid_for(ctx, positions.arrive(ctx, mover, stop), stride)

    def _head(self, ctx: Context, mover: AnyCharacter) -> Reply:
        heading = _HEADING.fullmatch(self.to)
        assert heading is not None
        other = roster.by_id(ctx, one_named(ctx, heading[2], roster.at_hand(ctx)).id)
        away = bool(heading["away"])
        placing = ctx.is_gm and not away and not positions.place_of(ctx, mover)
        beside = positions.place_of(ctx, other) if placing else None
        if beside and (
            room := positions.walker(ctx, mover, beside._replace(size=1)).nearest_room()
        ):
            return run_now(ctx, self.but(to=room.name, who=mover.ref))
        if other.id == mover.id or positions.apart(ctx, mover, other) is None:
            raise Refusal(
                f"I do not know how far {mover.name} is from {other.name}. Name a square."
            )
        _require_able(mover, self.force)
        stride = _stride(ctx, mover)
        if stride and not stride.squares:
            forbid([f"{mover.name} has no move to make now."], self.force)
        allowance = (stride and stride.squares) or (_RETREAT if away else inf)
        step = positions.step(ctx, mover, other, allowance, away=away)
        if not step.squares:
            stuck = md(
                "{} can get no {} {}.", mover, "further from" if away else "nearer to", other
            )
            return Reply(stuck, private=True)
        return self._paid_for(ctx, step, stride)

    def _paid_for(self, ctx: Context, step: Step, stride: Stride | None) -> Reply:
        told = _told(ctx, step.text)
        return joined([told, stride.spend(step.squares, self.force)]) if stride else told


def _stride(ctx: Context, mover: AnyCharacter) -> Stride | None:
    return table_game(ctx).fights.stride(ctx, mover) if in_fight(ctx, mover) else None


def _taken_off(ctx: Context, characters: Sequence[AnyCharacter]) -> Text:
    ctx.require_gm("take a token off the map")
    map_, told = positions.the_map(ctx), []
    for character in characters:
        if at := positions.place_of(ctx, character):
            positions.put(ctx, character, None)
            news = md("**{}** leaves the map", character)
            told.append(gm_only(news) if map_.hides(character, at) else news)
    if not told:
        raise Refusal("They are not on the map.")
    return lines(*told)


def _told(ctx: Context, news: Text) -> Reply:
    """A tap on a card says nothing, since the card shows it."""
    ctx.called_on.clear()
    reply = ctx.announce(news, audience=Audience.PUBLIC if news.shown else Audience.BLIND)
    return Reply() if ctx.request.on_private_message is False and news.shown else reply


@command("map-ask", access=Access.TABLE, typed=False)
class AskSquare(Command):
    """Ask where a token is to go."""

    who: str | None = None

    def run(self, ctx: Context) -> Reply:
        positions.the_map(ctx)
        mover = roster.controlled(ctx, self.who) if self.who else roster.active(ctx)
        blanks = [Blank("to", "To", hint="A square such as C4, or towards or away from someone")]
        if not self.who and (ctx.is_gm or mover is None):
            blanks.append(Blank("who", "Who", hint="A name, several, or party"))
        action = Move.unfinished(who=mover.ref if mover else None)
        ctx.called_on.clear()
        return Reply(form=Form("Move on the map", action, blanks))


@command("map door", access=Access.TABLE, examples=["/map door", "/map door G4"])
class Door(Command):
    """Open a shut door, or shut an open one. A player has to stand next to it."""

    at: Annotated[str | None, Option("Its square", bare="the one next to you")] = None

    def run(self, ctx: Context) -> Reply:
        map_ = positions.the_map(ctx)
        board = map_.board if ctx.is_gm else map_.seen
        doors = [it for it in box(Square(0, 0), board.last) if board.at(it.x, it.y) in _DOORS]
        if not ctx.is_gm:
            opener = roster.controlled(ctx, None)
            _require_able(opener, force=False)
            stands = positions.place_of(ctx, opener)
            doors = [door for door in doors if stands and distance(stands, door) <= 1]
        order = _DOOR_ORDER.fullmatch(self.at or "")
        at = order[2] if order else self.at
        doors = [door for door in doors if not at or door == board.square(at)]
        if order and doors:
            was = Terrain.DOOR if fold(order[1]) == "open" else Terrain.OPEN_DOOR
            if not (doors := [door for door in doors if board.at(door.x, door.y) == was]):
                raise Refusal(f"It is {'open' if was is Terrain.DOOR else 'shut'} already.")
        if not doors:
            raise Refusal(f"There is no such door {'on the map' if ctx.is_gm else 'next to you'}.")
        if len(doors) > 1:
            raise MissingOption("Which door?", "at", {door.name: door.name for door in doors})
        return _told(ctx, _swung(ctx, map_, doors[0]))


def _swung(ctx: Context, map_: Map, door: Square) -> Text:
    now = _DOORS[Terrain(map_.board.at(door.x, door.y))]
    in_it = (ctx.tag(who) for who, at in positions.places(ctx).items() if not distance(at, door))
    if now is Terrain.DOOR and any(tag and not tag.offstage for tag in in_it):
        raise Refusal(f"Someone is in the doorway at {door.name}.")
    ctx.save(map_.but(board=map_.board.painted([door], now)))
    news = md("The door at {} {}.", door.name, "shuts" if now is Terrain.DOOR else "opens")
    return gm_only(news) if map_.fog.at(door.x, door.y) == Terrain.FOG else news
