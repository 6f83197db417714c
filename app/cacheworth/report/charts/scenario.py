"""The charts that any scenario has, by title, in the order that pages offer them."""

from collections.abc import Callable

from cacheworth.engine.evaluation import Evaluation
from cacheworth.report.charts.break_even import break_even_chart
from cacheworth.report.charts.ceiling import ceiling_chart
from cacheworth.report.charts.contracts import contracts_chart
from cacheworth.report.charts.discount import discount_chart
from cacheworth.report.charts.marks import Chart
from cacheworth.report.formats import Formats

SCENARIO_CHARTS: dict[str, Callable[[Evaluation, Formats], Chart]] = {
    "Break-even": break_even_chart,
    "Ceiling": ceiling_chart,
    "Contracts": contracts_chart,
    "Discount to bill": discount_chart,
}
