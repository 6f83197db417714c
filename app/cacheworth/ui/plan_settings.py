"""One dialog edits the plan's name, currency, decimals and notes."""

from PySide6.QtWidgets import QBoxLayout, QPlainTextEdit, QWidget

from cacheworth.engine.edits.currency import with_currency
from cacheworth.engine.edits.scenarios import replace_scenario
from cacheworth.report.formats import Formats
from cacheworth.report.text import Tone
from cacheworth.report.typed import Unit, read_typed
from cacheworth.ui import theme
from cacheworth.ui.controls.buttons import Choice
from cacheworth.ui.controls.layout import STRETCH, column, row, sized
from cacheworth.ui.controls.text import Text, paragraph
from cacheworth.ui.dialogs import CANCEL, Dialog, line_edit
from cacheworth.ui.document import Document

_LABEL_WIDTH = 190
_CURRENCY_HELP = (
    "The currency is a three-letter code. Changing it converts every amount in the plan, at the "
    "rates that you give."
)


class _RateRow(QWidget):
    """It asks how much of one currency a US dollar buys. The dollar itself needs no row."""

    def __init__(self, formats: Formats) -> None:
        super().__init__()
        self._formats, self._code = formats, ""
        self._known: float | None = None
        self._label, self._field = sized(Text(), _LABEL_WIDTH), line_edit("", "", "not given")
        self.setLayout(row(self._label, sized(self._field, 110), STRETCH))

    def ask_for(self, code: str | None, known: float | None = None) -> None:
        if code != self._code:
            self._code, self._known = code or "", known
            self._label.show_words(f"{code} for one US dollar")
            self._field.setAccessibleName(self._label.text())
            self._field.setText(Unit.NUMBER.write(known, self._formats) if known else "")
        self.setVisible(code not in (None, "USD"))

    def rate(self) -> float | None:
        """An untouched field holds a rounded figure, so the exact one is given back."""
        if not self._field.isModified():
            return self._known
        text = self._field.text().strip()
        return read_typed(text, Unit.NUMBER, self._formats) if text else None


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
    old_rate, new_rate = _RateRow(formats), _RateRow(formats)
    places = [str(count) for count in range(5)]
    decimals: Choice = Choice("Decimals", lambda index: decimals.show_options(places, index), 70)
    decimals.show_options(places, plan.decimals)
    plan_notes = _notes_box("Plan notes", plan.notes)
    scenario_notes = _notes_box("Scenario notes", scenario.notes if scenario else "")

    def ask_for_rates() -> None:
        code = currency.text().strip().upper()
        old_rate.ask_for(plan.currency, plan.currency_per_usd)
        new_rate.ask_for(code if len(code) == 3 and code != plan.currency else None)

    def apply() -> None:
        changed = plan.but(
            name=name.text(),
            decimals=decimals.currentIndex(),
            notes=_typed_notes(plan_notes, plan.notes),
        )
        if scenario:
            noted = scenario.but(notes=_typed_notes(scenario_notes, scenario.notes))
            changed = replace_scenario(changed, scenario.name, noted)
        changed = with_currency(changed, plan.currency, old_rate.rate())
        if plan.but(currency=currency.text()).currency != plan.currency:
            changed = with_currency(changed, currency.text(), new_rate.rate())
        document.apply(changed, "Plan and notes")

    def labelled(label: str, field: QWidget) -> QBoxLayout:
        return row(sized(Text(label), _LABEL_WIDTH), (field, 1), *[STRETCH] * (field is not name))

    body = column(
        labelled("Plan name", name),
        labelled("Decimals in a percentage", decimals),
        labelled("Currency", currency),
        old_rate,
        new_rate,
        paragraph(_CURRENCY_HELP, theme.SMALL, Tone.MUTED),
        Text("Notes on the plan"),
        plan_notes,
        *((Text(f"Notes on “{scenario.name}”"), scenario_notes) if scenario else ()),
    )
    dialog = Dialog(window, "Plan and notes", body, [CANCEL, "OK"], width=560, on_default=apply)
    currency.textChanged.connect(ask_for_rates)
    ask_for_rates()
    dialog.run()
