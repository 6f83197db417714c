"""Published prices and billing rules, as of 2 January 2027."""

from datetime import UTC, datetime, timedelta, timezone

import pytest

from cacheworth.catalogue import find, price_changes

DAY = datetime(2027, 1, 2, 12, tzinfo=UTC)


def prices(listing):
    return listing.input_price, listing.read_price, listing.output_price


def writes(listing):
    return {one.name: one.write_multiplier for one in listing.lifetimes}


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        ("gpt-6.3-astra", (8, 0.4, 40)),
        ("gpt-6.2-sol", (2, 0.1, 10)),
        ("gpt-6.1-terra", (1, 0.05, 5)),
        ("gpt-6-luna", (0.1, 0.01, 0.5)),
        ("gpt-5.6-sol", (5, 0.5, 30)),
        ("gpt-5.5", (5, 0.5, 30)),
        ("gpt-4.1", (2, 0.5, 8)),
        ("gemini-3.8-flash", (1.5, 0.15, 7.5)),
        ("gemini-3.1-pro-preview", (2, 0.2, 12)),
        ("gemini-4-hydrogen", (1.5, 0.075, 7.5)),
        ("claude-fable-5-2", (8, 0.2, 40)),
        ("claude-opus-5-6", (4, 0.2, 20)),
        ("claude-sonnet-5-5", (2, 0.1, 10)),
        ("claude-haiku-5-5", (0.1, 0.01, 0.5)),
        ("claude-sonnet-4-6", (3, 0.3, 15)),
        ("claude-haiku-4-5", (1, 0.1, 5)),
        ("deepseek-flash", (0.15, 0.003, 0.6)),
        ("deepseek-4-flash", (0.14, 0.028, 0.28)),
        ("us.anthropic.claude-sonnet-4-6", (3.3, 0.33, 16.5)),
        ("global.anthropic.claude-sonnet-4-6", (3, 0.3, 15)),
        ("azure/DeepSeek-V4-Pro", (1.74, 0.145, 3.48)),
        ("azure/deepseek-v4-flash", (0.19, 0.028, 0.51)),
        ("azure/deepseek-v4.1-flash", (0.3, 0.006, 1.2)),
        ("azure/deepseek-r1", (1.35, None, 5.4)),
        ("mistral-large-latest", (0.7, 0.07, 2.1)),
        ("qwen3.7-max", (2.5, 0.5, 7.5)),
        ("qwen3.7-max+explicit", (2.5, 0.25, 7.5)),
        ("openai/gpt-oss-120b:free", (0, 0, 0)),
        ("openrouter/some-maker/not-yet-listed:free", (0, 0, 0)),
    ],
)
def test_list_prices(model, expected):
    assert prices(find(model, at=DAY)) == expected


