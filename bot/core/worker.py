"""Heavy work, in another process so that it can be stopped and never holds up the event loop."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import suppress
from typing import TypeVar, TypeVarTuple

from rules.refusal import Refusal

IDLE_SECONDS = 300
LONGEST_WAIT = 240  # seconds, which leaves the longest job time to finish while Discord listens
_LOW_PRIORITY = 10

Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")


class Worker:
    """One process, started on demand, that does one job at a time and one for each user."""

    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None
        self._pid: int | None = None
        self._turn = asyncio.Lock()
        self._users: set[int] = set()
        self._idle: asyncio.TimerHandle | None = None

    async def run(
        self, user: int, seconds: float, job: Callable[[*Arguments], Result], *args: *Arguments
    ) -> Result:
        """The result of a module-level function. After `seconds`, `TimeoutError` and no process.

        Users take turns. Neither the wait nor the process's start-up counts against `seconds`.
        """
        if user in self._users:
            raise Refusal("I am still working on your last request. Ask again when it is done.")
        self._users.add(user)
        waiting = True
        try:
            async with asyncio.timeout(LONGEST_WAIT) as limit, self._turn:
                await self._run(_imported, job)
                waiting = False
                limit.reschedule(asyncio.get_running_loop().time() + seconds)
                return await self._run(job, *args)
        except TimeoutError:
            if waiting:
                raise Refusal("I am busy with other people's requests. Ask again soon.") from None
            raise
        finally:
            self._users.discard(user)

    def stop(self) -> None:
        if self._idle:
            self._idle.cancel()
        if self._pid is not None:
            with suppress(OSError):
                os.kill(self._pid, signal.SIGTERM)
        if self._pool:
            self._pool.shutdown(wait=False, cancel_futures=True)
        self._pool = self._pid = self._idle = None

    async def _run(self, job: Callable[[*Arguments], Result], *args: *Arguments) -> Result:
        loop = asyncio.get_running_loop()
        if self._idle:
            self._idle.cancel()
        try:
            if self._pool is None:
                self._pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _settle)
                self._pid = await loop.run_in_executor(self._pool, os.getpid)
            return await loop.run_in_executor(self._pool, job, *args)
        except (asyncio.CancelledError, BrokenExecutor):
            self.stop()
            raise
        finally:
            if self._pool:
                self._idle = loop.call_later(IDLE_SECONDS, self.stop)


def _imported(_job: object) -> None:
    """In the process, where receiving a function has imported its module."""


def _settle() -> None:
    """In the new process: yield to the bot, leave Ctrl-C to it, and never outlive it."""
    if hasattr(os, "nice"):
        os.nice(_LOW_PRIORITY)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
