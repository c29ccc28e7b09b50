"""Telling who from what, when a condition and its bearers are typed together."""

import re
from collections.abc import Sequence

from bot.core import roster
from bot.core.context import Context
from bot.core.seating import Someone
from bot.services.characters import are_people, meant
from rules.conditions import KNOWN
from rules.names import MAX_TYPED, find, fold
from rules.quantities import is_plural

_ABOUT_THEM = re.compile(  # tied to Jory, but not bleeding to Jory
    r"(?:(?<!bleed)(?<!burn)(?<!freez)(?<!drown)(?<!chok)(?<!starv)(?<!rag)(?<!dy)ing"
    r"|tied|chained|hidden|close|next|loyal)$"
)
_FOR_WHOM = re.compile(r"(.+?) (?:to|on|for) (.+)")
STATUSES = ("dead", "dying", "incapacitated")


def options_in(ctx: Context, typed: str) -> dict[str, str]:
    """The options in `prone Jory`, `guards asleep` or `Jory is seasick`."""
    words = typed[:MAX_TYPED].split()

    def is_pc(who: str) -> bool:
        """Without its capital, Red may be a colour, unless a GM has to be naming someone."""
        who = who.title() if ctx.is_gm and not roster.active_tag(ctx) else who
        own = who == "me" and roster.active_tag(ctx)
        pcs = (pc.name for pc in roster.party_tags(ctx))
        pair = fold(who) == "both" and len(roster.party_tags(ctx)) == 2
        return bool(own or pair or roster.played_by(ctx, who)) or (
            who.istitle() and any(f" {who} " in f" {pc} " for pc in pcs)
        )

    def is_state(what: str) -> bool:
        """“Wolf bite” is a condition, though there is a Wolf; “Wolf poisoned” is not."""
        first = what.partition(" ")[0]
        return bool(
            find(what, KNOWN, KNOWN)
            or first in (*KNOWN, *STATUSES, "no", "not", "all")
            or first.endswith("ed")
            or (first.endswith("ing") and not _ABOUT_THEM.search(first))
        )

    for at in range(1, min(len(words), 3)):
        what, rest = " ".join(words[:at]), " ".join(words[at:])
        who = rest if _ABOUT_THEM.search(what) else re.sub("^(?:on|to|from) ", "", rest)
        alone = at == 1 and (is_state(what) or (is_pc(who) and not what.endswith("ing")))
        if (alone or who != rest or find(what, KNOWN, KNOWN)) and are_people(ctx, who):
            return {"what": what, "who": who}
    for at in range(min(len(words) - 1, 8), 0, -1):
        who, rest = " ".join(words[:at]), " ".join(words[at:])
        what = rest.removeprefix("is ").removeprefix("are ")
        plain = (
            what != rest
            or what.startswith("on fire")
            or is_state(what)
            or is_plural(who)
            or fold(who) == "party"
        )
        if is_pc(who) or (plain and are_people(ctx, who)):
            return {"what": what, "who": who}
    return {}


def without_bearer(ctx: Context, typed: str, bearers: Sequence[Someone]) -> str:
    """Nobody is `shivering to` themselves, so such words only said who it was for."""
    found = _FOR_WHOM.fullmatch(typed[:MAX_TYPED])
    named = meant(ctx, found[2]) if found and are_people(ctx, found[2]) else []
    return found[1] if found and {it.id for it in named} == {it.id for it in bearers} else typed


def people_in(ctx: Context, typed: str) -> list[str]:
    """People in a label, who may be meant to bear it. `charmed by Rusk` only says by whom."""
    words = typed[:MAX_TYPED].partition(" by ")[0].split()
    return [
        word
        for before, word in zip(["", *words], words, strict=False)
        if before not in ("by", "of", "with", "from", "to", "behind", "the") and word != "the"
        if are_people(ctx, word)
    ]
