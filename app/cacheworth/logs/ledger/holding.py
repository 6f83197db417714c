"""Runs in the process that holds a log for the window, which only ever sees small answers."""

from collections.abc import Callable

from cacheworth.logs.ledger.loaded import LoadedLog
from cacheworth.logs.ledger.source import Source
from cacheworth.logs.read.reading import read_logs
from cacheworth.processes import report_progress

_held: list[LoadedLog] = []


def hold(source: Source) -> None:
    """Reads the log and keeps it in this process."""
    _held[:] = [LoadedLog(read_logs(*source, progress=report_progress), source.name)]


def ask[*Arguments, Answer](
    question: Callable[[LoadedLog, *Arguments], Answer], *arguments: *Arguments
) -> Answer:
    """Puts a question to the log that `hold` read."""
    return question(_held[0], *arguments)
