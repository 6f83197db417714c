"""The form in which a user says what a table's columns hold."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from cacheworth.errors import InputError
from cacheworth.logs.ledger.figures import printable
from cacheworth.logs.read.mapping import FIELDS, ColumnMapping, NeedsMapping
from cacheworth.ui.controls.buttons import Choice
from cacheworth.ui.controls.layout import column, grid, holding, row, scrolling, sized
from cacheworth.ui.controls.text import Text, paragraph
from cacheworth.ui.dialogs import CANCEL, Dialog

# Each question that is not about a column: its label, and the words for each answer.
_QUESTIONS: dict[str, tuple[str, dict[object, str]]] = {
    "input_includes_cache": (
        "Input includes cached tokens",
        {True: "Yes, reads and writes are in it", False: "No, they are counted apart"},
    ),
    "day_first": ("01/02/2026 is in", {True: "February", False: "January"}),
    "decimal_mark": ("1.234 is", {".": "A little over one", ",": "Over a thousand"}),
}
_NEEDED = ("input_tokens", "output_tokens")
_WIDTH = 260


def ask_mapping(
    parent: QWidget, question: NeedsMapping, known: ColumnMapping | None, why: str
) -> ColumnMapping | None:
    """A column starts on the header that has its plain name, if there is one."""
    mapping = known or ColumnMapping()
    headers = [header for header in question.headers if header]
    maps_columns = question.question == "columns" or bool(mapping.columns)
    asked = {question.question, *(["input_includes_cache"] if maps_columns else [])}
    plain_names = {"_".join(header.lower().split()): header for header in headers}
    answers: dict[str, object] = {key: getattr(mapping, key) for key in _QUESTIONS}
    answers |= {key: mapping.columns.get(key) or plain_names.get(key) for key in FIELDS}
    choices: dict[str, Choice] = {}

    def pick(key: str, options: dict[object, str], index: int) -> None:
        answers[key] = list(options)[index]
        choices[key].show_options(list(options.values()), index)

    def line(key: str, label: str, options: dict[object, str]) -> tuple[Text, Choice]:
        choices[key] = Choice(label, partial(pick, key, options), _WIDTH)
        pick(key, options, list(options).index(answers[key]) if answers[key] in options else 0)
        return Text(label), choices[key]

    def require_answers() -> None:
        labels = {key: FIELDS[key] for key in _NEEDED if maps_columns}
        labels |= {key: _QUESTIONS[key][0] for key in _QUESTIONS if key in asked}
        for key, label in labels.items():
            if answers[key] is None:
                raise InputError(f"“{label}” needs an answer")

    body = column(paragraph(printable(why)[:600], 13), gap=10)
    if maps_columns:
        columns: dict[object, str] = {None: "Not in the table"}
        columns |= {header: printable(header)[:80] for header in headers}
        form = grid(*(line(key, label, columns) for key, label in FIELDS.items()), gap=6)
        body.addWidget(sized(scrolling(holding(row(form, margins=(0, 0, 4, 0)))), height=272))
    others = (
        line(key, label, {None: "Choose…", **options})
        for key, (label, options) in _QUESTIONS.items()
        if key in asked
    )
    body.addLayout(row(grid(*others, gap=6), margins=(0, 0, 14, 0)))
    title = "What does this table hold?"
    if not Dialog(
        parent, title, body, [CANCEL, "Read"], width=560, on_default=require_answers
    ).run():
        return None
    chosen = {key: str(answers[key]) for key in FIELDS if maps_columns and answers[key]}
    return replace(mapping, columns=chosen, **{key: answers[key] for key in _QUESTIONS})  # type: ignore[arg-type]
