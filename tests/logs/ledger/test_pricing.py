import datetime
import math

import pytest
from pytest import approx

from cacheworth.errors import InputError
from cacheworth.logs.ledger.figures import Pricing
from cacheworth.logs.read.log import Service, Unknown
from cacheworth.report.formats import Formats
from cacheworth.report.logs import bill
from cacheworth.report.text import plain
from tests.logs.ledger.logs import LISTED, MONDAY, SONNET, desk
from tests.logs.ledger.plans import measured

M = 1_000_000


def at(*parts):
    return datetime.datetime(*parts, tzinfo=datetime.UTC).timestamp()


def cost(log, pricing=LISTED):
    return log.summary(pricing).totals.cost


def said(log, pricing=LISTED):
    return plain(bill.headline(log.summary(pricing), Formats()))


def test_each_bucket_and_lifetime_has_its_own_rate():
    totals = (
        desk(ordinary=100, write_5m=200, write_1h=300, read=400, output=50).summary(LISTED).totals
    )
    assert totals.cost == approx((100 * 3 + 200 * 3.75 + 300 * 6 + 400 * 0.3 + 50 * 15) / M)
    assert totals.cost_without_cache == approx((1000 * 3 + 50 * 15) / M)
    assert (totals.token_hit_rate, totals.request_hit_rate) == (0.4, 1)


def test_a_log_that_only_writes_loses_money():
    assert said(desk(write_5m=[100_000] * 10)) == "Caching lost $0.75, adding 25.0% to the bill."


def test_a_request_pays_the_price_of_its_own_day():
    flash = Service("gemini", "gemini-3.8-flash")
    log = desk(flash, ordinary=1000, time=[at(2026, 12, 31, 23, 59), at(2027, 1, 1)])
    assert cost(log) == approx(1000 * (0.75 + 1.5) / M)
    assert measured(log).workloads[0].contract.input_price == 1.5


def test_peak_hours_and_batch_are_priced_as_such():
    times = [at(2026, 12, 7, 2), at(2026, 12, 7, 12)]
    flash = desk(Service("deepseek", "deepseek-flash"), ordinary=1000, time=times)
    assert cost(flash) == approx(1000 * (0.3 + 0.15) / M)
    both = desk(SONNET, SONNET._replace(tier="batch"), service=[0, 1], ordinary=1000)
    models = both.summary(LISTED).models
    assert [one.cost for one in models.values()] == approx([0.003, 0.0015])


def test_long_context_applies_to_a_request_and_never_to_a_total():
    pro = Service("gemini", "gemini-3.1-pro-preview")
    assert cost(desk(pro, ordinary=[200_000, 100_001], read=[0, 100_000])) == approx(
        (200_000 * 2 + 100_001 * 4 + 100_000 * 0.4) / M
    )
    assert cost(desk(pro, ordinary=M, aggregate=True)) == approx(2)


def test_searches_and_other_charges_are_on_both_bills():
    totals = desk(ordinary=1000, web_searches=3, other_charges=0.5).summary(LISTED).totals
    assert (totals.cost, totals.cost_without_cache) == approx((0.533, 0.533))


def test_audio_tokens_pay_the_audio_price():
    flash = Service("gemini", "gemini-2.5-flash")
    totals = desk(flash, ordinary=1000, audio_input=400).summary(LISTED).totals
    assert (totals.cost, totals.cost_without_cache) == approx([(600 * 0.3 + 400 * 1) / M] * 2)


def test_both_bills_leave_out_the_same_records_and_say_so():
    log = desk(
        SONNET,
        Service("table", "house-model"),
        service=[0, 0, 1],
        ordinary=[1000, 0, 1000],
        unsplit=[0, 9000, 0],
        read=[1000, 0, 0],
        unknown=[0, Unknown.ORDINARY | Unknown.READ, 0],
    )
    summary = log.summary(LISTED)
    assert (summary.totals.cost, summary.totals.cost_without_cache) == approx((0.0033, 0.006))
    assert summary.totals.token_hit_rate == approx(1000 / 3000)
    assert (summary.incomplete, summary.unpriced) == (1, 1)
    assert list(summary.unpriced_models) == ["house-model"]
    assert "off the bill for 33.3% of the records" in said(log)


def test_an_unpriced_log_has_no_cost_rather_than_none_to_pay():
    for service in (Service("table", "house-model"), SONNET._replace(tier="platinum")):
        log = desk(service, ordinary=1000)
        assert cost(log) is None
        assert "unknown" in said(log)


def test_a_model_with_no_read_price_is_priced_until_it_reads():
    summary = desk(Service("chat", "gpt-3.5-turbo"), ordinary=M, read=[0, 10]).summary(LISTED)
    assert (summary.totals.cost, summary.unpriced) == (approx(0.5), 1)


