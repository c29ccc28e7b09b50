"""Naming several characters at once, numbering look-alikes, and who hears of changes to one."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations, islice
from typing import Any, NamedTuple, TypeVar

from bot.core import roster
from bot.core.audience import hidden
from bot.core.character import AnyCharacter, Character
from bot.core.context import Context
from bot.core.events import Event
from bot.core.reply import Button, Reply
from bot.core.tags import Tag
from bot.core.text import Text, lines
from bot.services.game import table_game
from rules.conditions import is_fighting
from rules.names import (
    MAX_NAME,
    MAX_TYPED,
    Named,
    exact,
    find,
    fold,
    listed,
    resembling,
    singular,
    spelling,
    starting_with,
)
from rules.quantities import is_plural
from rules.refusal import MissingOption, Refusal, Unclear
from rules.remarks import remark
from rules.score_line import MAX_LISTED, read_list, read_names
from rules.sheet import Item, Sheet
from storage.journal import Audience

C = TypeVar("C", bound=Character[Any])

_ROOM_FOR_NUMBER = 6
_MOST_BUTTONS = 20
_NUMBER = re.compile(r" [0-9]{1,4}$")
_NO_NAME = re.compile(r"\d+|the|of|an?")  # though a name may hold it
_AND = re.compile(r"(?:^| )(?:and|&) ", re.IGNORECASE)
_EXCEPT = re.compile(r",? (?:except(?: for)?|but(?: not)?|apart from) ", re.IGNORECASE)
_NUMBERS = re.compile(
    r"(?:^|(?<=, )|(?<= and ))((?:(?! and )[^\d,]){1,60})"
    r" (\d\d?(?:(?:,? and |, ?| & | ?[-–] ?)\d\d?\b(?! (?!and )\w)){1,20})"
)
_DETERMINERS = re.compile(r"^(?:(?:all|both|every)(?: of)?(?: the)? |the (?=.*s$))", re.IGNORECASE)
_PARTY = (
    *("party", "whole party", "pcs", "players", "group", "team"),
    *("crew", "posse", "investigators", "heroes", "adventurers", "coterie"),
)
_BOTH = ("both", "both of us", "us both", "both players", "both pcs")
_EVERYONE = ("all", "everyone", "everybody")


def audience_for(character: AnyCharacter) -> Audience:
    """Who hears of housekeeping on a sheet. A GM prepares NPCs out of the players' sight."""
    return Audience.BLIND if character.offstage or hidden(character) else Audience.PUBLIC


def store(ctx: Context, character: C, sheet: Sheet[Any]) -> C:
    """The character with this sheet, saved if that is a change."""
    return character if sheet == character.sheet else ctx.save(character.but(sheet=sheet))


def announce_change(
    ctx: Context,
    character: AnyCharacter,
    sheet: Sheet[Item],
    news: Reply | Text,
    brief: Text | None = None,
) -> Reply:
    """Store a character's new sheet, and tell those who may hear of it."""
    who, audience = ctx.save(character.but(sheet=sheet)), audience_for(character)
    return ctx.announce(news, who=who, audience=audience, brief=brief)


class Change(NamedTuple):
    """What one command does to one of several characters."""

    character: AnyCharacter
    sheet: Sheet[Item]
    news: Text
    buttons: Sequence[Button] = ()
    brief: Text | None = None
    events: Sequence[Event] = ()


def announce_changes(
    ctx: Context,
    changes: Sequence[Change],
    heading: Text | None = None,
    audience: Callable[[AnyCharacter], Audience] = audience_for,
    data: Mapping[str, Any] | None = None,
) -> Reply:
    """Store every change, and tell them in one message, or in two if some are the GM's alone."""
    replies = []
    for hearers in (Audience.PUBLIC, Audience.BLIND):
        if told := [change for change in changes if audience(change.character) is hearers]:
            saved = [ctx.save(change.character.but(sheet=change.sheet)) for change in told]
            buttons = [
                replace(button, label=f"{change.character.name}: {button.label}")
                if len(changes) > 1
                else button
                for change in told
                for button in change.buttons
            ]
            news = lines(heading, *(change.news for change in told))
            briefs = lines(*(change.brief or change.news for change in told))
            reply = ctx.announce(
                Reply(news, buttons=buttons[:_MOST_BUTTONS], data=dict(data or {})),
                who=saved[0] if len(saved) == 1 else None,
                audience=hearers,
                brief=None if briefs == news else briefs,
                events=[event for change in told for event in change.events],
            )
            replies.append(reply)
    first = replies[0]
    first.then = replies[1:]
    if first.then:
        ctx.called_on.clear()  # those offstage were named to the GM alone
    return first


