"""OpenRouter's chat responses and its activity export."""

import numpy as np

from cacheworth.logs.formats.openai_chat import is_chat, look_alike, settle_chat
from cacheworth.logs.formats.writes import settle_free_writes
from cacheworth.logs.records.calls import Calls, zero_if_absent
from cacheworth.logs.records.format import Format
from cacheworth.logs.records.ids import as_ids
from cacheworth.logs.records.labels import Mask
from cacheworth.logs.records.records import Records


def _recognises(records: Records) -> Mask:
    chat = is_chat(records)
    if not chat.any():
        return chat
    slug = records.labels("model").test(lambda model: "/" in model)
    generation = np.strings.startswith(as_ids(records.values("id") or [""]), b"gen-")
    return chat & (generation | records.has("usage.is_byok") | (slug & records.has("usage.cost")))


def _refine(calls: Calls, _: Records) -> Calls:
    # For Gemini the write counter repeats the tokens read: it stands for a storage fee.
    calls.put("write", calls.label("model").test(lambda model: "gemini" in model), 0)
    # With the user's own key, `cost` is only OpenRouter's fee.
    own_key = calls.label("own_key_label").among("true")
    calls.put("billed", own_key, calls["billed"] + calls["upstream_billed"])
    return settle_chat(calls, "openrouter")


def _refine_activity(calls: Calls, _: Records) -> Calls:
    calls["billed"] = calls["billed"] + zero_if_absent(calls["upstream_billed"])
    calls.labels["provider"] = calls.label("provider").map(lambda _: "openrouter")
    # Caching that changed the charge by nothing, with nothing read, wrote nothing either.
    no_effect = calls.label("cache_effect_label").test(lambda text: text and not text.strip("0.,"))
    calls.fill("write", 0, no_effect & (calls["read"] == 0))
    settle_free_writes(calls)
    calls.mark("no_write_counter")
    return calls


FORMAT = look_alike(
    name="openrouter",
    title="OpenRouter",
    rule="Input includes reads and writes, for Claude too. No lifetime is reported.",
    fields={
        "billed": "usage.cost",
        "upstream_billed": "usage.cost_details.upstream_inference_cost",
        "own_key_label": "usage.is_byok",
        "web_searches": "usage.server_tool_use_details.web_search_requests",
    },
    recognises=_recognises,
    refine=_refine,
)

ACTIVITY = Format(
    name="openrouter-activity",
    title="OpenRouter activity export",
    rule="Input includes reads and writes. There is no write column.",
    fields={
        "id": "generation_id",
        "model": "model_permaslug",
        "time": "created_at",
        "input": "tokens_prompt",
        "read": "tokens_cached",
        "output": "tokens_completion",
        "billed": "cost_total",
        "upstream_billed": "byok_usage_inference",
        "cache_effect_label": "cost_cache",
        "first_token_ms": "time_to_first_token_ms",
        "request_ms": "generation_time_ms",
    },
    input_includes_cache=True,
    marks=("tokens_prompt", "tokens_completion"),
    refine=_refine_activity,
    tabular=True,
)
