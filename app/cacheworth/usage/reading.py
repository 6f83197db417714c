"""Files and folders to one log."""

from collections.abc import Callable, Iterable
from pathlib import Path

from cacheworth.errors import InputError
from cacheworth.usage.log import Log
from cacheworth.usage.mapping import ColumnMapping


class Cancelled(Exception):
    """Reading stopped because the caller asked."""


def read_logs(
    paths: Iterable[Path | str],
    route: str | None = None,
    mapping: ColumnMapping | None = None,
    progress: Callable[[int, int], None] | None = None,
    cancelled: Callable[[], bool] | None = None,
) -> Log:
    """Read files and folders into one log, in worker processes if they are large.

    `route` is a key of `cacheworth.usage.routes.ROUTES` (each has a `name`, `title` and `rule`)
    and overrides recognition. `progress` gets bytes done and bytes in all. Once `cancelled`
    returns true, this raises `Cancelled`. A bad line is a problem in the log; `InputError` means
    that nothing could be read, and `NeedsMapping` that a table needs the user's answer.
    """
    raise InputError("The routes are not written yet.")
