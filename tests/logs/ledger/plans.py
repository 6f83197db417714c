"""Makes plans from logs, and tests logs against plans, as the page and the commands do."""

from cacheworth.engine.evaluation import Focus
from cacheworth.logs.ledger.alerts import Watched
from cacheworth.logs.ledger.backtest import backtest
from cacheworth.logs.ledger.joining import new_plan
from cacheworth.logs.ledger.selection import EVERYTHING
from cacheworth.logs.ledger.today import measure
from cacheworth.report.formats import Formats
from cacheworth.report.logs.today import for_plan
from tests.logs.ledger.logs import LISTED


def measured(log, pricing=LISTED, selection=EVERYTHING, by=None):
    return measure(log, pricing, selection, by)


def from_log(log, *choices, **named):
    return for_plan(measured(log, *choices, **named), Formats(), None)


def plan_from(log, *choices, **named):
    return new_plan(from_log(log, *choices, **named))


def alerts_on(log, plan, selection=EVERYTHING):
    return backtest(log, LISTED, selection, Watched(plan, Focus.opening(plan)))
