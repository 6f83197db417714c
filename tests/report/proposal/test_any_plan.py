"""Whatever a plan holds, its proposal ends in figures or in a message that names the cause."""

import re

from hypothesis import assume, given, settings
from hypothesis import strategies as st
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter
from pytest import approx

from cacheworth.engine.evaluation import Evaluation
from cacheworth.errors import InputError
from cacheworth.report.charts.break_even import break_even_chart
from cacheworth.report.charts.cash import cash_chart
from cacheworth.report.charts.tornado import tornado_chart
from cacheworth.report.formats import Formats
from cacheworth.report.proposal.markdown import markdown
from cacheworth.report.proposal.memo import compose_memo
from cacheworth.report.proposal.workbook.book import workbook_bytes
from cacheworth.ui import theme
from cacheworth.ui.charts.picture import paint_chart
from tests.plans import conversation, lifetime
from tests.proposal_plans import HALF, case_of, contract, counts, plan_of, ranges, workload


def one_of(*values):
    return st.sampled_from(values)


def workloads(name):
    prompts = (counts(0, 1), counts(1900, 4720), counts(1e15, 0), conversation(4, 900, 700))
    return st.builds(
        workload,
        st.just(name),
        prompt=one_of(*prompts, counts(50, 50, pooled=True, prefix_known=False)),
        requests_per_day=one_of(42_000, 1e-6, 1e12),
        output_tokens=one_of(350, 0, 1e9),
        hit_rate=one_of(0.71, 0.0, 1.0, 5 / 23, "traffic"),
        writes=one_of("prefix", "prompt"),
        batch=st.booleans(),
    )


def contracts(name):
    return st.builds(
        contract,
        st.just(name),
        input_price=one_of(3, 1e-9, 1e9),
        output_price=one_of(12, 0),
        read_discount=one_of(0.9, 0, 1),
        minimum_prefix_tokens=one_of(0, 1024, None),
        lifetimes=one_of([lifetime()], [lifetime(1)], [lifetime(100, storage=5)]),
        batch=one_of(HALF, HALF, None),
    )


SPANS = {
    "prefix_share": one_of((0, 1), (0.3, 0.3)),
    "hit_rate": one_of((0, 1), (0.9, 0.95)),
    "output_share": one_of((0, 0.999)),
    "write_multiplier": one_of((1, 100)),
    "requests_per_day": one_of((1e-6, 1e12), (5, 5)),
}
COSTS = {
    "one_off_cost": one_of(0, 12_000, 1e12),
    "monthly_upkeep": one_of(0, 500),
    "monthly_growth": one_of(0, -0.5, 1),
}


@settings(max_examples=40)
@given(
    st.tuples(workloads("A"), workloads("B")),
    st.tuples(contracts("X"), contracts("Y")),
    st.integers(1, 2),
    st.fixed_dictionaries({}, optional=SPANS),
    st.fixed_dictionaries(COSTS),
    one_of(None, "Open", "Off"),
)
def test_any_plan(qapp, works, terms, count, spans, costs, reference):
    off = [{"name": "Off", "edits": {"writes": "nothing"}}]
    scenario = {"ranges": ranges(**spans)}
    plan = plan_of(works[:count], terms[:count], scenario, off, proposal=costs, reference=reference)
    formats = Formats()
    try:
        resolved = case_of(plan)
    except InputError as error:
        assert "the batch price is unknown" in str(error)
        assume(False)
    assert not re.search(r"\b(nan|inf|infinity)\b", markdown(compose_memo(resolved, formats)), re.I)
    assert workbook_bytes(resolved, formats).startswith(b"PK")
    if resolved.spread:
        worst, best = resolved.spread.worst.first_year_net, resolved.spread.best.first_year_net
        assert worst <= best or worst == approx(best)
    picture = QImage(440, 260, QImage.Format.Format_RGB32)
    for chart in (
        cash_chart(resolved, formats),
        tornado_chart(resolved, formats),
        break_even_chart(Evaluation.of(plan), formats),
    ):
        assert len({text for _, text in chart.x.ticks}) == len(chart.x.ticks), chart.x
        with QPainter(picture) as painter:
            paint_chart(painter, chart, QRectF(picture.rect()), 1, theme.LIGHT)
