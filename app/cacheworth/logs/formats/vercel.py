"""Vercel's AI SDK logs results and their steps. From version 6, input includes the cache."""

import re
from dataclasses import replace

import numpy as np

from cacheworth.logs.formats.common import holds, is_on_bedrock, merged, settle_provider
from cacheworth.logs.formats.writes import bills_writes, is_claude, settle_absent_counters
from cacheworth.logs.records.calls import Calls, Fields, under
from cacheworth.logs.records.format import ANNOTATIONS, Container, Format, Layer
from cacheworth.logs.records.labels import Mask
from cacheworth.logs.records.records import Records

USAGE: Fields = {
    "input": ("inputTokens", "promptTokens"),
    "read": ("inputTokenDetails.cacheReadTokens", "cachedInputTokens"),
    "write": "inputTokenDetails.cacheWriteTokens",
    "uncached": "inputTokenDetails.noCacheTokens",
    "output": ("outputTokens", "completionTokens"),
    "reasoning": "reasoningTokens",
    "total": "totalTokens",
}
_SPLIT: Fields = {
    "write_5m": "cache_creation.ephemeral_5m_input_tokens",
    "write_1h": "cache_creation.ephemeral_1h_input_tokens",
    "tier": "service_tier",
    "speed": "speed",
    "region": "inference_geo",
    "web_searches": "server_tool_use.web_search_requests",
}
PROVIDER_METADATA = merged(
    {
        "read": (
            "anthropic.cacheReadInputTokens",
            "anthropic.usage.cache_read_input_tokens",
            "bedrock.usage.cacheReadInputTokens",
            "openai.cachedPromptTokens",
            "deepseek.promptCacheHitTokens",
        ),
        "write": ("anthropic.cacheCreationInputTokens", "bedrock.usage.cacheWriteInputTokens"),
        "tier": "openai.serviceTier",
        "traffic_label": "google.usageMetadata.trafficType",
    },
    under(["anthropic.usage."], _SPLIT),
)
_RAW = merged(
    _SPLIT,
    {
        "write": "input_tokens_details.cache_write_tokens",
        "write_30m": "input_tokens_details.cache_write_tokens_details.ttl_30m_tokens",
        "write_12h": "input_tokens_details.cache_write_tokens_details.ttl_12h_tokens",
        "traffic_label": "trafficType",
    },
)
_CALL = merged(
    {
        "id": ("response.id", "output.response.id", "id"),
        "model": ("response.modelId", "model.modelId", "model_id", "model", "modelId"),
        "called_label": ("model.modelId", "model_id"),
        "provider": "model.provider",
        "time": ("response.timestamp", "started_at"),
        "kind": "functionId",
        "request_ms": ("performance.responseTimeMs", "duration_ms"),
        "first_token_ms": "performance.timeToFirstOutputMs",
    },
    under(["usage.raw."], _RAW),
    under(["providerMetadata.", "experimental_providerMetadata."], PROVIDER_METADATA),
)
_HOSTS = {"bedrock": "aws", "vertex": "vertex", "azure": "azure", "openrouter": "openrouter"}
# Bedrock Converse has usage.inputTokens too, and none of these.
_OWN_MARKS = (
    *("usage.inputTokenDetails", "usage.promptTokens", "usage.cachedInputTokens"),
    *("usage.reasoningTokens", "providerMetadata", "finishReason", "response.modelId", "run_id"),
)


def _recognises(records: Records) -> Mask:
    counted = records.has("usage.inputTokens", "usage.promptTokens") & records.has(*_OWN_MARKS)
    # The SDK leaves its counts empty when the provider sends none.
    counted |= records.has("usage") & records.has("response.modelId") & records.has("finishReason")
    return (counted | records.has("totalUsage.inputTokens")) & ~_has_steps(records)


def _has_steps(records: Records) -> Mask:
    return holds(records, "steps", "usage")


def settle_version(calls: Calls, before_6: Mask) -> None:
    """Apply the SDK's arithmetic. Before version 6 it passed on each provider's own counts."""
    model, provider = calls.label("model"), calls.label("provider")
    through_openai = provider.test(lambda name: re.match("open(ai|router)", name))
    exclusive = is_on_bedrock(calls) | provider.test(lambda name: "anthropic" in name)
    calls.mark("other_kind", before_6 & (exclusive | (model.test(is_claude) & ~through_openai)))
    beyond = calls["total"] - calls["input"] - calls["output"]
    gemini = model.test(lambda name: "gemini" in name) & ~through_openai
    apart = (beyond == calls["reasoning"]) | (gemini & np.isnan(beyond) & calls.known("reasoning"))
    calls.put("output", before_6 & apart, calls["output"] + calls["reasoning"])
    # An SDK that drops a paid write counter calls those tokens uncached.
    calls.fill("ordinary", calls["uncached"], calls.known("write") | ~model.test(bills_writes))
    calls.relabel("provider", calls.label("traffic_label").said, "vertex")
    calls.mark("split_may_lag")


def _refine(calls: Calls, records: Records) -> Calls:
    calls.fill("time", calls["result_time"])
    for key, host in _HOSTS.items():
        unsaid = ~calls.label("provider").said
        calls.relabel("provider", unsaid & records.has(f"providerMetadata.{key}"), host)
    # Without its steps, a result's total is all that covers every call.
    whole = Calls(calls.place)
    whole.read(records, under(["totalUsage."], USAGE))
    calls.causes |= whole.causes
    more = whole.known("input") & ~(whole["input"] <= calls["input"])
    calls.mark("many", more & calls.known("input"))
    for meaning in *USAGE, "write_5m", "write_1h":
        calls.put(meaning, more & (calls.flag("many") | whole.known(meaning)), whole[meaning])
    detailed = "usage.inputTokenDetails", "totalUsage.inputTokenDetails", "usage.inputTokens.total"
    settle_version(calls, ~records.has(*detailed))
    settle_provider(calls)
    # Version 4 drops Gemini's reads, so there an absent counter is not a miss.
    settle_absent_counters(calls, ~records.has("usage.promptTokens"))
    return calls


def _yield_time(calls: Calls, _: Records) -> None:
    """A step's own time is better than its result's."""
    calls["result_time"] = calls["time"]
    calls.numbers.pop("time", None)


FORMAT = Format(
    name="vercel-ai",
    title="Vercel AI SDK",
    rule="Input includes reads and writes, except for Anthropic and Bedrock before version 6.",
    fields=merged(under(["usage."], USAGE), _CALL),
    input_includes_cache=True,
    recognises=_recognises,
    layer=Layer.TOOL,
    family="vercel-ai",
    refine=_refine,
    containers=(Container("steps", ANNOTATIONS, _yield_time, _has_steps),),
)

_NESTED: Fields = {
    "input": "usage.inputTokens.total",
    "read": "usage.inputTokens.cacheRead",
    "write": "usage.inputTokens.cacheWrite",
    "uncached": "usage.inputTokens.noCache",
    "output": "usage.outputTokens.total",
}
DEVTOOLS = replace(
    FORMAT,
    name="vercel-ai-devtools",
    title="Vercel AI SDK DevTools",
    rule="Input includes reads and writes.",
    fields=merged(_NESTED, _CALL),
    recognises=lambda records: records.has("usage.inputTokens.total"),
    ignores=lambda records: (
        records.has("run_id") & records.has("step_number") & ~records.has("usage")
    ),
    containers=(),
)
