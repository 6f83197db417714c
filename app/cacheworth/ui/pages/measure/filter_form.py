"""Asks which part of the log to look at."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtWidgets import QLineEdit, QWidget

from cacheworth.logs.ledger.selection import Selection
from cacheworth.report.logs import filters
from cacheworth.ui.controls.buttons import Choice
from cacheworth.ui.controls.layout import grid
from cacheworth.ui.controls.text import Text
from cacheworth.ui.dialogs import CANCEL, Dialog

_ALL = "All"


def ask_filters(
    parent: QWidget, labels: Mapping[str, list[str]], current: Selection
) -> Selection | None:
    """Gives None if the person cancels. `labels` lists the values that each label takes."""
    wanted, chosen = dict(current.where), current
    choices: dict[str, Choice] = {}

    def choose(label: str, index: int) -> None:
        wanted.pop(label, None)
        if index:
            wanted[label] = labels[label][index - 1]
        choices[label].show_options([_ALL, *labels[label]], index)

    for label, values in labels.items():
        choices[label] = Choice(label.capitalize(), partial(choose, label))
        choose(label, values.index(wanted[label]) + 1 if wanted.get(label) in values else 0)

    dates = {}
    for name, text in zip(("From", "Until"), filters.typed_dates(current), strict=True):
        dates[name] = QLineEdit(text, placeholderText="2026-12-07, or 2026-12-07 09:30")
        dates[name].setAccessibleName(name)

    def read() -> None:
        nonlocal chosen
        since, until = filters.read_dates({name: field.text() for name, field in dates.items()})
        chosen = Selection(tuple(wanted.items()), since, until)

    fields: dict[str, QWidget] = {label.capitalize(): choice for label, choice in choices.items()}
    form = grid(
        *((Text(name), field) for name, field in (fields | dates).items()), stretch_column=1
    )
    dialog = Dialog(parent, "Filter the log", form, [CANCEL, "Apply"], on_default=read)
    return chosen if dialog.run() else None
