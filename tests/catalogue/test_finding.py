"""Ids as logs spell them, and words as people type them."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from cacheworth.catalogue import find, search

RESPONSES = Path(__file__).parents[3] / "shared" / "data" / "responses"
SONNET_ON_BEDROCK = "aws/regional.anthropic.claude-sonnet-4-6-v1:0"


@pytest.mark.parametrize(
    ("model", "provider", "key"),
    [
        (" Claude-Sonnet-4-5-20250929 ", None, "anthropic/claude-sonnet-4-5"),
        ("gpt-4.1-2025-04-14", "OpenAI", "openai/gpt-4.1"),
        ("gpt-4.1-2025-04-14", "azure", "azure/gpt-4.1"),
        ("models/gemini-2.5-pro", None, "google/gemini-2.5-pro"),
        ("claude-haiku-4-5@20251001", None, "vertex/claude-haiku-4-5"),
        ("claude-sonnet-5-5", "google", "vertex/claude-sonnet-5-5"),
        ("eu.anthropic.claude-sonnet-4-6", None, SONNET_ON_BEDROCK),
        ("bedrock/us.anthropic.claude-sonnet-4-6", "litellm", SONNET_ON_BEDROCK),
        (
            "arn:aws:bedrock:us-east-1:1:inference-profile/us.anthropic.claude-sonnet-4-6",
            None,
            SONNET_ON_BEDROCK,
        ),
        ("openai/gpt-5-mini", "openrouter", "openrouter/openai/gpt-5-mini"),
        ("anthropic/claude-opus-4.6-fast", None, "openrouter/anthropic/claude-opus-4.6-fast"),
        ("anthropic-claude-opus-4.6", None, "digitalocean/anthropic-claude-opus-4-6"),
        ("anthropic-claude-fable-5.1", None, "digitalocean/anthropic-claude-fable-5-1"),
        ("anthropic-claude-4.5-sonnet", None, "digitalocean/anthropic-claude-sonnet-4-5"),
        ("accounts/fireworks/models/kimi-k3", "fireworks_ai", "fireworks/kimi-k3"),
        ("fireworks_ai/accounts/fireworks/models/kimi-k3", None, "fireworks/kimi-k3"),
        ("gpt-4.1", "azure.ai.openai", "azure/gpt-4.1"),
        ("gpt-4.1", "azure-openai-responses", "azure/gpt-4.1"),
        ("gpt-4.1", "openai.responses", "openai/gpt-4.1"),
        ("gemini-2.5-pro", "google_vertexai", "vertex/gemini-2.5-pro"),
        ("gemini-2.5-pro", "gcp.vertex_ai", "vertex/gemini-2.5-pro"),
        ("gemini-2.5-pro", "gcp.gemini", "google/gemini-2.5-pro"),
        ("publishers/google/models/gemini-2.5-pro", None, "vertex/gemini-2.5-pro"),
        ("claude-haiku-4-5", "anthropic-vertex", "vertex/claude-haiku-4-5"),
        ("us.anthropic.claude-sonnet-4-6", "amazon-bedrock", SONNET_ON_BEDROCK),
        ("grok-4.7", "x_ai", "x-ai/grok-4.7"),
        ("glm-5.3", "z-ai", "zai/GLM-5.3"),
        ("qwen3.7-max", "dashscope", "alibaba/qwen3.7-max"),
        ("qwen-max", None, "alibaba/qwen-max"),
        ("qwen/qwen3.7-max", None, "openrouter/qwen/qwen3.7-max"),
        ("llama-3.3-70b-versatile", None, "groq/llama-3.3-70b-versatile"),
        ("openai-gpt-6-1-sol", "digitalocean", "digitalocean/openai-gpt-6.1-sol"),
    ],
)
def test_ids_resolve_on_their_own_route(model, provider, key):
    assert find(model, provider).key == key


@pytest.mark.parametrize(
    ("model", "provider"),
    [
        ("", None),
        ("<synthetic>", None),
        ("gpt-4.1", "our-own-gateway"),
        ("gpt-4.1", "anthropic"),
        ("qwen-3-32b", None),
        ("Qwen/Qwen3-32B", None),
        ("llama-3.3-70b", None),
        ("deepseek-v4-pro", "digitalocean"),
        ("arn:aws:bedrock:us-east-1:1:application-inference-profile/abc", "aws"),
        pytest.param("gpt-4.1" + "x" * 5000, None, id="too long"),
    ],
)
def test_an_unknown_model_takes_no_other_ones_price(model, provider):
    assert find(model, provider) is None


@pytest.mark.skipif(not RESPONSES.is_dir(), reason="../shared/data is absent")
def test_recorded_responses_resolve_wherever_their_route_lists_a_price():
    unknown = set()
    for path in RESPONSES.glob("*.jsonl"):
        models = re.findall(r'"model(?:Id|Version)?":"([^"]+)', path.read_text(encoding="utf-8"))
        unknown |= {one for one in set(models) if not find(one, path.name.split("-")[0])}
    assert {one for one in unknown if "application-inference-profile" not in one} == {
        "anthropic.claude-v2",
        "minimax.minimax-m2",
        "moonshot.kimi-k2-thinking",
        "nvidia.nemotron-nano-12b-v2",
        "x-ai/grok-4",
    }


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("sonnet 5.5", "anthropic/claude-sonnet-5-5"),
        ("5-5 SONNET", "anthropic/claude-sonnet-5-5"),
        ("sonn 5.5 us", "anthropic/claude-sonnet-5-5+us-only"),
        ("gpt5", "openai/gpt-5"),
        ("gpt-4o", "openai/gpt-4o"),
        ("haiku", "anthropic/claude-haiku-5-5"),
        ("hydrogen vertex", "vertex/gemini-4-hydrogen"),
        ("bedrock sonnet 4.6", "aws/global.anthropic.claude-sonnet-4-6-v1:0"),
        ("claude-sonnet-4-5-20250929", "anthropic/claude-sonnet-4-5"),
        ("openrouter/openai/gpt-5-mini", "openrouter/openai/gpt-5-mini"),
    ],
)
def test_the_likeliest_model_comes_first(query, first):
    assert search(query)[0].key == first


@pytest.mark.parametrize("query", ["no such model", "((", "模型"])
def test_no_match(query):
    assert search(query) == []


def test_an_empty_query_offers_current_models_that_need_no_figures():
    offered = search(" ")
    makers = [one.key.split("/")[0] for one in offered]
    assert (
        makers[:4] == ["anthropic", "openai", "google", "deepseek"] == list(dict.fromkeys(makers))
    )
    assert not any(one.missing() for one in offered)
    assert {"gpt-6.2-sol", "deepseek-flash"} <= {one.model for one in offered}
    assert not {"gpt-4o", "gpt-image-2"} & {one.model for one in offered}


def test_prices_load_on_first_use():
    script = """
import sys
from cacheworth.catalogue import find
assert "genai_prices.data" not in sys.modules
assert find("gpt-4.1").input_price == 2
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
