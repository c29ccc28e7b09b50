"""Where to go from a refusal that names no remedy: mostly, to a view of what stood in the way."""

import re
from collections.abc import Iterator

from bot.core import rehearsal
from bot.core.call import Call
from bot.core.context import Context
from bot.core.reply import Button
from bot.core.running import LOOP_ALLOWANCE
from bot.core.transaction import AllowanceSpent
from bot.core.visits import BelongsAt
from rules.refusal import Refusal

# The commands that were refused, by name or first word. Then a label, a command, and the options
# that it keeps.
NEXT_STEPS = [
    ("character create", "Use the builder", "character create", "name system"),
    ("fight defend", "Make it my standing defence", "fight standing", "defense who"),
    ("attack, fight", "Show the fight", "fight show", ""),
    ("gear buy", "See the shop", "gear shop", "who"),
    ("gear, fight ready", "See the gear", "gear list", "who"),
    ("magic", "See the magic", "magic list", "who"),
    ("improve, condition remove, heal, time treat, undo", "See the sheet", "sheet", "who"),
    ("map door, map move", "Show the map", "map show", ""),
    ("npc stage, npc remove, npc open", "See who is here", "character list", ""),
    ("rules", "See the topics", "rules", ""),
    ("counter", "See the counters", "counter", ""),
    ("random draw, random remove", "See the tables", "random list", ""),
    ("saved remove", "See the saved rolls", "saved list", "who"),
    ("page read, page show, page edit, page remove", "See the pages", "page list", ""),
    ("session merge, session title, transcript export", "See the sessions", "transcript list", ""),
]
_FOR_PLAYERS = [  # in place of a GM's command
    ("page add", "Write a note for the party", "page note", "title"),
    ("npc", "See who is here", "character list", ""),
    ("scene, session, gm", "See the recap", "recap", ""),
    ("time pass", "See the time", "time show", ""),
]
_RENAMED = {"title": "text"}
_LEAVE_OUT = re.compile(r"[Ll]eave “(\w+)” out")


def after(ctx: Context, message: str, refused: Call) -> list[Button]:
    """Only those that would work, for this user and as things stand."""
    steps = _candidates(message, refused, NEXT_STEPS + _FOR_PLAYERS * (not ctx.is_gm))
    return [Button(label, call) for label, call in steps if call != refused and _works(ctx, call)]


def _candidates(
    message: str, refused: Call, steps: list[tuple[str, str, str, str]]
) -> Iterator[tuple[str, Call]]:
    given = {k: v for k, v in refused.options.items() if isinstance(v, str | int | float)}
    if (found := _LEAVE_OUT.search(message)) and given == refused.options:
        rest = {name: value for name, value in given.items() if name != found[1]}
        yield f"Without {found[1]}", Call(refused.name, rest)
        return
    for commands, label, name, kept in steps:
        if {refused.name, refused.name.partition(" ")[0]} & set(commands.split(", ")):
            options = {_RENAMED.get(k, k): v for k, v in given.items() if k in kept.split()}
            yield label, Call(name, options)


def _works(ctx: Context, call: Call) -> bool:
    trial = ctx.afresh()
    trial.allowance = LOOP_ALLOWANCE
    try:
        reply = rehearsal.rehearse(call, trial)
    except (Refusal, BelongsAt, AllowanceSpent):
        return False
    return reply is None or reply.ok
