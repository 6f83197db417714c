"""Tenants are Zipf and pauses are log-normal. These give their weights and their moments."""

import math
from functools import cache, lru_cache
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cacheworth.model.traffic import Traffic

Floats = NDArray[np.float64]

DAY_MINUTES = 1440
CELLS = 2880
CELL_MINUTES = DAY_MINUTES / CELLS
_P90_DEVIATIONS = 1.2816
_STEEPEST_EXPONENT = 10.0
_QUANTILES = 2048
_TENANT_BANDS = 96


def round_the_clock(minutes: Floats, weights: Floats) -> NDArray[np.complex128]:
    """Folds weighted times onto one day. In the Fourier transform, adding times is multiplying."""
    cells, beyond = np.divmod(minutes % DAY_MINUTES / CELL_MINUTES, 1)
    places = np.r_[cells, cells + 1].astype(int) % CELLS
    shares = np.r_[weights * (1 - beyond), weights * beyond]
    return np.fft.rfft(np.bincount(places, shares, CELLS))


def active_cells(active_minutes: float) -> Floats:
    """Gives the share of each of the day's cells in which conversations start."""
    return np.diff(np.minimum(np.arange(CELLS + 1), active_minutes / CELL_MINUTES))


class Tenants(NamedTuple):
    """Tenants of nearly one size form a band, so ten thousand cost no more than a hundred."""

    share_of_each: Floats
    share_of_band: Floats


@lru_cache(maxsize=256)
def tenant_bands(tenants: float, busiest_tenth_share: float) -> Tenants:
    busiest = math.ceil(tenants / 10)
    if busiest_tenth_share <= busiest / tenants or busiest >= tenants:
        return Tenants(np.array([1 / tenants]), np.ones(1))
    edges = np.unique(np.r_[0, busiest, tenants, np.geomspace(1, tenants, _TENANT_BANDS).round()])
    edges = edges[edges <= tenants]
    counts, ranks = np.diff(edges), np.sqrt((edges[:-1] + 1) * edges[1:])
    low, high = 0.0, _STEEPEST_EXPONENT
    for _ in range(30):
        exponent = (low + high) / 2
        shares = counts * ranks**-exponent
        shares /= shares.sum()
        too_even = shares[edges[1:] <= busiest].sum() < busiest_tenth_share
        low, high = (exponent, high) if too_even else (low, exponent)
    return Tenants(shares / counts, shares)


@cache
def _normal_quantiles() -> Floats:
    return np.array([NormalDist().inv_cdf((n + 0.5) / _QUANTILES) for n in range(_QUANTILES)])


class Pauses(NamedTuple):
    """The pause between two turns is log-normal, with this median and this deviation of its log."""

    median_minutes: float
    spread: float

    @classmethod
    def of(cls, traffic: Traffic) -> Pauses:
        median = traffic.pause_median_minutes
        ratio = (traffic.pause_p90_minutes or median) / median
        return cls(median, math.log(ratio) / _P90_DEVIATIONS)

    def sample(self) -> Floats:
        """Gives equally likely pauses, from the shortest to the longest."""
        return self.median_minutes * np.exp(self.spread * _normal_quantiles())

    def longer_than(self, minutes: float) -> float:
        """A pause that equals the lifetime still finds its entry."""
        if not self.spread:
            return float(self.median_minutes > minutes)
        return NormalDist().cdf(math.log(self.median_minutes / minutes) / self.spread)

    def mean_capped_at(self, minutes: Floats) -> Floats:
        """Gives E[min(pause, cap)] for each cap."""
        pauses = self.sample()
        shorter = np.searchsorted(pauses, minutes)
        totals = np.r_[0, np.cumsum(pauses)]
        means: Floats = (totals[shorter] + minutes * (len(pauses) - shorter)) / len(pauses)
        return means
