"""Sums over numpy columns, by a code for each row."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
Index = NDArray[np.intp]
Column = NDArray[Any]
Amounts = NDArray[np.float64]


def is_blank(column: Column | float) -> bool:
    """Whether a column is all zero. A log holds such a column as one value, so this is free."""
    values = np.asarray(column)
    return not (values[:1] if values.strides == (0,) else values).any()


class Groups:
    """Rows numbered from 0 to `count`."""

    def __init__(self, codes: Index, count: int) -> None:
        self.codes, self.count = codes, count

    @cached_property
    def _sizes(self) -> Column:
        return np.bincount(self.codes, minlength=self.count)

    def sum(self, column: Column | float, rows: Mask | None = None) -> Amounts:
        if is_blank(column):
            return np.zeros(self.count)
        if np.asarray(column).strides == (0,) and (rows is None or rows.all()):
            return np.where(self._sizes, self._sizes * float(np.asarray(column)[0]), 0.0)
        if rows is not None and not rows.all():
            column = np.where(rows, column, 0)
        column = np.broadcast_to(column, len(self.codes))
        if self.count == 1:
            return np.array([column.sum(dtype=np.float64)])
        return np.bincount(self.codes, column, self.count).astype(np.float64, copy=False)

    def spread(self, values: Column) -> Column:
        """Each row's value, from one for each group."""
        if (values == values[0]).all():
            return np.broadcast_to(values[0], len(self.codes))
        spread: Column = values[self.codes]
        return spread


def ratio(above: Column, below: Column) -> Amounts:
    """0 where there is nothing to divide by."""
    shares: Amounts = np.divide(above, below, out=np.zeros(len(above)), where=below > 0)
    return shares


def share(part: float, whole: float) -> float | None:
    return float(part / whole) if whole else None
