"""A log in memory. A question is any function that takes one as its first argument."""

from cacheworth.errors import InputError
from cacheworth.logs.ledger import backtest, replay, scenario, summary
from cacheworth.logs.ledger.chains import Chains
from cacheworth.logs.ledger.figures import Pricing, Replay, Specimen, Summary, Timeline
from cacheworth.logs.ledger.measured import Measurement
from cacheworth.logs.ledger.priced import Priced
from cacheworth.logs.ledger.watches import Backtest, Limits
from cacheworth.logs.read.log import Log


class LoadedLog:
    """Keeps a log with its last pricing, since most questions share one."""

    def __init__(self, log: Log, name: str) -> None:
        if not len(log):
            first = "".join(f" {file}, line {line}: {why}" for file, line, why in log.problems[:1])
            raise InputError(f"No record can be used.{first}")
        self._log, self.name = log, name
        self._last: tuple[Priced, Chains] | None = None

    def priced(self, pricing: Pricing) -> tuple[Priced, Chains]:
        if self._last is None or self._last[0].pricing != pricing:
            self._last = None  # Two pricings of a large log are not held at once.
            priced = Priced(self._log, pricing)
            self._last = priced, Chains(priced)
        return self._last

    def summary(self, pricing: Pricing) -> Summary:
        return summary.summarise(self.priced(pricing)[0])

    def timeline(self, pricing: Pricing, model: str | None = None) -> Timeline | None:
        return summary.timeline(self.priced(pricing)[0], model)

    def specimens(self, pricing: Pricing) -> list[Specimen]:
        return summary.specimens(self.priced(pricing)[0])

    def measurement(self, pricing: Pricing) -> Measurement:
        return scenario.measure(*self.priced(pricing), self.name)

    def replay(self, pricing: Pricing) -> Replay:
        return replay.replay(*self.priced(pricing))

    def backtest(self, pricing: Pricing, limits: Limits) -> list[Backtest]:
        return backtest.backtest(*self.priced(pricing), limits)
