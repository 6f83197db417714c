"""One dialog edits the plan's name, currency, decimals and notes."""

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from cacheworth.engine.edits.currency import with_currency
from cacheworth.engine.edits.scenarios import replace_scenario
from cacheworth.report.text import Tone
from cacheworth.report.typed import Unit, read_typed
from cacheworth.ui import theme
from cacheworth.ui.controls.buttons import Choice
from cacheworth.ui.controls.layout import column, grid, sized
from cacheworth.ui.controls.text import Text, paragraph
from cacheworth.ui.dialogs import CANCEL, Dialog, line_edit
from cacheworth.ui.document import Document

_RATE = "For one US dollar"
_CURRENCY_HELP = (
    "The currency is a three-letter code. Changing it converts every amount in the plan, at the "
    "rate that you give for one US dollar."
)


def _notes_box(name: str, text: str) -> QPlainTextEdit:
    box = QPlainTextEdit(text)
    box.setAccessibleName(name)
    box.setTabChangesFocus(True)
    return sized(box, height=104)


def _typed_notes(box: QPlainTextEdit, original: str) -> str:
    """Qt tidies some characters on the way through, so untouched notes are kept as they were."""
    return box.toPlainText() if box.document().isModified() else original


def edit_plan_settings(window: QWidget, document: Document) -> None:
    plan, scenario, formats = document.plan, document.evaluation.scenario, document.formats
    name = line_edit("Plan name", plan.name)
    currency = sized(line_edit("Currency", plan.currency), 70)
    known = Unit.NUMBER.write(plan.currency_per_usd, formats) if plan.currency_per_usd else ""
    rate = sized(line_edit(_RATE, known, "not given"), 110)
    places = [str(count) for count in range(5)]
    decimals: Choice = Choice("Decimals", lambda index: decimals.show_options(places, index), 70)
    decimals.show_options(places, plan.decimals)
    plan_notes = _notes_box("Plan notes", plan.notes)
    scenario_notes = _notes_box("Scenario notes", scenario.notes if scenario else "")

    def typed_rate(field: QLineEdit) -> float | None:
        text = field.text().strip()
        return read_typed(text, Unit.NUMBER, formats) if text else None

    def apply() -> None:
        changed = plan.but(
            name=name.text(),
            decimals=decimals.currentIndex(),
            notes=_typed_notes(plan_notes, plan.notes),
        )
        if scenario:
            noted = scenario.but(notes=_typed_notes(scenario_notes, scenario.notes))
            changed = replace_scenario(changed, scenario.name, noted)
        code = plan.but(currency=currency.text()).currency
        # The rate on show belongs to the old currency, unless it was typed afresh.
        kept_rate = plan.currency_per_usd if code == plan.currency else None
        per_usd = typed_rate(rate) if rate.isModified() else kept_rate
        if code == "USD" != plan.currency and rate.isModified():
            changed = changed.but(currency_per_usd=per_usd)
        document.apply(with_currency(changed, code, per_usd), "Plan and notes")

    form = grid(
        (Text("Plan name"), name),
        (Text("Currency"), currency),
        (Text(_RATE), rate),
        (Text("Decimals in a percentage"), decimals),
        stretch_column=1,
    )
    body = column(
        form,
        paragraph(_CURRENCY_HELP, theme.SMALL, Tone.MUTED),
        Text("Notes on the plan"),
        plan_notes,
        *((Text(f"Notes on “{scenario.name}”"), scenario_notes) if scenario else ()),
    )
    Dialog(window, "Plan and notes", body, [CANCEL, "OK"], width=560, on_default=apply).run()