@pytest.mark.parametrize(
    ("key", "expected"),
    [
        ("openai/gpt-5.5", {"automatic": 1}),
        ("openai/gpt-5.6-sol", {"30m": 1.25, "12h": 2.5}),
        ("openai/gpt-6.3-astra", {"30m": 1.25, "12h": 2.5}),
        ("azure/gpt-4.1", {"automatic": 1}),
        ("azure/gpt-6.2-sol", {"30m": 1.25, "12h": 2.5}),
        ("azure/gpt-5.6-sol", {"30m": 1.25, "12h": None}),
        ("aws/global.openai.gpt-6.2-sol", {"30m": 1.25}),
        ("aws/openai.gpt-5.5", {"automatic": 1}),
        ("aws/us.amazon.nova-pro-v1:0", {"5m": 1}),
        ("zai/glm-5.3", {"automatic": 1}),
        ("groq/openai/gpt-oss-120b", {"automatic": 1}),
        ("mistral/mistral-large-4", {"automatic": 1}),
        ("moonshotai/kimi-k2.6", {"automatic": 1}),
        ("moonshotai/kimi-k3", {"5m": 1, "1h": 2}),
        ("minimax/minimax-m2.7", {"automatic": 1}),
        ("minimax/minimax-m2.7+explicit", {"5m": 1.25}),
        ("alibaba/qwen4-max", {"implicit": 1}),
        ("alibaba/qwen4-max+explicit", {"5m": 1.25, "1h": 2}),
        ("together/moonshotai/kimi-k3", {"default": None}),
        ("anthropic/claude-opus-5-6", {"5m": 1.25, "1h": 2}),
        ("vertex/claude-sonnet-5-5", {"5m": 1.25, "1h": 2}),
        ("aws/us.anthropic.claude-sonnet-4-6", {"5m": 1.25, "1h": 2}),
        ("aws/us.anthropic.claude-3-7-sonnet-20250219-v1:0", {"5m": 1.25, "1h": None}),
        ("digitalocean/deepseek-4-flash", {"automatic": 1}),
        ("digitalocean/anthropic-claude-opus-4.6", {"5m": 1.25, "1h": 2}),
        ("digitalocean/openai-gpt-4o", {"automatic": 1}),
        ("digitalocean/openai-gpt-6.2-sol", {"automatic": None}),
        ("google/gemini-3.8-flash", {"implicit": 1, "1h": 1}),
        ("google/gemini-4-hydrogen", {"implicit": 1}),
        ("openrouter/anthropic/claude-sonnet-5.5", {"5m": 1.25, "1h": 2}),
        ("openrouter/google/gemini-2.5-flash", {"implicit": 1}),
        ("deepseek/deepseek-flash", {"automatic": 1}),
        ("x-ai/grok-4", {"automatic": 1}),
    ],
)
def test_writes_follow_the_route_and_the_model(key, expected):
    assert writes(find(key, at=DAY)) == expected


@pytest.mark.parametrize(
    ("minimum", "models"),
    [
        (512, "claude-opus-5 claude-fable-5 claude-sonnet-5-5 claude-haiku-5-5 claude-fable-5-2"),
        (1024, "claude-sonnet-4-6 claude-sonnet-5 claude-opus-4-1 claude-opus-4-8 gpt-5.6-sol"),
        (1024, "openai-gpt-4o us.anthropic.claude-opus-4-20250514-v1:0"),
        (2048, "claude-opus-4-7 claude-3-5-haiku-20241022 gemini-2.5-flash"),
        (4096, "claude-opus-4-6 claude-haiku-4-5 gemini-3.8-flash vertex/gemini-4-hydrogen"),
        (512, "claude-opus-5-6 claude-sonnet-5-6 claude-mythos-5-1 minimax-m3"),
        (1000, "us.amazon.nova-pro-v1:0"),
        (1024, "azure/gpt-4.1 azure/gpt-6.2-sol aws/openai.gpt-5.5 global.openai.gpt-6-sol"),
        (2048, "vertex/gemini-2.5-pro vertex/claude-opus-4-7"),
        (4096, "us.anthropic.claude-opus-4-7 gemini-helium gemini-2.5-pro vertex/gemini-3.5-flash"),
        (6144, "vertex/gemini-3.8-flash vertex/gemini-3-flash-preview vertex/gemini-4-argon"),
        (None, "gpt-5.5 deepseek-4-flash grok-4.7"),
    ],
)
def test_minimum_prefix(minimum, models):
    for model in models.split():
        listing = find(model)
        assert listing.minimum_prefix_tokens == minimum, model
        assert any("No minimum prefix" in one for one in listing.caveats) == (minimum is None)


def test_openai_writes_the_whole_prompt_and_a_read_does_not_renew_twelve_hours():
    listing = find("gpt-6.2-sol")
    assert listing.default_writes == "prompt"
    assert [(one.minutes, one.read_renews) for one in listing.lifetimes] == [
        (30, True),
        (720, False),
    ]
    assert find("claude-sonnet-5-5").default_writes == "prefix"


@pytest.mark.parametrize(
    ("model", "threshold", "expected"),
    [
        ("gpt-6.2-sol", 272_000, (4, 0.2, 15)),
        ("claude-haiku-5-5", 100_000, (0.5, 0.05, 2.5)),
        ("gemini-3.1-pro-preview", 200_000, (4, 0.4, 18)),
        ("qwen3.7-plus", 256_000, (1.2, 0.24, 4.8)),
    ],
)
def test_long_context_starts_above_its_threshold(model, threshold, expected):
    contract = find(model, at=DAY).contract()
    assert contract.rates(threshold) == contract.rates()
    rates = contract.rates(threshold + 1)
    assert (rates.ordinary, rates.read, rates.output) == pytest.approx(expected)


