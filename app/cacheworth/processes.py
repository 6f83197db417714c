"""Starts other processes, for work that would stall the window or leave processors idle."""

import multiprocessing
import os
import signal
import threading
from concurrent.futures import ProcessPoolExecutor
from ctypes import c_double

_SPAWN = multiprocessing.get_context("spawn")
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
