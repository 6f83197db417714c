"""Seeded generators of realistic logs, in every kind of file and at any size.

Each writer takes a path and a number of requests, and returns the path and the tokens that a
right reading must find.
"""

import csv
import gzip
import json
import random
import uuid
from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime

START = datetime(2026, 11, 1, tzinfo=UTC).timestamp()
WORDS = [
    "the",
    "cache",
    "reads",
    "a",
    "stable",
    "prefix,",
    "then",
    '"writes"',
    "what",
    "is",
    "new\n\tdéjà",
    "vu",
    "{x:",
    "[1]}",
]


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


def transcript_turn(request):
    """A tool's result, the answer's first snapshot, and the whole answer."""
    early = transcript_line(request)
    early["message"]["usage"]["output_tokens"] = 1
    user = {**early, "type": "user", "message": {"role": "user", "content": request.text * 3}}
    return user, early, transcript_line(request)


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


def _compact(record):
    return json.dumps(record, separators=(",", ":"), ensure_ascii=False)


def _write_lines(file, records):
    with file:
        file.writelines(_compact(record) + "\n" for record in records)


def claude_code(folder, count, lines_of=lambda request: [transcript_line(request)], text_words=8):
    """A folder as Claude Code lays it out, with 5,000 requests a file."""
    totals = Counter()
    source = requests(count, totals, text_words)
    for number in range(-(-count // 5000)):
        path = folder / "projects" / f"project-{number % 10}" / f"session-{number}.jsonl"
        path.parent.mkdir(parents=True, exist_ok=True)
        some = (request for _, request in zip(range(5000), source, strict=False))
        lines = (line for request in some for line in lines_of(request))
        _write_lines(path.open("w", encoding="utf-8"), lines)
    return folder, totals


def claude_code_sessions(folder, count):
    """As sessions really are: three lines a request, with kilobytes of text in each."""
    return claude_code(folder, count, transcript_turn, text_words=150)


def json_lines(path, count, shapes=(chat,), text_words=8):
    totals = Counter()
    source = enumerate(requests(count, totals, text_words))
    records = (shapes[number % len(shapes)](request) for number, request in source)
    if path.suffix == ".gz":
        _write_lines(gzip.open(path, "wt", compresslevel=1, encoding="utf-8"), records)  # noqa: SIM115
    else:
        _write_lines(path.open("w", encoding="utf-8"), records)
    return path, totals


def mixed_routes(path, count):
    return json_lines(path, count, SHAPES)


def long_text(path, count):
    return json_lines(path, count, text_words=800)


def json_array(path, count):
    totals = Counter()
    with path.open("w", encoding="utf-8") as file:
        for number, request in enumerate(requests(count, totals)):
            file.write(("," if number else "[") + _compact(chat(request)))
        file.write("]")
    return path, totals


def _table(count, totals):
    for number, row in enumerate(map(table_row, requests(count, totals))):
        if not number:
            yield list(row)
        yield list(row.values())


def csv_table(path, count):
    totals = Counter()
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(_table(count, totals))
    return path, totals


def workbook(path, count):
    import xlsxwriter

    totals = Counter()
    with xlsxwriter.Workbook(path, {"constant_memory": True}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(_table(count, totals)):
            sheet.write_row(number, 0, row)
    return path, totals


# Each kind's name, file name and writer.
KINDS = {
    "Claude Code folder": ("claude", claude_code),
    "Claude Code sessions": ("sessions", claude_code_sessions),
    "JSON Lines": ("chat.jsonl", json_lines),
    "Mixed routes": ("mixed.jsonl", mixed_routes),
    "Long message text": ("long.jsonl", long_text),
    "Gzip": ("chat.jsonl.gz", json_lines),
    "JSON array": ("chat.json", json_array),
    "CSV": ("table.csv", csv_table),
    "xlsx": ("table.xlsx", workbook),
}
