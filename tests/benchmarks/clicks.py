"""A click to the painted answer, for everything that is not a slider, a log or an export."""

import statistics
import tempfile
from pathlib import Path

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QLineEdit

from cacheworth.storage.plans import save_plan
from cacheworth.ui.present.stage import Stage
from tests.benchmarks import timing
from tests.ui.user import User


def run():
    window = timing.open_window(timing.example("document-qa"))
    user, rows = User(QTest, window), []

    def click(name):
        return timing.painted_ms(user.find(name, QAbstractButton).click)

    def twice(label, there, back):
        first = click(there)
        click(back)
        rows.append([label, first, click(there)])

    for page in ("Measure", "Propose", "Learn"):
        twice(f"The {page} page", page, "Explore")
    click("Explore")
    twice("The Prompt tab", "Prompt and traffic…", "Back to charts")
    for tab in ("Traffic", "Contract"):
        twice(f"The {tab} tab", tab, "Prompt")
    rows.append(["The model picker, showing “Loading”", click("Models"), ""])
    search = user.find("Search models", QLineEdit)
    waited = timing.painted_ms(
        lambda: timing.wait_until(lambda: "Search" in search.placeholderText())
    )
    rows.append(["…until it lists models", waited, ""])
    keys = [timing.painted_ms(lambda key=key: QTest.keyClicks(search, key)) for key in "sonnet 5.5"]
    rows.append(["A key in its search: worst, then median", max(keys), statistics.median(keys)])
    rows.append(["Use this model", click("Use this model"), ""])
    times = []
    for _ in range(2):
        times.append(timing.painted_ms(window.present))
        window.findChildren(Stage)[-1].close()
        timing.settle()
    rows.append(["Present", *times])
    window.document.mark_saved()
    with tempfile.TemporaryDirectory() as folder:
        for count in (3, 100):
            path = Path(folder, f"{count}.toml")
            save_plan(timing.with_scenarios(timing.example("document-qa"), count), path)
            for verb, action in (
                ("Open", lambda path=path: window.files.open(path)),
                ("Save", window.files.save),
            ):
                rows.append(
                    [f"{verb} {count} scenarios", *(timing.painted_ms(action) for _ in range(2))]
                )
    timing.close(window)
    timing.print_table("A click, ms", ["", "First time", "Again"], rows)


if __name__ == "__main__":
    run()
