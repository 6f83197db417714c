"""The columns of a log while it is being merged. One that holds a single value takes no memory."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cacheworth.logs.read.log import Counts, added, is_constant
from cacheworth.logs.records.labels import Index
from cacheworth.logs.records.meanings import BUCKETS

type Columns = dict[str, NDArray[Any]]


def keep_rows(columns: Columns, rows: Index) -> None:
    """Cut the columns down one at a time, so that the log is never in memory twice."""
    for name, column in columns.items():
        constant = is_constant(column)
        columns[name] = np.broadcast_to(column[0], len(rows)) if constant else column[rows]


def tokens_of(columns: Columns) -> Counts:
    return added(*(columns[name] for name in BUCKETS))
