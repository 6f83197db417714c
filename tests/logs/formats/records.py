"""Invented records of each format. Every Claude call has the same four buckets."""

import json

from cacheworth.logs.ledger.figures import Pricing
from cacheworth.logs.ledger.priced import Priced
from cacheworth.logs.records.meanings import LABELS

CLAUDE, GPT, GEMINI = "claude-sonnet-4-6", "gpt-5.5", "gemini-3.5-flash"
BEDROCK = "global.anthropic.claude-sonnet-4-6"
WHEN, SECONDS = "2026-12-23T04:26:40.000Z", 1_798_000_000
CALL = 10, 2000, 5000, 300
"""Ordinary, written, read and output tokens."""
NO_WRITES = 2010, 0, 5000, 300
"""A model with no write price counts the same call so."""
ANTHROPIC_USAGE = {
    "input_tokens": 10,
    "cache_creation_input_tokens": 2000,
    "cache_read_input_tokens": 5000,
    "cache_creation": {"ephemeral_5m_input_tokens": 0, "ephemeral_1h_input_tokens": 2000},
    "output_tokens": 300,
}
VERCEL_USAGE = {
    "inputTokens": 7010,
    "inputTokenDetails": {"noCacheTokens": 10, "cacheReadTokens": 5000, "cacheWriteTokens": 2000},
    "outputTokens": 300,
}
LANGCHAIN_USAGE = {
    "input_tokens": 7010,
    "output_tokens": 300,
    "total_tokens": 7310,
    "input_token_details": {"cache_read": 5000, "cache_creation": 2000},
}


def vercel(usage=VERCEL_USAGE, model=CLAUDE, id="msg_1", **more):
    response = {"id": id, "modelId": model, "timestamp": WHEN}
    return {"finishReason": "stop", "usage": usage, "response": response, **more}


def invocation(id="req-1", model=BEDROCK, body=None, **counters):
    counters = counters or {"cacheReadInputTokenCount": 5000, "cacheWriteInputTokenCount": 2000}
    return {
        "schemaType": "ModelInvocationLog",
        "timestamp": WHEN,
        "accountId": "000000000000",
        "identity": {"arn": "arn:aws:iam::000000000000:role/support"},
        "requestId": id,
        "modelId": model,
        "requestMetadata": {"team": "search"},
        "input": {"inputTokenCount": 10, **counters},
        "output": {"outputTokenCount": 300, "outputBodyJson": body},
    }


def langchain(usage=LANGCHAIN_USAGE, model=CLAUDE, provider="anthropic", id="lc_run--1"):
    about = {"model_name": model, "model_provider": provider}
    return {"type": "ai", "id": id, "response_metadata": about, "usage_metadata": usage}


def langsmith(id="run-1", run_type="llm", **more):
    about = {"ls_model_name": CLAUDE, "ls_provider": "anthropic", "thread_id": "thread-7"}
    return {
        "id": id,
        "run_type": run_type,
        "dotted_order": f"20261223T042640000000Z{id}",
        "start_time": "2026-12-23T04:26:40.000000",
        "session_id": "project-1",
        "tags": ["beta"],
        "extra": {"metadata": about | {"user_id": "ada"}},
        "prompt_tokens": 7010,
        "completion_tokens": 300,
        "total_tokens": 7310,
        "prompt_token_details": {"cache_read": 5000, "cache_creation": 2000},
        **more,
    }


def langfuse(usage=None, id="obs-1", model=CLAUDE, **more):
    usual = {"input": 10, "input_cache_creation": 2000, "input_cache_read": 5000, "output": 300}
    return {
        "id": id,
        "traceId": "trace-1",
        "type": "GENERATION",
        "startTime": WHEN,
        "model": model,
        "sessionId": "session-4",
        "userId": "ada",
        "usageDetails": usual if usage is None else usage,
        **more,
    }


def span(attributes, id="01", parent="", name="chat"):
    def value(said):
        return {"intValue": str(said)} if isinstance(said, int) else {"stringValue": said}

    return {
        "traceId": "62c66a7a5dd70c3146618063c344e531",
        "spanId": id,
        "parentSpanId": parent,
        "name": name,
        "startTimeUnixNano": f"{SECONDS}000000000",
        "endTimeUnixNano": f"{SECONDS + 4}000000000",
        "attributes": [{"key": key, "value": value(said)} for key, said in attributes.items()],
    }


