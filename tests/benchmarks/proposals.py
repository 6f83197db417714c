"""The Propose page and each export, on grids of three sizes; and a drag with a range on show."""

import statistics
import tempfile
from functools import partial
from pathlib import Path

from cacheworth.engine.business_case import BusinessCase
from PySide6.QtTest import QTest

from cacheworth.model.inputs import SLIDERS
from cacheworth.report.proposal.markdown import save_markdown
from cacheworth.report.proposal.workbook.book import save_workbook
from cacheworth.ui.memo.pdf import save_pdf
from tests.benchmarks import frames, timing
from tests.proposal_plans import costing, large_plan, ranged
from tests.ui.user import User

WRITERS = {".pdf": save_pdf, ".md": save_markdown, ".xlsx": save_workbook}


def page_and_exports(plan, folder):
    window = timing.open_window(plan)
    document = window.document
    times = [timing.painted_ms(lambda: window.turn_to("Propose"))]
    for edit in (
        lambda plan: costing(plan, one_off_cost=1234),
        lambda plan: costing(plan, monthly_growth=0.07),
        lambda plan: ranged(plan, hit_rate=(0.3, 0.9), read_discount=(0.4, 0.9)),
    ):
        times.append(timing.painted_ms(lambda edit=edit: document.apply(edit(document.plan), "")))

    def export(suffix):
        WRITERS[suffix](BusinessCase.of(document.result), document.formats, folder / f"a{suffix}")

    times += [timing.painted_ms(partial(export, suffix)) for suffix in WRITERS]
    timing.close(window)
    return times


def drags(plan):
    window = timing.open_window(plan)
    times = [one for which in SLIDERS for one in frames.drag(User(QTest, window), which)]
    timing.close(window)
    return [statistics.median(times), timing.p95(times)]


def run():
    plans = {
        "document-qa": timing.example("document-qa"),
        "10 by 5": large_plan(10, 5),
        "100 by 20": large_plan(100, 20),
    }
    with tempfile.TemporaryDirectory() as folder:
        rows = [[name, *page_and_exports(plan, Path(folder))] for name, plan in plans.items()]
    header = ["", "First visit", "A cost", "Growth", "Two ranges", *WRITERS]
    timing.print_table("Propose and exports, ms", header, rows)
    plain = plans["document-qa"]
    ends = {"hit_rate": (0.5, 0.8), "prefix_share": (0.2, 0.4), "write_multiplier": (1, 2)}
    rows = [["None", *drags(plain)], ["Three", *drags(ranged(plain, **ends))]]
    timing.print_table("A frame on Explore, ms", ["Ranges", "Median", "95th percentile"], rows)


if __name__ == "__main__":
    run()
