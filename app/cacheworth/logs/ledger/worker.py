"""A process that reads a log, keeps it and answers questions, so that the window never waits."""

import atexit
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, NamedTuple

from cacheworth.bundled import bundled
from cacheworth.errors import InputError
from cacheworth.logs.ledger.figures import name_of
from cacheworth.logs.read.mapping import ColumnMapping

SAMPLE = bundled("resources") / "samples" / "invented-sample.csv.gz"

_GRACE_SECONDS = 0.4
_PROGRESS_SECONDS = 0.03


class Source(NamedTuple):
    paths: tuple[Path, ...]
    route: str | None = None
    mapping: ColumnMapping | None = None

    @property
    def name(self) -> str:
        return name_of(self.paths)


class Message(NamedTuple):
    kind: Literal["routes", "progress", "read", "answer", "lost"]
    value: Any = None
    """An `InputError` in place of the value is a refusal."""


class Worker:
    """Ask one question at a time, once it has said "read"."""

    def __init__(self, source: Source) -> None:
        context = multiprocessing.get_context("spawn")
        self._line, their_line = context.Pipe()
        their_lifeline, self._lifeline = context.Pipe(duplex=False)
        # Not a daemon, since reading starts processes of its own.
        self.process = context.Process(target=_serve, args=(their_line, their_lifeline, source))
        self.process.start()
        their_line.close()
        their_lifeline.close()
        atexit.register(self.stop)

    def ask(self, question: str, arguments: tuple[object, ...]) -> None:
        """`question` is a method of `Desk`. A worker that has died says so in `messages`."""
        with suppress(OSError):
            self._line.send((question, arguments))

    def messages(self) -> Iterator[Message]:
        """Whatever has arrived. It does not wait."""
        try:
            while not self._line.closed and self._line.poll():
                yield self._line.recv()
        except EOFError, OSError:
            self.stop()
            yield Message("lost")

    def stop(self) -> None:
        """Returns at once. The worker takes its cut lifeline as the order to end."""
        atexit.unregister(self.stop)
        self._line.close()
        self._lifeline.close()


def _end_with(lifeline: Any, cut: threading.Event) -> None:
    """The lifeline also breaks when the window is killed, so nothing outlives it."""
    with suppress(EOFError, OSError):
        lifeline.recv()
    cut.set()
    time.sleep(_GRACE_SECONDS)
    for child in multiprocessing.active_children():
        child.kill()
    os._exit(0)


def _serve(line: Any, lifeline: Any, source: Source) -> None:
    # Ctrl+C reaches the whole group, and it is the window's to handle.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    cut = threading.Event()
    threading.Thread(target=_end_with, args=(lifeline, cut), daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(10)  # On a small machine, the window's frames come first.

    from cacheworth.logs.formats import ROUTES
    from cacheworth.logs.ledger.desk import Desk
    from cacheworth.logs.read.reading import Cancelled, read_logs

    told = 0.0

    def progress(done: int, total: int) -> None:
        nonlocal told
        if time.monotonic() - told > _PROGRESS_SECONDS:
            told = time.monotonic()
            line.send(Message("progress", done / max(total, 1)))

    with suppress(Cancelled, EOFError, ConnectionError):
        line.send(Message("routes", {name: one.title for name, one in ROUTES.items()}))
        try:
            desk = Desk(read_logs(*source, progress, cut.is_set), source.name)
        except InputError as refusal:
            line.send(Message("read", refusal))
            return
        line.send(Message("read"))
        while True:
            question, arguments = line.recv()
            try:
                answer = getattr(desk, question)(*arguments)
            except InputError as refusal:
                answer = refusal
            line.send(Message("answer", answer))
