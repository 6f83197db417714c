"""Makes the plan from the log, asking only what the log and the plan leave open."""

from functools import partial

from PySide6.QtWidgets import QWidget

from cacheworth.engine.evaluation import Focus
from cacheworth.logs.ledger.joining import adding, new_plan, overlapping, replacing, unrecognised
from cacheworth.logs.ledger.measurement import Measurement
from cacheworth.model.plan import Plan
from cacheworth.report.formats import Formats
from cacheworth.report.logs import today
from cacheworth.report.text import Tone, quoted, shortened
from cacheworth.report.typed import Unit
from cacheworth.storage.plans import EXAMPLES, example_path, load_plan
from cacheworth.ui.controls.buttons import literal, tick_box
from cacheworth.ui.controls.fields import NumberField
from cacheworth.ui.controls.layout import STRETCH, column, row, sized
from cacheworth.ui.controls.text import Text, paragraph
from cacheworth.ui.dialogs import CANCEL, Dialog
from cacheworth.ui.pages.measure.panel import listing
from cacheworth.ui.pages.measure.session import Session

USE, ADD, REPLACE = "Use as Today", "Add to Today", "Replace Today"
_BOX_PIXELS, _MOST_BOXES_SHOWN = 26, 5


class _VolumeForm(QWidget):
    """Lets the user confirm or correct a volume that the log can only estimate."""

    def __init__(self, estimate: Measurement, formats: Formats) -> None:
        super().__init__()
        self._estimate, self._formats, self.measurement = estimate, formats, estimate
        self._field = NumberField("Requests a day", Unit.COUNT, self._confirm, width=130)
        self._tick = tick_box("This volume is right", self._ticked)
        line = row(Text("Requests a day"), self._field, STRETCH, self._tick, gap=12)
        until = paragraph("Until you confirm it, the proposal is provisional.", tone=Tone.MUTED)
        self.setLayout(column(paragraph(today.volume_caveat(estimate, formats)), line, until))
        self._field.setEnabled(estimate.requests_per_day is not None)
        self._show(estimate)

    def _confirm(self, requests_per_day: float | None) -> None:
        self._show(self._estimate.with_volume(requests_per_day))

    def _ticked(self, right: bool) -> None:
        self._show(self._estimate.with_volume(None) if right else self._estimate)

    def _show(self, measurement: Measurement) -> None:
        self.measurement = measurement
        self._field.show_value(measurement.requests_per_day, self._formats)
        self._tick.setChecked(measurement.confirmed)


class _CoveredForm(QWidget):
    """Asks which of the plan's other workloads the log covers, so that none is counted twice."""

    def __init__(self, covered: dict[str, bool]) -> None:
        """Each tick is written into `covered`."""
        super().__init__()
        boxes = []
        for name, ticked in covered.items():
            box = tick_box(literal(shortened(name, 60)), partial(covered.__setitem__, name), name)
            box.setChecked(ticked)
            boxes.append(sized(box, height=_BOX_PIXELS))
        height = _BOX_PIXELS * min(len(boxes), _MOST_BOXES_SHOWN)
        question = paragraph(
            "Which of these does the log cover? Add leaves the ticked ones out of the totals, so "
            "that no traffic is counted twice. They stay in the plan."
        )
        choices = sized(listing("Workloads that the log covers", *boxes), height=height)
        self.setLayout(column(question, choices))


def _is_an_example(plan: Plan) -> bool:
    return any(plan == load_plan(example_path(name)) for name in EXAMPLES)


def _choices(plan: Plan, repeated: list[str], formats: Formats) -> str:
    has = formats.plural(len(plan.workloads), "workload")
    measured = any(workload.logged_as for workload in plan.workloads)
    kept = "Those measured again keep their scenarios." if measured else "Its scenarios go too."
    added = "Add keeps the plan, and puts the log’s workloads in it."
    if repeated:
        added = f"Add keeps all but {quoted(repeated)}, whose traffic this log measures again."
    return f"Replace removes the plan’s {has}. {kept}\n\n{added}"


def use_as_today(parent: QWidget, session: Session, measurement: Measurement) -> bool:
    """Returns False if the user cancels. The change is one undo step."""
    document, formats, read_by = session.document, session.formats, session.remembered()
    plan, found = document.plan, today.for_plan(measurement, formats, read_by)
    own_plan, answer = not _is_an_example(plan), None
    covered = unrecognised(plan, found)
    if own_plan or measurement.provisional:
        volume = _VolumeForm(measurement, formats) if measurement.provisional else None
        choices = paragraph(_choices(plan, overlapping(plan, found), formats)) if own_plan else None
        others = _CoveredForm(covered) if own_plan and covered else None
        body = column(*filter(None, (volume, choices, others)), gap=16)
        answers = [CANCEL, ADD, REPLACE] if own_plan else [CANCEL, USE]
        answer = Dialog(parent, "Use this log as Today", body, answers, width=560).run()
        if answer is None:
            return False
        measurement = volume.measurement if volume else measurement
        found = today.for_plan(measurement, formats, read_by)
    if answer == ADD:
        made = adding(plan, found, [name for name, ticked in covered.items() if ticked])
    else:
        made = replacing(plan, found) if own_plan else new_plan(found)
    document.apply(made, USE, Focus.of(made, None))
    document.announced.emit(today.announcement(measurement, formats))
    return True
