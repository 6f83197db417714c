"""Which lifetime suits the traffic. Every hit rate here is an estimate."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from cacheworth.model.case import Case
from cacheworth.model.contract import Lifetime
from cacheworth.model.outcome import Outcome

_SAMPLES = 72
# Savings closer than this are a tie, which the lifetime with the cheaper write takes.
_TIE = 1e-9
# Half of the last digit that a percentage usually shows.
_TOO_CLOSE_TO_TELL = 0.0005


@dataclass(frozen=True)
class Option:
    """One lifetime, priced once: its bill at any other volume follows from that."""

    lifetime: Lifetime
    outcome: Outcome

    def hit_rate(self, requests_per_day: float) -> float:
        estimate = self.outcome.case.workload.traffic.hit_rate(requests_per_day, self.lifetime)
        assert estimate is not None
        return estimate

    @cached_property
    def _storage_share(self) -> float:
        """Storage is the one charge that does not grow with requests."""
        return self.outcome.bill.storage / self.outcome.uncached.total

    def saving(self, requests_per_day: float) -> float:
        outcome = self.outcome
        thinning = 1 - outcome.case.requests_per_day / requests_per_day
        return outcome.saving_at(self.hit_rate(requests_per_day)) + self._storage_share * thinning


class Flip(NamedTuple):
    """The traffic at which the best choice changes. `None` is no cache."""

    requests_per_day: float
    below: Option | None
    above: Option | None
    level: bool
    """From here the two are too close to tell apart, and `above` risks less on a miss."""


@dataclass(frozen=True)
class LifetimeChoice:
    options: tuple[Option, ...]
    unknown: tuple[Lifetime, ...]
    """Lifetimes whose length or renewal the contract does not give."""
    requests_per_day: float
    volumes: tuple[float, ...]
    """Requests a day, evenly spaced on a log scale, from idle to saturated."""

    def winner(self, requests_per_day: float) -> Option | None:
        best, best_saving = None, 0.0
        for option in sorted(self.options, key=lambda one: one.lifetime.write_multiplier):
            if (saving := option.saving(requests_per_day)) > best_saving + _TIE:
                best, best_saving = option, saving
        return best

    def flips(self) -> list[Flip]:
        found: list[Flip] = []
        winners = [(volume, self.winner(volume)) for volume in self.volumes]
        for (low, below), (high, above) in pairwise(winners):
            if below is above:
                continue
            level = bool(below and above and _lead(above, below, self.volumes[-1]) < _TIE)
            if level:
                low = next(
                    (n for n in self.volumes[::-1] if _lead(below, above, n) > _TOO_CLOSE_TO_TELL),
                    low,
                )
            for _ in range(28):
                middle = math.sqrt(low * high)
                ahead = _lead(below, above, middle) > (_TOO_CLOSE_TO_TELL if level else 0)
                low, high = (middle, high) if ahead else (low, middle)
            found.append(Flip(high, below, above, level))
        return found


def _lead(one: Option | None, other: Option | None, requests_per_day: float) -> float:
    ours, theirs = (each.saving(requests_per_day) if each else 0.0 for each in (one, other))
    return ours - theirs


def choose_lifetime(case: Case) -> LifetimeChoice:
    traffic, requests = case.workload.traffic, case.workload.requests_per_day
    options, unknown = [], []
    for lifetime in case.contract.lifetimes:
        if traffic.hit_rate(requests, lifetime) is None:
            unknown.append(lifetime)
            continue
        switched_on = case.edited(writes=case.writes, hit_rate=0.0)
        options.append(Option(lifetime, Outcome.of(switched_on.with_lifetime(lifetime.name))))

    # The volume at which a prefix is asked for once a lifetime is where each curve turns.
    turning = [
        traffic.distinct_prefixes * traffic.active_hours * 60 / one.lifetime.minutes
        for one in options
        if one.lifetime.minutes
    ]
    low = math.floor(math.log10(min([case.requests_per_day / 2, *(n / 8 for n in turning)])))
    high = math.ceil(math.log10(max([case.requests_per_day * 2, *(n * 20 for n in turning)])))
    volumes = tuple(10 ** (low + (high - low) * n / _SAMPLES) for n in range(_SAMPLES + 1))
    return LifetimeChoice(tuple(options), tuple(unknown), case.requests_per_day, volumes)
