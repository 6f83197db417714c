"""What each provider lets a request choose, and how every model is offered for ranking."""

import pytest

from cacheworth.catalogue import find, offers, request_fields, tokenizer_factor

ALL = ("prefix", "prompt", "nothing")


def fields(model):
    return request_fields(find(model).contract())


@pytest.mark.parametrize(
    ("models", "modes", "finds_longest_prefix"),
    [
        ("claude-sonnet-5-5 vertex/claude-sonnet-5-5 azure/claude-sonnet-5-5", ALL, False),
        ("gpt-6.2-sol azure/gpt-6.2-sol global.openai.gpt-6.2-sol", ALL, False),
        ("us.anthropic.claude-sonnet-4-6 us.amazon.nova-pro-v1:0", ("prefix", "nothing"), False),
        ("gpt-5.5 azure/gpt-5.5 deepseek-flash grok-4.7 kimi-k3 gemini-helium", ("prompt",), True),
        ("gemini-3.8-flash", ("prefix", "prompt"), True),
        ("vertex/gemini-helium", ("prompt", "nothing"), True),
        ("qwen4-max+explicit", ("prefix",), False),
    ],
)
def test_a_contract_has_only_the_modes_that_its_provider_offers(
    models, modes, finds_longest_prefix
):
    for model in models.split():
        contract = find(model).contract()
        assert contract.write_modes == modes, model
        assert contract.finds_longest_prefix == finds_longest_prefix, model


def test_steps_name_the_providers_own_fields():
    mark, hour, ping = fields("claude-sonnet-5-5").steps("1h", "prefix", keep_alive=True)
    assert ("cache_control" in mark, '"ttl": "1h"' in hour, '"max_tokens": 0' in ping) == (1, 1, 1)
    assert "cachePoint" in fields("us.anthropic.claude-sonnet-4-6").steps("5m", "prefix")[0]
    assert "place no breakpoint" in fields("azure/gpt-6.2-sol").steps("30m", "nothing")[0]
    assert "openai.com" in fields("gpt-6.2-sol").sources[0].origin


def test_nothing_is_advised_that_the_provider_does_not_allow():
    assert fields("deepseek-flash").steps("automatic", "nothing") == []
    assert not fields("gemini-3.8-flash").allows("1h", "prompt")
    assert request_fields(find("gpt-4.1").contract().but(model=None)) is None


@pytest.mark.parametrize(
    ("model", "lifetime", "possible"),
    [
        ("gpt-6.2-sol", "30m", True),
        ("gpt-6.2-sol", "12h", False),
        ("azure/gpt-6.2-sol", "30m", False),
        ("gpt-5.5", "automatic", False),
        ("gemini-3.8-flash", "1h", False),
    ],
)
def test_pings_need_a_known_lifetime_that_a_read_renews(model, lifetime, possible):
    assert fields(model).can_ping(lifetime) == possible


@pytest.mark.parametrize(
    ("old", "new", "factor"),
    [
        ("anthropic/claude-sonnet-4-6", "anthropic/claude-opus-4-7", 1.3),
        ("anthropic/claude-haiku-4-5", "aws/global.anthropic.claude-sonnet-5-5", 1.3),
        ("openrouter/anthropic/claude-opus-4.8", "vertex/claude-3-5-haiku", 1 / 1.3),
        ("aws/global.anthropic.claude-sonnet-4-20250514-v1:0", "anthropic/claude-opus-4-6", 1),
        ("anthropic/claude-sonnet-4-6", "openai/gpt-6.2-sol", None),
        (None, "anthropic/claude-opus-5", None),
    ],
)
def test_a_tokenizer_factor_exists_only_where_it_is_published(old, new, factor):
    found = tokenizer_factor(old, new)
    assert (found.factor if found else None) == factor


@pytest.mark.parametrize("batch", [False, True])
def test_every_offer_is_a_contract_or_names_what_it_lacks(batch):
    listed = offers(2, batch=batch)
    assert len({offer.listing.key for offer in listed}) == len(listed) > 2500
    for offer in listed:
        assert bool(offer.contract) != bool(offer.lacking)
        assert find(offer.listing.key) == offer.listing
        if offer.contract:
            assert offer.contract.input_price == pytest.approx(2 * offer.listing.input_price)


def test_each_mode_of_a_listed_contract_has_words_for_an_engineer():
    for offer in offers():
        if offer.contract and (known := request_fields(offer.contract)):
            default = offer.contract.lifetimes[0].name
            for mode in offer.contract.write_modes:
                assert known.steps(default, mode), (offer.listing.key, mode)


def test_withdrawn_models_keep_their_prices_but_are_not_for_general_use():
    general = {offer.listing.key: offer.general for offer in offers() if offer.contract}
    withdrawn = "anthropic/claude-3-haiku", "vertex/claude-4-sonnet", "google/gemini-1.5-flash"
    current = "anthropic/claude-sonnet-4-6", "openai/gpt-4.1", "openai/gpt-5.5"
    assert [general[key] for key in (*withdrawn, *current)] == [False] * 3 + [True] * 3
