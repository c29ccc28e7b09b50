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
