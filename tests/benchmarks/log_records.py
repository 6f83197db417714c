"""Seeded, realistic requests, and the record that each format would keep of one."""

import random
import uuid
from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime

START = datetime(2026, 11, 1, tzinfo=UTC).timestamp()
WORDS = 'the cache reads a stable prefix, then "writes" what is new\n\tdéjà vu {x: [1]}'.split(" ")  # noqa: SIM905


@dataclass(slots=True)
class Request:
    id: str
    conversation: str
    model: str
    time: float
    ordinary: int
    write: int
    read: int
    output: int
    text: str

    @property
    def input(self):
        return self.ordinary + self.write + self.read

    @property
    def iso_time(self):
        return datetime.fromtimestamp(self.time, UTC).isoformat(timespec="milliseconds")[:-6] + "Z"


def requests(count, totals, text_words=8, seed=1):
    """Conversations whose prompts grow by the turn, and now and then go cold."""
    rng = random.Random(seed)
    texts = [" ".join(rng.choices(WORDS, k=rng.randint(1, 2 * text_words))) for _ in range(200)]
    time, turns_left, prompt = START, 0, 0
    for _ in range(count):
        if not turns_left:
            conversation = str(uuid.UUID(int=rng.getrandbits(128)))
            model = rng.choice(["claude-sonnet-4-6", "claude-opus-4-8", "claude-haiku-4-5"])
            turns_left, prompt = rng.randint(5, 120), 0
        turns_left -= 1
        time += rng.random() * 2 * min(60, 40 * 86_400 / count)
        read = prompt if rng.random() < 0.95 else 0
        prompt += rng.randint(100, 2000) if prompt else 14_000
        tokens = {
            "ordinary": rng.randint(1, 40),
            "write": prompt - read,
            "read": read,
            "output": rng.randint(10, 1500),
        }
        totals.update(tokens)
        id = f"{rng.getrandbits(96):024x}"
        yield Request(id, conversation, model, time, **tokens, text=rng.choice(texts))


def message(request):
    return {
        "id": f"msg_{request.id}",
        "type": "message",
        "role": "assistant",
        "model": request.model,
        "content": [{"type": "text", "text": request.text}],
        "stop_reason": "end_turn",
        "usage": {
            "input_tokens": request.ordinary,
            "cache_creation_input_tokens": request.write,
            "cache_read_input_tokens": request.read,
            "cache_creation": {
                "ephemeral_5m_input_tokens": request.write,
                "ephemeral_1h_input_tokens": 0,
            },
            "output_tokens": request.output,
            "service_tier": "standard",
        },
    }


def transcript_line(request):
    return {
        "parentUuid": None,
        "isSidechain": False,
        "cwd": "/home/dev/shop",
        "sessionId": request.conversation,
        "version": "2.1.0",
        "message": message(request),
        "requestId": f"req_{request.id}",
        "type": "assistant",
        "uuid": request.id,
        "timestamp": request.iso_time,
    }


def claude_code_session(session):
    """Each call is a tool's result, the answer's first snapshot and the whole answer."""
    for request in session:
        yield {
            "parentUuid": request.id,
            "isSidechain": False,
            "cwd": "/home/dev/shop",
            "sessionId": request.conversation,
            "version": "2.1.0",
            "type": "user",
            "message": {"role": "user", "content": request.text * 3},
            "uuid": request.id,
            "timestamp": request.iso_time,
        }
        early = transcript_line(request)
        early["message"]["usage"]["output_tokens"] = 1
        yield early
        yield transcript_line(request)


def codex_session(session):
    """Each call is a tool's output, the answer as an item and as an event, and its counts."""

    def line(kind, **payload):
        return {"timestamp": request.iso_time, "type": kind, "payload": payload}

    total = Counter()
    for number, request in enumerate(session):
        if not number:
            yield line("session_meta", id=request.id, cwd="/home/dev/shop", model_provider="openai")
        if not number % 10:
            yield line("turn_context", cwd="/home/dev/shop", model="gpt-5.6-sol")
        yield line("response_item", type="function_call_output", output=request.text * 3)
        content = [{"type": "output_text", "text": request.text}]
        yield line("response_item", type="message", role="assistant", content=content)
        yield line("event_msg", type="agent_message", message=request.text)
        last = {
            "input_tokens": request.input,
            "cached_input_tokens": request.read,
            "cache_write_input_tokens": request.write,
            "output_tokens": request.output,
            "reasoning_output_tokens": 0,
            "total_tokens": request.input + request.output,
        }
        total.update(last)
        info = {"total_token_usage": dict(total), "last_token_usage": last}
        yield line("event_msg", type="token_count", info=info, rate_limits=None)


def chat(request):
    return {
        "id": f"chatcmpl-{request.id}",
        "object": "chat.completion",
        "created": int(request.time),
        "model": "gpt-5.6-sol",
        "choices": [{"index": 0, "message": {"role": "assistant", "content": request.text}}],
        "usage": {
            "prompt_tokens": request.input,
            "completion_tokens": request.output,
            "total_tokens": request.input + request.output,
            "prompt_tokens_details": {
                "cached_tokens": request.read,
                "cache_write_tokens": request.write,
            },
        },
    }


def response(request):
    return {
        "id": f"resp_{request.id}",
        "object": "response",
        "created_at": int(request.time),
        "model": "gpt-6.2-sol",
        "status": "completed",
        "output": [{"type": "message", "content": [{"text": request.text}]}],
        "usage": {
            "input_tokens": request.input,
            "input_tokens_details": {
                "cached_tokens": request.read,
                "cache_write_tokens": request.write,
            },
            "output_tokens": request.output,
        },
    }


def converse(request):
    return {
        "modelId": f"us.anthropic.{request.model}",
        "output": {"message": {"role": "assistant", "content": [{"text": request.text}]}},
        "usage": {
            "inputTokens": request.ordinary,
            "outputTokens": request.output,
            "totalTokens": request.input + request.output,
            "cacheReadInputTokens": request.read,
            "cacheWriteInputTokens": request.write,
            "cacheDetails": [{"ttl": "5m", "inputTokens": request.write}],
        },
    }


def wrapped(request):
    return {
        "time": request.iso_time,
        "conversation": request.conversation,
        "task": request.id,
        "accepted": request.output % 9 > 0,
        "response": message(request),
    }


SHAPES = (transcript_line, message, chat, response, converse, wrapped)


def table_row(request):
    return {
        "time": request.iso_time,
        "id": request.id,
        "conversation": request.conversation,
        "model": request.model,
        "ordinary_tokens": request.ordinary,
        "cache_write_5m_tokens": request.write,
        "cache_read_tokens": request.read,
        "output_tokens": request.output,
    }
