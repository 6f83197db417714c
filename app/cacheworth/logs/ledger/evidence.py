"""Gathers what shows one cause at work: when it struck, and on which requests."""

import numpy as np

from cacheworth.errors import InputError
from cacheworth.logs.ledger.causes import Cause
from cacheworth.logs.ledger.columns import Groups
from cacheworth.logs.ledger.diagnoser import Diagnoser, lost_by_group, time_or_none
from cacheworth.logs.ledger.diagnosis import Evidence, LostRequest
from cacheworth.logs.ledger.figures import HOUR, printable
from cacheworth.logs.ledger.grouping import rows_of, rows_of_group
from cacheworth.logs.ledger.selection import Selection
from cacheworth.logs.ledger.summary import STEPS, periods_for
from cacheworth.logs.ledger.volume import counted, without_strays

_EXAMPLES = 5
# Periods shorter than a day show the hour at which a fault began.
_STEPS = sorted((*STEPS, 2 * HOUR, 4 * HOUR, 12 * HOUR))


def gather_evidence(
    diagnoser: Diagnoser, selection: Selection, by: str, group: str | None, cause: Cause
) -> Evidence:
    """With no group, it covers all the chosen rows."""
    priced, log = diagnoser.priced, diagnoser.priced.log
    rows = rows_of(priced, selection)
    if group is not None:
        rows &= rows_of_group(priced, by, group)
    losses = diagnoser.losses[0].get(cause)
    if losses is None or not rows[losses.rows].any():
        raise InputError("None of these requests lost money to that cause")
    places = np.flatnonzero(rows[losses.rows])
    places = places[np.argsort(log.time[losses.rows[places]], kind="stable")]
    lost_rows, money = losses.rows[places], losses.money[places]
    as_one = Groups(np.zeros(len(log), np.intp), 1)
    began, ended = diagnoser.fault_times(lost_rows, as_one, rows)

    stretch, step, by_period = None, 0, {}
    rate = diagnoser.rate(selection, rows)
    shown = rows & ~np.isnan(log.time) & (counted(priced, rate.volume) if rate else True)
    if shown[lost_rows].any():
        times = log.time[lost_rows[shown[lost_rows]]]
        steady = times[without_strays(times)]
        stretch = float(steady[0]), float(steady[-1])
        start, step = periods_for(priced, log.time[shown].min(), log.time[shown].max(), _STEPS)
        busy = np.bincount(((log.time[shown] - start) // step).astype(np.intp))
        periods = ((times - start) // step).astype(np.intp)
        sums = np.bincount(periods, money[shown[lost_rows]], len(busy))
        by_period = {
            start + code * step: float(sums[code]) for code in np.flatnonzero(busy).tolist()
        }

    def example(place: int) -> LostRequest:
        row = losses.rows[place]
        return LostRequest(
            time_or_none(log.time[row]),
            priced.tariffs[priced.by_tariff.codes[row]].name,
            printable(log.files[log.file[row]]),
            int(log.line[row]),
            time_or_none(losses.gap[place]),
            int(log.read[row]),
            int(losses.tokens[place]),
            float(losses.money[place]),
        )

    # The first request shows the start, and the dearest of each later stretch shows the damage.
    stretches = np.array_split(np.arange(1, len(places)), _EXAMPLES - 1)
    picks = [0, *(int(part[money[part].argmax()]) for part in stretches if len(part))]
    return Evidence(
        group,
        cause,
        lost_by_group(losses, as_one, rows).at(0),
        len(places),
        int(rows.sum()),
        stretch,
        time_or_none(began[0]),
        time_or_none(ended[0]),
        step,
        by_period,
        tuple(example(place) for place in places[picks].tolist()),
    )
