"""Finding characters: by name, at this table, and under this user's control.

Lists are of tags, so that a sheet is parsed only once its character has been chosen.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeVar, cast

from bot.core import seating
from bot.core.character import AnyCharacter, Character
from bot.core.context import Context
from bot.core.ruleset import RULESETS, Ruleset
from bot.core.seating import Someone, fits, seated
from bot.core.tags import Tag
from rules.names import Named, exact, fold, pick, spelling, starting_with, tidy
from rules.refusal import MissingOption, Refusal, Unclear
from rules.score_line import read_names
from rules.sheet import Sheet, Status

S = TypeVar("S", bound=Sheet[Any])

_REF = re.compile(r"#([0-9]{1,12})")
_MENTION = re.compile(r"<@!?([0-9]{1,20})>")
_MOST_HURT_NPCS = 60


def with_sheets(ctx: Context, tags: Iterable[Tag]) -> Iterator[AnyCharacter]:
    """Each character, parsed as it is reached."""
    return filter(None, (ctx.get(Character, tag.id) for tag in tags))


def owned(ctx: Context) -> list[Tag]:
    return [character for character in ctx.tags() if character.owner == ctx.actor.id]


def npcs(ctx: Context) -> list[Tag]:
    """The table's NPCs that this user knows of: for a GM, those offstage too."""
    table, is_gm = ctx.table, ctx.is_gm
    here = [npc for npc in ctx.tags() if npc.table == table.id] if table else []
    return [npc for npc in here if is_gm or not npc.offstage]


def on_stage(ctx: Context) -> list[Tag]:
    return [npc for npc in npcs(ctx) if not npc.offstage]


def bring_on(ctx: Context) -> None:
    """An offstage NPC that is named in front of the players is offstage no longer."""
    for npc in with_sheets(ctx, [npc for npc in npcs(ctx) if npc.id in ctx.called_on]):
        ctx.save(npc.but(offstage=False))


def party_tags(ctx: Context) -> list[Tag]:
    """Each player's active character here."""
    playing_now = [theirs[0] for seat in seating.seats(ctx) if (theirs := seated(ctx, seat))]
    return [character for character in playing_now if not character.is_npc]


def party(ctx: Context) -> list[AnyCharacter]:
    return list(with_sheets(ctx, party_tags(ctx)))


def present(ctx: Context) -> list[Tag]:
    """Every PC that has been brought here, then the NPCs on stage."""
    return _seated_pcs(ctx) + on_stage(ctx)


def affected(ctx: Context) -> Iterator[AnyCharacter]:
    """Those present whom time or rest could change."""
    return with_sheets(ctx, [character for character in present(ctx) if character.affected])


def hurt(ctx: Context) -> list[AnyCharacter]:
    """The PCs here who are wounded or down, and the newest such NPCs."""
    newest = [npc for npc in on_stage(ctx) if npc.affected][-_MOST_HURT_NPCS:]
    everyone = with_sheets(ctx, _seated_pcs(ctx) + newest)
    return [c for c in everyone if c.sheet.wounds or c.sheet.status is not Status.OK]


def at_hand(ctx: Context) -> Named[Tag]:
    """Who this user can name here. A PC may arrive with an NPC's name, so that NPC is marked."""
    pcs = _seated_pcs(ctx) + owned(ctx)
    near, taken = Named({pc.name: pc for pc in pcs}), {pc.folded for pc in pcs}
    for npc in npcs(ctx):
        clashes = npc.folded in taken and spelling(npc.name) in {spelling(pc.name) for pc in pcs}
        near[f"{npc.name} (NPC)" if clashes else npc.name] = npc
    return near


def is_present(ctx: Context, character: Someone) -> bool:
    if not character.is_npc:
        return seating.is_seated(ctx, character)
    known = ctx.is_gm or not character.offstage
    return known and ctx.table is not None and character.table == ctx.table.id


