"""Times the Propose page and each export, on plans of three sizes."""

import tempfile
from functools import partial
from pathlib import Path

from PySide6.QtTest import QTest

from cacheworth.engine.edits.proposals import set_work
from cacheworth.engine.evaluation import Focus
from cacheworth.report.formats import Formats
from cacheworth.ui.proposal_files import write_proposal
from tests.benchmarks import timing
from tests.proposal_plans import example, large_plan
from tests.ui.user import User

SUFFIXES = (".pdf", ".md", ".xlsx")


def page_times(plan):
    window = timing.open_window(plan)
    document, user, first = window.document, User(QTest, window), plan.scenarios[0].name
    steps = (
        lambda: window.turn_to("Propose"),
        lambda: document.select(Focus.of(plan, first)),
        lambda: document.apply(set_work(document.plan, first, one_off_cost=1234), ""),
        lambda: document.apply(document.plan.but(monthly_growth=0.07), ""),
        lambda: user.click("What matters"),
        lambda: user.click("Contracts"),
    )
    times = list(map(timing.painted_ms, steps))
    timing.close(window)
    return times


def export_times(plan, folder):
    formats = Formats().opening(plan)
    jobs = (partial(write_proposal, end, plan, formats, folder / f"a{end}") for end in SUFFIXES)
    return list(map(timing.painted_ms, jobs))


def run():
    plans = {
        "five-features": example("five-features"),
        "50 workloads, 20 scenarios": large_plan(50, 5, 20),
        "The same, a quarter from traffic": large_plan(50, 5, 20, from_traffic=True),
    }
    header = ["", "First visit", "Open a scenario", "A cost", "Growth", "What matters", "Contracts"]
    timing.print_table("Propose, ms", header, [[name, *page_times(plans[name])] for name in plans])
    with tempfile.TemporaryDirectory() as folder:
        rows = [[name, *export_times(plan, Path(folder))] for name, plan in plans.items()]
    timing.print_table(
        "Writing an export, which the window does not wait for, ms", ["", *SUFFIXES], rows
    )


if __name__ == "__main__":
    run()
