"""Measures a log as Today: one workload for each group, model, tier and lifetime."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cacheworth.engine.edits.names import free_name
from cacheworth.errors import InputError
from cacheworth.logs.ledger.causes import Fix
from cacheworth.logs.ledger.columns import Index, Mask
from cacheworth.logs.ledger.diagnosis import RankedFix
from cacheworth.logs.ledger.figures import DAY, Pricing, printable
from cacheworth.logs.ledger.grouping import Grouping, weights_of
from cacheworth.logs.ledger.links import Links
from cacheworth.logs.ledger.loaded import LoadedLog
from cacheworth.logs.ledger.matching import rows_by_code, tier_of
from cacheworth.logs.ledger.measurement import Basis, MeasuredFix, MeasuredWorkload, Measurement
from cacheworth.logs.ledger.records import WorkloadRecords
from cacheworth.logs.ledger.replay import ReplayedRows, can_choose, offered_seconds, replay
from cacheworth.logs.ledger.requests import LOGGED
from cacheworth.logs.ledger.selection import NO_VALUE, Selection
from cacheworth.logs.ledger.tariffs import Tariff
from cacheworth.logs.ledger.volume import counted
from cacheworth.logs.read.log import Log
from cacheworth.model.logged import LoggedAs
from cacheworth.model.scenario import Change
from cacheworth.model.workload import Workload

MOST_GROUPS, MOST_WORKLOADS, MOST_FIXES = 50, 500, 20
OTHERS = "Others"
_FINGERPRINT_DAYS = 62


class _Traffic(NamedTuple):
    """Holds the rows that become one workload."""

    group: str
    tariff: Tariff
    lifetime: str | None
    rows: Index


def measure(log: LoadedLog, pricing: Pricing, selection: Selection, by: str | None) -> Measurement:
    diagnoser = log.diagnoser(pricing)
    links, priced = diagnoser.links, diagnoser.priced
    chosen, grouping = diagnoser.choose(selection, by)
    diagnosis = diagnoser.diagnose(selection, grouping.label, MOST_GROUPS)
    volume = diagnosis.rate.volume if diagnosis.rate else None
    chosen = chosen & priced.measurable & (priced.input > 0)
    if volume:
        chosen &= counted(priced, volume)
    if not chosen.any():
        raise InputError("No record in this log reveals both its input and its cache reads")

    traffics = _divide(links, chosen, grouping)
    labels = {grouping.label, *(label for label, _ in selection.where)} - {"model"}
    maker = _Maker(links, traffics, labels, volume.days if volume else 1)
    source, provisional = printable(log.name) or "a log", volume is None or volume.estimated
    workloads = maker.workloads(measured_from=source, provisional=provisional)
    open_faults = [ranked for ranked in diagnosis.fixes if ranked.ended is None][:MOST_FIXES]
    fixes = (MeasuredFix(ranked, tuple(maker.changes(ranked, workloads))) for ranked in open_faults)
    return Measurement(
        source,
        log.summary(pricing, selection),
        tuple(workloads),
        tuple(fix for fix in fixes if fix.changes),
        volume,
    )


def _divide(links: Links, chosen: Mask, grouping: Grouping) -> list[_Traffic]:
    """Divides the rows, the dearest first. The smallest groups are taken together."""
    priced, groups = links.priced, grouping.groups
    kinds: dict[tuple[str, str, str | None], int] = {}
    table = np.zeros((len(priced.tariffs), len(LOGGED)), np.intp)
    for code, tariff in enumerate(priced.tariffs):
        for place, logged in enumerate(LOGGED):
            lifetime = tariff.lifetime(logged)
            contract = tariff.contract.name if tariff.contract else ""
            kind = tariff.name, contract, lifetime.name if lifetime else logged or None
            table[code, place] = kinds.setdefault(kind, len(kinds))

    weights = np.broadcast_to(weights_of(priced), len(chosen))
    order = np.lexsort((-groups.sum(chosen), -groups.sum(weights, chosen)))
    ranks = np.minimum(
        np.argsort(order), groups.count if grouping.label == "model" else MOST_GROUPS
    )
    keys = ranks[groups.codes] * len(kinds) + table[priced.by_tariff.codes, links.lifetime]
    used, codes = np.unique(keys[chosen], return_inverse=True)
    if len(used) > MOST_WORKLOADS:
        raise InputError(
            f"This log makes {len(used):,} workloads, and a plan takes {MOST_WORKLOADS} from one. "
            "Filter it, or group it by another label"
        )
    rows, lifetimes, traffics = np.flatnonzero(chosen), [kind[2] for kind in kinds], []
    for key, places in zip(used.tolist(), rows_by_code(codes, len(used)), strict=True):
        own, (rank, kind_code) = rows[places], divmod(key, len(kinds))
        pooled = rank == MOST_GROUPS and grouping.label != "model"
        # Where prices changed during the log, the plan takes the newest.
        latest = own[np.nan_to_num(priced.log.time[own], nan=np.inf).argmax()]
        tariff = priced.tariffs[priced.by_tariff.codes[latest]]
        group = OTHERS if pooled else grouping.name(int(order[rank]))
        traffics.append(_Traffic(group, tariff, lifetimes[kind_code], own))
    return sorted(traffics, key=lambda traffic: -weights[traffic.rows].sum())


def _names(traffics: list[_Traffic]) -> list[str]:
    """Names each workload by its group, with its model and lifetime only where they differ."""
    models: dict[str, Counter[str]] = {}
    for traffic in traffics:
        models.setdefault(traffic.group, Counter())[traffic.tariff.name] += 1
    names: list[str] = []
    for group, tariff, lifetime, _ in traffics:
        words = [] if group in (NO_VALUE, tariff.name, "") else [group[:40]]
        if len(models[group]) > 1 or not words:
            words.append(tariff.name[:70])
        if models[group][tariff.name] > 1 and lifetime:
            words.append(lifetime)
        names.append(free_name(", ".join(words), names))
    return names


def _fingerprint(log: Log) -> str:
    """Hashes one record a day, chosen by its content, so that overlapping logs choose the same."""
    days = np.nan_to_num(log.time // DAY)
    moments = np.nan_to_num(log.time * 1000).astype(np.int64)
    mixed = (moments * 2_654_435_761 + log.input * 40_503 + log.output * 69_069) % 4_294_967_291
    distinct, codes = np.unique(days, return_inverse=True)
    least = np.full(len(distinct), np.iinfo(np.int64).max)
    np.minimum.at(least, codes, mixed)
    words = zip(distinct.tolist(), least.tolist(), strict=True)
    hashes = [hashlib.blake2b(repr(word).encode(), digest_size=5).hexdigest() for word in words]
    return " ".join(hashes[-_FINGERPRINT_DAYS:])


class _Maker:
    """Makes the workloads and their changes, and replays the log once for all of them."""

    def __init__(
        self, links: Links, traffics: list[_Traffic], labels: set[str], days: float
    ) -> None:
        self._links, self._traffics, self._labels = links, traffics, labels
        self._records = [
            WorkloadRecords(links, traffic.rows, traffic.tariff.contract, days)
            for traffic in traffics
        ]
        self._last: tuple[tuple[str | None, Fix | None], ReplayedRows] | None = None
        self._replayed_rates = self._rates_by_lifetime()

    def _replay(self, lifetime: str | None, fix: Fix | None) -> ReplayedRows:
        if self._last is None or self._last[0] != (lifetime, fix):
            self._last = (lifetime, fix), replay(self._links, lifetime, fix)
        return self._last[1]

    def _rates_by_lifetime(self) -> list[dict[str, float]]:
        offered = [offered_seconds(traffic.tariff) for traffic in self._traffics]
        rates: list[dict[str, float]] = [{} for _ in offered]
        for name in dict.fromkeys(name for names in offered if len(names) > 1 for name in names):
            able = self._links.requests.in_log_order(can_choose(self._links, name), False)
            for records, own in zip(self._records, rates, strict=True):
                if records.basis is not Basis.UNPROVEN and able[records.rows].mean() > 0.99:
                    own[name] = records.hit_rate(self._replay(name, None).read[records.rows])
        return rates

    def workloads(self, **common: object) -> list[MeasuredWorkload]:
        columns = _names(self._traffics), self._traffics, self._records, self._replayed_rates
        return [self._workload(*each, common) for each in zip(*columns, strict=True)]

    def _workload(
        self,
        name: str,
        traffic: _Traffic,
        records: WorkloadRecords,
        replayed: dict[str, float],
        common: dict[str, object],
    ) -> MeasuredWorkload:
        priced, tariff, lifetime = records.priced, traffic.tariff, traffic.lifetime
        contract = tariff.contract if tariff.complete and lifetime in tariff.rates.write else None
        hit_rate = records.hit_rate(priced.log.read)
        workload = Workload.checked(
            name=name,
            contract=contract.name if contract else name,
            lifetime=lifetime,
            requests_per_day=records.requests_per_day,
            output_tokens=records.per_unit(priced.log.output),
            hit_rate=hit_rate,
            writes=records.writes,
            **records.parts(records.prefix, priced.input),
            breakpoints=("Prefix",),
            batch=tariff.batch,
            other_charges_per_request=records.per_unit(priced.other),
            pooled=records.pooled,
            prefix_known=records.basis not in (Basis.HIDDEN, Basis.UNPROVEN),
            replayed_hit_rates=replayed | {lifetime: hit_rate} if replayed and lifetime else {},
            sizes=records.sizes,
            logged_as=self._logged_as(traffic, records),
            **common,
        )
        cost = records.per_unit(priced.bill.total) * (records.requests_per_day or 1)
        logged = cost if priced.covered.all() else None
        return MeasuredWorkload(workload, contract, records.basis, logged, records.since)

    def _logged_as(self, traffic: _Traffic, records: WorkloadRecords) -> LoggedAs:
        log, labels = self._links.priced.log.select(traffic.rows), {}
        for label in sorted(self._labels):
            codes, names = log.label(label)
            if codes.min() == codes.max() >= 0:
                labels[label] = printable(names[int(codes[0])])[:1000]
        services = [log.services[code] for code in np.unique(log.service).tolist()]
        return LoggedAs.checked(
            labels=labels,
            models=sorted({printable(service.model)[:1000] for service in services})[:20],
            tier=tier_of(services[0])[:1000],
            lifetime=LOGGED[np.bincount(self._links.lifetime[traffic.rows]).argmax()],
            fingerprint=_fingerprint(log),
            healthy_hours=records.healthy_hours(),
        )

    def changes(self, ranked: RankedFix, workloads: list[MeasuredWorkload]) -> Iterator[Change]:
        """Changes each of the group's workloads so that it bills as the fix's replay did."""
        for traffic, records, measured in zip(
            self._traffics, self._records, workloads, strict=True
        ):
            workload, cost = measured.workload, measured.cost
            if traffic.group != ranked.group or cost is None:
                continue
            other = ranked.lifetime if ranked.lifetime != workload.lifetime else None
            lifetime = other if cost.resolved.contract.offers(other) else None
            if ranked.fix is Fix.SWITCH_OFF:
                if cost.loss_per_day:
                    yield Change(workload=workload.name, writes="nothing")
            elif ranked.fix is Fix.LIFETIME:
                if lifetime in workload.replayed_hit_rates:
                    yield Change(workload=workload.name, lifetime=lifetime)
            elif change := records.change_for(
                workload.name, self._replay(ranked.lifetime, ranked.fix), lifetime
            ):
                yield change
