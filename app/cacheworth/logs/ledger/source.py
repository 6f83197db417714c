"""Says which files make a log, and how to read them."""

from dataclasses import asdict, fields
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from cacheworth.bundled import bundled
from cacheworth.logs.ledger.figures import Pricing, name_of
from cacheworth.logs.ledger.selection import Selection
from cacheworth.logs.read.mapping import ColumnMapping
from cacheworth.model.findings import RememberedLog

SAMPLE = bundled("resources") / "samples" / "invented-sample.csv.gz"


class Source(NamedTuple):
    """Holds all that is needed to read the same log again."""

    paths: tuple[Path, ...]
    route: str | None = None
    mapping: ColumnMapping | None = None

    @property
    def name(self) -> str:
        return name_of(self.paths)


class LogChoices(NamedTuple):
    """Holds every choice that was made in reading a log, in the form that questions take."""

    source: Source
    selection: Selection
    by: str | None

    def remembered(self, pricing: Pricing, invoice: float | None) -> RememberedLog | None:
        """Gives what a plan keeps. The sample is always at hand, so it is not kept."""
        if self.source.paths == (SAMPLE,):
            return None
        where, *dates = self.selection
        since, until = (date and datetime.fromtimestamp(date, UTC) for date in dates)
        return RememberedLog.checked(
            paths=[str(path.absolute()) for path in self.source.paths],
            route=self.source.route,
            **asdict(self.source.mapping or ColumnMapping()),
            by=self.by,
            where=where,
            since=since,
            until=until,
            contract=pricing.contract and pricing.contract.name,
            invoice=invoice,
            invoice_currency=pricing.currency,
        )

    @classmethod
    def of(cls, log: RememberedLog) -> LogChoices:
        answers = {field.name: getattr(log, field.name) for field in fields(ColumnMapping)}
        mapping = ColumnMapping(**answers)
        paths = tuple(map(Path, log.paths))
        source = Source(paths, log.route, None if mapping == ColumnMapping() else mapping)
        since, until = (date.timestamp() if date else None for date in (log.since, log.until))
        return cls(source, Selection(log.where, since, until), log.by)
