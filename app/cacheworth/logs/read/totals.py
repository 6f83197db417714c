"""Tells whether the rows of a user's table are sums, where the table does not say.

Sums must not be priced as long requests. The whole table is judged at once, so the answer cannot
depend on where its file was cut.
"""

from collections.abc import Sequence

import numpy as np

from cacheworth.logs.read.columns import Columns, tokens_of
from cacheworth.logs.read.log import Counts
from cacheworth.logs.read.terms import Service
from cacheworth.logs.records.ids import mixed
from cacheworth.logs.records.labels import Index, Labels
from cacheworth.logs.records.spelling import DAY_SECONDS

_LONG_REQUEST_TOKENS = 200_000
_LONGEST_REQUEST_TOKENS = 2**21


def mark_totals(columns: Columns, services: Sequence[Service]) -> None:
    """Turn the rows of each table of sums into aggregates of an unknown number of requests."""
    rows = np.flatnonzero(columns["may_be_total"])
    if not len(rows):
        return
    sizes = (tokens_of(columns) - columns["output"])[rows]
    if sizes.max() <= _LONG_REQUEST_TOKENS:
        return
    tables = mixed(columns["file"][rows].astype(np.uint64), columns["sheet"][rows])
    order = np.argsort(tables, kind="stable")
    starts = np.flatnonzero(np.diff(tables[order])) + 1
    models = Labels.of([service.model for service in services])
    totals = np.zeros(len(columns["file"]), np.bool_)
    for table in np.split(order, starts):
        totals[rows[table]] = _are_totals(columns, rows[table], sizes[table], models)
    if totals.any():
        columns["aggregate"] = columns["aggregate"] | totals
        columns["requests"] = np.where(totals, np.nan, columns["requests"])


def _are_totals(columns: Columns, rows: Index, sizes: Counts, models: Labels) -> bool:
    """Sums have no ids. Either one is too large for a request, or each has its day and model."""
    if sizes.max() <= _LONG_REQUEST_TOKENS or columns["id"][rows].any():
        return False
    if sizes.max() > _LONGEST_REQUEST_TOKENS:
        return True
    time = columns["time"][rows]
    if len(rows) == 1 or (time % DAY_SECONDS).any():
        return False
    day_and_model = mixed(models.hashes()[columns["service"][rows]], time)
    return len(np.unique(day_and_model)) == len(rows)
