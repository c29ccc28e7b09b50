"""Tokens: how a button holds its call, so that it outlives a restart.

A short call is its own token. A long one is stored under its hash (`=…`), and a once-only one
under the action that made it (`!action.n`).
"""

from hashlib import blake2s

import orjson

from bot.core import quota
from bot.core.call import Action, Call, as_call
from bot.core.context import Context
from bot.core.request import NO_SERVER
from rules.refusal import Refusal
from storage import calls
from storage.database import Database

MAX_TOKEN = 96  # Discord allows 100, and a front end may number its buttons
USED = "That button has been used already."


def issue(ctx: Context, action: Action | Call, *, once: bool = False) -> str:
    """A token for `action`, or "" if it would have to be stored where nothing can be."""
    name, options = as_call(action)
    encoded = orjson.dumps(options)
    call = name + encoded.decode()
    short = len(name) + len(encoded) <= MAX_TOKEN
    if (short and not once) or ctx.server == NO_SERVER or quota.is_full(ctx):
        return call if short else ""
    ctx.state.usage.add_row(ctx.actor.id, call)
    if once:
        token = f"!{ctx.request.id:x}.{len(ctx.writes)}"
    else:
        token = f"={blake2s(call.encode(), digest_size=16).hexdigest()}"
    ctx.write(calls.keep(ctx.server, token, ctx.actor.id, call))
    return token


async def redeem(database: Database, server: int, token: str) -> Call:
    call = await calls.find(database, server, token) if token.startswith(("!", "=")) else token
    if call is None:
        raise Refusal(USED if once_group(token) else "That button no longer works.")
    name, brace, options = call.partition("{")
    try:
        return Call(name, orjson.loads(brace + options))
    except orjson.JSONDecodeError as error:
        raise Refusal("That button no longer works.") from error


def once_group(token: str) -> str | None:
    """What the once-only tokens of one reply all start with."""
    return token.partition(".")[0] + "." if token.startswith("!") else None
