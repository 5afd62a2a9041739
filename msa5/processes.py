"""Worker processes that leave Ctrl-C to their parent and never outlive it."""

from __future__ import annotations

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager

_PATIENCE = 5  # Seconds. An idle worker ends in a fraction of one.


def core_count() -> int:
    # Windows lets a pool have 61 workers at most.
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else min(os.cpu_count() or 1, 61)


@contextmanager
def worker_pool(size: int, start_method: str = "spawn") -> Iterator[ProcessPoolExecutor]:
    """Spawned by default: Windows has no fork, and Pango does not survive one."""
    pool = ProcessPoolExecutor(size, multiprocessing.get_context(start_method), _start_worker)
    try:
        yield pool
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def end_pools(kill: bool) -> bool:
    """End all workers before the process exits, and tell whether their pools have ended too.

    Python's own exit hook may write to a pipe that a pool is just closing, and waits without a limit. A worker that is
    slow to end is killed, since all that was wanted of it has been collected.
    """
    threads = [thread for thread in threading.enumerate() if type(thread).__module__ == ProcessPoolExecutor.__module__]
    for thread in () if kill else threads:
        thread.join(_PATIENCE)
    for worker in multiprocessing.active_children():
        worker.kill()
    for thread in threads:
        thread.join(_PATIENCE)
    return not any(thread.is_alive() for thread in threads)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.disable()

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()
