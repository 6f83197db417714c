"""LiteLLM's responses and spend logs: Anthropic's names, but OpenAI's arithmetic."""

from cacheworth.logs.formats.openai_chat import is_chat, look_alike, settle_chat
from cacheworth.logs.formats.writes import settle_free_writes
from cacheworth.logs.records.calls import Calls, Fields, under
from cacheworth.logs.records.format import Format, Layer
from cacheworth.logs.records.meanings import LIFETIMES
from cacheworth.logs.records.records import Records

_CACHE: Fields = {
    "read": ("cache_read_input_tokens", "prompt_tokens_details.cached_tokens"),
    "write": (
        "cache_creation_input_tokens",
        "prompt_tokens_details.cache_write_tokens",
        "prompt_tokens_details.cache_creation_tokens",
    ),
    **{
        f"write_{lifetime}": "prompt_tokens_details.cache_creation_token_details."
        f"ephemeral_{lifetime}_input_tokens"
        for lifetime in LIFETIMES
    },
}
_MARKS = (
    "usage.cache_read_input_tokens",
    "usage.cache_creation_input_tokens",
    "usage.prompt_tokens_details.cache_creation_tokens",
)
_PROVIDERS = {"bedrock": "aws", "vertex": "google", "gemini": "google", "azure": "azure"}


def _refine_spend(calls: Calls, _: Records) -> Calls:
    calls.labels["provider"] = calls.label("provider").map(
        lambda name: _PROVIDERS.get(name.partition("_")[0], name)
    )
    # The gateway answered from its own response cache, so no provider was called.
    calls.mark("skipped", calls.label("response_cache_label").among("true", "t", "1"))
    calls.fill("request_seconds", calls["end_time"] - calls["time"])
    calls.fill("first_token_seconds", calls["first_token_time"] - calls["time"])
    settle_free_writes(calls)
    return calls


FORMAT = look_alike(
    name="litellm",
    title="LiteLLM response",
    rule="Input includes reads and writes, for Claude too.",
    fields=under(["usage."], _CACHE),
    recognises=lambda records: is_chat(records) & records.has(*_MARKS),
    refine=lambda calls, _: settle_chat(calls),
)

SPEND_LOG = Format(
    name="litellm-spend-log",
    title="LiteLLM spend log",
    rule=FORMAT.rule,
    fields={
        "id": "request_id",
        "model": "model",
        "provider": "custom_llm_provider",
        "time": "startTime",
        "first_token_time": "completionStartTime",
        "end_time": "endTime",
        "response_cache_label": "cache_hit",
        "conversation": "session_id",
        "team": ("metadata.user_api_key_team_alias", "team_id"),
        "key": "api_key",
        "key_alias": "metadata.user_api_key_alias",
        "user": ("user", "end_user"),
        "project": "metadata.user_api_key_project_alias",
        "tag": "request_tags",
        "billed": "spend",
        "input": "prompt_tokens",
        "output": "completion_tokens",
        **under(["metadata.additional_usage_values.", "metadata.usage_object."], _CACHE),
    },
    input_includes_cache=True,
    marks=("request_id", "spend", "prompt_tokens"),
    layer=Layer.TOOL,
    refine=_refine_spend,
    tabular=True,
)
