"""Bedrock Converse, and the metadata event that ends its stream."""

import numpy as np

from cacheworth.logs.formats.writes import is_claude
from cacheworth.logs.records.calls import Calls, under, zero_if_absent
from cacheworth.logs.records.format import Format
from cacheworth.logs.records.records import Records

_PLACES = ("", "metadata.")
_MARKS = ("usage.inputTokens", "metadata.usage.inputTokens")


def _refine(calls: Calls, records: Records) -> Calls:
    calls.relabel("provider", calls.label("provider").among(""), "aws")
    calls.mark("lifetime_expected", calls.label("model").test(lambda m: not m or is_claude(m)))
    for place in _PLACES:
        _read_lifetimes(calls, records, place + "usage.cacheDetails")
    calls.fill("write", calls["write_5m"] + calls["write_1h"])
    # The total counts cache tokens, so it tells what the missing counters hold.
    cached = zero_if_absent(calls["read"]) + zero_if_absent(calls["write"])
    beyond = calls["total"] - calls["input"] - calls["output"]
    rest = beyond - cached
    lacking = np.isnan(calls["read"]) * 1 + np.isnan(calls["write"])
    for meaning in "read", "write":
        calls.fill(meaning, rest, (rest == 0) | ((rest > 0) & (lacking == 1)))
    calls.put("unsplit", (rest > 0) & (lacking == 2), rest)
    # OpenAI's models have been seen to count cache tokens inside inputTokens.
    is_gpt = calls.label("model").test(lambda model: "gpt" in model)
    calls.mark("other_kind", is_gpt & (beyond == 0) & (cached > 0))
    return calls


def _read_lifetimes(calls: Calls, records: Records, path: str) -> None:
    items, rows = records.items(path)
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
        "id": "ResponseMetadata.RequestId",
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
    recognises=lambda records: records.has(*_MARKS),
    refine=_refine,
    lifetimes=("5m", "1h"),
)
