"""What the benchmarks share: percentiles, Markdown tables and a window to drive."""

import gc
import statistics
import time

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from cacheworth.storage.plans import example_path, load_plan
from cacheworth.ui.application import application
from cacheworth.ui.window import Window


def p95(times):
    return statistics.quantiles(times, n=20)[-1]


def print_table(title, header, rows):
    print(f"\n### {title}\n")
    for cells in (header, ["---"] * len(header), *rows):
        print(
            "| " + " | ".join(f"{c:.1f}" if isinstance(c, float) else str(c) for c in cells) + " |"
        )


def settle():
    """Layout, paint and the flush to the screen are posted events, and one may post another."""
    for _ in range(3):
        QApplication.processEvents()


def wait_until(done):
    while not done():
        settle()
        time.sleep(0.001)


def painted_ms(action):
    start = time.perf_counter()
    action()
    settle()
    return (time.perf_counter() - start) * 1000


def example(name):
    return load_plan(example_path(name))


def shown(window):
    window.show()
    window.activateWindow()
    deadline = time.monotonic() + 0.4
    wait_until(lambda: time.monotonic() > deadline)
    return window


def open_window(plan):
    application()
    window = shown(Window(plan))
    gc.freeze()
    return window


def close(window):
    window.document.mark_saved()
    window.close()
    window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def with_scenarios(plan, count):
    """Each added scenario changes the hit rate of every workload."""
    added = [
        {
            "name": f"Option {number}",
            "work": {"one_off_cost": 1000 * number},
            "changes": [
                {"workload": workload.name, "hit_rate": number / count}
                for workload in plan.workloads
            ],
        }
        for number in range(len(plan.scenarios), count)
    ]
    return plan.but(scenarios=[*plan.scenarios, *added])


def company(workloads=50, scenarios=20):
    """Gives copies of the five features. The plan opens on a scenario that changes them all."""
    plan = example("five-features")
    copies = [
        plan.workloads[number % 5].but(name=f"Feature {number}") for number in range(workloads)
    ]
    plan = with_scenarios(plan.but(workloads=copies, scenarios=()), scenarios)
    return plan.but(opens_first=plan.scenarios[-1].name)
