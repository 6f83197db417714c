"""opencode's messages, alone or in an export. Their parts and their session repeat the tokens."""

import re

from cacheworth.logs.formats.common import (
    cached,
    has_no_tokens,
    holds,
    is_on_bedrock,
    settle_provider,
    time_calls,
)
from cacheworth.logs.formats.writes import is_claude, settle_absent_counters
from cacheworth.logs.records.calls import Calls
from cacheworth.logs.records.format import Container, Format, Layer
from cacheworth.logs.records.labels import Mask
from cacheworth.logs.records.records import Records

_FEWEST_NEW_TOKENS = 8


def _version(text: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d{1,9}", text)[:3]))


def _counted_cache_twice(calls: Calls) -> Mask:
    """Find the calls for which a faulty release left the cached tokens inside `input`."""
    version, model = calls.label("version_label"), calls.label("model")
    exclusive_api = model.test(is_claude) | is_on_bedrock(calls)
    faulty = version.test(lambda text: () < _version(text) < (1, 0, 62)) & ~exclusive_api
    faulty |= version.test(lambda text: _version(text) in ((1, 3, 4), (1, 3, 5))) & exclusive_api
    # Bedrock did the same for GPT, which writes all but a few tokens of each prompt.
    gpt = is_on_bedrock(calls) & model.test(lambda name: "gpt" in name)
    faulty |= gpt & (calls["input"] - cached(calls) <= _FEWEST_NEW_TOKENS)
    return faulty & (calls["input"] >= cached(calls))


def _refine(calls: Calls, records: Records) -> Calls:
    calls.mark("skipped", has_no_tokens(calls))
    calls.mark("output_is_floor", records.has("error") | ~calls.known("end_time"))
    calls.mark("other_kind", _counted_cache_twice(calls))
    with_reasoning = calls["output"] + calls["reasoning"]
    # With no total, the age of the record decides. Gemini's thoughts were always counted apart.
    apart = records.has("model.providerID") | (calls["reasoning"] > calls["output"])
    apart |= calls.label("model").test(lambda name: "gemini" in name)
    apart &= ~calls.known("total") & calls.known("reasoning")
    apart |= calls["total"] == calls["input"] + cached(calls) + with_reasoning
    calls.put("output", apart, with_reasoning)
    calls.relabel("project", ~calls.label("project").said, calls.label("session_project_label"))
    time_calls(calls)
    settle_provider(calls)
    settle_absent_counters(calls)
    return calls


FORMAT = Format(
    name="opencode",
    title="opencode session",
    rule="Input leaves out reads and writes. Reasoning is added to output if the total says so.",
    fields={
        "id": "id",
        "model": ("modelID", "model.id"),
        "provider": ("providerID", "model.providerID"),
        "time": "time.created",
        "end_time": "time.completed",
        "conversation": "sessionID",
        "project": "path.cwd",
        "kind": ("agent", "mode"),
        "input": "tokens.input",
        "read": "tokens.cache.read",
        "write": "tokens.cache.write",
        "output": "tokens.output",
        "reasoning": "tokens.reasoning",
        "total": "tokens.total",
    },
    input_includes_cache=False,
    recognises=lambda records: (
        records.has("tokens.cache")
        & (records.labels("role").among("assistant") | records.labels("type").among("assistant"))
    ),
    ignores=lambda records: records.has("sessionID") & records.has("messageID"),
    layer=Layer.TOOL,
    refine=_refine,
    containers=(
        Container(
            "messages",
            {
                "conversation": "info.id",
                "version_label": "info.version",
                "session_project_label": "info.projectID",
            },
            recognises=lambda records: holds(records, "messages", "info.role", "tokens.cache"),
        ),
        Container("info", recognises=lambda records: records.has("info.role")),
    ),
    annotated=False,
)