def what_players_know(npc: AnyCharacter) -> str:
    if npc.offstage:
        return "Offstage: the players know nothing yet."
    return "Players can see the name, but not the numbers."


def named(ctx: Context, names: str) -> list[AnyCharacter]:
    """The characters in a list, such as `party`, `Mira and Tom` or `Guards, Wolf`.

    `Guard` stands for Guard 1, Guard 2 and so on, taking in those offstage only if none is on.
    """
    sheet = table_game(ctx).sheet
    return [roster.target(ctx, each.ref, sheet) for each in listed_tags(ctx, names)]


def listed_tags(ctx: Context, names: str) -> list[Tag]:
    """`named`, without the sheets, and whether or not they are at this table."""
    near, found = roster.at_hand(ctx), dict[Tag, None]()
    some, *but = _EXCEPT.split(names, maxsplit=1)
    if but and not starting_with(names, near):
        spared = listed_tags(ctx, _EXCEPT.sub(", ", but[0]))
        if not (left := [each for each in listed_tags(ctx, some) if each not in spared]):
            raise Refusal(f"“{names[:60]}” leaves nobody.")
        return left
    banded = Named(bands(roster.npcs(ctx), spelling))
    for part in read_names(_NUMBERS.sub(partial(_each_numbered, near), names)):
        whole = starting_with(part, near) if _AND.search(part) else ()
        for name in [part] if whole else filter(None, _AND.split(part)):
            band = banded.get(spelling(name)) or _group(ctx, name, near, banded)
            found |= dict.fromkeys([each for each in band if not each.offstage] or band)
            if len(found) > MAX_LISTED:
                raise Refusal(f"That is {len(found):,} characters. Name at most {MAX_LISTED}.")
    say_who_is_left_out(ctx, names, found)
    return list(found)


def _each_numbered(near: Named[Tag], found: re.Match[str]) -> str:
    """`Guard 1 and 3` or `Guards 1-3`, with the name before each number."""
    if starting_with(found[0], near):
        return found[0]
    spans = re.findall(r"(\d+)(?: ?[-–] ?(\d+))?", found[2])
    numbers = (n for first, last in spans for n in range(int(first), int(last or first) + 1))
    stem = found[1]
    if not starting_with(stem, near):
        stem = find(stem, {_NUMBER.sub("", fold(name)) for name in near}) or singular(stem)
    return ", ".join(f"{stem} {number}" for number in numbers) or found[0]


def are_people(ctx: Context, words: str) -> bool:
    """Whether these plainly name characters: in whole words, or as a group."""
    near, banded = roster.at_hand(ctx), bands(roster.npcs(ctx))
    words = _NUMBERS.sub(partial(_each_numbered, near), _EXCEPT.sub(", ", words))
    names = [it for part in read_list(words) for it in _AND.split(part) if it]
    bare = [fold(name).removeprefix("the ") for name in names]
    return 0 < len(names) <= MAX_LISTED and all(
        name in (*_PARTY, *_EVERYONE, "npcs", "me")
        or (not _NO_NAME.fullmatch(name) and any(f" {name} " in f" {fold(it)} " for it in near))
        or band_called(name, banded)
        for name in bare
    )


def led_by_people(ctx: Context, typed: str) -> tuple[str, str] | None:
    """`Guard 2 runs away` or `Tom 10 gold`, as who is named and the words after them."""
    words = typed.split()
    for at in range(min(len(words), 5), 0, -1):
        if are_people(ctx, who := " ".join(words[:at])):
            rest = " ".join(words[at:])
            return (who, rest) if rest and not are_people(ctx, typed) else None
    return None


