"""Gemini and Vertex, as the API spells them and as the Python SDK dumps them."""

import re
from datetime import UTC, datetime

import numpy as np

from cacheworth.logs.records.calls import Calls, zero_if_absent
from cacheworth.logs.records.format import Format
from cacheworth.logs.records.records import Records


def _spellings(*paths: str) -> tuple[str, ...]:
    snake = (re.sub("[A-Z]", lambda capital: "_" + capital[0].lower(), path) for path in paths)
    return (*paths, *snake)


_BY_MODALITY = {
    "input": _spellings("usageMetadata.promptTokensDetails"),
    "read": _spellings("usageMetadata.cacheTokensDetails"),
    "output": _spellings("usageMetadata.candidatesTokensDetails"),
}
_TRAFFIC_TYPE = _spellings("usageMetadata.trafficType")
_VERTEX_WRITES_FROM = datetime(2027, 1, 12, tzinfo=UTC).timestamp()


def _refine(calls: Calls, records: Records) -> Calls:
    unsaid = calls.label("provider").among("")
    on_vertex = records.has(*_TRAFFIC_TYPE) | calls.label("provider").test(lambda n: "vertex" in n)
    # Vertex charges for this model's writes, and no counter for them is published.
    charged = on_vertex & (calls["time"] >= _VERTEX_WRITES_FROM)
    charged &= calls.label("model").test(lambda model: "gemini-4-hydrogen" in model)
    calls.relabel("provider", unsaid, "google")
    calls.relabel("provider", unsaid & charged, "vertex")
    calls.labels["tier"] = calls.label("tier").map(
        lambda name: name.lower().removeprefix("on_demand").removeprefix("_")
    )
    # The API leaves out a counter that is zero.
    measured = calls.known("input")
    calls.fill("read", 0, measured)
    calls.fill("write", 0, measured & ~charged)
    calls.mark("no_write_counter")
    calls["input"] = calls["input"] + zero_if_absent(calls["tool_input"])
    answer, thoughts = zero_if_absent(calls["output"]), zero_if_absent(calls["thoughts"])
    beyond_input = calls["total"] - calls["input"]
    stated = calls.known("output")
    calls.put("output", stated & (beyond_input != answer), answer + thoughts)
    calls.fill("output", np.maximum(beyond_input, thoughts))
    calls.mark("interim", ~measured & (calls.ids != b""))
    _skip_unfinished(calls, records)
    _count_media(calls, records)
    return calls


def _skip_unfinished(calls: Calls, records: Records) -> None:
    """With no id to join a stream's snapshots by, only the chunk that finishes it counts."""
    unnamed = calls.ids == b""
    if unnamed.any():
        candidates, rows = records.items("candidates")
        finished = rows[candidates.has(*_spellings("finishReason"))]
        calls.mark(
            "skipped", unnamed & np.isin(np.arange(len(calls)), np.setdiff1d(rows, finished))
        )


def _count_media(calls: Calls, records: Records) -> None:
    for side, paths in _BY_MODALITY.items():
        for path in paths:
            items, rows = records.items(path)
            if not len(items):
                continue
            details = Calls(rows)
            details.read(items, {"media_label": "modality", "tokens": _spellings("tokenCount")})
            for media in "audio", "image":
                tokens = zero_if_absent(details["tokens"]) * details.label("media_label").among(
                    media
                )
                added = np.bincount(rows, tokens, len(calls))
                calls[f"{media}_{side}"] = zero_if_absent(calls[f"{media}_{side}"]) + added


FORMAT = Format(
    name="gemini",
    title="Gemini and Vertex",
    rule="Input includes reads; tool results are added to it, and thoughts to output. "
    "There is no write counter.",
    fields={
        "id": _spellings("responseId"),
        "model": _spellings("modelVersion"),
        "time": _spellings("createTime"),
        "tier": (*_spellings("usageMetadata.serviceTier"), *_TRAFFIC_TYPE),
        "input": _spellings("usageMetadata.promptTokenCount"),
        "tool_input": _spellings("usageMetadata.toolUsePromptTokenCount"),
        "read": _spellings("usageMetadata.cachedContentTokenCount"),
        "output": _spellings("usageMetadata.candidatesTokenCount"),
        "thoughts": _spellings("usageMetadata.thoughtsTokenCount"),
        "total": _spellings("usageMetadata.totalTokenCount"),
    },
    input_includes_cache=True,
    recognises=lambda records: (
        records.has("usageMetadata", "usage_metadata.prompt_token_count")
        | (records.has("modelVersion") & records.has("responseId"))
    ),
    refine=_refine,
)
