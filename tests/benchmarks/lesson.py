"""Times a move of each lesson step's slider to its painted frame, on the page and in Present."""

import statistics
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QSlider

from cacheworth.ui.pages.learn.tutor import Phase
from cacheworth.ui.present.stage import Stage
from tests.benchmarks import timing
from tests.ui.user import User

FRAMES = 40


def drag(user, tutor, place):
    tutor.go_to(place, Phase.TRY)
    slider, stops = user.find(tutor.step.dial_name, QSlider), len(tutor.step.experiment.dial.stops)
    QTest.mousePress(slider, Qt.MouseButton.LeftButton, pos=QPoint(0, 10))
    timing.settle()
    times = []
    for frame in range(1, FRAMES):
        before, stop = tutor.stop, stops - 1 - abs(frame % (2 * stops - 2) - (stops - 1))
        point = QPoint(round(stop / (stops - 1) * (slider.width() - 1)), 10)
        took = timing.painted_ms(partial(QTest.mouseMove, slider, point))
        if tutor.stop != before:
            times.append(took)
    QTest.mouseRelease(slider, Qt.MouseButton.LeftButton, pos=point)
    return statistics.median(times), timing.p95(times)


def run():
    window = timing.open_window(timing.example("document-qa"))
    tutor = window.turn_to("Learn").tutor
    places = range(len(tutor.steps))
    on_page = [drag(User(QTest, window), tutor, place) for place in places]
    window.present()
    stage = window.findChild(Stage)
    stage.showNormal()
    stage.resize(1920, 1080)
    timing.shown(stage)
    presented = [drag(User(QTest, stage), tutor, place) for place in places]
    timing.print_table(
        "A frame of the lesson, in ms",
        ["", "1280×720 median", "95th percentile", "Present, 1920×1080 median", "95th percentile"],
        [[step.title, *on_page[n], *presented[n]] for n, step in enumerate(tutor.steps)],
    )
    timing.close(window)


if __name__ == "__main__":
    run()