def test_a_long_context_tier_can_end():
    assert find("claude-opus-4-6", at=datetime(2026, 3, 12, 23, 59)).long_context
    assert not find("claude-opus-4-6", at=datetime(2026, 3, 13)).long_context


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        ("gemini-3.1-pro-preview", (1, 0.2, 6)),
        ("gemini-3.8-flash", (0.75, 0.075, 3.75)),
        ("claude-sonnet-5-5", (1, 0.05, 5)),
        ("gpt-6.2-sol", (1, 0.05, 5)),
        ("openrouter/anthropic/claude-sonnet-5.5", (1, 0.05, 5)),
    ],
)
def test_batch_halves_reads_on_only_some_models_and_only_once(model, expected):
    batched = find(model, at=DAY, tier="batch")
    assert prices(batched) == expected
    for listing in find(model, at=DAY), batched:
        rates = listing.contract().rates(batch=True)
        assert (rates.ordinary, rates.read, rates.output) == pytest.approx(expected)


def test_tiers_scale_writes_too():
    rates = find("gpt-6.2-sol", at=DAY, tier="Priority").contract().rates()
    assert (rates.ordinary, rates.write) == (4, {"30m": 5, "12h": 10})
    assert find("claude-opus-5-6", at=DAY, speed="fast").input_price == 8
    assert find("gemini-4-hydrogen", at=DAY, tier="ON_DEMAND_FLEX").input_price == 0.75


@pytest.mark.parametrize(
    "tier", [None, "", "default", "Standard", "auto", "ON_DEMAND", "on-demand"]
)
def test_names_for_the_standard_tier(tier):
    assert find("gpt-6.2-sol", at=DAY, tier=tier) == find("gpt-6.2-sol", at=DAY)


@pytest.mark.parametrize(
    ("model", "service"),
    [
        ("gpt-6.2-sol", {"tier": "flex"}),
        ("gpt-6.2-sol", {"tier": "scale"}),
        ("gpt-6.2-sol", {"geo": "mars"}),
        ("claude-sonnet-5-5", {"tier": "priority"}),
        ("claude-opus-5-6", {"tier": "batch", "speed": "fast"}),
        ("azure/gpt-6.2-sol", {"tier": "priority"}),
    ],
)
def test_service_with_no_listed_price_is_unpriced(model, service):
    assert prices(find(model, at=DAY, **service)) == (None, None, None)


def test_us_only_and_batch_multiply_every_bucket_but_not_searches():
    listing = find("claude-sonnet-4-6", at=datetime(2026, 5, 1), tier="batch", geo="us")
    assert prices(listing) == (1.65, 0.165, 8.25)
    assert listing.contract().rates().write == pytest.approx({"5m": 2.0625, "1h": 3.3})
    assert listing.web_search_price_per_thousand == 10
    assert find(listing.key, at=datetime(2026, 5, 1)) == listing
    assert find("claude-sonnet-4-6", geo="not_available").input_price == 3


def test_gemini_prices_and_storage_doubled_in_2027():
    before, after = (find("gemini-3.8-flash", at=at) for at in (datetime(2026, 12, 31), DAY))
    assert (before.input_price, before.lifetime("1h").storage_price_per_hour) == (0.75, 0.5)
    assert (after.input_price, after.lifetime("1h").storage_price_per_hour) == (1.5, 1)


@pytest.mark.parametrize("model", ["gemini-4-hydrogen", "gemini-4-neon", "gemini-helium"])
def test_only_vertex_charges_for_gemini_4_writes_and_from_its_date(model):
    eve, first = datetime(2027, 1, 11, 23, 59), datetime(2027, 1, 12)
    assert writes(find(model, "vertex_ai", eve)) == {"implicit": 1}
    assert writes(find(model, "vertex_ai", first)) == {"implicit": 1.25}
    assert writes(find(model, "google", first)) == {"implicit": 1}


