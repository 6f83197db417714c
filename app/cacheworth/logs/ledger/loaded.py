"""Holds a log in memory. A question is any function that takes one as its first argument."""

from cacheworth.errors import InputError
from cacheworth.logs.ledger import backtest, scenario, summary
from cacheworth.logs.ledger.causes import Cause
from cacheworth.logs.ledger.chains import Chains
from cacheworth.logs.ledger.diagnoser import Diagnoser
from cacheworth.logs.ledger.diagnosis import Diagnosis, Evidence, Replay
from cacheworth.logs.ledger.evidence import gather_evidence
from cacheworth.logs.ledger.figures import GroupTotals, Pricing, Specimen, Summary, Timeline
from cacheworth.logs.ledger.grouping import best_label, labels_of, rows_of, rows_of_group
from cacheworth.logs.ledger.lifetimes import compare_lifetimes
from cacheworth.logs.ledger.measured import Measurement
from cacheworth.logs.ledger.priced import Priced
from cacheworth.logs.ledger.selection import EVERYTHING, Selection
from cacheworth.logs.ledger.watches import Backtest, Limits
from cacheworth.logs.read.log import Log


class LoadedLog:
    """Keeps a log with its last pricing and filter, since most questions share them."""

    def __init__(self, log: Log, name: str) -> None:
        if not len(log):
            first = "".join(f" {file}, line {line}: {why}" for file, line, why in log.problems[:1])
            raise InputError(f"No record can be used.{first}")
        self._log, self.name = log, name
        self._whole: Priced | None = None
        self._part: tuple[Selection, Priced] | None = None
        self._diagnoser: Diagnoser | None = None

    def selected(self, pricing: Pricing, selection: Selection = EVERYTHING) -> Priced:
        """Prices the chosen rows as a log of their own."""
        if self._whole is None or self._whole.pricing != pricing:
            # Two pricings of a large log are not held at once.
            self._whole = self._part = self._diagnoser = None
            self._whole = Priced(self._log, pricing)
        if selection == EVERYTHING:
            return self._whole
        if self._part is None or self._part[0] != selection:
            rows = rows_of(self._whole, selection)
            self._part = selection, Priced(self._log.select(rows), pricing)
        return self._part[1]

    def diagnoser(self, pricing: Pricing) -> Diagnoser:
        """Links the whole log, once for each pricing."""
        whole = self.selected(pricing)
        if self._diagnoser is None:
            self._diagnoser = Diagnoser(whole)
        return self._diagnoser

    def labels(self, pricing: Pricing) -> dict[str, list[str]]:
        return labels_of(self.selected(pricing))

    def summary(self, pricing: Pricing, selection: Selection = EVERYTHING) -> Summary:
        return summary.summarise(self.selected(pricing, selection))

    def best_label(self, pricing: Pricing, selection: Selection) -> str:
        whole = self.selected(pricing)
        return best_label(whole, rows_of(whole, selection))

    def bill_by_group(
        self, pricing: Pricing, selection: Selection, by: str | None, most_groups: int | None
    ) -> GroupTotals:
        label = by or self.best_label(pricing, selection)
        return summary.totals_by(self.selected(pricing, selection), label, most_groups)

    def timeline(
        self,
        pricing: Pricing,
        selection: Selection = EVERYTHING,
        group: tuple[str, str] | None = None,
    ) -> Timeline | None:
        """`group` is a label and one of its values."""
        priced = self.selected(pricing, selection)
        return summary.timeline(priced, rows_of_group(priced, *group) if group else None)

    def specimens(self, pricing: Pricing, selection: Selection = EVERYTHING) -> list[Specimen]:
        return summary.specimens(self.selected(pricing, selection))

    def diagnosis(
        self,
        pricing: Pricing,
        selection: Selection = EVERYTHING,
        by: str | None = None,
        most_groups: int | None = None,
    ) -> Diagnosis:
        return self.diagnoser(pricing).diagnose(selection, by, most_groups)

    def evidence(
        self, pricing: Pricing, selection: Selection, by: str, group: str | None, cause: Cause
    ) -> Evidence:
        return gather_evidence(self.diagnoser(pricing), selection, by, group, cause)

    def replay(
        self,
        pricing: Pricing,
        selection: Selection = EVERYTHING,
        by: str | None = None,
        most_groups: int | None = None,
    ) -> Replay:
        return compare_lifetimes(self.diagnoser(pricing), selection, by, most_groups)

    def priced(self, pricing: Pricing) -> tuple[Priced, Chains]:
        return self.selected(pricing), Chains(self.selected(pricing))

    def measurement(self, pricing: Pricing) -> Measurement:
        return scenario.measure(*self.priced(pricing), self.name)

    def backtest(self, pricing: Pricing, limits: Limits) -> list[Backtest]:
        return backtest.backtest(*self.priced(pricing), limits)
