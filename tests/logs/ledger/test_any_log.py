"""Odd logs end in figures that agree with one another, or in a message."""

import json
import math
from contextlib import suppress

import numpy as np
import pytest
from pytest import approx

from cacheworth.engine.appraisal import Appraisal
from cacheworth.engine.evaluation import Focus
from cacheworth.errors import InputError
from cacheworth.logs.ledger.alerts import Watched
from cacheworth.logs.ledger.backtest import backtest
from cacheworth.logs.ledger.comparison import split
from cacheworth.logs.ledger.figures import Pricing
from cacheworth.logs.ledger.joining import adding, new_plan
from cacheworth.logs.ledger.measurement import gap_to_log
from cacheworth.logs.ledger.periods import cuts, two_periods
from cacheworth.logs.ledger.promise import delivery
from cacheworth.logs.ledger.selection import EVERYTHING
from cacheworth.logs.ledger.today import measure
from cacheworth.logs.read.log import Service
from cacheworth.report.charts import log_bars, log_change, log_timeline, log_watch
from cacheworth.report.formats import Formats
from cacheworth.report.logs import alerts, bill, comparison, evidence, promise, replay, today, why
from cacheworth.report.logs.amounts import Amounts
from tests.logs.ledger.logs import MONDAY, SONNET, desk

F = Formats()
SERVICES = (
    SONNET,
    SONNET._replace(tier="batch", region="us"),
    SONNET._replace(model="claude-haiku-5-5"),
    Service("chat", "gpt-5.6-sol"),
    Service("chat", "gpt-3.5-turbo", counts_writes=False),
    Service("chat", "deepseek-flash", counts_writes=False),
    Service("gemini", "gemini-2.5-flash", counts_writes=False),
    Service("chat", "deepseek/deepseek-r1:free", "openrouter"),
    Service("table", ""),
)
COUNTS = [0, 0, 1, 2000, 300_000, 10**13]
VALUES = {
    **dict.fromkeys(("ordinary", "read", "output"), COUNTS),
    **dict.fromkeys(("write_5m", "write_1h", "write_12h", "write_no_lifetime"), COUNTS),
    "service": range(len(SERVICES)),
    "unknown": [0, 0, 0, 3, 5, 8, 15, 16],
    "time": [math.nan, 946_684_800, *(MONDAY + one for one in (0, 1, 400, 4000, 90_000, 4e7))],
    "requests": [0, 1, 50, math.nan],
    "aggregate": [False, True],
    **dict.fromkeys(("conversation", "task", "accepted"), (-1, 0, 1)),
    "billed": [math.nan, 0, 2],
    "other_charges": [0, 0.5],
    "web_searches": [0, 2],
}


def odd_log(chance):
    rows, columns = chance.choice([1, 2, 5, 60]), {}
    for name, values in VALUES.items():
        if name in ("ordinary", "read", "service", "time") or chance.random() < 0.4:
            columns[name] = chance.choice(chance.choice(list(values), chance.integers(1, 5)), rows)
    return desk(*SERVICES, **columns)


def finite(chart):
    marks = [point for one in (*chart.lines, *chart.areas) for point in one.points]
    return chart.x.low < chart.x.high and chart.y.low < chart.y.high and np.isfinite(marks).all()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(4))
def test_every_question_has_an_answer_or_a_message(document_qa, seed, logs=50):
    chance, watched = np.random.default_rng(seed), Watched(document_qa, Focus.opening(document_qa))
    for _ in range(logs):
        log = odd_log(chance)
        pricing = Pricing.of(document_qa, chance.choice([None, document_qa.contracts[0]]))
        summary = log.summary(pricing)
        assert "nan" not in bill.as_text(summary, F, 3).lower()
        assert sum(one.bill.total for one in summary.models.values()) == approx(
            summary.totals.bill.total
        )
        if timeline := log.timeline(pricing):
            assert all(finite(draw(timeline, F)) for draw in log_timeline.TIMELINE_CHARTS.values())
        found = backtest(log, pricing, EVERYTHING, watched)
        assert alerts.as_text(found, watched, F)
        assert all(finite(log_watch.watch_chart(test, F)) for test in found.tests if test.readings)
        with suppress(InputError):
            measured = measure(log, pricing, EVERYTHING, None)
            assert 0 <= measured.hit_rate <= 1 and 0 <= measured.prefix_share <= 1 + 1e-9
            json.dumps(gap_to_log(*measured.workloads), allow_nan=False)
            assert today.as_text(measured, F)
            if measured.usable:
                from_log = today.for_plan(measured, F, None)
                assert math.isfinite(Appraisal.of(adding(document_qa, from_log, ())).today.bill)
                assert "nan" not in today.scenario_table(new_plan(from_log), F).as_text()
        with suppress(InputError):
            assert "nan" not in promise.as_text(delivery(log, pricing, EVERYTHING, watched), F)
        with suppress(InputError):
            replayed = log.replay(pricing)
            assert replayed.overall.logged.cost == approx(summary.totals.cost)
            assert "nan" not in replay.as_text(replayed, F).lower()
            assert finite(log_bars.replay_chart(replayed.overall, Amounts(replayed.rate, F)))
        diagnosis = log.diagnosis(pricing)
        assert "nan" not in why.as_text(diagnosis, F).lower()
        assert diagnosis.cost == approx(summary.totals.bill.total)
        assert all(0 < fix.saving.likely <= diagnosis.cost for fix in diagnosis.fixes)
        for cause, lost in diagnosis.lost.items():
            shown = log.evidence(pricing, EVERYTHING, diagnosis.by, None, cause)
            assert shown.lost.likely == approx(lost.likely)
            assert evidence.as_text(shown, diagnosis.by, Amounts(diagnosis.rate, F))
        with suppress(InputError):
            compared = two_periods(
                log, pricing, EVERYTHING, cuts(log, pricing, EVERYTHING).likeliest, "then"
            )
            assert comparison.as_text(compared, F)
            assert split(compared) is None or finite(log_change.change_chart(compared, F))
