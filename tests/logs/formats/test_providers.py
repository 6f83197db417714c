"""Providers' own records hold counters, charges and hosts that are easy to miss."""

import pytest
from pytest import approx

from cacheworth.logs.read.reading import read_logs
from tests.logs.formats import records as r
from tests.logs.formats.records import cost_of, labels_of
from tests.logs.read.logs import buckets, chat, write_csv


def gemini(model=r.GEMINI, candidate=None, **more):
    usage = {"promptTokenCount": 1000, "candidatesTokenCount": 0}
    candidates = [{"finishReason": "STOP"} if candidate is None else candidate]
    head = {"responseId": "1", "modelVersion": model, "candidates": candidates}
    return head | {"usageMetadata": usage, **more}


def response(**more):
    usage = {"input_tokens": 0, "input_tokens_details": {"cached_tokens": 0}, "output_tokens": 0}
    return {"id": "resp_1", "object": "response", "model": r.GPT, "usage": usage, **more}


@pytest.mark.parametrize(
    ("model", "hit"),
    [
        ("kimi-k3", {"cached_tokens": 640}),
        ("mistral-large-4", {"num_cached_tokens": 640}),
        ("mistral-large-4", {"prompt_token_details": {"cached_tokens": 640}}),
    ],
)
def test_reads_under_other_names_count_and_so_do_the_silent_misses(read, model, hit):
    usage = {"prompt_tokens": 1000, "completion_tokens": 1}
    log = read(chat("1", model=model, usage=usage), chat("2", model=model, usage=usage | hit))
    assert (buckets(log), log.incomplete.any()) == ((1360, 0, 640, 2), False)


def test_searches_are_counted_from_the_output_when_tool_usage_is_absent(read):
    actions = "search", "open_page", "search"
    output = [{"type": "web_search_call", "action": {"type": action}} for action in actions]
    assert cost_of(read(response(output=output))) == approx(0.02)


def test_gemini_bills_each_distinct_query(read):
    grounding = {"webSearchQueries": ["rain", "", "rain", "snow"]}
    log = read(gemini(candidate={"finishReason": "STOP", "groundingMetadata": grounding}))
    assert cost_of(log) == approx(1000 * 1.5 / 1e6 + 2 * 0.014)


@pytest.mark.parametrize(
    ("changes", "factor", "charge"),
    [
        ({"speed": "fast"}, 2, 0),
        ({"inference_geo": "us"}, 1.1, 0),
        ({"server_tool_use": {"web_search_requests": 2}}, 1, 0.02),
    ],
)
def test_litellm_keeps_what_changes_the_price(read, changes, factor, charge):
    line = r.payload(model="claude-opus-5-6")
    line["metadata"]["usage_object"] |= changes
    tokens = (10 * 4 + 2000 * 5 + 5000 * 0.2 + 300 * 20) / 1e6
    assert cost_of(read(line)) == approx(tokens * factor + charge)


def test_litellm_on_vertex_pays_vertexs_price_for_the_region(read):
    where = {"custom_llm_provider": "vertex_ai", "cost_breakdown": {"vertex_location": "us"}}
    line = r.payload(model="gemini-4-neon", metadata={"usage_object": {"text": 1}}, **where)
    assert cost_of(read(line)) == approx((7010 * 3 + 300 * 15) * 1.1 / 1e6)


@pytest.mark.parametrize("model", ["gemini-4-hydrogen", "gemini-4-neon", "gemini-helium"])
def test_vertexs_writes_are_unknown_from_the_day_that_it_charges_for_them(read, model):
    eve, first = "2027-01-11T23:59:59Z", "2027-01-12T00:00:00Z"
    assert not read(gemini(model, createTime=eve)).incomplete.any()
    assert not read(gemini(model, time=first)).incomplete.any()
    assert read(gemini(model, createTime=first)).incomplete.all()
    logged = r.langchain(model=model, provider="google_vertexai") | {"time": first}
    del logged["usage_metadata"]
    usage = {"input_tokens": 9, "output_tokens": 1, "input_token_details": {"cache_read": 0}}
    assert read(logged | {"usage_metadata": usage}).incomplete.all()


def test_a_gemini_stream_is_a_floor_until_it_finishes(read):
    assert read(gemini(candidate={"index": 0})).output_is_floor.tolist() == [True]
    assert read(gemini(candidate={"index": 0}), gemini()).output_is_floor.tolist() == [False]


def test_gemini_interactions_add_tools_and_thoughts(read):
    counts = {"input": 7000, "tool_use": 10, "cached": 5000, "output": 200, "thought": 100}
    usage = {f"total_{name}_tokens": count for name, count in counts.items()}
    assert buckets(read({"id": "1", "model": r.GEMINI, "usage": usage})) == r.NO_WRITES


@pytest.mark.parametrize(("called", "price"), [("global", 2), ("us", 2.2)])
def test_the_id_that_was_called_on_bedrock_outranks_a_bare_name(read, called, price):
    body = chat(prompt=1000, cached=0, output=0, model="gpt-6.2-sol")
    body["usage"]["prompt_tokens_details"]["cache_write_tokens"] = 0
    log = read({"modelId": f"{called}.openai.gpt-6.2-sol", "response": body})
    assert cost_of(log) == approx(price / 1000)


def test_a_named_host_of_deepseek_keeps_its_own_price(read):
    usage = {"prompt_tokens": 1000, "prompt_cache_hit_tokens": 0, "completion_tokens": 0}
    log = read(chat(model="DeepSeek-V4-Pro", usage=usage, provider="azure"))
    assert cost_of(log) == approx(1.74 / 1000)


def test_a_response_has_the_labels_that_its_caller_set(read):
    line = response(conversation={"id": "conv_1"}, safety_identifier="ada", metadata={"team": "a"})
    assert labels_of(read(line)) == {"team": "a", "user": "ada", "conversation": "conv_1"}


def test_an_openrouter_generation_record_is_read_with_its_charge(read):
    counts = {"prompt": 7010, "cached": 5000, "completion": 300}
    generation = {f"native_tokens_{name}": count for name, count in counts.items()}
    generation |= {"id": "gen-1", "model": "openai/gpt-5.5", "total_cost": 0.02}
    log = read({"data": generation | {"tokens_prompt": 1, "tokens_completion": 1}})
    assert (buckets(log), log.billed.tolist()) == (r.NO_WRITES, [0.02])


def test_a_free_variant_in_openrouters_export_costs_nothing(tmp_path):
    row = {"model_permaslug": "openai/gpt-oss-120b", "variant": "free", "api_key_name": "ci"}
    row |= {"tokens_prompt": 9, "tokens_cached": 0, "tokens_completion": 1, "app_name": "bot"}
    log = read_logs([write_csv(tmp_path / "activity.csv", [row])])
    assert (cost_of(log), labels_of(log)) == (0, {"key": "ci", "project": "bot"})


def test_anthropics_export_names_the_workspace_and_the_key(tmp_path):
    row = {"usage_input_tokens_no_cache": 9, "workspace": "Research", "api_key": "indexer"}
    log = read_logs([write_csv(tmp_path / "console.csv", [row])])
    assert labels_of(log) == {"key": "indexer", "project": "Research"}


def test_alibabas_explicit_writes_are_counted_and_cost_more(read):
    line = chat(model="qwen3.7-max", prompt=1000, cached=0, output=0)
    line["usage"]["prompt_tokens_details"]["cache_creation_input_tokens"] = 1000
    assert cost_of(read(line)) == approx(2.5 * 1.25 / 1000)
