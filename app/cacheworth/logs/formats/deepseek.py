"""DeepSeek's chat API counts hits and misses. Other hosts of its models may copy that."""

from cacheworth.logs.formats.openai_chat import CACHED, look_alike, settle_chat
from cacheworth.logs.records.calls import Calls
from cacheworth.logs.records.records import Records

_HIT = "usage.prompt_cache_hit_tokens"


def _refine(calls: Calls, _: Records) -> Calls:
    calls.relabel("provider", ~calls.label("provider").said, "deepseek")
    return settle_chat(calls)


FORMAT = look_alike(
    name="deepseek",
    title="DeepSeek",
    rule="Input includes reads. A miss is ordinary input; there is no write counter.",
    fields={"read": (_HIT, CACHED), "ordinary": "usage.prompt_cache_miss_tokens"},
    recognises=lambda records: records.has(_HIT),
    refine=_refine,
)