def _group(ctx: Context, name: str, near: Named[Tag], banded: dict[str, list[Tag]]) -> list[Tag]:
    """Whom one name in a list stands for. A character's own name comes before any other meaning."""
    word = fold(name).removeprefix("the ").removeprefix("all ")
    if not (exact(name, near) or name.startswith("#")):
        if word in _EVERYONE and roster.on_stage(ctx):
            raise Unclear("Is that the party, or the NPCs too?", name, ["Party", "Party, NPCs"])
        if word in _BOTH and len(pair := roster.party_tags(ctx)) == 2:
            return pair
        npcs_so_called = word in _PARTY and band_called(name, banded)
        if word in (*_PARTY, *_EVERYONE, "npcs") and not npcs_so_called:
            if group := roster.on_stage(ctx) if word == "npcs" else roster.party_tags(ctx):
                return group
            raise Refusal(f"“{name}” is nobody here yet. /character list shows who is.")
        if stem := band_called(name, banded):
            if fold(name) in (f"the {stem}", f"a {stem}"):
                ask_which(ctx, name)
            return _both(ctx, name, banded[stem]) if word.startswith("both ") else banded[stem]
    return [one_named(ctx, name, near)]


def say_who_is_left_out(ctx: Context, typed: str, chosen: Collection[Tag]) -> None:
    """`the wolves` may be meant to take in the Wolf Leader."""
    plurals = [word for word in fold(typed[:MAX_TYPED]).split() if is_plural(word)]
    if not plurals:
        return
    words = {word for it in chosen if it.is_npc for word in it.folded.split()}
    kinds = {word for word in words if find(word, plurals)}
    stems = {_NUMBER.sub("", it.folded) for it in chosen}
    others = (it for it in roster.on_stage(ctx) if _NUMBER.sub("", it.folded) not in stems)
    if kin := [it.name for it in others if kinds & {*it.folded.split()}]:
        remark(f"That leaves out {listed(kin[:5])}.")


def _both(ctx: Context, typed: str, band: list[Tag]) -> list[Tag]:
    """Of more than two, those who are still fighting."""
    if len(seen := [each for each in band if not each.offstage][:MAX_LISTED]) < 3:
        return band
    up = {each.id for each in roster.with_sheets(ctx, seen) if is_fighting(each.sheet)}
    if len(up) == 2:
        return [each for each in seen if each.id in up]
    pairs = islice(combinations((each.name for each in seen), 2), 10)
    raise Unclear(f"There are {len(seen)}. Which two?", typed, list(map(" and ".join, pairs)))


def one_named(ctx: Context, name: str, near: Named[Tag]) -> Tag:
    """`roster.find_tag`, but words after a name are not dropped by a button without saying so."""
    try:
        return roster.find_tag(ctx, name, near)
    except Refusal:
        if not (led := led_by_people(ctx, name) if len(name) <= MAX_NAME else None):
            raise
        who, rest = led
        whole = starting_with(fold(who).removeprefix("the "), near)
        slip = len(whole) > 1 or any(resembling(rest, each.split()) for each in whole)
        if slip or fold(who).endswith("'s"):
            raise  # Guard 7, Captain Rsuk or the guard's dog
        ask = f"Does “{name}” mean {who}? That leaves out “{rest}”."
        raise Unclear(ask, name, whole or [who]) from None


def ask_which(ctx: Context, typed: str) -> None:
    """Where `guard` or `the guard` may be any one of several, or all of them."""
    stem = re.sub("^(?:the|a) ", "", fold(typed))
    names = in_band(stem, (each.name for each in roster.on_stage(ctx)))
    if len(names) > 1 and not (is_plural(stem) or exact(typed, names)):
        raise Unclear(f"Which is “{typed}”?", typed, [*names[:10], f"every {stem}"])


