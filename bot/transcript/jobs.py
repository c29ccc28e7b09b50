"""Where reading is done: never on the event loop, and in a process only when it is heavy."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar, TypeVarTuple

from bot.core.context import Context
from rules.refusal import Refusal
from storage.snapshot import Snapshot, open_snapshot

LIGHT_WORK = 2000  # in short lines: more than an evening's play
_MOST_SECONDS = 600  # Discord waits fifteen minutes for an answer

# One thread, so that a crowd of small exports cannot outbid the event loop for the interpreter.
_LIGHT_EXPORTS = ThreadPoolExecutor(1, "transcript")

Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")


async def read(
    ctx: Context, job: Callable[[Snapshot, *Arguments], Result], *args: *Arguments
) -> Result:
    """Run a short query that sees everything recorded so far."""
    database = ctx.host.database

    def reading() -> Result:
        with open_snapshot(database.path) as snapshot:
            return job(snapshot, *args)

    await database.writer.settled()
    return await asyncio.to_thread(reading)


async def run(
    ctx: Context, weight: int, job: Callable[[*Arguments], Result], *args: *Arguments
) -> Result:
    """Run a module-level function that opens a snapshot of its own."""
    if weight <= LIGHT_WORK:
        return await asyncio.get_running_loop().run_in_executor(_LIGHT_EXPORTS, job, *args)
    asker = ctx.actor.id or ctx.channel  # nobody asks for a session's closing post
    try:
        return await ctx.host.workers["export"].run(asker, _MOST_SECONDS, job, *args)
    except TimeoutError:
        raise Refusal("That took too long. Ask for one session, or try again later.") from None
