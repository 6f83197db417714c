"""DeepSeek's chat API."""

from cacheworth.logs.formats.openai_chat import CACHED, look_alike, settle_chat

_HIT = "usage.prompt_cache_hit_tokens"

FORMAT = look_alike(
    name="deepseek",
    title="DeepSeek",
    rule="Input includes reads. A miss is ordinary input; there is no write counter.",
    fields={"read": (_HIT, CACHED), "ordinary": "usage.prompt_cache_miss_tokens"},
    recognises=lambda records: records.has(_HIT),
    refine=lambda calls, _: settle_chat(calls, "deepseek"),
)
