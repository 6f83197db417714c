"""Bedrock Converse gives its usage in the response, or in the event that ends a stream."""

import numpy as np

from cacheworth.logs.formats.common import BEDROCK_ID, cached
from cacheworth.logs.formats.writes import is_claude
from cacheworth.logs.records.calls import Calls, under, zero_if_absent
from cacheworth.logs.records.format import Format
from cacheworth.logs.records.labels import Index, Mask
from cacheworth.logs.records.records import Records

_PLACES = ("", "metadata.")
_MARKS = ("usage.inputTokens", "metadata.usage.inputTokens")
_OWN_MARKS = (
    *("usage.cacheReadInputTokens", "usage.cacheWriteInputTokens", "usage.cacheDetails"),
    *("stopReason", "metrics", "ResponseMetadata", "$metadata", "output.message", "metadata.usage"),
)


def _recognises(records: Records) -> Mask:
    """Vercel's SDK has the same three counters, so a bare model name leaves a record in doubt."""
    counted = records.has(*_MARKS)
    if not counted.any():
        return counted
    model = records.labels("model").otherwise(records.labels("modelId"))
    bare = model.test(lambda id: id and not BEDROCK_ID.search(id))
    named = records.labels("provider").among("aws", "bedrock")
    counted &= ~records.has("steps", "finishReason", "usage.inputTokenDetails")
    return counted & (~bare | named | records.has(*_OWN_MARKS))


def _refine(calls: Calls, records: Records) -> Calls:
    calls.relabel("provider", calls.label("provider").among(""), "aws")
    calls.mark("lifetime_expected", calls.label("model").test(lambda id: not id or is_claude(id)))
    for place in _PLACES:
        add_lifetimes(calls, *records.items(place + "usage.cacheDetails"))
    calls.fill("write", calls["write_5m"] + calls["write_1h"])
    # The total counts cache tokens, so it tells what the missing counters hold.
    counted = cached(calls)
    beyond = calls["total"] - calls["input"] - calls["output"]
    rest = beyond - counted
    lacking = np.isnan(calls["read"]) * 1 + np.isnan(calls["write"])
    for meaning in "read", "write":
        calls.fill(meaning, rest, (rest == 0) | ((rest > 0) & (lacking == 1)))
    calls.put("unsplit", (rest > 0) & (lacking == 2), rest)
    # OpenAI's models have been seen to count cache tokens inside inputTokens.
    is_gpt = calls.label("model").test(lambda model: "gpt" in model)
    calls.mark("other_kind", is_gpt & (beyond == 0) & (counted > 0))
    return calls


def add_lifetimes(calls: Calls, items: Records, rows: Index) -> None:
    """Divide each call's write by the items of its `cacheDetails`."""
    if not len(items):
        return
    details = Calls(rows)
    details.read(items, {"ttl_label": "ttl", "tokens": "inputTokens"})
    calls.causes |= {int(rows[row]): cause for row, cause in details.causes.items()}
    listed = np.bincount(rows, minlength=len(calls)) > 0
    for lifetime in FORMAT.lifetimes:
        tokens = zero_if_absent(details["tokens"]) * details.label("ttl_label").among(lifetime)
        added = np.bincount(rows, tokens, len(calls)).astype(np.float64)
        calls.put(f"write_{lifetime}", listed, added)
        calls.originals[f"usage.cacheDetails.{lifetime}"] = calls[f"write_{lifetime}"]


FORMAT: Format = Format(
    name="bedrock-converse",
    title="Bedrock Converse",
    rule="Input leaves out reads and writes; the total counts them.",
    fields={
        "id": ("ResponseMetadata.RequestId", "$metadata.requestId"),
        "model": ("model", "modelId"),
        **under(
            _PLACES,
            {
                "tier": "serviceTier.type",
                "request_ms": "metrics.latencyMs",
                "input": "usage.inputTokens",
                "read": ("usage.cacheReadInputTokens", "usage.cacheReadInputTokenCount"),
                "write": ("usage.cacheWriteInputTokens", "usage.cacheWriteInputTokenCount"),
                "output": "usage.outputTokens",
                "total": "usage.totalTokens",
            },
        ),
    },
    input_includes_cache=False,
    recognises=_recognises,
    refine=_refine,
    lifetimes=("5m", "1h"),
)
