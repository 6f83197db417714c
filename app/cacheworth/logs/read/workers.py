"""Reading in other processes, none of which outlives its use or its parent."""

import gc
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Generator, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any

from cacheworth.errors import InputError
from cacheworth.logs.read.mapping import ColumnMapping
from cacheworth.logs.read.pieces import Piece, PieceReader, Report

_MOST_WORKERS = 8
_WAIT_SECONDS = 0.02


def reports_from_workers(
    pieces: Sequence[Piece], route: str | None, mapping: ColumnMapping
) -> Generator[Report | None]:
    """Reports as they come, and None now and then so that the caller can cancel by closing."""
    context = multiprocessing.get_context("spawn")
    # Or numpy would start, in each worker, a thread a processor for algebra that we never do.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    waiting = deque(pieces)
    given: dict[Any, deque[Piece]] = {}
    processes: list[BaseProcess] = []
    try:
        for _ in range(min(len(pieces), _processors(), _MOST_WORKERS)):
            ours, theirs = context.Pipe()
            process = context.Process(target=_work, args=(theirs, route, mapping), daemon=True)
            process.start()
            theirs.close()
            processes.append(process)
            given[ours] = deque()
        while waiting or any(given.values()):
            # A second piece in hand keeps a worker busy while its report is being taken.
            for held in 0, 1:
                for pipe, hand in given.items():
                    if len(hand) == held and len(waiting) > held * len(given):
                        hand.append(waiting.popleft())
                        with suppress(OSError):
                            pipe.send(hand[-1])
            for pipe in wait([pipe for pipe, hand in given.items() if hand], _WAIT_SECONDS):
                report = _receive(pipe, given[pipe][0])
                if report.finished:
                    given[pipe].popleft()
                yield report
            yield None
    finally:
        for worker in processes:
            worker.kill()
        for worker in processes:
            worker.join()
        for pipe in given:
            pipe.close()


def _processors() -> int:
    usable = getattr(os, "sched_getaffinity", None)
    return len(usable(0)) if usable else os.cpu_count() or 1


def _receive(pipe: Any, piece: Piece) -> Report:
    try:
        report: Report = pipe.recv()
    except EOFError, OSError:
        raise InputError(
            f"The process reading {piece.path} stopped unexpectedly. "
            "The computer may have run out of memory."
        ) from None
    return report


def _work(pipe: Connection, route: str | None, mapping: ColumnMapping) -> None:
    # Ctrl+C reaches the whole group, and it is the parent's to handle.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    # The collector would walk every block's cells again and again, and find no cycle.
    gc.freeze()
    gc.set_threshold(200_000)
    reader = PieceReader(route, mapping)
    with suppress(EOFError, ConnectionError):
        while True:
            for report in reader.read(pipe.recv()):
                pipe.send(report)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
