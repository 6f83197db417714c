"""Turns each fix into changes to the measured workloads, which then bill as its replay did."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial

from cacheworth.logs.ledger.causes import Fix
from cacheworth.logs.ledger.diagnosis import RankedFix
from cacheworth.logs.ledger.links import Links
from cacheworth.logs.ledger.measurement import MeasuredFix, MeasuredWorkload
from cacheworth.logs.ledger.records import WorkloadRecords
from cacheworth.logs.ledger.replay import ReplayedRows, replay
from cacheworth.model.scenario import Change

MOST_FIXES = 20


def as_changes(
    links: Links,
    ranked: Sequence[RankedFix],
    by_group: Mapping[str, list[tuple[MeasuredWorkload, WorkloadRecords]]],
) -> tuple[MeasuredFix, ...]:
    """Leaves out the faults that have ended, and the fixes that would change nothing Today."""
    wanted = [fix for fix in ranked if fix.ended is None][:MOST_FIXES]
    # Fixes of one kind are taken together, so that one replay at a time serves them all.
    replayed, found = lru_cache(maxsize=1)(partial(replay, links)), []
    for fix in sorted(wanted, key=lambda fix: (fix.fix, fix.lifetime or "")):
        rows = partial(replayed, fix.lifetime, fix.fix)
        changes = (_change(fix, *workload, rows) for workload in by_group.get(fix.group, ()))
        found.append(MeasuredFix(fix, tuple(filter(None, changes))))
    found.sort(key=lambda fix: wanted.index(fix.ranked))
    return tuple(fix for fix in found if fix.changes)


def _change(
    fix: RankedFix,
    measured: MeasuredWorkload,
    records: WorkloadRecords,
    replayed: Callable[[], ReplayedRows],
) -> Change | None:
    workload, cost = measured.workload, measured.cost
    if cost is None:
        return None
    moves = fix.lifetime != workload.lifetime and cost.resolved.contract.offers(fix.lifetime)
    change = Change(workload=workload.name, lifetime=fix.lifetime if moves else None)
    if fix.fix is Fix.SWITCH_OFF:
        return change.but(writes="nothing") if cost.loss_per_day else None
    if fix.fix is Fix.LIFETIME:
        return change if change.lifetime in workload.replayed_hit_rates else None

    ordinary, written, read = (column[records.rows] for column in replayed()[:3])
    if read.sum() <= records.priced.log.read.sum():
        return None
    cached, prefix = read + written, records.prefix
    same_text = not written.any() or cached.sum() <= records.cached.sum()
    if same_text and read.sum() <= prefix.sum() and prefix.max() >= records.minimum:
        mode = None if workload.caching else "prefix"
        return change.but(hit_rate=records.hit_rate(read), writes=mode)
    # The fix caches more text than the log did, so that text becomes the prefix.
    return change.but(
        writes=None if workload.writes == "prefix" else "prefix",
        hit_rate=float(read.sum() / cached.sum()),
        parts=records.parts(cached, ordinary + cached),
    )
