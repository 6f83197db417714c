"""Starts other processes, for work that would stall the window or leave processors idle."""

import multiprocessing
import os
import signal
import sys
import threading
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from ctypes import c_double
from pathlib import Path
from typing import Any

if sys.platform == "linux":
    import fcntl

_SPAWN = multiprocessing.get_context("spawn")
_PIPE_BYTES = 2**20
_progress = c_double()


def shared_progress() -> c_double:
    """Makes a number that a pool's workers can set with `report_progress`."""
    return _SPAWN.RawValue(c_double)


def report_progress(done: float, total: float) -> None:
    """Tells whoever waits for this job how far it has come."""
    _progress.value = done / total if total else 0


def start_pool(workers: int, progress: c_double | None = None) -> ProcessPoolExecutor:
    """Starts a pool whose workers end with this process, even if it is killed."""
    return ProcessPoolExecutor(workers, _SPAWN, _prepare_worker, (progress,))


def start_busy_pool(workers: int) -> ProcessPoolExecutor:
    """Starts a pool that gets work at once, from a process that then works beside it."""
    if sys.platform != "linux":
        return start_pool(workers)
    # A copy of this process has nothing to import, but a copy of one with threads may hang.
    alone = len(list(Path("/proc/self/task").glob("*"))) == 1
    context = multiprocessing.get_context("fork") if alone else _SPAWN
    pool = ProcessPoolExecutor(workers, context, _prepare_worker, (None,))
    # Each time that a pipe fills, a worker must wait for its busy parent to attend to it.
    private: Any = pool
    for queue in private._call_queue, private._result_queue:
        with suppress(OSError):
            fcntl.fcntl(queue._writer, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
    return pool


def _prepare_worker(progress: c_double | None) -> None:
    global _progress
    if progress is not None:
        _progress = progress
    # Ctrl+C reaches every process of the group, and the parent handles it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(5)  # On a small machine, the window's frames come first.


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
