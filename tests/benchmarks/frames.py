"""A slider's mouse move to the painted frame, beside the same charts in blitted matplotlib."""

import statistics
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QSlider

from cacheworth.engine.edits.inputs import set_fields
from cacheworth.engine.evaluation import Focus
from cacheworth.model.inputs import SLIDERS
from cacheworth.report.meeting.slides import STEPS
from cacheworth.ui.charts.view import ChartView
from cacheworth.ui.present.meeting import MeetingShow
from cacheworth.ui.present.stage import Stage
from tests.benchmarks import timing
from tests.ui.user import User

FRAMES = 100
TABS = ("Ceiling", "Contracts", "Discount to bill", "Workings")


def drag(user, which, after_each=lambda: None, frames=FRAMES):
    """Milliseconds for each move of a drag to and fro, all of which change the value."""
    slider = user.find(which.label, QSlider)
    places = [round(slider.width() * (0.15 + 0.7 * abs(n % 60 - 30) / 30)) for n in range(frames)]
    QTest.mousePress(slider, Qt.MouseButton.LeftButton, pos=QPoint(slider.width() - 12, 10))
    timing.settle()
    times = []
    for x in places:
        before = user.document.evaluation
        took = timing.painted_ms(lambda x=x: QTest.mouseMove(slider, QPoint(x, 10)))
        if user.document.evaluation is not before:
            times.append(took)
            after_each()
    QTest.mouseRelease(slider, Qt.MouseButton.LeftButton, pos=QPoint(places[-1], 10))
    user.document.undo()
    timing.settle()
    return times


def each_slider(user):
    return [timing.p95(drag(user, which)) for which in SLIDERS]


class Blitted:
    """The charts alone: no model, no label placing, and none of the page's other widgets."""

    def __init__(self, views):
        from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
        from matplotlib.figure import Figure

        self.canvas = FigureCanvasQTAgg(Figure())
        self.canvas.resize(sum(view.width() for view in views), views[0].height())
        self.axes = self.canvas.figure.subplots(1, len(views))
        self.artists = []
        for axes, view in zip(self.axes, views, strict=True):
            chart, moving = view.chart, {"animated": True}
            axes.set(xlim=chart.x[:2], ylim=chart.y[:2], xlabel=chart.x.title)
            hatches = ["//" if area.style == "hatched" else None for area in chart.areas]
            self.artists.append(
                (
                    [axes.fill([0], [0], alpha=0.1, hatch=one, **moving)[0] for one in hatches],
                    [axes.plot([], [], linewidth=2, **moving)[0] for _ in chart.lines],
                    [axes.plot([], [], "o", **moving)[0] for _ in chart.dots],
                    [axes.text(0, 0, "", **moving) for _ in chart.labels],
                )
            )
        timing.shown(self.canvas)
        self.canvas.draw()
        self.background = self.canvas.copy_from_bbox(self.canvas.figure.bbox)

    def show(self, charts):
        self.canvas.restore_region(self.background)
        for axes, chart, groups in zip(self.axes, charts, self.artists, strict=True):
            areas, lines, dots, labels = groups
            for artist, area in zip(areas, chart.areas, strict=False):
                artist.set_xy(area.points)
            for artist, line in zip(lines, chart.lines, strict=False):
                artist.set_data(*zip(*line.points, strict=True))
            for artist, dot in zip(dots, chart.dots, strict=False):
                artist.set_data(*zip(dot.at, strict=True))
            for artist, label in zip(labels, chart.labels, strict=False):
                artist.set(text=label.text, position=label.anchors[0])
            for artist in (*areas, *lines, *dots, *labels):
                axes.draw_artist(artist)
        self.canvas.blit(self.canvas.figure.bbox)


def against_matplotlib(user):
    views = [view for view in user.window.findChildren(ChartView) if view.isVisible()]
    ours, theirs, frames = [], [], []
    # The two take turns, so that a change in the machine's load falls on both.
    for which in SLIDERS:
        frames.clear()
        ours += drag(user, which, lambda: frames.append([view.chart for view in views]))
        blitted = Blitted(views)
        theirs += [timing.painted_ms(partial(blitted.show, charts)) for charts in frames]
        blitted.canvas.close()
        timing.shown(user.window)
    figures = [(statistics.median(times), timing.p95(times)) for times in (ours, theirs)]
    timing.print_table(
        "A frame, all five sliders, 1280×720",
        ["", "Median ms", "95th percentile ms"],
        [
            ["Cacheworth: the whole page", *figures[0]],
            ["Blitted matplotlib: the two charts alone", *figures[1]],
            ["Times faster", *(slow / fast for fast, slow in zip(*figures, strict=True))],
        ],
    )


def long_conversation():
    plan = timing.example("three-workloads")
    return set_fields(plan, Focus(None, "Agent"), turns=200)


def run():
    window = timing.open_window(timing.example("document-qa"))
    user, rows = User(QTest, window), []
    against_matplotlib(user)
    for tab in TABS:
        user.click(tab)
        rows.append([f"Break-even and {tab}", *each_slider(user)])
    user.click("Prompt and traffic…")
    for tab in ("Prompt", "Traffic"):
        user.click(tab)
        rows.append([f"The {tab} tab", *each_slider(user)])
    user.click("Back to charts")
    user.click("Ceiling")
    for name, plan in {
        "100 scenarios": timing.with_scenarios(timing.example("document-qa"), 100),
        "50 workloads, 20 scenarios": timing.company(),
        "The same, on Today": timing.company().but(opens_first=None),
        "A 12-turn conversation": timing.example("three-workloads"),
        "A 200-turn conversation": long_conversation(),
    }.items():
        agent = "Agent" if "conversation" in name else None
        window.document.load(plan, Focus.of(plan, plan.opens_first, agent))
        rows.append([name, *each_slider(user)])
    window.document.load(timing.example("five-features"))
    window.present()
    stage = window.findChild(Stage)
    stage.showNormal()
    stage.setGeometry(0, 0, 1920, 1080)
    stage.document = stage.findChild(MeetingShow).room
    room = User(QTest, timing.shown(stage))
    for tab in STEPS:
        room.click(tab)
        rows.append([f"Present at {stage.width()}×{stage.height()}, {tab}", *each_slider(room)])
    timing.print_table("Each slider, 95th percentile ms", ["", *(s.label for s in SLIDERS)], rows)
    timing.close(window)


if __name__ == "__main__":
    run()
