"""Where a read renews an entry, it is cold only if nobody has used it for a whole lifetime.

Conversations start at random at a rate λ, so that chance is e^(−λC). C is the exposure: the
minutes in which a conversation could have started and still be keeping the entry warm. It is
constant round the clock, and it climbs from nothing after a night.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from cacheworth.engine.arrivals import (
    CELL_MINUTES,
    CELLS,
    DAY_MINUTES,
    Floats,
    Pauses,
    active_cells,
    round_the_clock,
)

_POINTS_IN_A_CELL = 4
_EXPOSURE_BANDS = 64
# Over this many days, the time of day makes no difference to an entry.
_TIMELESS_DAYS = 20


class Exposure(NamedTuple):
    """These shares of requests arrive with these exposures."""

    minutes: Floats
    shares: Floats

    def cold(self, starts_per_minute: Floats) -> Floats:
        chances: Floats = np.exp(-np.outer(starts_per_minute, self.minutes)) @ self.shares
        return chances


def _banded(exposure: Floats, arrivals: Floats) -> Exposure:
    """Reduces a day's curve to a few bands, which are narrowest where the cache is coldest."""
    points = (np.arange(CELLS * _POINTS_IN_A_CELL) + 0.5) / _POINTS_IN_A_CELL
    minutes = np.interp(points, np.arange(CELLS + 1), np.r_[exposure, exposure[0]]).clip(1e-9)
    weights = np.repeat(arrivals.clip(0), _POINTS_IN_A_CELL)
    bands = np.digitize(minutes, minutes.max() * np.geomspace(1e-4, 1, _EXPOSURE_BANDS))
    shares = np.bincount(bands, weights)
    used = shares > 0
    means = np.bincount(bands, weights * minutes)[used] / shares[used]
    return Exposure(means, shares[used] / shares.sum())


@lru_cache(maxsize=512)
def exposures(
    active_minutes: float, pauses: Pauses, turns: int, warm_minutes: float
) -> tuple[Exposure, Exposure]:
    """Gives the exposure of first turns, and of later turns whose own pause was too long."""
    if active_minutes >= DAY_MINUTES or warm_minutes > _TIMELESS_DAYS * DAY_MINUTES:
        lifetime = np.array([warm_minutes])
        total = lifetime + (turns - 1) * pauses.mean_capped_at(lifetime) if turns > 1 else lifetime
        steady = Exposure(total * active_minutes / DAY_MINUTES, np.ones(1))
        return steady, steady

    active = active_cells(active_minutes)
    starts = np.fft.rfft(active)
    # The exposure is taken at each cell's start, so a request warms from the next cell on.
    edges = np.minimum(np.arange(0, warm_minutes + CELL_MINUTES, CELL_MINUTES), warm_minutes)
    lags = np.arange(1, len(edges)) * CELL_MINUTES
    after_last_turn = round_the_clock(lags, np.diff(edges))
    until_next_turn = round_the_clock(lags, np.diff(pauses.mean_capped_at(edges)))
    sample = pauses.sample()
    equal = np.full(len(sample), 1 / len(sample))
    pause = round_the_clock(sample, equal)
    earlier_turns, last_turn = np.zeros_like(pause), np.ones_like(pause)
    for _ in range(turns - 1):
        earlier_turns += last_turn
        last_turn *= pause
    warming = earlier_turns * until_next_turn + last_turn * after_last_turn
    exposure = np.fft.irfft(starts * warming, CELLS)

    first = _banded(exposure, active)
    if turns == 1 or sample[-1] <= warm_minutes:
        return first, first
    long_pause = round_the_clock(sample, equal * (sample > warm_minutes))
    return first, _banded(exposure, np.fft.irfft(starts * earlier_turns * long_pause, CELLS))