def otlp(*spans, scope="demo"):
    resource = {"attributes": [{"key": "service.name", "value": {"stringValue": "helpdesk"}}]}
    scopes = [{"scope": {"name": scope}, "spans": list(spans)}]
    return {"resourceSpans": [{"resource": resource, "scopeSpans": scopes}]}


CHAT_SPAN = {
    "gen_ai.operation.name": "chat",
    "gen_ai.provider.name": "anthropic",
    "gen_ai.request.model": CLAUDE,
    "gen_ai.conversation.id": "conv-12",
    "gen_ai.usage.input_tokens": 7010,
    "gen_ai.usage.cache_read.input_tokens": 5000,
    "gen_ai.usage.cache_write.input_tokens": 2000,
    "gen_ai.usage.output_tokens": 300,
}


def payload(id="chatcmpl-1", **more):
    usage = {"cache_read_input_tokens": 5000, "cache_creation_input_tokens": 2000}
    owner = {"user_api_key_team_alias": "search", "user_api_key_alias": "indexer"}
    return {
        "id": id,
        "call_type": "acompletion",
        "response_cost": 0.01353,
        "status": "success",
        "model": CLAUDE,
        "custom_llm_provider": "anthropic",
        "startTime": SECONDS,
        "trace_id": "trace-1",
        "prompt_tokens": 7010,
        "completion_tokens": 300,
        "metadata": {"usage_object": usage, **owner},
        **more,
    }


GEMINI_HEADER = {"sessionId": "session-1", "projectHash": "a1fce436", "startTime": WHEN}


def gemini_message(id="message-1"):
    tokens = {"input": 7000, "tool": 10, "cached": 5000, "output": 200, "thoughts": 100}
    return {"id": id, "type": "gemini", "timestamp": WHEN, "model": GEMINI, "tokens": tokens}


def opencode(id="msg_1", model=CLAUDE, provider="anthropic", **tokens):
    usual = {"input": 10, "output": 300, "reasoning": 0, "cache": {"read": 5000, "write": 2000}}
    return {
        "id": id,
        "sessionID": "ses_1",
        "role": "assistant",
        "modelID": model,
        "providerID": provider,
        "agent": "build",
        "path": {"cwd": "/srv/demo"},
        "time": {"created": SECONDS * 1000, "completed": SECONDS * 1000 + 4000},
        "tokens": usual | tokens,
    }


def opencode_export(*messages, version="1.19.6"):
    held = [{"info": message, "parts": [{"tokens": message["tokens"]}]} for message in messages]
    return {"info": {"id": "ses_1", "version": version}, "messages": held}


PI_HEADER = {"type": "session", "version": 3, "id": "session-1", "cwd": "/srv/demo"}
PI_USAGE = {"input": 10, "cacheWrite": 2000, "cacheRead": 5000, "output": 300, "totalTokens": 7310}


def pi(id="ffae3977", **more):
    message = {"role": "assistant", "provider": "anthropic", "model": CLAUDE, "usage": PI_USAGE}
    message |= {"timestamp": SECONDS * 1000, **more}
    return {"type": "message", "id": id, "timestamp": WHEN, "message": message}


def cursor(model="claude-4.6-sonnet-medium-thinking", kind="On-Demand", cost="0.01"):
    return {
        "Date": WHEN,
        "User": "ada@example.com",
        "Kind": kind,
        "Model": model,
        "Max Mode": "No",
        "Input (w/ Cache Write)": 2000,
        "Input (w/o Cache Write)": 10,
        "Cache Read": 5000,
        "Output Tokens": 300,
        "Total Tokens": 7310,
        "Cost": cost,
    }


def as_cells(record):
    """A CSV export holds objects as JSON text."""
    return {
        key: json.dumps(value) if isinstance(value, dict | list) else value
        for key, value in record.items()
    }


def labels_of(log):
    """Give the first row's labels, leaving out those that it lacks."""
    found = {label: log.label(label) for label in LABELS}
    return {label: names[codes[0]] for label, (codes, names) in found.items() if codes[0] >= 0}


def cost_of(log):
    """Give the bill at list prices, or None if any row has none."""
    priced = Priced(log, Pricing())
    return priced.total(priced.bill.total) if priced.covered.all() else None
