"""Rules that the shared cases do not reach."""

import json

import numpy as np
import pytest

from cacheworth.errors import InputError
from cacheworth.logs.read.log import Unknown
from cacheworth.logs.read.reading import read_logs
from tests.logs.read.logs import buckets, chat, record, write_csv, write_lines


@pytest.fixture
def read(tmp_path):
    return lambda *lines, **how: read_logs([write_lines(tmp_path / "log.jsonl", lines)], **how)


def step(kind, input, output, **more):
    zeros = {"cache_creation_input_tokens": 0, "cache_read_input_tokens": 0}
    return {"type": kind, "input_tokens": input, "output_tokens": output, **zeros, **more}


def test_iterations_keep_their_own_model_and_count_as_one_request(read):
    message = record("anthropic-mixed-lifetimes", billed=2.0)
    message["usage"]["iterations"] = [
        step("message", 10, 1),
        step("advisor_message", 200, 20, model="claude-opus-4-8"),
        step("message", 30, 3),
    ]
    log = read(message, message)
    assert log.ordinary.tolist() == [10, 200, 30]
    assert [log.services[code].model[7:11] for code in log.service] == ["sonn", "opus", "sonn"]
    assert (log.requests.sum(), log.web_searches.sum(), log.billed.sum()) == (1, 2, 2)
    assert log.duplicates == 1


def test_one_bad_iteration_rejects_its_whole_record(read):
    message = record("anthropic-compaction-iteration")
    message["usage"]["iterations"][0]["output_tokens"] = -1
    log = read(message, chat())
    assert (len(log), log.rejected) == (1, 1)


@pytest.mark.parametrize(
    ("category", "time", "billed"),
    [("bio", "2026-10-01", 2300), ("bio", "2026-09-01", 0), ("cyber", "2026-10-01", 0)],
)
def test_refusal_is_charged_by_category_and_date(read, category, time, billed):
    log = read(
        record("anthropic-early-refusal-unbilled", stop_details={"category": category}, time=time)
    )
    assert log.ordinary.sum() == billed
    assert log.counters(0)["usage.input_tokens"] == 2300


@pytest.mark.parametrize(("category", "ordinary"), [("bio", 130), ("cyber", 30)])
def test_declined_attempt_is_charged_as_a_refusal(read, category, ordinary):
    content = [{"type": "fallback", "trigger": {"category": category}}]
    message = record("anthropic-mixed-lifetimes", content=content)
    message["usage"]["iterations"] = [step("message", 100, 0), step("fallback_message", 30, 3)]
    assert read(message).ordinary.sum() == ordinary


def test_server_sent_events_read_as_their_json(read):
    events = record("anthropic-stream-cumulative")
    lines = [x for e in events for x in (f"event: {e['type']}", f"data: {json.dumps(e)}", "")]
    log = read(*lines, "data: [DONE]")
    assert (buckets(log), log.rejected) == ((20, 1500, 9000, 333), 0)


def test_cut_streams_are_incomplete_not_free(read):
    start, chunk = record("anthropic-stream-cumulative")[0], record("chat-stream-final-chunk")[0]
    log = read(start, chunk, chunk, chunk)
    assert log.unknown.tolist() == [Unknown.OUTPUT, 15]
    assert log.duplicates == 0


def test_write_that_grows_in_a_stream_has_an_unknown_lifetime(read):
    events = record("anthropic-stream-cumulative")
    events[1]["usage"]["cache_creation_input_tokens"] = 2000
    log = read(*events)
    assert (log.write_5m[0], log.write_no_lifetime[0], log.unknown[0]) == (
        1500,
        500,
        Unknown.LIFETIME,
    )


def test_responses_gemini_and_converse_streams_count_once(read):
    done = record("responses-mixed-lifetimes")
    early = record("gemini-thoughts-and-tools", usageMetadata={"promptTokenCount": 21000})
    log = read(
        {"type": "response.created", "response": done | {"usage": None, "status": "in_progress"}},
        {"type": "response.output_text.delta", "delta": "Hello"},
        {"type": "response.completed", "response": done},
        early,
        record("gemini-thoughts-and-tools"),
        {"contentBlockDelta": {"delta": {"text": "Hello"}}},
        {"metadata": record("bedrock-converse-details")},
    )
    assert log.output.tolist() == [940, 1720, 340]
    assert not log.incomplete.any()


def test_batch_results_take_the_batch_tier_and_failures_cost_nothing(read):
    log = read(
        record("openai-batch-line"),
        {"custom_id": "a", "response": {"status_code": 400, "body": {"error": {}}}},
        {
            "custom_id": "b",
            "result": {"type": "succeeded", "message": record("anthropic-mixed-lifetimes")},
        },
        {"custom_id": "c", "result": {"type": "expired"}},
        {"key": "d", "response": record("gemini-thoughts-and-tools")},
    )
    assert [service.tier for service in log.services] == ["batch"] * 3
    assert (len(log), log.skipped, log.rejected) == (3, 2, 0)


