"""Reads files and folders into one log, on every processor if they are large."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing
from pathlib import Path

from cacheworth.errors import InputError
from cacheworth.logs.read.extract import Extract
from cacheworth.logs.read.extracting import Extractor, read_in_worker
from cacheworth.logs.read.files.finding import LogFile, find_files
from cacheworth.logs.read.log import Log
from cacheworth.logs.read.mapping import ColumnMapping, NeedsMapping
from cacheworth.logs.read.merging import merged
from cacheworth.logs.read.outcome import refuse_if_unread
from cacheworth.logs.read.tasks import tasks_of, weight_of
from cacheworth.logs.records import limits
from cacheworth.processes import start_busy_pool

# Below this much JSON, or work to match, starting a worker takes longer than reading.
WORKERS_FROM_BYTES = 48 * limits.MEGABYTE
_MOST_PROCESSES = 8
_TASKS_A_WORKER = 3
_WAIT_SECONDS = 0.02


class Cancelled(Exception):
    """Reading stopped because the caller asked."""


def read_logs(
    paths: Iterable[Path | str],
    route: str | None = None,
    mapping: ColumnMapping | None = None,
    progress: Callable[[int, int], None] | None = None,
    cancelled: Callable[[], bool] | None = None,
) -> Log:
    """Read files and folders into one log.

    `route` is a key of `cacheworth.logs.formats.FORMATS`, and overrides recognition. `progress`
    gets bytes done and bytes in all. Once `cancelled` returns true, this raises `Cancelled`.
    A bad line is a problem in the log, which has no rows if every record was rejected.
    `InputError` means that no record was recognised, and `NeedsMapping` that a table needs the
    user's answer.
    """

    def stop_if_cancelled() -> None:
        if cancelled and cancelled():
            raise Cancelled

    mapping = mapping or ColumnMapping()
    files, skipped_files = find_files(paths)
    whole, done_bytes, total_bytes = Extract(), 0, sum(file.size_bytes for file in files)
    try:
        with closing(_extracts(files, route, mapping, stop_if_cancelled)) as extracts:
            for extract, size_bytes in extracts:
                for number, failure in extract.failures.items():
                    if isinstance(failure, NeedsMapping) and _is_usage(files[number], failure):
                        raise failure
                whole.add(extract)
                done_bytes += size_bytes
                if progress:
                    progress(min(done_bytes, total_bytes), total_bytes)
        refuse_if_unread(whole, files, route, mapping)
        log = merged(whole, files, skipped_files, stop_if_cancelled)
    except BrokenProcessPool:
        raise InputError(
            "A process reading the log stopped unexpectedly. "
            "The computer may have run out of memory."
        ) from None
    except MemoryError:
        raise InputError("There is not enough memory to read the log.") from None
    if progress:
        progress(total_bytes, total_bytes)
    return log


def _is_usage(file: LogFile, question: NeedsMapping) -> bool:
    """A folder may hold a table about something else, which must not hold up its logs."""
    about_tokens = "token" in " ".join(question.headers).lower()
    return question.question != "columns" or (about_tokens and file.expected)


def _extracts(
    files: Sequence[LogFile], route: str | None, mapping: ColumnMapping, pause: Callable[[], None]
) -> Generator[tuple[Extract, int]]:
    """Yield each task's extract and size in order. This process reads whenever workers are busy."""
    extractor = Extractor(route, mapping, pause)
    large = sum(map(weight_of, files)) >= WORKERS_FROM_BYTES
    workers = min(os.process_cpu_count() or 1, _MOST_PROCESSES) - 1 if large else 0
    # Otherwise numpy starts a thread a processor in each worker, for algebra that we never do.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    pool = start_busy_pool(workers) if workers else None
    begun: deque[tuple[Future[Extract], int]] = deque()
    try:
        for task in tasks_of(files, workers + 1):
            pause()
            waiting = sum(not future.done() for future, _ in begun)
            if pool and waiting < workers * _TASKS_A_WORKER:
                future = pool.submit(read_in_worker, task, route, mapping)
            else:
                future = Future()
                future.set_result(extractor.read(task))
            begun.append((future, sum(share.size_bytes for share in task)))
            while begun and begun[0][0].done():
                future, size_bytes = begun.popleft()
                yield future.result(), size_bytes
        for future, size_bytes in begun:
            while not wait([future], _WAIT_SECONDS).done:
                pause()
            yield future.result(), size_bytes
        if pool:
            pool.shutdown()
    finally:
        if pool:
            _kill(pool)


def _kill(pool: ProcessPoolExecutor) -> None:
    results = pool._result_queue
    pool.kill_workers()
    # A worker may die half-way through sending a result. The pool would wait for the rest for
    # ever, and hold up the program's exit, unless its own end of that pipe is closed too.
    if results:
        results._writer.close()  # type: ignore[attr-defined]
