"""Finding characters: by name, at this table, and under this user's control."""

import re
from collections.abc import Mapping
from typing import Any, TypeVar, cast

from bot.core.character import AnyCharacter, Character
from bot.core.context import Context
from bot.core.game import GAMES, Game
from bot.core.table import Seat
from rules.names import exact, fold, pick, starting_with, tidy
from rules.refusal import Refusal, Unsaid
from rules.sheet import Sheet

S = TypeVar("S", bound=Sheet[Any])

_REF = re.compile(r"#([0-9]{1,12})")


def owned(ctx: Context) -> list[AnyCharacter]:
    return [character for character in ctx.every(Character) if character.owner == ctx.actor.id]


def npcs(ctx: Context) -> list[AnyCharacter]:
    """The table's NPCs that this user knows of: for a GM, those offstage too."""
    table, is_gm = ctx.table, ctx.is_gm
    here = [npc for npc in ctx.every(Character) if npc.table == table.id] if table else []
    return [npc for npc in here if is_gm or not npc.offstage]


def on_stage(ctx: Context) -> list[AnyCharacter]:
    return [npc for npc in npcs(ctx) if not npc.offstage]


def bring_on(ctx: Context) -> None:
    """An offstage NPC that is named in front of the players is offstage no longer."""
    for npc in npcs(ctx):
        if npc.id in ctx.called_on:
            ctx.save(npc.but(offstage=False))


def seats(ctx: Context) -> list[Seat]:
    return [seat for seat in ctx.every(Seat) if seat.channel == ctx.channel]


def party(ctx: Context) -> list[AnyCharacter]:
    """Each player's active character here."""
    playing_now = [seated[0] for seat in seats(ctx) if (seated := _seated(ctx, seat))]
    return [character for character in playing_now if not character.is_npc]


def present(ctx: Context) -> list[AnyCharacter]:
    """Every PC that has been brought here, then the NPCs on stage."""
    return _seated_pcs(ctx) + on_stage(ctx)


def at_hand(ctx: Context) -> dict[str, AnyCharacter]:
    """Who this user can name here. A PC may arrive with an NPC's name, so that NPC is marked."""
    named = {pc.name: pc for pc in _seated_pcs(ctx) + owned(ctx)}
    taken = set(map(fold, named))
    return named | {f"{n.name} (NPC)" if fold(n.name) in taken else n.name: n for n in npcs(ctx)}


def is_present(ctx: Context, character: AnyCharacter) -> bool:
    if character.is_npc:
        known = ctx.is_gm or not character.offstage
        return known and ctx.table is not None and character.table == ctx.table.id
    seat = ctx.get(Seat, f"{ctx.channel}:{character.owner}")
    return seat is not None and character.id in seat.characters


def controls(ctx: Context, character: AnyCharacter) -> bool:
    """Players control their own characters, and a GM everyone at the table."""
    return character.owner == ctx.actor.id or (ctx.is_gm and is_present(ctx, character))


def active(ctx: Context) -> AnyCharacter | None:
    """Who this user plays here: their choice, or else their only character for this game."""
    seat = ctx.get(Seat, f"{ctx.channel}:{ctx.actor.id}")
    if seat and (seated := _seated(ctx, seat)):
        return seated[0]
    if ctx.is_gm:
        return None
    fitting = [character for character in owned(ctx) if _fits(ctx, character)]
    return fitting[0] if len(fitting) == 1 else None


def sit(ctx: Context, character: AnyCharacter, *, activate: bool = True) -> None:
    """Bring one of this user's characters to the channel."""
    seat = ctx.get(Seat, f"{ctx.channel}:{ctx.actor.id}")
    others = [other.id for other in _seated(ctx, seat) if other.id != character.id] if seat else []
    order = (character.id, *others) if activate else (*others, character.id)
    ctx.save(
        Seat(channel=ctx.channel, user=ctx.actor.id, user_name=ctx.actor.name, characters=order)
    )


def by_id(ctx: Context, character_id: int) -> AnyCharacter:
    character = ctx.get(Character, character_id)
    if character is None or (character.is_npc and not is_present(ctx, character)):
        raise Refusal("That character is no longer here.")
    if character.offstage:
        ctx.called_on.add(character.id)
    return character


def find(ctx: Context, who: str | None) -> AnyCharacter:
    """Any character this user can name here; by default their active one."""
    if who is None:
        return by_id(ctx, (active(ctx) or _nobody(ctx)).id)
    if ref := _REF.fullmatch(who):
        return by_id(ctx, int(ref[1]))
    near = at_hand(ctx)
    if exact(who, near) is None:
        # Those at hand come first, but a PC from elsewhere answers to their full name.
        pcs = {pc.name: pc for pc in ctx.every(Character) if not pc.is_npc}
        if (name := exact(who, pcs)) is not None:
            return pcs[name]
        if not starting_with(who, near):
            near = pcs | near
    return by_id(ctx, near[pick(who, near, "character", "/character list shows who is here.")].id)