def test_wrapper_and_note_add_what_only_the_user_knows(read):
    said = {"time": 1798000000500, "conversation": "c", "task": 7, "task_kind": "triage"}
    log = read(
        {**said, "accepted": False, "first_token_seconds": 0.4, "response": chat("a")},
        {**said, "other_charges": 0.5, "response": record("anthropic-stream-cumulative")},
        {"task": 7, "accepted": True, "other_charges": 0.25},
        chat("b", task="other"),
    )
    assert log.time[:3].tolist() == [1798000000.5] * 3
    assert (log.accepted.tolist(), log.requests.tolist()) == ([0, -1, 1, -1], [1, 1, 0, 1])
    assert log.task[0] == log.task[1] == log.task[2] != log.task[3]
    assert (log.other_charges.sum(), log.first_token_seconds[0]) == (0.75, 0.4)
    assert (tuple(log.names["kind"]), log.conversation[3], log.service[2]) == (
        ("triage",),
        -1,
        log.service[1],
    )


def test_absent_read_counter_is_unknown_unless_the_total_proves_zero(read):
    bare = {"inputTokens": 900, "outputTokens": 10}
    log = read(
        chat(cached=None),
        {"usage": bare | {"totalTokens": 910}},
        {"usage": bare},
        chat("z", 0, None),
    )
    assert log.incomplete.tolist() == [True, False, True, False]
    assert log.unsplit.tolist() == [1000, 0, 0, 0]


@pytest.mark.parametrize("count", [-1, 2.5, True, "many", [3], 10**30, "1,200"])
def test_impossible_count_costs_its_line(read, count):
    log = read(chat("a"), chat("b", output=count), chat("c", output="7"))
    assert log.output.tolist() == [50, 7]
    assert log.problems[0].line == 2
    assert "usage.completion_tokens" in log.problems[0].cause


def test_time_that_makes_no_sense_rejects_a_record_that_has_no_other(read):
    log = read(chat("a", time=0.53, created=1798000000), chat("b", time="soon"))
    assert log.time.tolist() == [1798000000]
    assert log.problems[0].cause == "time is not a date or time."


def test_route_can_be_overridden(read):
    line = record("digitalocean-anthropic-exclusive")
    assert read(line, route="digitalocean-hosted").ordinary.sum() == 4300 - 600 - 1700
    with pytest.raises(InputError, match="No record has the counters"):
        read(line, route="gemini")
    with pytest.raises(InputError, match="The routes are"):
        read(line, route="nonsense")


def test_thinking_outside_the_completion_count_is_not_lost(read):
    line = chat()
    line["usage"] |= {"total_tokens": 1350, "completion_tokens_details": {"reasoning_tokens": 300}}
    assert read(line).output.sum() == 350


def test_gemini_sdk_dump_with_audio(read):
    details = [{"modality": "AUDIO", "token_count": 70}, {"modality": "TEXT", "token_count": 30}]
    usage = {"prompt_token_count": 100, "candidates_token_count": 9, "thoughts_token_count": 4}
    usage |= {"total_token_count": 109, "prompt_tokens_details": details}
    log = read({"model_version": "gemini-2.5-flash", "usage_metadata": usage})
    assert (buckets(log), log.audio_input[0]) == ((100, 0, 0, 9), 70)
    assert not log.services[0].counts_writes


def test_gateway_response_cache_hit_is_not_a_call(read):
    spend = record("litellm-anthropic-names-inclusive")
    log = read(spend, spend | {"request_id": "x_cache_hit1", "cache_hit": "True"})
    assert (len(log), log.skipped, log.billed[0]) == (1, 1, 0.0094)


def test_activity_export_does_not_guess_at_claudes_writes(tmp_path):
    header = "generation_id created_at cost_total cost_cache tokens_prompt tokens_completion"
    header += " tokens_cached model_permaslug time_to_first_token_ms"
    when = "2026-08-24 22:00:18.189"
    rows = [
        header.split(),
        ["gen-1", when, 0.012, 0.001, 5000, 40, 3000, "anthropic/claude-sonnet-4.5", 800],
        ["gen-2", when, 0.002, -0.001, 5000, 40, 3000, "openai/gpt-4.1", 400],
    ]
    log = read_logs([write_csv(tmp_path / "activity.csv", rows)])
    assert (log.unsplit.tolist(), log.ordinary.tolist()) == ([2000, 0], [0, 2000])
    assert (log.billed.tolist(), log.first_token_seconds.tolist()) == ([0.012, 0.002], [0.8, 0.4])
    assert np.allclose(log.time, 1787608818.189, rtol=0, atol=1e-3)


def test_pages_are_missing_until_one_says_that_it_is_the_last(read):
    def page(start, has_more):
        results = [{"num_model_requests": 2, "input_tokens": 9, "output_tokens": 1}]
        bucket = {"start_time": start, "end_time": start + 86_400, "results": results}
        return {"object": "page", "data": [bucket], "has_more": has_more}

    assert read(page(1_793_577_600, True)).pages_missing
    assert not read(page(1_793_577_600, True), page(1_793_664_000, False)).pages_missing


@pytest.mark.parametrize(("day", "unsplit"), [("2027-01-11", 0), ("2027-01-12", 9000)])
def test_vertex_writes_are_unknown_once_they_are_charged(read, day, unsplit):
    usage = {"promptTokenCount": 9000, "totalTokenCount": 9000, "trafficType": "ON_DEMAND"}
    call = {"modelVersion": "gemini-4-hydrogen", "createTime": f"{day}T00:00:00Z"}
    assert read(call | {"responseId": "a", "usageMetadata": usage}).unsplit.tolist() == [unsplit]
