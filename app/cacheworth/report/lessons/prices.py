"""Sets up the steps on what a cache's prices can do: the ceiling, a miss and break-even."""

import math
from dataclasses import replace

from cacheworth.engine.cost import Prospect, WorkloadCost
from cacheworth.engine.evaluation import Evaluation
from cacheworth.model.inputs import Input
from cacheworth.report.charts.break_even import break_even_chart
from cacheworth.report.charts.marks import Chart
from cacheworth.report.formats import Formats
from cacheworth.report.lessons.charts import bills
from cacheworth.report.lessons.experiment import Dial, Exhibit, Experiment, spread
from cacheworth.report.lessons.subject import Subject, moved, require
from cacheworth.report.text import Span, Tone, Words
from cacheworth.report.verdict import NO_CACHE


def saving_words(cost: WorkloadCost, formats: Formats) -> Words:
    if not cost.saving:
        return "The cache saves nothing."
    verb = "saves" if cost.saving > 0 else "loses"
    money = Span(formats.a_period(abs(cost.saving_per_day)), Tone.of_saving(cost.saving))
    share = formats.percent(abs(cost.saving))
    return [Span(f"The cache {verb} "), money, Span(f", {share} of the bill with no cache.")]


def against_no_cache(name: str, cost: WorkloadCost, widest: float, formats: Formats) -> Exhibit:
    chart = bills([(NO_CACHE, cost.uncached), (name, cost.bill)], widest, formats)
    return Exhibit(saving_words(cost, formats), chart)


def bill_puzzle(name: str, cost: WorkloadCost, widest: float, formats: Formats) -> Exhibit:
    chart = bills([(NO_CACHE, cost.uncached), (name, None)], widest, formats)
    return Exhibit(f"The bill for a {formats.period.word}", chart)


def _written_at_ordinary_price(cost: WorkloadCost) -> float:
    return cost.bill.write / cost.resolved.write_multiplier


def ceiling(subject: Subject) -> Experiment:
    perfect, formats = moved(subject.cached, Input.HIT_RATE, 1), subject.formats
    require(perfect.saving > 0, "even a perfect cache would not pay on your plan")
    bill, uncached, discount = perfect.bill, perfect.uncached, perfect.resolved.read_discount
    require(perfect.saving < discount * 0.99, "nearly all of your bill gets the discount")
    rates = [group.rates for group in perfect.resolved.groups]
    uniform = all(math.isclose(rate.read, rate.ordinary * (1 - discount)) for rate in rates)
    require(uniform, "your batch or long-prompt prices have another discount")
    written = _written_at_ordinary_price(perfect)
    storing = bill.write - written + bill.storage + bill.keep_alive
    widest = max(moved(perfect, Input.READ_DISCOUNT, 0).bill.total, uncached.total)

    def name(value: float) -> str:
        return f"Every prefix read, at {subject.share(value)} off"

    return Experiment(
        figures={
            "uncached": subject.money(uncached.total),
            "discount": subject.share(discount),
            "if_all_input": subject.share(discount * uncached.input / uncached.total),
            "ceiling": subject.share(perfect.saving),
            "prefix_of_bill": subject.share(
                (uncached.input - bill.ordinary - written) / uncached.total
            ),
            "storing": subject.money(storing),
        },
        applies={"stores": storing > 0},
        right=2,
        dial=Dial.over(spread(0, 1), 0, discount, subject.share),
        draw=lambda value: against_no_cache(
            name(value), moved(perfect, Input.READ_DISCOUNT, value), widest, formats
        ),
        puzzle=bill_puzzle(name(discount), perfect, widest, formats),
    )


def miss(subject: Subject) -> Experiment:
    cold, formats = moved(subject.cached, Input.HIT_RATE, 0), subject.formats
    multiplier = cold.resolved.write_multiplier
    require(multiplier > 1, "your contract charges nothing extra to store text")
    highest, keeping = max(multiplier, 2), cold.bill.storage + cold.bill.keep_alive
    widest = moved(cold, Input.WRITE_MULTIPLIER, highest).bill.total

    def name(value: float) -> str:
        return f"All miss, with writes at {formats.multiplier(value)}"

    return Experiment(
        figures={
            "multiplier": formats.multiplier(multiplier),
            "premium": subject.share(multiplier - 1),
            "loss_share": subject.share(-cold.saving),
            "loss": subject.money(cold.loss_per_day),
            "written_of_bill": subject.share(
                _written_at_ordinary_price(cold) / cold.uncached.total
            ),
            "keeping": subject.money(keeping),
        },
        applies={"fees": keeping > 0},
        right=1,
        dial=Dial.over(spread(1, highest, 20), 1, multiplier, formats.multiplier),
        draw=lambda value: against_no_cache(
            name(value), moved(cold, Input.WRITE_MULTIPLIER, value), widest, formats
        ),
        puzzle=bill_puzzle(name(multiplier), cold, widest, formats),
    )


def _saving_curve(subject: Subject, cost: WorkloadCost) -> Chart:
    """Draws Explore's chart for this cost alone, without the plan's ranges or its Today."""
    plain = replace(cost.resolved, workload=cost.resolved.workload.but(ranges=()))
    alone, evaluation = replace(cost, resolved=plain), subject.evaluation
    focus = evaluation.focus._replace(scenario=None)
    return break_even_chart(Evaluation(evaluation.plan, focus, alone, alone), subject.formats)


def break_even(subject: Subject) -> Experiment:
    cost, formats = subject.cached, subject.formats
    require(cost.prospect is not Prospect.NEVER_PAYS, "your cache pays at no hit rate")
    require(cost.prospect is Prospect.BREAKS_EVEN, "your cache loses at no hit rate")
    crossing = cost.break_even_hit_rate or 0
    cold, perfect = (moved(cost, Input.HIT_RATE, rate) for rate in (0, 1))
    ends = [(NO_CACHE, cost.uncached), ("All miss", cold.bill), ("All hit", perfect.bill)]

    def draw(hit_rate: float) -> Exhibit:
        tried = moved(cost, Input.HIT_RATE, hit_rate)
        return Exhibit(saving_words(tried, formats), _saving_curve(subject, tried))

    return Experiment(
        figures={
            "loss": subject.money(cold.loss_per_day),
            "gain": subject.money(perfect.saving_per_day),
            "break_even": subject.share(crossing),
            "half": subject.share(1 / 2),
            "larger": "saving" if crossing < 1 / 2 else "loss",
        },
        right=1,
        dial=Dial.over(spread(0, 1), 0, crossing, subject.share),
        draw=draw,
        puzzle=Exhibit(
            f"The bill for a {formats.period.word}", bills(ends, cold.bill.total, formats)
        ),
    )
