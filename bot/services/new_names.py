"""Text typed in Discord where a new name goes: what it plainly says, and what to ask about."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from bot.core import roster
from bot.core.context import Context
from bot.core.options import Reader
from bot.services import characters
from rules import new_names
from rules.names import exact, fold
from rules.new_names import GIVING, Sort, without_filler

_A_GAIN = re.compile(r"\+?(\d{1,9}) (\D+)")  # 2 xp
_EVERYONE = ("party", "everyone", "everybody")


def reader(sort: Sort, option: str, *, for_whom: bool = False) -> Reader:
    """Reads `give Wren a lantern` or `I pick up the key` as the options that they stand for."""

    def read(ctx: Context, typed: str, given: Mapping[str, Any]) -> dict[str, str]:
        rest, before = without_filler(typed, sort)
        led = characters.led_by_people(ctx, rest) if for_whom and "who" not in given else None
        if led:
            who, (thing, between) = led[0], without_filler(led[1], sort)
            players = [each.name for each in roster.party_tags(ctx)]
            told = between or (GIVING.intersection(before) and not who.islower())
            if told or exact(who, players) or fold(who).removeprefix("the ") in _EVERYONE:
                named = without_filler(f"I {thing}", sort)[0] if told or before else thing
                if sort is new_names.COUNTER and (gain := _A_GAIN.fullmatch(named)):
                    named = f"{gain[2]} +{gain[1]}"
                who = "party" if fold(who) in _EVERYONE else who
                return {"who": who, option: named}
        return {option: rest}

    return read


def vet(
    ctx: Context,
    name: str,
    sort: Sort,
    others: Iterable[str] = (),
    *,
    players: bool = True,
) -> None:
    """Ask before `name` is taken as it stands, if it has a word of `others` or a player's name.

    Quotes, the terminal and a button that shows the name all mean it as it is.
    """
    if ctx.request.loose:
        people = [each.name.split()[0] for each in roster.party_tags(ctx)] if players else []
        # Red is Red Tom only with a capital: `red cloak` names nobody.
        named = [it for it in people if it in name or exact(it, roster.at_hand(ctx))]
        new_names.check(name, sort, {*map(fold, [*others, *named]), "party"})
