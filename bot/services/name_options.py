"""Options that name a character or a game, with their autocomplete."""

import re
from collections.abc import Iterable, Mapping
from typing import Annotated, Any

from bot.core import roster
from bot.core.character import AnyCharacter
from bot.core.context import Context
from bot.core.options import Completer, Offered, Option
from bot.core.reply import Suggestion
from bot.core.tags import Tag
from bot.services.characters import are_people, fighter
from bot.services.game import GAMES, Game, game_for
from rules.conditions import is_fighting
from rules.names import find, fold, pick, singular, starting_with
from rules.refusal import MissingOption, Refusal
from rules.score_line import MAX_LISTED, read_list


def at_hand(ctx: Context, _typed: str, _given: Mapping[str, Any]) -> list[str]:
    return list(roster.at_hand(ctx))


def foes_first(ctx: Context, _typed: str, given: Mapping[str, Any]) -> list[str]:
    """Enter takes the first suggestion, which must not be an ally while a foe is fighting."""
    near = roster.at_hand(ctx)
    who = find(str(given.get("who") or ""), near)
    attacker = near[who] if who else roster.active_tag(ctx)
    is_npc = attacker.is_npc if attacker else ctx.is_gm
    hurt = [it for it in near.values() if it.affected and it.is_npc != is_npc][:MAX_LISTED]
    fallen = {it.id for it in roster.with_sheets(ctx, hurt) if not is_fighting(it.sheet)}

    def rank(tag: Tag) -> tuple[bool, ...]:
        return tag == attacker, tag.is_npc == is_npc, tag.offstage, tag.id in fallen

    return sorted(near, key=lambda name: rank(near[name]))


def several_foes(ctx: Context, typed: str, given: Mapping[str, Any]) -> Offered:
    return list_suggestions(typed, foes_first(ctx, typed, given))


def is_someone(ctx: Context, typed: str) -> bool:
    """Whether these are whole words of the name of anyone at hand."""
    if (words := fold(typed)) == "myself":
        return roster.active_tag(ctx) is not None
    return any(f" {words} " in f" {fold(name)} " for name in roster.at_hand(ctx))


def telling_words(typed: str) -> list[str]:
    """The words of a sentence that could be part of a name."""
    return [word for word in re.findall(r"\w{3,}", typed.lower()) if word != "the"]


def foes_in(ctx: Context, typed: str, is_npc: bool) -> list[str]:
    """Those on the other side whom a sentence names, in full or else by one word."""
    words = telling_words(typed)
    named = {it for word in words[:12] if are_people(ctx, word) for it in (word, singular(word))}
    others = (name for name, each in roster.at_hand(ctx).items() if each.is_npc != is_npc)
    foes = [name for name in others if named & {*fold(name).split()}]
    return [name for name in foes if fold(name) in fold(typed)] or foes


def controllable(ctx: Context, _typed: str, _given: Mapping[str, Any]) -> list[str]:
    return [name for name, c in roster.at_hand(ctx).items() if roster.controls(ctx, c)]


def several(ctx: Context, typed: str, given: Mapping[str, Any]) -> Offered:
    return list_suggestions(typed, at_hand(ctx, typed, given))


def some_or_all(ctx: Context, typed: str, given: Mapping[str, Any]) -> Offered:
    """Those whom this user controls, and for a GM the whole party."""
    return list_suggestions(typed, controllable(ctx, typed, given) + ["Party"] * ctx.is_gm)


def any_of(names: Iterable[str]) -> Completer:
    """Autocomplete for a list drawn from fixed names."""
    return lambda _ctx, typed, _given: list_suggestions(typed, list(names))


def list_suggestions(typed: str, names: list[str]) -> list[Suggestion]:
    """Completes the last item of a list such as `Guard 1, Gu`."""
    done, _comma, last = typed.rpartition(",")
    chosen = {fold(name) for name in read_list(done)}
    left = [name for name in starting_with(last, names) if fold(name) not in chosen]
    if any(re.fullmatch(rf"{re.escape(fold(last))} \d+", fold(name)) for name in left):
        left.insert(0, last.strip())  # Guard stands for them all, so Enter must not take Guard 1
    whole = [f"{done}, {name}" if done else name for name in left]
    return [Suggestion(line, line) for line in whole]


def systems(_ctx: Context, typed: str, _given: Mapping[str, Any]) -> Offered:
    games = GAMES.values()
    return [Suggestion(game.title, game.id) for game in games if fold(typed) in fold(game.title)]


def game_named(typed: str) -> Game[Any]:
    titles = {game.title: game for game in GAMES.values()}
    if starting_with(typed, titles):
        return titles[pick(typed, titles, "game")]
    return GAMES[pick(typed, GAMES, "game")]


def game_here(ctx: Context, system: str | None) -> Game[Any]:
    """The game that was named, or else the one being played here."""
    if system:
        return game_named(system)
    try:
        return game_for(ctx, {})
    except Refusal:
        ask = f"Say which game with the “system” option: {' or '.join(GAMES)}."
        raise MissingOption(
            ask, "system", {game.title: game.id for game in GAMES.values()}
        ) from None


def given_character(ctx: Context, given: Mapping[str, Any]) -> AnyCharacter:
    """For autocomplete: whose sheet to draw on. Only a sheet that the user controls is read."""
    return fighter(ctx, str(given.get("who") or "").strip())


Who = Annotated[str | None, Option("Which character; yours if left out", controllable)]
Several = Annotated[str | None, Option("Who: names, or party; yours if left out", some_or_all)]
Controlled = Annotated[str, Option("Which character", controllable)]
Anyone = Annotated[str | None, Option("Which character; yours if left out", at_hand)]
System = Annotated[str | None, Option("Which game; the table's if left out", systems)]
Party = Annotated[str | None, Option("Who; the whole party if left out", several)]
