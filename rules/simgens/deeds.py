"""Finding, in a deed told in a player's own words, an action that the rules could play."""

import re
from collections.abc import Iterator
from typing import NamedTuple, get_args

from rules.simgens.conditions import Manoeuvre
from rules.simgens.defence import Defence

WHERE = r"(?:at|to|behind|under)(?: (?!and |then )\S+)+"
STANDING = ("defend", "defends", "stand", "stand and defend", "wait", "waits", "pass", "nothing")
STRUGGLING = ("break free", "escape", "struggle")

_PLAYED: dict[str, Manoeuvre | Defence] = {it: it for it in get_args(Manoeuvre)}
_PLAYED |= {"stand up": "get up", "dodge": Defence.EVADE, "evade": Defence.EVADE}
_PLAYED |= {"parry": Defence.PARRY}
_HINTED: dict[str, Manoeuvre] = {
    r"cover|(?:duck|hide|dive|crouch|shelter)(?: down)? (?:behind|under)": "take cover",
    r"prone|lie (?:down|flat)|hit the (?:ground|deck)": "drop prone",
    r"yield|give up": "surrender",
}
_SPEECH = re.compile(r"(?:shout|yell|say|tell|ask|call|taunt|warn|watch)\b(?!.* (?:and|then) ).*")


class Playable(NamedTuple):
    called: str
    what: Manoeuvre | Defence
    whole: bool  # the deed says that and no more


def as_an_order(deed: str) -> str:
    """`I dodge` or `dodges` as `dodge`."""
    return re.sub(r"^(?:i )?(\w+?)(?:(?<=[hos])es|s)?\b", r"\1", deed.lower())


def playable_in(order: str) -> Iterator[Playable]:
    for words, what in _PLAYED.items():
        if found := re.search(rf"\b{words}\b(?: {WHERE})?", order):
            yield Playable(words.capitalize(), what, found[0] == order)
    for words, what in _HINTED.items():
        if re.search(rf"\b(?:{words})\b", order):
            yield Playable(what.capitalize(), what, whole=False)


def is_flight(order: str) -> bool:
    return bool(re.match(r"(?:flee|retreat|run (?:away|off|for it)|escape|bolt)\b", order))


def is_struggle(order: str) -> bool:
    return bool(
        re.match(r"(?:try to )?(?:\w+ (?:free|loose)|escape|struggle|break (?:out|the))\b", order)
    )


def takes_up_arms(order: str) -> bool:
    return bool(re.match(r"(?:draw|switch|swap|ready|equip|unsheathe)\b", order))


def has_a_rule(order: str) -> bool:
    return any(playable_in(order)) or is_flight(order) or is_struggle(order) or takes_up_arms(order)


def is_only_speech(order: str) -> bool:
    return bool(_SPEECH.fullmatch(order))
