"""From a listing to a contract, and from an old contract to today's."""

import datetime

import pytest

from cacheworth.catalogue import TYPED, find, refreshed, search
from cacheworth.catalogue.price_list import providers
from cacheworth.errors import InputError

HOSTED = "digitalocean/other-hosted-model"
PRICES = {"input_price": 0.7, "output_price": 2.1, "read_price": 0.07}


def test_a_contract_has_the_listed_terms_without_float_noise():
    contract = find("claude-sonnet-4-6").contract("1H", currency_per_usd=1.1)
    assert (contract.input_price, contract.output_price) == (3.3, 16.5)
    assert (contract.read_discount, contract.write_multiplier) == (0.9, 2)
    assert contract.model == "anthropic/claude-sonnet-4-6"
    assert not contract.negotiated


def test_a_missing_price_is_asked_for_by_name():
    listing = find("gpt-4-turbo")
    assert listing.read_price is None
    assert [figure.key for figure in listing.missing()] == ["read_price"]
    with pytest.raises(InputError, match="Cache read price, USD per million tokens"):
        listing.contract()
    assert listing.contract(figures={"read_price": 2.5}).read_discount == 0.75


def test_a_lifetime_with_a_gap_is_left_out_until_it_is_filled():
    listing = find("gemini-3.5-flash")
    without = listing.contract()
    assert [one.name for one in without.lifetimes] == ["implicit"]
    assert "1h lifetime is left out" in without.notes
    (fee,) = listing.missing("1h")
    filled = listing.contract("1h", {fee.key: 4}, currency_per_usd=0.5)
    assert filled.lifetime_in_use.storage_price_per_hour == 2
    assert [one.covers for one in filled.sources if one.origin == TYPED] == [fee.label]


def test_replacing_a_listed_figure_makes_a_negotiated_contract():
    contract = find("claude-sonnet-4-6").contract(figures={"output_price": 12})
    assert contract.negotiated
    assert refreshed(contract, 1) is None


@pytest.mark.parametrize(
    ("lifetime", "figures", "message"),
    [
        ("5m", PRICES, "it offers automatic"),
        (None, PRICES | {"read_price": 0.8}, "from 0 to the input price"),
        (None, PRICES | {"input_price": 0}, "above 0"),
        (None, PRICES | {"output_price": float("nan")}, "Output price"),
        (None, PRICES | {"write_multiplier:automatic": 0.25}, "write multiplier"),
        (None, PRICES | {"price": 1}, "no figure “price”"),
    ],
)
def test_bad_figures_are_explained(lifetime, figures, message):
    with pytest.raises(InputError, match=message):
        find(HOSTED).contract(lifetime, figures)


def test_refreshing_takes_todays_prices_and_keeps_the_users_choices():
    old = find("gemini-3.8-flash", at=datetime.datetime(2026, 12, 1)).contract("1h", None, 2)
    fresh = refreshed(old.but(name="Ours", notes=f"{old.notes}\nAsk finance."), 2)
    assert (old.input_price, fresh.input_price) == (1.5, 3)
    assert (fresh.name, fresh.lifetime) == ("Ours", "1h")
    assert fresh.lifetime_in_use.storage_price_per_hour == 2
    assert fresh.notes == f"{old.notes}\nAsk finance."


@pytest.mark.parametrize("currency_per_usd", [1, 0.93, 157.3])
def test_refreshing_keeps_typed_figures_and_their_dates(currency_per_usd):
    figures = PRICES | {"minimum_prefix_tokens": 256}
    contract = find(HOSTED).contract(None, figures, currency_per_usd)
    long_ago = datetime.date(2026, 1, 1)
    contract = contract.but(
        sources=[
            one.but(as_of=long_ago) if one.origin == TYPED else one for one in contract.sources
        ]
    )
    assert refreshed(contract, currency_per_usd) == contract


def test_refreshing_keeps_the_region():
    contract = find("claude-sonnet-4-6", geo="us").contract()
    assert refreshed(contract, 1).input_price == 3.3


@pytest.mark.parametrize("model", [None, "anthropic/withdrawn"])
def test_an_unlisted_contract_is_not_refreshed(model):
    assert refreshed(find("gpt-4.1").contract().but(model=model), 1) is None


def test_every_model_gives_a_contract_or_asks_for_what_it_lacks():
    complete = 0
    for provider in providers().values():
        for model in provider.models:
            listing = find(f"{provider.id}/{model.id}")
            assert listing.model == model.id
            assert find(listing.key) == listing
            if listing.input_price == 0:
                assert model.id.endswith(":free")
                continue
            if not listing.missing():
                complete += 1
                assert listing.contract().rates().read == pytest.approx(listing.read_price)
                continue
            with pytest.raises(InputError, match="no listed figure"):
                listing.contract()
            typed = {one.key: 0 if one.key == "read_price" else 1 for one in listing.missing()}
            assert not listing.contract(figures=typed).negotiated
    assert complete > 400


def test_a_storage_fee_listed_as_a_write_is_no_multiplier():
    multipliers = [one.write_multiplier for hit in search("g", None) for one in hit.lifetimes]
    assert min(filter(None, multipliers)) == 1
