"""LangChain's messages, as users log them, and the runs that LangSmith keeps of them."""

import numpy as np

from cacheworth.logs.formats.common import (
    cached,
    has_no_tokens,
    holds,
    merged,
    owners_in,
    settle_provider,
    time_calls,
)
from cacheworth.logs.formats.traces import link_spans
from cacheworth.logs.formats.writes import settle_absent_counters
from cacheworth.logs.records.calls import Calls, Fields, under, zero_if_absent
from cacheworth.logs.records.format import ANNOTATIONS, Container, Format, Layer
from cacheworth.logs.records.records import Records

_TIERS = ("priority", "flex")
# On OpenAI, a tier's name goes before each cache key, and is also a key that is no bucket.
_DETAILS: Fields = {
    "read": ("cache_read", *(f"{tier}_cache_read" for tier in _TIERS)),
    "write": ("cache_creation", *(f"{tier}_cache_creation" for tier in _TIERS)),
    "write_5m": "ephemeral_5m_input_tokens",
    "write_1h": "ephemeral_1h_input_tokens",
    "audio_input": "audio",
    **{f"{tier}_mark": tier for tier in _TIERS},
}
_USAGE = merged(
    {"input": "input_tokens", "output": "output_tokens"}, under(["input_token_details."], _DETAILS)
)
_RESPONSE: Fields = {
    "id": ("id", "ResponseMetadata.RequestId"),
    "model": ("model_name", "model", "model_id"),
    "provider": "model_provider",
    "tier": ("service_tier", "usage.service_tier"),
    "speed": "usage.speed",
    "region": "usage.inference_geo",
    "web_searches": "usage.server_tool_use.web_search_requests",
    "exclusive_input": "usage.input_tokens",
}
_NOT_CALLS = ("chain", "tool", "retriever", "prompt", "parser")
_MARKS = ("usage_metadata.input_tokens", "kwargs.usage_metadata", "data.usage_metadata")


def _refine(calls: Calls, _: Records) -> Calls:
    # Some packages set the total to zero when they give the split.
    split = zero_if_absent(calls["write_5m"]) + zero_if_absent(calls["write_1h"])
    calls.put("write", split > 0, np.fmax(calls["write"], split))
    for tier in _TIERS:
        calls.relabel("tier", calls.known(f"{tier}_mark") & ~calls.label("tier").said, tier)
    # Older versions copied Anthropic's own count, which the embedded response reveals.
    calls.mark("other_kind", (calls["exclusive_input"] == calls["input"]) & (cached(calls) > 0))
    settle_provider(calls)
    settle_absent_counters(calls)
    return calls


def _refine_run(calls: Calls, records: Records) -> Calls:
    kind = records.labels("run_type")
    calls.mark("call", ~kind.among(*_NOT_CALLS) & ~has_no_tokens(calls))
    calls.mark("tool", kind.among("tool"))
    calls.mark("output_is_floor", records.labels("status").among("error", "pending"))
    # A chain's counts only total its calls, and name no model.
    for meaning in "input", "read", "write", "write_5m", "write_1h", "output":
        calls.put(meaning, ~calls.flag("call"), np.nan)
    time_calls(calls)
    return _refine(calls, records)


MESSAGES = Format(
    name="langchain",
    title="LangChain message",
    rule="Input includes reads and writes, for Claude too.",
    fields=merged(
        under(["usage_metadata."], _USAGE), under(["response_metadata."], _RESPONSE), {"id": "id"}
    ),
    input_includes_cache=True,
    recognises=lambda records: records.has(_MARKS[0]) & ~records.has("run_type"),
    layer=Layer.TOOL,
    refine=_refine,
    containers=(
        Container("kwargs", ANNOTATIONS, recognises=lambda records: records.has(_MARKS[1])),
        Container(
            "messages", ANNOTATIONS, recognises=lambda records: holds(records, "messages", *_MARKS)
        ),
    ),
)

RUNS = Format(
    name="langsmith-runs",
    title="LangSmith runs",
    rule="Input includes reads and writes. Only the innermost run of a model counts.",
    fields=merged(
        owners_in("extra.metadata."),
        {
            "id": "id",
            "span_id": "id",
            "parent_id": "parent_run_id",
            "model": ("extra.metadata.ls_model_name", "extra.invocation_params.model"),
            "provider": "extra.metadata.ls_provider",
            "time": "start_time",
            "first_token_time": "first_token_time",
            "end_time": "end_time",
            "project": ("session_name", "session_id"),
            "tag": "tags",
            "input": "prompt_tokens",
            "output": "completion_tokens",
        },
        under(["prompt_token_details."], _DETAILS),
        under(["outputs.usage_metadata.", "extra.metadata.usage_metadata."], _USAGE),
    ),
    input_includes_cache=True,
    marks=("run_type", "prompt_tokens"),
    recognises=lambda records: (
        records.has("run_type") & records.has("dotted_order", "trace_id", "start_time")
    ),
    layer=Layer.TOOL,
    refine=_refine_run,
    link=link_spans,
    containers=(Container("runs"),),
    tabular=True,
    annotated=False,
)
