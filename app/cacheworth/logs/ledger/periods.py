"""Chooses what stands on each side of a comparison: a whole log, or a period of one."""

from typing import NamedTuple

import numpy as np

from cacheworth.errors import InputError
from cacheworth.logs.ledger.columns import Mask
from cacheworth.logs.ledger.comparison import Profile, of_logs, shared_weekdays
from cacheworth.logs.ledger.figures import Pricing, Timeline
from cacheworth.logs.ledger.loaded import LoadedLog
from cacheworth.logs.ledger.profiles import profile
from cacheworth.logs.ledger.selection import Selection
from cacheworth.logs.ledger.summary import timeline
from cacheworth.logs.ledger.tasks import Tasks
from cacheworth.model.findings import Comparison


class Cuts(NamedTuple):
    """Lists the times at which a log can be cut into two periods."""

    times: list[float]
    likeliest: float


def whole_log(log: LoadedLog, pricing: Pricing, selection: Selection) -> Profile:
    priced = log.selected(pricing, selection)
    tasks = Tasks(priced)
    return profile(priced, tasks, log.name, tasks.present)


def on_weekdays(
    log: LoadedLog, pricing: Pricing, selection: Selection, weekdays: tuple[int, ...]
) -> Profile:
    priced = log.selected(pricing, selection)
    tasks = Tasks(priced)
    return profile(priced, tasks, log.name, np.isin(tasks.weekday, weekdays))


def two_periods(
    log: LoadedLog, pricing: Pricing, selection: Selection, cut: float, cut_name: str
) -> Comparison:
    """Compares the tasks that began before a time with the rest, on the weekdays that both have."""
    priced = log.selected(pricing, selection)
    tasks = Tasks(priced)
    periods = {"Before": tasks.began < cut, "From": tasks.began >= cut}
    if not all(chosen.any() for chosen in periods.values()):
        raise InputError("The log has no tasks on one side of that time")

    def profiles(kept: Mask) -> tuple[Profile, Profile]:
        before, after = (
            profile(priced, tasks, f"{word} {cut_name}", chosen & kept)
            for word, chosen in periods.items()
        )
        return before, after

    before, after = profiles(tasks.present)
    if weekdays := shared_weekdays(before, after):
        before, after = profiles(np.isin(tasks.weekday, weekdays))
    return of_logs(before, after, weekdays)


def cuts(log: LoadedLog, pricing: Pricing, selection: Selection) -> Cuts:
    over_time = timeline(log.selected(pricing, selection))
    if over_time is None or len(over_time.periods) < 2:
        raise InputError("This log has too few times to be cut into two periods")
    times = list(over_time.periods)[1:]
    return Cuts(times, times[_largest_shift(over_time)])


def _largest_shift(over_time: Timeline) -> int:
    """Finds the boundary between periods at which the token hit rate shifts most."""
    tokens = [totals.tokens for totals in over_time.periods.values()]
    sums = np.cumsum([[period.read, period.input + 1e-9] for period in tokens], axis=0)
    (read, size), (all_read, all_size) = sums[:-1].T, sums[-1]
    shift = np.abs(read - size * all_read / all_size) / np.sqrt(size * (all_size - size) + 1)
    return int(shift.argmax() if shift.any() else len(shift) // 2)
