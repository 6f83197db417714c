"""Asks for two sets of totals, to compare them when there is no log."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from cacheworth.errors import InputError
from cacheworth.logs.ledger.comparison import of_totals
from cacheworth.model.findings import Comparison, Side
from cacheworth.report.text import Tone
from cacheworth.report.typed import Unit
from cacheworth.ui.controls.fields import NumberField
from cacheworth.ui.controls.layout import column, grid
from cacheworth.ui.controls.text import Text, paragraph
from cacheworth.ui.dialogs import CANCEL, Dialog
from cacheworth.ui.document import Document

# Each field of `Side` has a label, and words for what leaving it empty means.
_FIELDS = {
    "tasks": ("Tasks", "needed"),
    "attempts": ("Attempts, with retries", "one a task"),
    "accepted": ("Accepted tasks", "needed"),
    "ordinary_tokens": ("Ordinary input tokens", "0"),
    "written_tokens": ("Cache write tokens", "0"),
    "read_tokens": ("Cache read tokens", "0"),
    "output_tokens": ("Output tokens", "0"),
    "other_charges": ("Tools and other charges", "0"),
    "first_token_seconds": ("Seconds to first token", "unknown"),
    "task_seconds": ("Seconds for a whole task", "unknown"),
}
_SIDES = ("Before", "After")


def ask_totals(parent: QWidget, document: Document, keep: Callable[[Comparison], None]) -> None:
    """It opens on the totals that the plan keeps, if they were typed."""
    saved, contract = document.plan.findings.comparison, document.evaluation.resolved.contract
    earlier = saved if saved and saved.typed else None
    values: dict[str, dict[str, float | None]] = {
        name: {key: getattr(getattr(earlier, name.lower(), None), key, None) for key in _FIELDS}
        for name in _SIDES
    }
    fields: dict[tuple[str, str], NumberField] = {}

    def take(name: str, key: str, value: float | None) -> None:
        if value is not None and value < 0:
            raise InputError("This cannot be below 0")
        values[name][key] = value
        fields[name, key].show_value(value, document.formats)

    def side(name: str) -> Side:
        given = {key: value for key, value in values[name].items() if value is not None}
        if not given.get("tasks") or "accepted" not in given:
            raise InputError(f"{name} needs its number of tasks and of accepted tasks")
        return Side.checked(name=f"{name}, typed", **{"attempts": given["tasks"], **given})

    def finish() -> None:
        before, after = map(side, _SIDES)
        made = of_totals(before, after, contract, document.plan.currency)
        keep(made.but(answers=earlier.answers) if earlier else made)

    for name in _SIDES:
        for key, (label, empty) in _FIELDS.items():
            fields[name, key] = NumberField(
                f"{label}, {name.lower()}",
                Unit.MONEY if key == "other_charges" else Unit.COUNT,
                partial(take, name, key),
                clear=partial(take, name, key, None),
                placeholder=empty,
                width=124,
            )
            take(name, key, values[name][key])
    form = grid(
        (None, *(Text(name, tone=Tone.MUTED, right=True) for name in _SIDES)),
        *(
            (Text(label), *(fields[name, key] for name in _SIDES))
            for key, (label, _) in _FIELDS.items()
        ),
        gap=6,
    )
    lifetime = contract.lifetime_in_use.name
    priced = (
        f"Both are priced by “{contract.name}”, with {lifetime} writes. Count failed attempts too."
    )
    body = column(paragraph(priced, tone=Tone.MUTED), form)
    Dialog(
        parent, "Compare typed totals", body, [CANCEL, "Compare"], width=520, on_default=finish
    ).run()
