"""OpenAI's usage API and its dashboard's export give totals under the same names."""

from dataclasses import replace

import numpy as np

from cacheworth.logs.formats.writes import settle_free_writes
from cacheworth.logs.records.calls import Calls, zero_if_absent
from cacheworth.logs.records.format import Format
from cacheworth.logs.records.records import Records
from cacheworth.logs.records.text import is_yes


def _refine(calls: Calls, _: Records) -> Calls:
    calls.mark("aggregate")
    calls.mark("skipped", ~calls.known("input") & ~calls.known("output"))  # A quiet day.
    calls.relabel("provider", calls.label("provider").among(""), "openai")
    calls.relabel("tier", calls.label("batch_label").test(is_yes), "batch")
    # Shorter windows have discounts of their own, which are not known.
    for window in "2h", "8h":
        calls.relabel("tier", calls.label("window_group_label").among(window), f"batch {window}")
    calls.fill("write", calls["write_30m"] + calls["write_12h"])
    left_over = calls["input"] - calls["read"] - calls["ordinary"]
    calls.fill("write", left_over, left_over >= 0)
    # A row that was not grouped by model may hold models that do bill writes.
    unnamed = calls.label("model").among("")
    write = calls["write"]
    settle_free_writes(calls)
    calls.put("write", unnamed, write)
    for media in "audio", "image":
        # The export counts cached audio and images apart from the uncached.
        both = zero_if_absent(calls[f"{media}_input"]) + zero_if_absent(calls[f"{media}_read"])
        calls[f"{media}_input"] = np.fmin(both, calls["input"])
    return calls


API = Format(
    name="openai-usage-api",
    title="OpenAI usage API",
    rule="Input includes reads and writes. A row is the total of many requests.",
    fields={
        "model": "model",
        "time": ("start_time_iso", "start_time"),
        "period_end": ("end_time_iso", "end_time"),
        "tier": "service_tier",
        "batch_label": "batch",
        "project_group_label": "project_id",
        "user_group_label": "user_id",
        "key_group_label": "api_key_id",
        "window_group_label": "completion_window",
        "requests": "num_model_requests",
        "input": "input_tokens",
        "ordinary": "input_uncached_tokens",
        "read": "input_cached_tokens",
        "write": "input_cache_write_tokens",
        "write_30m": "input_cache_write_30m_tokens",
        "write_12h": "input_cache_write_12h_tokens",
        "output": "output_tokens",
        "audio_input": "input_audio_tokens",
        "audio_read": "input_cached_audio_tokens",
        "audio_output": "output_audio_tokens",
        "image_input": "input_image_tokens",
        "image_read": "input_cached_image_tokens",
        "image_output": "output_image_tokens",
    },
    input_includes_cache=True,
    family="openai-usage",
    recognises=lambda records: (
        records.labels("object").among("organization.usage.completions.result")
        | (records.has("num_model_requests") & records.has("input_tokens"))
    ),
    refine=_refine,
    lifetimes=("30m", "12h"),
)

CSV = replace(
    API,
    name="openai-usage-csv",
    title="OpenAI usage export",
    marks=("num_model_requests", "input_tokens"),
    tabular=True,
)
