"""The Measure page on a large log: frames while it is read, and how soon each click answers.

Run it as `python -m tests.benchmarks.measure LOG`.
"""

import sys
import time
from pathlib import Path

from PySide6.QtWidgets import QAbstractButton

from cacheworth.model.inputs import Input
from tests.benchmarks import frames, timing
from tests.ui.user import User

CLICKS = ("Today", "Replay", "Before and after", "Alerts", "Records", "Bill", "Why", "Use as Today")


def _until_answered(log):
    """Milliseconds until nothing is awaited, and the longest that the window was busy meanwhile."""
    start, longest = time.perf_counter(), 0.0
    while log.busy:
        longest = max(longest, timing.painted_ms(lambda: None))
        time.sleep(0.002)
    return (time.perf_counter() - start) * 1000, longest


def run(path):
    window = timing.open_window(timing.example("document-qa"))
    user, rows = User(None, window), []
    idle = timing.p95(frames.drag(user, Input.HIT_RATE))
    rows.append(["Open the page", timing.painted_ms(lambda: window.turn_to("Measure")), "", ""])
    log = window.page.session.log
    rows.append(["Drop the log", timing.painted_ms(lambda: window.take_files([path])), "", ""])
    window.turn_to("Explore")
    reading = []
    while log.busy:
        reading += frames.drag(user, Input.HIT_RATE, frames=30)
    shown = timing.painted_ms(lambda: window.turn_to("Measure"))
    rows.append(["Back to the page", shown, *_until_answered(log)])
    for name in CLICKS:
        clicked = timing.painted_ms(user.find(name, QAbstractButton).click)
        rows.append([name, clicked, *_until_answered(log)])
    timing.close(window)
    timing.print_table("Measure, ms", ["Action", "Painted", "Answered", "Longest stall"], rows)
    timing.print_table("A slider, p95 ms", ["Idle", "While reading"], [[idle, timing.p95(reading)]])


if __name__ == "__main__":
    run(Path(sys.argv[1]))
