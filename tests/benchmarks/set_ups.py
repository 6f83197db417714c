"""Times the sliders, the search and the ranking on 200 turns and 10,000 tenants."""

import time

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QLineEdit

from cacheworth.engine.edits.inputs import set_fields
from cacheworth.engine.evaluation import Focus
from cacheworth.model.inputs import SLIDERS
from cacheworth.ui.pages.explore.details.panel import DetailsPanel
from tests.benchmarks import timing
from tests.benchmarks.frames import each_slider
from tests.ui.user import User

TABS = ("Prompt", "Traffic", "Lifetimes", "Best set-up", "Rank models")


def large_chat():
    plan = timing.example("support-chat")
    traffic = plan.workloads[0].traffic.but(tenants=10_000)
    return set_fields(plan, Focus(None, "Chat"), turns=200, traffic=traffic)


def answered_ms(background, action):
    """Gives the time to the painted answer, and the longest that the window was held."""
    start, stalls = time.perf_counter(), [timing.painted_ms(action)]
    while background.busy:
        time.sleep(0.001)
        stalls.append(timing.painted_ms(lambda: None))
    return (time.perf_counter() - start) * 1000, max(stalls)


def answers(name, plan):
    window = timing.open_window(plan)
    user = User(QTest, window)
    user.click("Prompt and traffic…")
    background = window.findChild(DetailsPanel).background
    for tab in TABS[2:]:
        # A new process stands for a user who goes straight to the tab.
        background.cancel()
        first = answered_ms(background, user.find(tab, QAbstractButton).click)
        volume = window.document.evaluation.resolved.requests_per_day + 1
        again = answered_ms(
            background, lambda n=volume: window.document.set_fields("Volume", requests_per_day=n)
        )
        yield [f"{tab}, {name}", first[0], *again]
    search = user.find("Search the ranking", QLineEdit)
    key = timing.painted_ms(lambda: QTest.keyClicks(search, "e"))
    yield [f"A key in the ranking’s search, {name}", "", key, key]
    background.cancel()
    timing.close(window)


def frames():
    window = timing.open_window(large_chat())
    user = User(QTest, window)
    yield ["The charts", *each_slider(user)]
    user.click("Prompt and traffic…")
    background = window.findChild(DetailsPanel).background
    for tab in TABS:
        user.click(tab)
        timing.wait_until(lambda: not background.busy)
        yield [f"The {tab} tab", *each_slider(user)]
    background.cancel()
    timing.close(window)


def run():
    plans = {"support-chat": timing.example("support-chat"), "200 turns": large_chat()}
    timing.print_table(
        "Set-ups and models, ms",
        ["", "First, with no process ready", "After an edit", "Longest hold of the window"],
        [row for name, plan in plans.items() for row in answers(name, plan)],
    )
    timing.print_table(
        "Each slider with 200 turns and 10,000 tenants, 95th percentile ms",
        ["", *(which.label for which in SLIDERS)],
        list(frames()),
    )


if __name__ == "__main__":
    run()