def controlled(ctx: Context, who: str | None) -> AnyCharacter:
    """A character that this user may act for and change."""
    character = find(ctx, who)
    if not controls(ctx, character):
        if ctx.is_gm:
            raise _absent(character)
        owner = "the GM" if character.is_npc else "another player"
        raise Refusal(f"{character.name} belongs to {owner}. /character list shows yours.")
    if not is_present(ctx, character) and _fits(ctx, character):
        sit(ctx, character, activate=False)
    return character


def acting(ctx: Context, who: str | None, sheet: type[S]) -> Character[S]:
    """`controlled`, for a game's own commands."""
    return playing(controlled(ctx, who), sheet)


def target(ctx: Context, who: str, sheet: type[S]) -> Character[S]:
    """A character at this table, whoever owns them."""
    character = find(ctx, who)
    if not is_present(ctx, character) and character.owner != ctx.actor.id:
        raise _absent(character)
    return playing(character, sheet)


def playing(character: AnyCharacter, sheet: type[S]) -> Character[S]:
    if not isinstance(character.sheet, sheet):
        title = GAMES[character.system].title
        raise Refusal(f"{character.name} is a {title} character, and that is for another game.")
    return cast("Character[S]", character)


def game_for(ctx: Context, given: Mapping[str, Any]) -> Game[Any]:
    """Whose rules apply: those of the character in `who`, the table, or the active character."""
    who = given.get("who")
    if ctx.table and not who:
        return GAMES[ctx.table.system]
    try:
        return GAMES[find(ctx, str(who).strip() if who else None).system]
    except Refusal:
        if ctx.table is None:
            raise
        return GAMES[ctx.table.system]


def free_name(ctx: Context, name: str, character_id: int | None = None) -> str:
    """`name`, tidied, if no PC on this server and no NPC known of at this table has it."""
    try:
        name = tidy(name)
    except ValueError as error:
        raise Refusal(f"That will not do: {error}.") from error
    if _REF.fullmatch(name) or "," in name or ";" in name:
        raise Refusal("A name cannot be a # and a number, or hold a comma or a semicolon.")
    wanted = fold(name)
    for other in ctx.every(Character):
        same = fold(other.name) == wanted and other.id != character_id
        if same and (not other.is_npc or is_present(ctx, other)):
            raise Refusal(f"There is already a character called {other.name}. Pick another name.")
    return name


def add(ctx: Context, name: str, system: str, sheet: S, *, npc: bool = False) -> Character[S]:
    """Store a new PC of this user's, active here if it fits the table, or a new NPC."""
    limit = ctx.host.limits.characters_per_server
    if len(ctx.every(Character)) >= limit:
        raise Refusal(f"This server has its limit of {limit:,} characters. Delete some first.")
    character: Character[S] = ctx.save(
        Character(
            name=free_name(ctx, name),
            id=ctx.next_id(),
            system=system,
            sheet=sheet,
            owner=None if npc else ctx.actor.id,
            table=ctx.open_table().id if npc else None,
        )
    )
    if not npc and _fits(ctx, character):
        sit(ctx, character)
    return character


def _fits(ctx: Context, character: AnyCharacter) -> bool:
    return ctx.table is None or ctx.table.system == character.system


def _seated_pcs(ctx: Context) -> list[AnyCharacter]:
    return [c for seat in seats(ctx) for c in _seated(ctx, seat) if not c.is_npc]


def _seated(ctx: Context, seat: Seat) -> list[AnyCharacter]:
    """Those of a seat's characters that still exist, fit the table and are this user's to play."""
    table = ctx.table
    runs = table.id if table and seat.user in table.gms else -1
    found = (ctx.get(Character, character_id) for character_id in seat.characters)
    return [c for c in found if c and (c.owner == seat.user or c.table == runs) and _fits(ctx, c)]


def _nobody(ctx: Context) -> AnyCharacter:
    if ctx.is_gm:
        here = {character.name: character.ref for character in npcs(ctx) + _seated_pcs(ctx)}
        ask = "Say who with the “who” option, or pick someone with /character use."
        raise Unsaid(ask, "who", here)
    if own := {character.name: character.ref for character in owned(ctx) if _fits(ctx, character)}:
        ask = "You have several characters. Pick one for here with /character use."
        raise Unsaid(ask, "who", own)
    raise Refusal("You have no character here yet. Make one with /character create.")


def _absent(character: AnyCharacter) -> Refusal:
    return Refusal(
        f"{character.name} is not at this table. Their player joins with /character use."
    )
