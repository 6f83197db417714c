"""Whatever a plan holds, its proposal ends in figures that agree with one another."""

import re

from hypothesis import given, settings
from hypothesis import strategies as st
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter
from pytest import approx

from cacheworth.engine.appraisal import Appraisal
from cacheworth.export.memo.compose import compose_memo
from cacheworth.export.memo.markdown import markdown
from cacheworth.export.workbook.book import workbook_bytes
from cacheworth.report.formats import Formats
from cacheworth.report.proposal.summary import proposal_summary
from cacheworth.ui import theme
from cacheworth.ui.charts.picture import paint_chart
from tests.plans import contract, conversation, lifetime, workload
from tests.proposal_plans import HALF, company, ranges, scenario, sensitivity_of


def one_of(*values):
    return st.sampled_from(values)


SPANS = st.fixed_dictionaries(
    {},
    optional={
        "prefix_share": one_of((0, 1), (0.3, 0.3)),
        "hit_rate": one_of((0, 1), (0.9, 0.95)),
        "output_share": one_of((0, 0.999)),
        "write_multiplier": one_of((1, 100)),
        "requests_per_day": one_of((1e-6, 1e12), (5, 5)),
    },
).map(lambda ends: ranges(**ends))
PROMPTS = one_of(
    {"prefix": 0, "variable": 1},
    {},
    {"prefix": 1e15, "variable": 0},
    conversation(4, 900, 700),
    {"prefix": 50, "variable": 50, "pooled": True, "prefix_known": False},
)


def workloads(name):
    figures = {
        "requests_per_day": one_of(42_000, 1e-6, 1e12),
        "output": one_of(350, 0, 1e9),
        "h": one_of(0.71, 0.0, 1.0, 5 / 23, 0.04, "traffic"),
        "writes": one_of("prefix", "prompt", "nothing"),
        "batch": st.booleans(),
    }
    return st.builds(
        lambda prompt, more: workload(name=name, **prompt | more),
        PROMPTS,
        st.fixed_dictionaries(figures),
    )


def contracts(name):
    return st.builds(
        contract,
        one_of(0.9, 0, 1),
        name=st.just(name),
        input_price=one_of(3, 1e-9, 1e9),
        output_price=one_of(12, 0),
        minimum_prefix_tokens=one_of(0, 1024, None),
        lifetimes=one_of([lifetime()], [lifetime(1, "1h", 60)], [lifetime(100, storage=5)]),
        batch=one_of(HALF, HALF, None),
    )


def scenarios(name):
    return st.builds(
        scenario,
        st.just(name),
        one_of(0, 12_000, 1e12, None, "what-if"),
        st.fixed_dictionaries(
            {"monthly_upkeep": one_of(0, 500), "weeks_to_ship": one_of(0, 5, 260)}
        ),
        one_of("W", "V"),
        contract=one_of(None, "Y"),
        hit_rate=one_of(None, 0.0, 0.9),
        writes=one_of(None, "prefix", "nothing"),
        ranges=SPANS,
    )


@settings(max_examples=25)
@given(
    st.tuples(workloads("W"), workloads("V")),
    st.tuples(contracts("C"), contracts("Y")),
    st.tuples(scenarios("S"), scenarios("T")),
    one_of(0, 0, -0.5, 1),
)
def test_any_plan(qapp, works, terms, changes, growth):
    plan = company(*changes, workloads=works, contracts=terms, monthly_growth=growth)
    appraisal, formats = Appraisal.of(plan), Formats()
    memo = compose_memo(plan, formats)
    text = markdown(memo) + proposal_summary(appraisal, formats)
    assert not re.search(r"\b(nan|inf|infinity|None)\b", text)
    assert not ("Stay as it is" in text and (appraisal.losing or appraisal.recommended))
    assert workbook_bytes(appraisal, formats).startswith(b"PK")
    for option in appraisal.options:
        assert -option.invoice_change.total <= appraisal.today.bill * (1 + 1e-9)
        months = option.payback_months
        assert not option.cost_known or option.repays == (months is not None and months < 12)
    if spread := sensitivity_of(plan).spread:
        worst, best = spread.worst.known_net, spread.best.known_net
        assert worst <= best or worst == approx(best)
    picture = QImage(440, 260, QImage.Format.Format_RGB32)
    for chart, _ in memo.exhibits:
        assert len({text for _, text in chart.x.ticks}) == len(chart.x.ticks), chart.x
        with QPainter(picture) as painter:
            paint_chart(painter, chart, QRectF(picture.rect()), 1, theme.LIGHT)
