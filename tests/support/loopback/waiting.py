"""Waiting for another process, with a limit."""

import asyncio
import time
from inspect import isawaitable

PATIENCE_SECONDS = 30  # reached only by a test that is failing


async def until(condition, what="the condition"):
    """The first true value of `condition()`, which may be a coroutine."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        value = condition()
        if value := (await value if isawaitable(value) else value):
            return value
        await asyncio.sleep(0.01)
    raise AssertionError(f"gave up waiting for {what}")
