"""Langfuse's observations. Their usage keys should not overlap, and the total shows if they do."""

import re

import numpy as np

from cacheworth.logs.formats.common import (
    cached,
    has_no_tokens,
    merged,
    owners_in,
    time_calls,
    with_snake_case,
)
from cacheworth.logs.formats.traces import link_spans
from cacheworth.logs.formats.writes import is_claude, settle_absent_counters
from cacheworth.logs.records.calls import Calls, Fields, under, zero_if_absent
from cacheworth.logs.records.format import Container, Format, Layer
from cacheworth.logs.records.records import Records

_USAGE: Fields = {
    "input": ("input", "input_tokens"),
    "tier_input": ("input_priority", "input_flex"),
    "audio_input": ("input_audio_tokens", "input_audio"),
    "read": (
        *("input_cached_tokens", "input_cache_read", "cache_read_input_tokens"),
        *("input_priority_cache_read", "input_flex_cache_read"),
    ),
    "write": (
        *("input_cache_creation", "cache_creation_input_tokens", "input_cache_write_tokens"),
        *("input_priority_cache_creation", "input_flex_cache_creation"),
    ),
    "write_5m": ("input_cache_creation_5m", "input_ephemeral_5m_input_tokens"),
    "write_1h": ("input_cache_creation_1h", "input_ephemeral_1h_input_tokens"),
    "output": ("output", "output_tokens"),
    "tier_output": ("output_priority", "output_flex"),
    "audio_output": ("output_audio_tokens", "output_audio"),
    "reasoning": ("output_reasoning_tokens", "output_reasoning"),
    "accepted_output": "output_accepted_prediction_tokens",
    "rejected_output": "output_rejected_prediction_tokens",
    "reasoning_inside": "reasoning_tokens",
    "total": "total",
}
_NOT_CALLS = ("span", "event", "agent", "tool", "chain", "retriever", "evaluator", "guardrail")
_OWNERS: Fields = {
    "conversation": "sessionId",
    "user": "userId",
    "project": "projectId",
    "tag": ("tags", "traceTags"),
    "kind": "traceName",
}


def _add(calls: Calls, meaning: str, *parts: str) -> None:
    calls[meaning] = calls[meaning] + sum(zero_if_absent(calls[part]) for part in parts)


def _settle_usage(calls: Calls) -> None:
    """Turn the separate keys into an input that includes the cache, and a whole output."""
    _add(calls, "input", "tier_input", "audio_input")
    _add(calls, "output", "tier_output", "audio_output", "reasoning")
    _add(calls, "output", "accepted_output", "rejected_output")
    plain = calls["input"] + zero_if_absent(calls["output"])
    stated, split = calls["write"], zero_if_absent(calls["write_5m"])
    split = split + zero_if_absent(calls["write_1h"])
    # The lifetimes usually divide the write, but some writers put only the rest under its key.
    additive = (calls["total"] == plain + cached(calls) + split) & (stated != split)
    calls.put("write", split > 0, np.where(additive, stated + split, np.fmax(stated, split)))
    calls.fill("write", split, split > 0)

    beyond, read = calls["total"] - plain, zero_if_absent(calls["read"])
    repeated = beyond - cached(calls)
    explained = (repeated == calls["reasoning_inside"]) | ((repeated == split) & (stated == split))
    calls.reject(
        (repeated > 0) & ~explained,
        "The usage has {} tokens under keys whose meaning is not known.",
        repeated,
    )
    # A total that leaves out some cached tokens shows that `input` still holds them.
    inside = np.where((beyond == 0) | (beyond == read), -repeated, 0)
    inside = np.where(inside <= calls["input"], inside, 0)
    calls["input"] = calls["input"] + cached(calls) - inside
    proves_zero = (repeated == 0) & (calls.known("read") | calls.known("write"))
    calls.fill("read", 0, proves_zero)
    calls.fill("write", 0, proves_zero & calls.label("model").test(is_claude))


def _refine(calls: Calls, records: Records) -> Calls:
    _settle_usage(calls)
    kind = records.labels("type")
    generation, empty = ~kind.among(*_NOT_CALLS), has_no_tokens(calls) & ~(calls["total"] > 0)
    for path in ("usageDetails", "usage_details") if (generation & empty).any() else ():
        garbled = generation & empty & records.labels(path).test(re.compile("[1-9]").search)
        calls.reject(garbled, f"{path} has counts that cannot be read.")
        empty &= ~garbled
    calls.mark("call", generation & ~empty)
    calls.mark("tool", kind.among("tool"))
    calls.mark("output_is_floor", records.labels("level").among("error"))
    for meaning in "input", "read", "write", "output":
        calls.put(meaning, ~calls.flag("call"), np.nan)
    calls.fill("output", 0, kind.among("embedding"))
    time_calls(calls)
    # Only some integrations pass on a count of reads, so an absent one is never a miss.
    settle_absent_counters(calls, keeps_reads=False)
    return calls


_TRACE = with_snake_case(under(["trace.", ""], _OWNERS))

FORMAT = Format(
    name="langfuse",
    title="Langfuse observations",
    rule="The usage keys are added up. Only the innermost generation with usage counts.",
    fields=merged(
        with_snake_case(
            {
                "id": "id",
                "span_id": "id",
                # Older exports keep the user, tags and session on the trace alone.
                "parent_id": ("parentObservationId", "traceId"),
                "model": ("providedModelName", "model"),
                "tier": "modelParameters.service_tier",
                "time": "startTime",
                "first_token_time": "completionStartTime",
                "end_time": "endTime",
                **_OWNERS,
                **under(["usageDetails."], _USAGE),
            }
        ),
        owners_in("metadata."),
    ),
    input_includes_cache=True,
    marks=("traceId", "usageDetails"),
    recognises=lambda records: (
        records.has("usageDetails", "usage_details")
        | (records.has("traceId") & records.has("startTime") & records.has("level"))
        | (records.has("bookmarked") & ~records.has("observations"))
    ),
    layer=Layer.TOOL,
    refine=_refine,
    link=link_spans,
    containers=(Container("observations", _TRACE), Container("trace.observations", _TRACE)),
    tabular=True,
    annotated=False,
)
