import asyncio
import multiprocessing
import os
import time

import pytest

from bot.core.worker import Worker
from rules.refusal import Refusal


async def test_a_job_past_its_limit_leaves_no_process_and_the_next_one_runs():
    worker = Worker()
    first = await worker.run(1, 60, os.getpid)
    (process,) = [child for child in multiprocessing.active_children() if child.pid == first]
    stuck = asyncio.create_task(worker.run(1, 0.05, time.sleep, 600))
    await asyncio.sleep(0)
    with pytest.raises(Refusal, match="still working"):
        await worker.run(1, 60, os.getpid)
    with pytest.raises(TimeoutError):
        await stuck
    assert multiprocessing.connection.wait([process.sentinel], 30)
    assert await worker.run(1, 60, os.getpid) not in (first, os.getpid())
    worker.stop()


async def test_waiting_behind_someone_elses_job_is_not_held_against_you():
    worker = Worker()
    hard = asyncio.create_task(worker.run(1, 1.1, time.sleep, 600))
    await asyncio.sleep(0)
    assert await worker.run(2, 1, abs, -3) == 3
    with pytest.raises(TimeoutError):
        await hard
    worker.stop()


async def test_a_long_wait_is_blamed_on_the_queue_and_spares_the_running_job(monkeypatch):
    worker = Worker()
    await worker.run(1, 60, os.getpid)
    ahead = asyncio.create_task(worker.run(1, 60, time.sleep, 0.2))
    await asyncio.sleep(0)
    monkeypatch.setattr("bot.core.worker.LONGEST_WAIT", 0)
    with pytest.raises(Refusal, match="other people's requests"):
        await worker.run(2, 60, os.getpid)
    assert await ahead is None
    worker.stop()
