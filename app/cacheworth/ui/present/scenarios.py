"""The verdict, one chart and the five sliders, for one scenario at a time."""

from cacheworth.engine.evaluation import Evaluation, Focus
from cacheworth.model.inputs import SLIDERS
from cacheworth.report import verdict
from cacheworth.report.charts.ghost import with_ghost
from cacheworth.report.charts.marks import Chart
from cacheworth.report.charts.scenario import SCENARIO_CHARTS
from cacheworth.report.notices import small_print
from cacheworth.report.text import Span, Tone
from cacheworth.ui.charts.scenario_view import ScenarioChart
from cacheworth.ui.controls.buttons import Tabs, button
from cacheworth.ui.controls.headline import Headline
from cacheworth.ui.controls.input_slider import InputSlider
from cacheworth.ui.controls.layout import GAP, PAGE_MARGINS, STRETCH, card, column, row, sized
from cacheworth.ui.controls.text import Text
from cacheworth.ui.document import Document
from cacheworth.ui.view import View


class GhostedChart(ScenarioChart):
    """Keeps the curve from before the last step or gesture."""

    def __init__(self, document: Document, title: str) -> None:
        self._settled = document.evaluation
        self._before: Evaluation | None = None
        self._ghost: tuple[object, Chart] | None = None
        super().__init__(document, title)

    def describe(self) -> Chart:
        document, chart = self.document, super().describe()
        if document.evaluation is not self._settled:
            self._before = self._settled
            if not document.held:
                self._settled = document.evaluation
        if self._before is None:
            return chart
        key = (self._before, self.title)
        if self._ghost is None or self._ghost[0] != key:
            self._ghost = key, SCENARIO_CHARTS[self.title](self._before, document.formats)
        return with_ghost(chart, self._ghost[1], document.formats)


class ScenarioShow(View):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._name = Text(pixels=15, tone=Tone.ACCENT, bold=True)
        self._headline = Headline()
        self.small_print = Text(pixels=11, tone=Tone.MUTED)
        chart = GhostedChart(document, next(iter(SCENARIO_CHARTS)))
        tabs = Tabs("Chart", list(SCENARIO_CHARTS), chart.choose)
        sliders = [InputSlider(document, which, bare=True) for which in SLIDERS]
        steps = (
            button("‹", lambda: self.step(-1), "icon", "Previous scenario"),
            button("›", lambda: self.step(1), "icon", "Next scenario"),
        )
        spread = [item for slider in sliders for item in (STRETCH, slider)][1:]
        body = row(
            (card(row(tabs, STRETCH), chart, gap=2, margins=(15, 5, 10, 5)), 1),
            sized(card(*spread, gap=0), 270),
            gap=GAP,
        )
        top = column(row((self._name, 1), *steps, margins=(4, 0, 0, 0)), self._headline, gap=0)
        self.setLayout(column(top, (body, 1), margins=PAGE_MARGINS))

    def _names(self) -> list[str]:
        plan = self.document.plan
        return [plan.today, *(scenario.name for scenario in plan.scenarios)]

    def step(self, direction: int) -> None:
        names = self._names()
        place = names.index(self.document.evaluation.name) + direction
        if 0 <= place < len(names):
            self.document.select(Focus.of(self.document.plan, names[place]))

    def refresh(self) -> None:
        cost, formats, names = self.document.evaluation.cost, self.document.formats, self._names()
        resolved, name = cost.resolved, self.document.evaluation.name
        count = f"   {names.index(name) + 1} of {len(names)}"
        count += f"  ·  {resolved.workload.name} on {resolved.contract.name}"
        self.small_print.show_words(small_print(cost, formats))
        self._name.show_words([Span(name), Span(count, Tone.MUTED)])
        self._headline.show_words(verdict.headline(cost, formats), verdict.bounds(cost, formats))