def test_vertex_does_not_follow_the_gemini_apis_rerouting():
    assert prices(find("gemini-2.5-pro", "vertex", DAY)) == (1.25, 0.125, 10)
    assert prices(find("gemini-2.5-pro", "google", DAY)) == (1.5, 0.15, 7.5)


def test_audio_and_image_prices():
    at = datetime(2026, 6, 1)
    assert find("gemini-2.5-flash", at=at).media_prices == {"audio_input": 1, "audio_read": 0.1}
    assert find("gemini-2.5-flash-image", at=at).media_prices == {"image_output": 30}


@pytest.mark.parametrize(
    ("at", "expected"),
    [
        (datetime(2027, 1, 4, 0, 59), 0.15),
        (datetime(2027, 1, 4, 1), 0.3),
        (datetime(2027, 1, 4, 4), 0.15),
        (datetime(2027, 1, 4, 17, tzinfo=timezone(timedelta(hours=8))), 0.3),
        (datetime(2027, 1, 2, 2), 0.15),
        (datetime(2027, 1, 1, 2), 0.15),
        (datetime(2026, 10, 7, 2), 0.15),
        (datetime(2026, 10, 8, 2), 0.3),
        (datetime(2026, 8, 25, 2), 0.44),
        (datetime(2026, 8, 11, 2), 0.14),
    ],
)
def test_deepseek_doubles_in_weekday_peak_hours(at, expected):
    assert find("deepseek-v4-flash", at=at).input_price == expected


def test_a_plan_gets_the_peak_price_only_by_name():
    assert find("deepseek-flash").input_price == find("deepseek-flash", at=float("nan")).input_price
    assert find("deepseek-flash+peak").input_price == 2 * find("deepseek-flash").input_price


@pytest.mark.parametrize(
    ("model", "tier"),
    [
        ("deepseek-v4-flash", None),
        ("gemini-3.8-flash", "batch"),
        ("vertex/gemini-4-hydrogen", None),
        ("openrouter/openai/gpt-5.6-sol", "batch"),
    ],
)
def test_a_listing_holds_between_price_changes(model, tier):
    start = datetime(2026, 8, 10, tzinfo=UTC).timestamp()
    end = datetime(2027, 1, 20, tzinfo=UTC).timestamp()
    changes = price_changes(model, None, start, end)
    assert changes
    for opens, closes in zip([start, *changes], [*changes, end], strict=True):
        assert find(model, at=opens, tier=tier) == find(model, at=closes - 1, tier=tier)


def test_price_changes_are_only_those_in_range():
    new_year = datetime(2027, 1, 1, tzinfo=UTC).timestamp()
    assert price_changes("gemini-3.8-flash", "google", new_year - 9, new_year) == [new_year]
    assert price_changes("gemini-3.8-flash", "google", new_year, new_year + 9) == []
    assert price_changes("no-such-model", None, 0, new_year) == []


@pytest.mark.parametrize(
    ("model", "region", "factor"),
    [
        ("gpt-6.2-sol", "eu", 1.1),
        ("gpt-4.1", "us", 1),
        ("azure/claude-sonnet-5-5", "us", 1.1),
        ("vertex/claude-haiku-4-5", "us-east5", 1.1),
        ("vertex/claude-3-5-haiku", "us-east5", 1),
        ("vertex/gemini-helium", "us", 1.1),
        ("vertex/gemini-2.5-pro", "us-central1", 1),
        ("vertex/gemini-helium", "global", 1),
    ],
)
def test_a_pinned_region_multiplies_every_price(model, region, factor):
    expected = [price * factor for price in prices(find(model, at=DAY))]
    assert prices(find(model, at=DAY, geo=region)) == pytest.approx(expected)


def test_azure_has_no_peak_hours_for_deepseek():
    assert find("deepseek-v4-pro", "azure_ai", datetime(2027, 1, 4, 2)).input_price == 1.74


def test_a_batch_on_bedrock_is_half_price_and_never_cached():
    model = "global.anthropic.claude-haiku-4-5-20251001-v1:0"
    contract = find(model, tier="batch").contract()
    assert contract.write_modes == ("nothing",)
    assert (contract.input_price, contract.read_discount) == (0.5, 0)
    assert find(model).batch is None
