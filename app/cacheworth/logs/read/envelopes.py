"""Records that hold other records: pages, batch results, stream events and users' wrappers."""

from collections.abc import Callable
from dataclasses import dataclass

from cacheworth.logs.read.calls import Calls, Fields
from cacheworth.logs.read.records import Records
from cacheworth.logs.read.route import ANNOTATIONS, Route


@dataclass(frozen=True)
class Envelope:
    """A field that holds a record or a list of them, and what is said beside it about them."""

    path: str
    fields: Fields
    refine: Callable[[Calls, Records], None] | None = None


# Only the line of a batch's results shows that batch prices apply.
_BATCH_MARKS = ("custom_id", "recordId", "processed_time")


def _name_batches(calls: Calls, records: Records) -> None:
    records.load((*_BATCH_MARKS, "key"))
    batch = records.has(*_BATCH_MARKS)
    if records.has("key").any():
        batch |= records.has("key") & records.has("response>usageMetadata")
    calls.relabel("tier", batch, "batch")


def _mark_pages(calls: Calls, _: Records) -> None:
    calls.mark("more_pages", calls.label("more_label").among("true"))
    calls.mark("last_page", calls.label("more_label").among("false"))


_WRAPPER: Fields = {**ANNOTATIONS, "model": ("model", "modelId")}
_PERIOD: Fields = {"time": ("start_time", "starting_at"), "period_end": ("end_time", "ending_at")}

ENVELOPES = (
    Envelope("response>", _WRAPPER, _name_batches),
    Envelope("result>", _WRAPPER, _name_batches),
    Envelope("modelOutput>", _WRAPPER, _name_batches),
    Envelope("body>", _WRAPPER),
    Envelope("data>", {**_WRAPPER, "more_label": "has_more"}, _mark_pages),
    Envelope("results>", _PERIOD, lambda calls, _: calls.mark("paged")),
)


def _refine_note(calls: Calls, _: Records) -> Calls:
    for meaning in "input", "read", "write", "output", "requests":
        calls.fill(meaning, 0)
    calls.mark("note")
    return calls


NOTE = Route(
    name="note",
    title="Note on a task",
    rule="A line with an outcome or other charges, but no response, adds them and no tokens.",
    fields={},
    input_includes_cache=False,
    marks=("task", "task_id", "other_charges"),
    refine=_refine_note,
)
