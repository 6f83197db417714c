"""Sets a log against a scenario: what was promised, and what came."""

import math
from typing import Literal, NamedTuple

import numpy as np

from cacheworth.engine.cost import WorkloadCost
from cacheworth.engine.evaluation import resolve
from cacheworth.engine.gain import gain_of
from cacheworth.errors import InputError
from cacheworth.logs.ledger.alerts import Watched
from cacheworth.logs.ledger.columns import Index
from cacheworth.logs.ledger.figures import Pricing
from cacheworth.logs.ledger.grouping import rows_of
from cacheworth.logs.ledger.links import Links
from cacheworth.logs.ledger.loaded import LoadedLog
from cacheworth.logs.ledger.matching import match_rows
from cacheworth.logs.ledger.priced import Priced
from cacheworth.logs.ledger.records import WorkloadRecords
from cacheworth.logs.ledger.selection import Selection
from cacheworth.logs.ledger.tasks import Tasks
from cacheworth.model.plan import Plan
from cacheworth.model.scenario import Change

LEAST_REQUESTS = 100
KEPT_SHARE = 0.9
"""A promise is kept if at least this share of its fall in the bill came."""

Outcome = Literal["kept", "short", "unclear"]


class Delivered(NamedTuple):
    """Compares one workload. Bills are for a day at the scenario's volume."""

    workload: str
    today_bill: float
    promised_bill: float
    bill: float
    margin: float
    """This is half the 95% interval of the bill that came."""
    promised_token_hit_rate: float
    token_hit_rate: float
    requests: float
    steady_since: float | None


class Delivery(NamedTuple):
    """Compares the workloads that a scenario changes and that the log has records of."""

    scenario: str
    workloads: tuple[Delivered, ...]
    missing: tuple[str, ...]
    up_to: bool = False
    """The scenario promised only the most that its fix could save."""

    @property
    def promised_fall(self) -> float:
        return sum(each.today_bill - each.promised_bill for each in self.workloads)

    @property
    def fall(self) -> float:
        return sum(each.today_bill - each.bill for each in self.workloads)

    @property
    def fall_interval(self) -> tuple[float, float]:
        margin = math.hypot(*(each.margin for each in self.workloads))
        return self.fall - margin, self.fall + margin

    @property
    def outcome(self) -> Outcome:
        low, high = self.fall_interval
        enough = self.promised_fall - (1 - KEPT_SHARE) * abs(self.promised_fall)
        if min(each.requests for each in self.workloads) < LEAST_REQUESTS:
            return "unclear"
        if high < enough:
            return "short"
        # A fall that may be nothing at all is no promise kept.
        return "kept" if self.fall >= enough and (low > 0 or enough <= 0) else "unclear"


def delivery(log: LoadedLog, pricing: Pricing, selection: Selection, watched: Watched) -> Delivery:
    plan, name = watched.plan, watched.focus.scenario
    if name is None or not plan.scenario(name).changes:
        raise InputError("Choose a scenario that changes something, to set the log against it")
    links = log.diagnoser(pricing).links
    chosen = rows_of(links.priced, selection) & links.priced.measurable & (links.priced.input > 0)
    matched, found, missing = match_rows(links, chosen, watched), [], []
    for change in plan.scenario(name).changes:
        rows = matched.get(change.workload, np.zeros(0, np.intp))
        if len(rows) and (delivered := _delivered(links, rows, plan, change)):
            found.append(delivered)
        else:
            missing.append(change.workload)
    if not found:
        raise InputError(f"This log has no priced record of a workload that “{name}” changes")
    work = plan.scenario(name).work
    return Delivery(name, tuple(found), tuple(missing), bool(work and work.up_to))


def _delivered(links: Links, rows: Index, plan: Plan, change: Change) -> Delivered | None:
    """Takes the latest steady stretch, since the log may begin before the work shipped."""
    gain = gain_of(resolve(plan, change.workload), change, resolve(plan, change.workload, change))
    promised: WorkloadCost = gain.changed
    records = WorkloadRecords(links, rows, promised.resolved.contract, days=1)
    priced = Priced(records.priced.log, Pricing.of(plan, promised.resolved.contract))
    if not priced.covered.all():
        if not priced.covered.any():
            return None
        priced = Priced(priced.log.select(priced.covered), priced.pricing)
    tokens, requests = float(priced.input.sum()), float(priced.log.requests.sum())
    if promised.resolved.workload.requests_per_day is None or not requests > 0:
        requests = tokens / promised.resolved.input_tokens
    # A log does not show storage, so that part of the promise is taken as it stands.
    bill = priced.total(priced.bill.total) / requests * promised.resolved.requests_per_day
    tasks = Tasks(priced)
    margin = tasks.margins(tasks.present).cost_per_task
    return Delivered(
        change.workload,
        gain.baseline.bill.total,
        promised.bill.total,
        bill + promised.bill.storage,
        bill * (1 if margin is None else margin),
        promised.token_hit_rate,
        float(priced.log.read.sum()) / tokens,
        requests,
        records.since,
    )
