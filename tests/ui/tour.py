"""Visits every page, tab and dialog, for the screenshots and for the checks on the look."""

from cacheworth.engine.edits.workloads import starter_plan
from cacheworth.report.meeting.slides import STEPS
from cacheworth.storage.plans import example_path, load_plan
from cacheworth.ui.pages.explore.details.panel import DetailsPanel
from cacheworth.ui.present.stage import Stage
from tests.ui.user import User


def tour(user, look):
    """Calls `look(name, widget)` at each stop."""
    window = user.window

    def at(name, *clicks):
        for words in clicks:
            user.click(words)
        look(name, window)

    def dialog(name, opening):
        def visit(inner):
            look(name, inner.window)
            inner.window.reject()

        user.answering(opening, visit)
        user.focus()

    def presented(stops):
        """Each stop's name leads to the keys, or the functions of the room, that reach it."""
        window.present()
        room = User(user.qtbot, window.findChildren(Stage)[-1])
        room.window.showNormal()
        room.window.resize(window.size())
        for name, keys in stops.items():
            for key in keys:
                room.press(key) if isinstance(key, str) else key(room)
            look(name, room.window)
        room.window.close()
        user.focus()

    def open_example(name):
        window.files.adopt(load_plan(example_path(name)), example_path(name))

    at("explore")
    for tab in ("Contracts", "Discount to bill", "Workings"):
        at(tab.lower().replace(" ", "-"), tab)
    presented({"present": ["PgDown", "PgDown", lambda room: room.slide("Prefix share", 0.4, 0.45)]})
    open_example("five-features")
    walk = {f"present-{step.lower()}": ["PgDown"] * (step != "Today") for step in STEPS}
    presented(
        walk
        | {
            "present-decided": [lambda room: room.type("Owner", "Platform team")],
            "present-what-if": [
                *("PgUp", "PgUp", "PgUp", "W", "W"),
                lambda room: room.type("Hit rate value", "50"),
            ],
            "present-kept": [lambda room: room.click("Keep (K)")],
            "present-overlay": [lambda room: room.click("Break-even"), "O"],
            "present-overlay-ceiling": ["PgDown"],
        }
    )
    at("propose-decided", "Propose")
    at("what-matters", "What matters", "Ranges")
    at("propose-workloads", "Workloads")
    at("propose-contracts", "Contracts")
    for words in ("Options", "Cumulative cash", "The work"):
        user.click(words)
    window.files.adopt(starter_plan(), None)
    at("propose-empty")
    user.click("Explore")
    open_example("document-qa")
    user.click("Ceiling")
    user.choose("Lifetime", "1h")
    at("converted-rate")
    dialog("add-workload", lambda: user.menu("Workload", "Add…"))
    dialog("paste-rows", lambda: user.menu("Workload", "Paste rows from a spreadsheet…"))
    dialog("monthly-bill", lambda: user.click("Size it by its monthly bill"))
    open_example("support-chat")
    user.choose("Scenario", "Reorder")
    at("prompt", "Prompt and traffic…")
    at("traffic", "Traffic")
    at("lifetimes", "Lifetimes")
    for tab in ("Best set-up", "Rank models"):
        user.click(tab)
        background = window.findChild(DetailsPanel).background
        user.qtbot.waitUntil(lambda busy=background: not busy.busy, timeout=60_000)
        at(tab.lower().replace(" ", "-"))
    user.click("Back to charts")
    open_example("five-features")
    user.choose("Scenario", "Mixed")
    user.type("Hit rate value", "60")
    at("company")
    at("changes", "Changes…")
    at("workloads", "Back to charts", "All workloads…")
    open_example("document-qa")
    user.click("Pick a model…")
    user.type("Search models", "gemini 3.5 flash", enter=False)
    user.choose("Model lifetime", "1h")
    at("models")
    user.type("Search models", "gpt-6.2-sol")
    at("contract", "Edit prices…")
    dialog("refresh", lambda: user.click("Refresh list prices…"))
    user.click("Back to charts")
    dialog("rename", lambda: user.menu("Scenario", "Rename…"))
    dialog("notes", lambda: user.menu("File", "Plan and notes…"))
    dialog("unsaved", lambda: user.menu("File", "New plan"))
    dialog("manual", lambda: user.menu("Help", "Manual"))
    dialog("about", lambda: user.menu("Help", "About Cacheworth"))

    open_example("document-qa")
    at("measure-empty", "Measure")
    for name, words in {
        "measure": "Try the sample",
        "evidence": "Show requests",
        "bill": "Bill",
        "measure-today": "Today",
        "replay": "Replay",
        "before-and-after": "Before and after",
        "alerts": "Alerts",
        "records": "Records",
    }.items():
        user.click(words)
        user.qtbot.waitUntil(lambda: not window.page.session.log.busy, timeout=60_000)
        at(name)
    dialog("filters", lambda: user.click("Filter…"))
    user.click("Before and after")
    dialog("typed-totals", lambda: user.click("Type totals…"))
    at("propose-one", "Propose")
    open_example("three-workloads")
    at("propose")
    at("learn-guess", "Learn", "2")
    at("learn", "5", "7 of 8", "Show the answer")
    at("learn-order", "Next step", "It saves nothing")
    at("learn-summary", "Summary")
    user.choose("Learn on", "My plan: Agent")
    at("learn-own-plan", "8", "All of it", "Show the answer")
    presented({"present-lesson": ["PgDown"] * 3})