def plays(ctx: Context, character: Someone) -> bool:
    """Whether this user owns the character, or has borrowed it."""
    return ctx.actor.id in (character.owner, seating.player_of(ctx, character))


def controls(ctx: Context, character: Someone) -> bool:
    """Players control their own and borrowed characters, and a GM everyone at the table."""
    return plays(ctx, character) or (ctx.is_gm and is_present(ctx, character))


def active_tag(ctx: Context) -> Tag | None:
    """Who this user plays here: their choice, or else their only character for this game."""
    if ctx.visit and ctx.visit.playing:
        return ctx.tag(ctx.visit.playing)
    if chosen := seated(ctx, seating.last_seat(ctx, ctx.actor.id)):
        return chosen[0]
    if ctx.is_gm:
        return None
    fitting = [character for character in owned(ctx) if fits(ctx, character)]
    return fitting[0] if len(fitting) == 1 else None


def active(ctx: Context) -> AnyCharacter | None:
    tag = active_tag(ctx)
    return ctx.get(Character, tag.id) if tag else None


def by_id(ctx: Context, character_id: int) -> AnyCharacter:
    tag = _known(ctx, character_id)
    if tag.offstage:
        ctx.called_on.add(tag.id)
    return next(with_sheets(ctx, [tag]))


def find(ctx: Context, who: str | None) -> AnyCharacter:
    """Any character this user can name here; by default their active one."""
    return by_id(ctx, find_tag(ctx, who).id)


def find_tag(ctx: Context, who: str | None, near: Named[Tag] | None = None) -> Tag:
    """`find`, without the sheet. For many names, pass the same `at_hand` as `near`."""
    if who is None:
        return active_tag(ctx) or _nobody(ctx)
    if ref := _REF.fullmatch(who):
        return _known(ctx, int(ref[1]))
    near = at_hand(ctx) if near is None else near
    if (name := exact(who, near)) is not None:
        return near[name]
    # Those at hand come first, but a PC from elsewhere answers to their full name.
    pcs = {pc.name: pc for pc in ctx.tags() if not pc.is_npc}
    if (name := exact(who, pcs)) is not None:
        return pcs[name]
    if fold(who) in ("me", "myself", "self") and (own := active_tag(ctx)):
        return own
    if not starting_with(who, near) and (theirs := played_by(ctx, who)):
        return theirs
    choices = near if starting_with(who, near) else pcs | near
    hint = "/character list shows who is here."
    if ctx.table and not ctx.is_gm:  # said whether or not any are, so that it gives nobody away
        hint += " Only the GM can name an NPC who has left the scene."
    return choices[pick(who, choices, "character", hint)]


def played_by(ctx: Context, player: str) -> Tag | None:
    """The character that a player, named or mentioned, plays here."""
    mention = _MENTION.fullmatch(player)
    for seat in seating.seats(ctx):
        if (
            mention[1] == str(seat.user)
            if mention
            else exact(player.removeprefix("@"), [seat.user_name])
        ):
            return next((pc for pc in seated(ctx, seat) if not pc.is_npc), None)
    return None


def controlled(ctx: Context, who: str | None) -> AnyCharacter:
    """A character that this user may act for and change. Their own is seated here if need be."""
    character = find(ctx, who)
    if not controls(ctx, character):
        if ctx.is_gm:
            raise _absent(character)
        owner = "the GM" if character.is_npc else "another player"
        raise Refusal(f"{character.name} belongs to {owner}. /character list shows yours.")
    if not (ctx.visit or is_present(ctx, character)) and fits(ctx, character):
        seating.sit(ctx, character, activate=False)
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
        title = RULESETS[character.system].title
        raise Refusal(f"{character.name} is a {title} character, and that is for another game.")
    return cast("Character[S]", character)


