"""What a request costs, in CPU time, which other programs on the machine do not inflate."""

import asyncio
import gc
import time
import tracemalloc
from contextlib import contextmanager
from dataclasses import dataclass


@dataclass
class Cost:
    held: float = 0  # the longest loop callback, in seconds
    collecting: float = 0  # the longest garbage collection, which stops the loop from any thread
    cpu: float = 0  # all that the process did, in seconds
    memory: int = 0  # the peak of new allocations in bytes, if they are being traced


@contextmanager
def metered():
    """Yield to the loop just after entering and just before leaving, so whole callbacks count."""
    cost, run, collection = Cost(), asyncio.Handle._run, 0.0

    def timed_run(handle):
        start = time.thread_time()
        run(handle)
        if asyncio.Handle._run is timed_run:  # or the rest of it was the benchmark's own work
            cost.held = max(cost.held, time.thread_time() - start)

    def timed_collection(phase, _info):
        nonlocal collection
        if phase == "stop":
            cost.collecting = max(cost.collecting, time.thread_time() - collection)
        collection = time.thread_time()

    asyncio.Handle._run = timed_run
    gc.callbacks.append(timed_collection)
    tracemalloc.reset_peak()
    memory, cpu = tracemalloc.get_traced_memory()[0], time.process_time()
    try:
        yield cost
    finally:
        cost.cpu = time.process_time() - cpu
        cost.memory = tracemalloc.get_traced_memory()[1] - memory
        asyncio.Handle._run = run
        gc.callbacks.remove(timed_collection)
