"""DigitalOcean's chat API has one shape, but Anthropic's models keep Anthropic's arithmetic."""

from cacheworth.logs.formats.openai_chat import CACHED, is_chat, look_alike, settle_chat
from cacheworth.logs.records.calls import Calls, Fields
from cacheworth.logs.records.labels import Mask
from cacheworth.logs.records.records import Records

_CREATED = "usage.cache_created_input_tokens"
_FIELDS: Fields = {
    "read": ("usage.cache_read_input_tokens", CACHED),
    "write": _CREATED,
    "write_5m": "usage.cache_creation.ephemeral_5m_input_tokens",
    "write_1h": "usage.cache_creation.ephemeral_1h_input_tokens",
}


def _is_anthropic(records: Records) -> Mask:
    return is_chat(records) & records.labels("model").test(lambda id: id.startswith("anthropic-"))


def _refine_anthropic(calls: Calls, _: Records) -> Calls:
    calls.mark("lifetime_expected")
    return settle_chat(calls, "digitalocean")


HOSTED = look_alike(
    name="digitalocean-hosted",
    title="DigitalOcean, hosted models",
    rule="Input includes reads and writes.",
    fields=_FIELDS,
    recognises=lambda records: records.has(_CREATED),
    refine=lambda calls, _: settle_chat(calls, "digitalocean"),
    lifetimes=("5m", "1h"),
)

ANTHROPIC = look_alike(
    name="digitalocean-anthropic",
    title="DigitalOcean, Anthropic models",
    rule="Input leaves out reads and writes.",
    fields=_FIELDS,
    input_includes_cache=False,
    recognises=_is_anthropic,
    refine=_refine_anthropic,
    lifetimes=("5m", "1h"),
)
