"""Gathers a log's attempts into tasks, and measures how far chance moves their averages."""

import math
from functools import cached_property

import numpy as np

from cacheworth.logs.ledger.columns import Amounts, Column, Index, Mask
from cacheworth.logs.ledger.figures import DAY
from cacheworth.logs.ledger.priced import Priced
from cacheworth.model.findings import Margins

_STRETCHES = 20
_LEAST_SAMPLES = 3
_LEAST_DAYS = 5
_THURSDAY = 3  # Unix time began on one.


class Tasks:
    """Numbers each row's task. A row that names none is a task of its own."""

    def __init__(self, priced: Priced) -> None:
        self._priced = priced
        self.of_row = _own_codes_for_unnamed(priced.log.task)
        self._total = int(self.of_row.max()) + 1

    def earliest(self, column: Column) -> Amounts:
        return self._extreme(np.fmin, column)

    def latest(self, column: Column) -> Amounts:
        return self._extreme(np.fmax, column)

    def _extreme(self, choose: np.ufunc, column: Column) -> Amounts:
        found = np.full(self._total, np.nan)
        choose.at(found, self.of_row, np.asarray(column, np.float64))
        return found

    def sum(self, column: Column) -> Amounts:
        return np.bincount(self.of_row, column, self._total).astype(np.float64, copy=False)

    @cached_property
    def began(self) -> Amounts:
        return self.earliest(self._priced.log.time)

    @cached_property
    def weekday(self) -> Index:
        """Holds 0 for a task that began on a Monday, in UTC, and -1 for one with no time."""
        return np.nan_to_num((self.began // DAY + _THURSDAY) % 7, nan=-1).astype(np.intp)

    @cached_property
    def count(self) -> Amounts:
        """Says how many tasks each number stands for, since a row of totals holds many."""
        log = self._priced.log
        return np.nan_to_num(self.latest(np.where(log.task >= 0, 1, log.requests)), nan=0)

    @cached_property
    def present(self) -> Mask:
        """Marks the numbers in use. A filtered log leaves some out."""
        return np.bincount(self.of_row, minlength=self._total) > 0

    @cached_property
    def accepted(self) -> Amounts:
        """A task is accepted if any of its attempts is."""
        return self.count * (self.latest(self._priced.log.accepted) == 1)

    def margins(self, chosen: Mask) -> Margins:
        """Takes the widest margin over several ways to sample the chosen tasks.

        Turns of one conversation cost alike, and so do tasks close in time. Counting them as
        independent would make chance look like a change.
        """
        priced = self._priced
        cost = self.sum(np.where(priced.covered, priced.bill.total, priced.other))[chosen]
        count, accepted, began = self.count[chosen], self.accepted[chosen], self.began[chosen]
        conversation = self.latest(priced.log.conversation)[chosen].astype(np.intp)
        rank = np.argsort(np.argsort(began, kind="stable"))
        samplings = [_own_codes_for_unnamed(conversation), rank * _STRETCHES // len(rank)]
        days = np.unique(began // DAY, return_inverse=True)[1]
        if days.max() + 1 >= _LEAST_DAYS:
            samplings.append(days)

        def widest(above: Amounts, below: Amounts) -> float | None:
            found = (_margin_of_ratio(above, below, samples) for samples in samplings)
            return max((margin for margin in found if margin is not None), default=None)

        return Margins(
            cost_per_task=widest(cost, count),
            acceptance_rate=widest(accepted, count),
            cost_per_accepted_task=widest(cost, accepted),
        )


def _own_codes_for_unnamed(codes: Column) -> Index:
    unnamed = codes < 0
    return np.where(unnamed, codes.max() + np.cumsum(unnamed), codes).astype(np.intp)


def _margin_of_ratio(above: Amounts, below: Amounts, samples: Index) -> float | None:
    """Gives half the 95% interval of one sum over another, as a share of that ratio."""
    count = int(np.count_nonzero(np.bincount(samples)))
    if count < _LEAST_SAMPLES or not above.any() or not below.any():
        return None
    residuals = np.bincount(samples, above / above.sum() - below / below.sum())
    return students_t(count - 1) * math.sqrt(residuals @ residuals * count / (count - 1))


def students_t(freedom: int) -> float:
    """Gives the two-sided 95% point by Fisher's expansion, within 1% from two degrees up."""
    terms = 1.959964, 2.372272, 2.822499, 2.555850, 1.589534
    return sum(term / freedom**power for power, term in enumerate(terms))