def ruleset_for(ctx: Context, given: Mapping[str, Any]) -> Ruleset[Any]:
    """Whose rules apply: those of the character in `who`, the table, or the active character."""
    who = given.get("who")
    if ctx.table and not who:
        return RULESETS[ctx.table.system]
    try:
        return RULESETS[find_tag(ctx, str(who).strip() if who else None).system]
    except Refusal:
        if ctx.table:
            return RULESETS[ctx.table.system]
        if len(several := read_names(str(who or ""))) < 2:
            raise
        return RULESETS[find_tag(ctx, several[0]).system]


def names_in_use(ctx: Context) -> list[Tag]:
    """Every PC on this server, and every NPC known of at this table."""
    return [pc for pc in ctx.tags() if not pc.is_npc] + npcs(ctx)


def tidied(name: str) -> str:
    try:
        return tidy(name)
    except ValueError as error:
        raise Refusal(f"That will not do: {error}.") from error


def without_separators(name: str) -> str:
    return " ".join(re.sub("[,;]", " ", name).split())


def free_name(ctx: Context, name: str, character_id: int | None = None) -> str:
    """`name`, tidied, if it is not in use."""
    name = tidied(name)
    if _REF.fullmatch(name):
        raise Refusal("A name cannot be a # and a number.")
    if (without := without_separators(name)) != name:
        why = "A name cannot hold a comma or a semicolon, since they separate the names in a list."
        first = re.split("[,;]", name)[0].strip()  # the rest may only describe them
        raise Unclear(why, name, list(dict.fromkeys(filter(None, (first, without)))))
    require_free(ctx, {name: character_id})
    return name


def require_free(ctx: Context, wanted: Mapping[str, int | None]) -> None:
    """Refuse if any of these names is in use, except by the character that wants it."""
    alike, wanted = set(map(fold, wanted)), {spelling(name): by for name, by in wanted.items()}
    for other in ctx.tags():
        same = other.folded in alike and wanted.get(spelling(other.name), other.id) != other.id
        if same and (not other.is_npc or is_present(ctx, other)):
            raise Refusal(f"There is already a character called {other.name}. Pick another name.")


def add(
    ctx: Context, name: str, system: str, sheet: S, *, npc: bool = False, **fields: Any
) -> Character[S]:
    """Store a new PC of this user's, active here if it fits the table, or a new NPC."""
    limit = ctx.host.limits.characters_per_server
    if len(ctx.tags()) >= limit:
        raise Refusal(f"This server has its limit of {limit:,} characters. Delete some first.")
    made: Character[S] = Character(
        name=free_name(ctx, name),
        id=ctx.next_id(),
        system=system,
        sheet=sheet,
        owner=None if npc else ctx.actor.id,
        table=ctx.open_table().id if npc else None,
    )
    character = ctx.save(made.but(**fields))
    if not npc and fits(ctx, character):
        seating.sit(ctx, character)
    return character


def _known(ctx: Context, character_id: int) -> Tag:
    tag = ctx.tag(character_id)
    if tag is None or (tag.is_npc and not is_present(ctx, tag)):
        raise Refusal("That character is no longer here.")
    return tag


def _seated_pcs(ctx: Context) -> list[Tag]:
    return [c for seat in seating.seats(ctx) for c in seated(ctx, seat) if not c.is_npc]


def _nobody(ctx: Context) -> Tag:
    if ctx.is_gm:
        here = {character.name: character.ref for character in npcs(ctx) + _seated_pcs(ctx)}
        ask = "Say who with the “who” option, or pick someone with /character use."
        raise MissingOption(ask, "who", here)
    if own := {character.name: character.ref for character in owned(ctx) if fits(ctx, character)}:
        ask = "You have several characters. Pick one for here with /character use."
        raise MissingOption(ask, "who", own)
    raise Refusal("You have no character here yet. Make one with /character create.")


def _absent(character: Someone) -> Refusal:
    return Refusal(
        f"{character.name} is not at this table. Their player joins with /character use."
    )