def test_an_unknown_lifetime_never_passes_for_a_saving():
    log = desk(write_no_lifetime=[M, 0], read=[0, M // 2], unknown=[Unknown.LIFETIME, 0])
    summary = log.summary(LISTED)
    assert (summary.incomplete, summary.guesses.lifetime_doubt) == (1, approx(6 - 3.75))
    assert said(log).startswith("Caching saved $0.60 or lost up to $1.65")


def test_a_picked_contract_prices_any_model(document_qa):
    pricing = Pricing.of(document_qa, document_qa.contracts[0])
    log = desk(Service("table", "house-model"), write_1h=M, write_30m=M, output=M)
    assert cost(log, pricing) == approx(6 + 3.75 + 12)
    assert log.summary(pricing).guesses.lifetime_records == 1


def test_list_prices_are_converted_or_stay_in_dollars(document_qa):
    log, euros = desk(ordinary=M, other_charges=1, billed=5), document_qa.but(currency="EUR")
    assert Pricing.of(euros).currency == "USD"
    converted = log.summary(Pricing.of(euros.but(currency_per_usd=0.5)))
    assert (converted.totals.cost, converted.billed.amount) == approx((2, 2.5))
    with pytest.raises(InputError, match="in dollars"):
        log.summary(Pricing.of(euros, euros.contracts[0]))


def test_billed_amounts_and_an_invoice_are_set_against_ours():
    summary = desk(ordinary=M, billed=[3.3, math.nan]).summary(LISTED)
    assert bill.against_billed(summary, Formats()) == (
        "The log bills 1 record at $3.30, $0.30 (10.0%) above our $3.00."
    )
    assert "$1.50 (25.0%) below our $6.00" in bill.against_billed(summary, Formats(), 4.5)


def test_periods_add_up_to_the_whole():
    log = desk(ordinary=100, read=[0, 300, 100], time=[MONDAY + 5, MONDAY + 9, MONDAY + 9 * 86400])
    timeline = log.timeline(LISTED)
    assert timeline.step_seconds == 86400
    assert [one.token_hit_rate for one in timeline.periods.values()] == [0.6, 0.5]
    assert sum(one.cost for one in timeline.periods.values()) == approx(cost(log))


def uncounted_writes(**columns):
    """One full hit and nine misses of 100,000 tokens, on a route with no write counter."""
    hidden = Unknown.ORDINARY | Unknown.WRITE
    misses = {"unsplit": [0] + [100_000] * 9, "unknown": [0] + [hidden] * 9}
    return desk(read=[100_000] + [0] * 9, **misses, **columns)


def test_the_hits_alone_are_not_passed_off_as_the_saving():
    log = uncounted_writes()
    hit = 0.1 * (3 - 0.3)
    assert log.summary(LISTED).totals.saved_between == approx((hit - 0.9 * (6 - 3), hit))
    assert said(log) == "Caching saved up to $0.27 or lost up to $2.43: writes are not counted."
    with pytest.raises(InputError, match="cost of its writes"):
        log.replay(LISTED)


def test_billed_amounts_settle_what_uncounted_writes_cost():
    log = uncounted_writes(billed=[0.03] + [0.1 * 3.75] * 9)
    assert log.summary(LISTED).totals.saved_between == approx([0.27 - 0.9 * 0.75] * 2)
    assert said(log) == "Caching lost about $0.41, by the amounts billed."
    assert "bills $3.41 in all" in bill.against_billed(log.summary(LISTED), Formats())


def test_totals_that_state_a_long_context_pay_its_tier():
    march = {"time": at(2026, 3, 1), "ordinary": M, "aggregate": True}
    assert cost(desk(**march, least_request_tokens=[0, 200_001])) == approx(3 + 6)


def test_a_log_of_dates_covers_its_last_day():
    log = desk(ordinary=5, time=[MONDAY, MONDAY + 9 * 86_400])
    assert said(log).endswith("in 10 days.")


@pytest.mark.parametrize(
    ("model", "charge"), [("gemini-2.5-flash", 0.035), ("gemini-3.8-flash", 3 * 0.014)]
)
def test_gemini_bills_searches_by_the_prompt_and_later_by_the_query(model, charge):
    assert cost(desk(Service("gemini", model), web_searches=3)) == approx(charge)


def test_counted_writes_show_that_the_explicit_cache_was_used():
    qwen = Service("chat", "qwen3.7-max")
    assert cost(desk(qwen, ordinary=1000, read=1000)) == approx((2.5 + 0.5) / 1000)
    assert cost(desk(qwen, write_no_lifetime=1000, read=1000)) == approx((3.125 + 0.25) / 1000)


def test_nova_bills_nothing_for_written_tokens():
    nova = Service("bedrock", "us.amazon.nova-pro-v1:0")
    assert cost(desk(nova, ordinary=1000, write_5m=5000)) == approx(0.8 / 1000)
