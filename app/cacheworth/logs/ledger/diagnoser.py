"""Adds up a log's losses and replays by group, and ranks the fixes."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from cacheworth.logs.ledger.causes import MENDS, Cause, Fix
from cacheworth.logs.ledger.columns import Amounts, Groups, Index, Mask, ratio
from cacheworth.logs.ledger.diagnosis import Diagnosis, GroupCosts, Lack, RankedFix, Rate
from cacheworth.logs.ledger.grouping import Grouping, best_label, grouping_by, rows_of, weights_of
from cacheworth.logs.ledger.left_out import flattered
from cacheworth.logs.ledger.links import Links
from cacheworth.logs.ledger.losses import Losses, find_losses
from cacheworth.logs.ledger.priced import Priced
from cacheworth.logs.ledger.requests import seconds_of
from cacheworth.logs.ledger.savings import Figures, Savings, add_up
from cacheworth.logs.ledger.selection import DAYS_A_MONTH, Selection, Volume
from cacheworth.logs.ledger.volume import counted, volume_of

# A fix is listed if it saves this share of its group's bill.
_LEAST_SAVING = 0.005
# A fault has a beginning or an end if this many losses would otherwise have fallen outside it.
_LEAST_MISSING_LOSSES = 20
_LEAST_HEALTHY_SHARE = 0.1


class Diagnoser:
    """Does the slow work on a log once, for any number of filters and groupings."""

    def __init__(self, priced: Priced) -> None:
        self.priced = priced
        self.links = Links(priced)
        self.savings = Savings(self.links)
        self._volumes: dict[tuple[float | None, float | None], Volume | None] = {}

    @cached_property
    def losses(self) -> tuple[dict[Cause, Losses], Amounts]:
        return find_losses(self.links)

    def choose(self, selection: Selection, by: str | None) -> tuple[Mask, Grouping]:
        """Gives the chosen rows and their groups. With no label, it picks the best."""
        rows = rows_of(self.priced, selection)
        return rows, grouping_by(self.priced, by or best_label(self.priced, rows))

    def rate(self, selection: Selection, rows: Mask) -> Rate | None:
        priced, dates = self.priced, (selection.since, selection.until)
        if dates not in self._volumes:
            self._volumes[dates] = volume_of(priced, selection)
        if (volume := self._volumes[dates]) is None:
            return None
        kept, weights = rows & counted(priced, volume), weights_of(priced)
        if not kept.any():
            return None
        requests = float(priced.log.requests[kept].sum())
        # Sums of money include the strays, so the time is stretched by their share.
        stretch = float(weights[rows].sum() / weights[kept].sum()) if weights[kept].any() else 1
        per_day = None if np.isnan(requests) else requests / volume.days
        return Rate(volume, per_day, stretch * volume.days / DAYS_A_MONTH)

    def diagnose(self, selection: Selection, by: str | None, most_groups: int | None) -> Diagnosis:
        priced, (losses, first_use) = self.priced, self.losses
        rows, grouping = self.choose(selection, by)
        groups, covered = grouping.groups, rows & priced.covered
        lost = {cause: lost_by_group(found, groups, rows) for cause, found in losses.items()}
        cost = groups.sum(priced.bill.total, covered)
        uncached = groups.sum(priced.uncached_input + priced.bill.output + priced.other, covered)
        requests, priced_records = groups.sum(priced.log.requests, rows), groups.sum(covered)
        first_uses = groups.sum(first_use, rows)
        linked = groups.sum(rows & self.links.requests.in_log_order(self.links.priceable, False))

        used = np.flatnonzero(groups.sum(rows))
        all_lost = sum((figures.likely for figures in lost.values()), np.zeros(groups.count))
        ranked = used[np.lexsort((-cost[used], -all_lost[used]))]
        listed = [
            GroupCosts(
                grouping.name(code),
                None if np.isnan(requests[code]) else int(requests[code]),
                float(cost[code]) if priced_records[code] else None,
                float(uncached[code]) if priced_records[code] else None,
                {cause: each.at(code) for cause, each in lost.items() if each.likely[code]},
                float(first_uses[code]) if linked[code] else None,
            )
            for code in ranked[:most_groups].tolist()
        ]
        fixes = list(self._fixes(grouping, rows, cost, most_groups))
        fixes.sort(key=lambda fix: (fix.ended is not None, -fix.saving.likely))
        return Diagnosis(
            grouping.label,
            tuple(listed),
            len(used),
            {cause: each.at(slice(None)) for cause, each in lost.items() if each.likely.any()},
            float(first_uses.sum()),
            float(cost.sum()),
            tuple(fixes[:most_groups]),
            self.rate(selection, rows),
            self._lacks(rows),
            int(rows.sum()),
        )

    def _fixes(
        self, grouping: Grouping, rows: Mask, cost: Amounts, most: int | None
    ) -> Iterator[RankedFix]:
        losses, groups = self.losses[0], grouping.groups
        # Where the misses cannot be priced, the rest would make any cache look good.
        rows = rows & ~flattered(self.priced)
        for fix in Fix:
            if not (lifetimes := self._lifetimes_to_try(fix)):
                continue
            tried = [
                self.savings.of(name, None if fix is Fix.LIFETIME else fix).by_group(groups, rows)
                for name in lifetimes
            ]
            saved = np.array([figures.likely for figures in tried])
            best, saving = saved.argmax(axis=0), saved.max(axis=0)
            worthwhile = np.flatnonzero((saving > _LEAST_SAVING * cost) & (cost > 0))
            began = ended = np.full(groups.count, np.nan)
            share_since = np.ones(groups.count)
            if fix in MENDS and fix is not Fix.LIFETIME and len(worthwhile):
                began, ended = self.fault_times(losses[MENDS[fix]].rows, groups, rows)
                healthy = groups.sum(rows & (self.priced.log.time < began[groups.codes]))
                share_since -= ratio(healthy, groups.sum(rows))
            for code in worthwhile[np.argsort(-saving[worthwhile])[:most]].tolist():
                yield RankedFix(
                    grouping.name(code),
                    fix,
                    tried[best[code]].at(code),
                    lifetimes[best[code]],
                    time_or_none(began[code]),
                    time_or_none(ended[code]),
                    float(share_since[code]),
                )

    def _lifetimes_to_try(self, fix: Fix) -> list[str | None]:
        """Lists a fix's variants. None keeps each request's own or default lifetime."""
        if fix is Fix.LIFETIME:
            return [*self.savings.lifetimes]
        if fix in MENDS and MENDS[fix] not in self.losses[0]:
            return []
        return (
            [*self.savings.lifetimes, None]
            if fix in (Fix.SWITCH_ON, Fix.LENGTHEN_PREFIX)
            else [None]
        )

    def fault_times(self, faulty: Index, groups: Groups, rows: Mask) -> tuple[Amounts, Amounts]:
        """Gives the times at which each group's fault began and ended, or NaN if it did not."""
        times = self.priced.log.time
        faulty = faulty[rows[faulty] & ~np.isnan(times[faulty])]
        own = Groups(groups.codes[faulty], groups.count)
        first, last = np.full(groups.count, np.nan), np.full(groups.count, np.nan)
        np.fmin.at(first, own.codes, times[faulty])
        np.fmax.at(last, own.codes, times[faulty])
        before = groups.sum(rows & (times < first[groups.codes]))
        after = groups.sum(rows & (times > last[groups.codes]))
        everything = groups.sum(rows)
        loss_rate = np.bincount(own.codes, minlength=groups.count) / np.maximum(
            everything - before - after, 1
        )

        def if_healthy(requests: Amounts, moment: Amounts) -> Amounts:
            many = requests >= _LEAST_HEALTHY_SHARE * everything
            return np.where(many & (requests * loss_rate >= _LEAST_MISSING_LOSSES), moment, np.nan)

        return if_healthy(before, first), if_healthy(after, last)

    def _lacks(self, rows: Mask) -> dict[Lack, int]:
        priced, links, requests = self.priced, self.links, self.links.requests
        chosen, history = requests.take(rows), links.layers[-1]
        guessed = history.members[history.guessed & (history.cause != 0)]
        unstated = np.isnan(requests.per_tariff(lambda tariff: seconds_of(tariff.lifetime(""))))
        concerned = {
            Lack.REQUESTS: rows & priced.log.aggregate,
            Lack.READS: rows & ~priced.measurable,
            Lack.PRICES: rows & priced.unpriced,
            Lack.WRITES: rows & flattered(priced),
            Lack.TIMES: chosen & np.isnan(requests.time),
            Lack.CONVERSATIONS: chosen[guessed],
            Lack.MINIMUM: chosen
            & (links.uncached_cause == 0)
            & (links.shared_tokens > 0)
            & links.uncached
            & requests.take(priced.covered)
            & np.isnan(requests.minimum),
            Lack.LIFETIME: chosen & unstated & ~links.uncached & requests.take(priced.covered),
        }
        return {lack: int(marked.sum()) for lack, marked in concerned.items() if marked.any()}


def lost_by_group(losses: Losses, groups: Groups, rows: Mask) -> Figures:
    return add_up(groups, rows, losses.rows, losses.money, losses.certain_money, losses.unproven)


def time_or_none(seconds: float) -> float | None:
    return None if np.isnan(seconds) else float(seconds)
