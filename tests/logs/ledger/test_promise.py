import pytest
from pytest import approx

from cacheworth.engine.evaluation import Focus
from cacheworth.errors import InputError
from cacheworth.logs.ledger.alerts import Watched
from cacheworth.logs.ledger.promise import delivery
from cacheworth.logs.ledger.selection import EVERYTHING
from tests.logs.ledger.logs import LISTED, desk, hours


def delivered(plan, *hit_counts, scenario="After the fix"):
    watched = Watched(plan, Focus.of(plan, scenario))
    return delivery(desk(**hours(*hit_counts)), LISTED, EVERYTHING, watched)


def test_a_log_that_spans_the_fix_shows_the_worked_example_s_fall(document_qa):
    found = delivered(document_qa, *[4] * 10, *[71] * 20)
    assert (found.promised_fall * 30, found.fall * 30) == approx((5534, 5534), abs=1)
    assert found.outcome == "kept"


def test_half_the_step_in_hit_rate_is_short_by_half(document_qa):
    found = delivered(document_qa, *[37, 38] * 10)
    assert (found.outcome, found.fall) == ("short", approx(found.promised_fall / 2))


def test_a_few_requests_tell_nothing_and_today_promises_nothing(document_qa):
    assert delivered(document_qa, (35, 50)).outcome == "unclear"
    with pytest.raises(InputError, match="Choose a scenario"):
        delivered(document_qa, 71, scenario=None)