def band_called(name: str, banded: Collection[str]) -> str | None:
    """The one band that `guards`, `all the guards` or, for Salt Hounds, `both hounds` means.

    Failing a last word, the first will do: `goblins` for Goblin Warriors.
    """
    short = _DETERMINERS.sub("", name)
    if stem := find(name, banded) or find(short, banded):
        return stem
    for at in (-1, 0):
        words = {stem: stem.split()[at] for stem in banded if not _NUMBER.search(stem)}
        if word := find(short, words.values()):
            stems = [stem for stem, its in words.items() if its == word]
            several = short != name or fold(short) != word  # a lone “hound” is asked about
            return stems[0] if several and len(stems) == 1 else None
    return None


def meant(ctx: Context, names: str) -> list[Tag]:
    """`listed_tags`, but one exact name means that character alone: `Guard` spares Guard 2."""
    alone = exact(names, near := roster.at_hand(ctx))
    return [roster.find_tag(ctx, names, near)] if alone else listed_tags(ctx, names)


def controlled(ctx: Context, names: str | None) -> list[AnyCharacter]:
    """Those `meant`, each of whom this user may change; by default their active character."""
    chosen = [roster.controlled(ctx, each.ref) for each in meant(ctx, names)] if names else []
    try:
        return chosen or [roster.controlled(ctx, None)]
    except MissingOption as nobody:
        if ctx.is_gm and len(roster.party_tags(ctx)) > 1:
            nobody.choices = {"The party": "party", **nobody.choices}
        raise


def party(ctx: Context, names: str | None) -> list[AnyCharacter]:
    """Those named, or else every player's character; away from a table, the user's own."""
    if ctx.table is None or (ctx.visit and not names):
        return controlled(ctx, names)
    if not (chosen := named(ctx, names) if names else roster.party(ctx)):
        raise Refusal("No player has a character here yet. Say who with the “who” option.")
    return chosen


def refs(characters: Iterable[AnyCharacter]) -> str:
    """A `who` option that will go on meaning these characters."""
    return ", ".join(character.ref for character in characters)


def fighter(ctx: Context, who: str | None) -> AnyCharacter:
    """`roster.controlled`, but a GM who plays nobody need not name the NPC whose turn it is."""
    if not who and ctx.is_gm and roster.active_tag(ctx) is None:
        current = ctx.tag(table_game(ctx).fights.on_turn(ctx) or 0)
        who = current.ref if current and current.is_npc else None
    elif who and ctx.table and not ctx.is_gm:  # anyone can tap the fight's card
        other = roster.find_tag(ctx, who)
        if not roster.plays(ctx, other) and other.id == table_game(ctx).fights.on_turn(ctx):
            raise Refusal(f"It is {other.name}'s turn. You will be called when it is yours.")
    return roster.controlled(ctx, who or None)


def in_band(name: str, names: Iterable[str]) -> list[str]:
    """Those of `names` that are `name`, with or without a number after it."""
    wanted = fold(name)
    return [other for other in names if wanted in _answers_to(fold(other))]


def bands(characters: Iterable[Tag], key: Callable[[str], str] = fold) -> dict[str, list[Tag]]:
    """Who each name stands for: `guard` is Guard, Guard 1, Guard 2 and so on."""
    found = defaultdict(list)
    for character in characters:
        for name in _answers_to(key(character.name)):
            found[name].append(character)
    return dict(found)


def _answers_to(folded: str) -> set[str]:
    return {folded, _NUMBER.sub("", folded)}


def numbered(ctx: Context, name: str, count: int) -> list[str]:
    """`count` free names. The first of its kind, if it comes alone, needs no number."""
    stem = name[: MAX_NAME - _ROOM_FOR_NUMBER].rstrip()
    in_use = bands(roster.names_in_use(ctx), spelling)
    taken = [*in_use.get(spelling(name), ()), *in_use.get(spelling(stem), ())]
    if count == 1 and not taken:
        return [name]
    suffixes = (other.folded.removeprefix(fold(stem)).strip() for other in taken)
    last = max((int(suffix) if suffix.isdecimal() else 1 for suffix in suffixes), default=0)
    return [f"{stem} {number}" for number in range(last + 1, last + 1 + count)]
