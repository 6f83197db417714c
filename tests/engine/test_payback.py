import pytest
from cacheworth.engine.business_case import Verdict
from pytest import approx

from cacheworth.engine.cost import WorkloadCost
from cacheworth.model.inputs import Input
from tests.proposal_plans import FIVE_MINUTES, case_of, contract, costing, counts, plan_of, workload

# Prefix tokens a month, in millions, times $3, times what 71% hits take off their price.
SAVED = 1900 * 42_000 * 30 / 1e6 * 3 * (1 - 0.71 * 0.1 - 0.29 * 1.25)


def test_document_qa_pays_back_as_worked(document_qa):
    resolved = case_of(document_qa)
    assert round(resolved.cash.payback_months, 1) == 2.9
    assert round(resolved.invoice.cash.payback_months, 1) == 2.2
    assert resolved.cash.first_year_net == approx(12 * SAVED - 12_000)
    assert round(resolved.invoice.cash.gains[0]) == 5_534


def test_growth_compounds_from_the_second_month_and_upkeep_is_monthly(document_qa):
    cash = case_of(costing(document_qa, monthly_growth=0.1, monthly_upkeep=500)).cash
    assert cash.first_year_net == approx(SAVED * (1.1**12 - 1) / 0.1 - 6_000 - 12_000)
    after_three = SAVED * (1 + 1.1 + 1.21) - 1_500 - 12_000
    assert cash.payback_months == approx(3 - after_three / (SAVED * 1.331 - 500))


def test_a_later_month_is_the_plan_priced_at_that_volume():
    stored = contract(lifetimes=[FIVE_MINUTES | {"storage_price_per_hour": 1}])
    thin = workload(hit_rate="traffic", traffic={"distinct_prefixes": 200})
    plan = plan_of([thin], [stored], proposal={"monthly_growth": 0.2})
    grown = WorkloadCost.of(plan.resolved("Open").moved(Input.REQUESTS_PER_DAY, 42_000 * 1.2**9))
    assert case_of(plan).cash.gains[9] == approx(grown.saving_per_day * 30)


@pytest.mark.parametrize(
    ("costs", "verdict"),
    [
        ({"one_off_cost": 0}, Verdict.PAYS_IN_A_YEAR),
        ({"one_off_cost": 60_000}, Verdict.PAYS_LATER),
        ({"monthly_upkeep": 5_000}, Verdict.DOES_NOT_PAY),
        ({"monthly_upkeep": 6_500}, Verdict.CANNOT_PAY),
        ({"one_off_cost": 400_000}, Verdict.CANNOT_PAY),
        (
            {"one_off_cost": 100, "monthly_upkeep": 2000, "monthly_growth": -0.5},
            Verdict.DOES_NOT_PAY,
        ),
    ],
)
def test_the_verdict(document_qa, costs, verdict):
    assert case_of(costing(document_qa, **costs)).verdict is verdict


def test_no_ceiling_is_claimed_for_a_hidden_prefix():
    hidden = workload(prompt=counts(1900, 4720, pooled=True, prefix_known=False))
    resolved = case_of(plan_of([hidden], proposal={"one_off_cost": 1e9}))
    assert resolved.perfect_cash is None
    assert resolved.verdict is Verdict.DOES_NOT_PAY


def test_the_reference_stands_for_its_own_workload_only(three_workloads):
    assert case_of(three_workloads).invoice is None
    invoice = case_of(three_workloads.but(reference="Agent on Y")).invoice
    assert invoice.before.bill * 30 == approx(30_316 + 18_855 + 15_300, abs=1)
    assert invoice.cash.gains[0] == approx(30_316 + 18_855 + 15_300 - 53_373, abs=1)
