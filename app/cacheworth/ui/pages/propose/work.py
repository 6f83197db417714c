"""Edits a scenario's work, and the plan's growth."""

from functools import partial

from cacheworth.engine.edits.proposals import drop_work, set_work
from cacheworth.report.formats import UNKNOWN
from cacheworth.report.text import Tone
from cacheworth.report.typed import Unit
from cacheworth.ui import scenario_actions
from cacheworth.ui.controls.buttons import button
from cacheworth.ui.controls.fields import NotesField, NumberField, TextField
from cacheworth.ui.controls.layout import STRETCH, column, holding, row, rule, scrolling, sized
from cacheworth.ui.controls.text import Text, paragraph
from cacheworth.ui.pages.propose.panel import Appraiser, Panel

_FIELD_WIDTH, _SUMMARY_HEIGHT = 104, 46
_NO_SCENARIO = "A scenario is a change to weigh against Today. The plan has none yet."
_GROWTH = "Traffic growth a month"
# Each field of the work has a label, a unit, and the value that emptying it gives.
_NUMBERS = {
    "one_off_cost": ("One-off cost", Unit.MONEY, None),
    "monthly_upkeep": ("Upkeep a month", Unit.MONEY, 0),
    "weeks_to_ship": ("Weeks to ship", Unit.NUMBER, 0),
}


class WorkPanel(Panel):
    """Typing in any field turns a what-if into an option."""

    def __init__(self, appraiser: Appraiser) -> None:
        super().__init__(appraiser)
        self._name = Text("", tone=Tone.ACCENT, bold=True)
        self._drop = button("Make it a what-if", self._drop_work, "link")
        summary = NotesField("What the work is", partial(self._set, "summary", "The work"))
        summary.setPlaceholderText("What the work is")
        self._summary = sized(summary, height=_SUMMARY_HEIGHT)
        self._owner = sized(TextField("Owner", partial(self._set, "owner", "Owner")), 190)
        self._numbers = {
            field: NumberField(
                label,
                unit,
                partial(self._set, field, label),
                clear=partial(self._set, field, label, emptied),
                width=_FIELD_WIDTH,
            )
            for field, (label, unit, emptied) in _NUMBERS.items()
        }
        self._growth = NumberField(
            _GROWTH, Unit.PERCENT, self._grow, clear=partial(self._grow, 0), width=_FIELD_WIDTH
        )
        fields = (*self._numbers.values(), self._owner, self._growth)
        *lines, growth = (row(Text(f.accessibleName(), bold=True), STRETCH, f) for f in fields)
        self._form = holding(column(row((self._name, 1), self._drop), self._summary, *lines, gap=4))
        add = button("Add a scenario…", partial(scenario_actions.add, self, self.document))
        self._empty = holding(column(paragraph(_NO_SCENARIO), row(add, STRETCH)))
        whole = holding(column(self._form, self._empty, rule(), growth, STRETCH, gap=5))
        self.setLayout(column(scrolling(whole)))

    def _scenario_name(self) -> str:
        assert self.appraiser.sensitivity
        return self.appraiser.sensitivity.option.name

    def _set(self, field: str, label: str, value: object) -> None:
        # Opening the scenario keeps it on show, even if this edit costs it the lead.
        name, document = self._scenario_name(), self.document
        plan = set_work(document.plan, name, **{field: value})
        document.apply(plan, label, document.focus._replace(scenario=name))

    def _drop_work(self) -> None:
        name, document = self._scenario_name(), self.document
        document.apply(
            drop_work(document.plan, name), "What-if", document.focus._replace(scenario=name)
        )

    def _grow(self, share: float) -> None:
        self.document.apply(self.document.plan.but(monthly_growth=share), "Traffic growth")

    def refresh(self) -> None:
        sensitivity, formats = self.appraiser.sensitivity, self.document.formats
        self._growth.show_value(self.document.plan.monthly_growth, formats)
        self._form.setVisible(sensitivity is not None)
        self._empty.setVisible(sensitivity is None)
        if sensitivity is None:
            return
        work = sensitivity.option.work
        self._name.show_words(sensitivity.option.name)
        self._drop.setVisible(work is not None)
        self._summary.show_text(work.summary if work else "")
        self._owner.show_text(work.owner if work else "")
        for name, field in self._numbers.items():
            field.setPlaceholderText(UNKNOWN if work else "")
            field.show_value(getattr(work, name) if work else None, formats)
