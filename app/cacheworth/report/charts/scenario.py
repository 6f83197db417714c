"""Every workload has these charts. They stand in the order in which pages offer them."""

from collections.abc import Callable

from cacheworth.engine.evaluation import Evaluation
from cacheworth.report.charts.break_even import break_even_chart
from cacheworth.report.charts.ceiling import ceiling_chart
from cacheworth.report.charts.contracts import contracts_chart
from cacheworth.report.charts.discount import discount_chart
from cacheworth.report.charts.marks import Axis, Chart, Label
from cacheworth.report.formats import Formats

Describe = Callable[[Evaluation, Formats], Chart]


def _once_the_minimum_is_known(title: str, describe: Describe) -> Describe:
    """A curve would claim a saving for a prefix that may be too short to be cached at all."""

    def described(evaluation: Evaluation, formats: Formats) -> Chart:
        if not evaluation.resolved.needs_minimum:
            return describe(evaluation, formats)
        label = Label("The minimum prefix is not known", [(0.5, 0.5)], sides=("n",), bold=True)
        return Chart(title, "Saving against no cache", Axis(0, 1), Axis(0, 1), labels=[label])

    return described


SCENARIO_CHARTS: dict[str, Describe] = {
    title: _once_the_minimum_is_known(title, describe)
    for title, describe in (
        ("Break-even", break_even_chart),
        ("Ceiling", ceiling_chart),
        ("Contracts", contracts_chart),
        ("Discount to bill", discount_chart),
    )
}
