import pytest
from pytest import approx

from cacheworth.engine.appraisal import Appraisal
from cacheworth.engine.edits.proposals import drop_work, set_work, switch_off
from cacheworth.engine.edits.scenarios import combine
from tests.plans import contract, workload
from tests.proposal_plans import A_FULL_HIT_RATE, PREFIX_A_MONTH, company, example, scenario

TWO = [workload(), workload(name="V")]


def names(options):
    return [option.name for option in options]


def test_options_on_other_workloads_are_also_worth_doing_and_combine():
    plan = company(
        scenario("Small", 100, hit_rate=0.8),
        scenario("Large", 100, hit_rate=0.9),
        scenario("Other", 200, workload="V", hit_rate=0.8),
        workloads=TWO,
    )
    appraisal = Appraisal.of(plan)
    assert names(appraisal.advised) == ["Large", "Other"]
    combined = Appraisal.of(combine(plan, ["Large", "Other"]))
    assert names(combined.advised) == ["Large + Other"]
    assert combined.recommended.known_net == approx(12 * 0.28 * A_FULL_HIT_RATE - 300)


def test_a_what_if_is_recommended_only_once_it_has_work():
    plan = company(scenario(cost="what-if", hit_rate=1))
    assert Appraisal.of(plan).recommended is None
    owned = Appraisal.of(set_work(plan, "S", owner="Platform"))
    assert (owned.recommended.name, owned.provisional) == ("S", True)
    assert not Appraisal.of(set_work(plan, "S", one_off_cost=0)).provisional
    assert drop_work(owned.plan, "S") == plan


def test_a_gain_that_is_only_an_upper_limit_is_provisional():
    assert Appraisal.of(company(scenario(cost=1, work={"up_to": True}, hit_rate=1))).provisional


def test_with_no_gain_the_scenario_that_only_stops_the_loss_is_recommended():
    plan = company(scenario("Off", 0, writes="nothing"), workloads=[workload(h=0.04)])
    appraisal = Appraisal.of(plan)
    assert (appraisal.advised, appraisal.recommended.name) == ([], "Off")
    assert appraisal.recommended.gain == 0
    assert round(appraisal.loss_to_stop * 30) == 1_465


@pytest.mark.parametrize("name", ["five-features", "document-qa"])
def test_switching_off_stops_the_loss_and_leaves_every_gain_as_it_was(name):
    before = Appraisal.of(example(name))
    losing = [cost.resolved.workload.name for cost in before.losing]
    after = Appraisal.of(switch_off(before.plan, losing))
    assert not after.losing
    assert after.today.bill == approx(before.today.bill - before.loss_to_stop)
    assert [o.gain for o in after.options] == approx([o.gain for o in before.options])


def test_only_a_cache_that_an_advised_option_mends_waits_for_it():
    appraisal = Appraisal.of(example("five-features"))
    assert appraisal.mender("Document QA").name == "Mixed"
    assert appraisal.mender("Contract review") is None


def test_bounds_that_give_different_advice_name_the_rate_at_which_it_flips():
    appraisal = Appraisal.of(company(scenario("Hour", 1_000, lifetime="1h")))
    assert (appraisal.recommended, appraisal.contender.name) == (None, "Hour")
    assert appraisal.provisional
    # The hour's prefix costs 2 - 1.9h. It must undercut Today's by the work's cost in a year.
    flip = (2 - (1.25 - 1.15 * 0.71) + 1_000 / 12 / PREFIX_A_MONTH) / 1.9
    low, high = 0.71, 1 - 0.29**12
    assert low + appraisal.contender_wins_from * (high - low) == approx(flip, abs=1e-5)


def test_bounds_that_agree_leave_the_advice_firm():
    appraisal = Appraisal.of(company(scenario("Hour", 1_000_000, lifetime="1h")))
    assert (appraisal.contender, appraisal.provisional) == (None, False)


def test_an_option_that_might_also_be_worth_doing_is_a_contender():
    fix, hour = scenario("Fix", 1, hit_rate=1), scenario("Hour", 9_000, workload="V", lifetime="1h")
    appraisal = Appraisal.of(company(fix, hour, workloads=TWO))
    assert (appraisal.recommended.name, appraisal.contender.name) == ("Fix", "Hour")


def test_a_rival_has_work_and_changes_the_same_workload():
    others = scenario("Rival", hit_rate=0.8), scenario("Apart", workload="V", hit_rate=1)
    what_if = scenario("What if", "what-if", hit_rate=1)
    appraisal = Appraisal.of(company(scenario(hit_rate=0.9), *others, what_if, workloads=TWO))
    assert names(appraisal.rivals(appraisal.option("S"))) == ["Rival"]


def test_a_move_that_leaves_a_cache_losing_does_not_mend_it():
    terms = [contract(), contract(name="D", input_price=1)]
    plan = company(scenario(contract="D"), workloads=[workload(h=0.04)], contracts=terms)
    appraisal = Appraisal.of(plan)
    assert (appraisal.recommended.name, appraisal.mender("W")) == ("S", None)


def test_free_work_that_gains_nothing_is_not_recommended():
    assert Appraisal.of(company(scenario(cost=0, requests_per_day=1))).recommended is None


@pytest.mark.parametrize("change", [{"hit_rate": 0.3}, {"writes": "nothing", "output_tokens": 351}])
def test_a_scenario_that_does_more_than_switch_off_must_repay(change):
    plan = company(scenario(cost=1e6, **change), workloads=[workload(h=0.04)])
    assert Appraisal.of(plan).recommended is None


@pytest.mark.parametrize(
    ("work", "terms"),
    [
        (workload(), contract(minimum_prefix_tokens=None)),
        (workload(batch=True), contract()),
        (workload(provisional=True), contract()),
    ],
)
def test_advice_that_rests_on_an_unknown_is_provisional(work, terms):
    plan = company(scenario(cost=1, hit_rate=1), workloads=[work], contracts=[terms])
    assert Appraisal.of(plan).provisional


def test_the_company_s_saving_is_the_sum_of_its_workloads():
    today = Appraisal.of(company(workloads=[*TWO, workload(name="U", included=False)])).today
    assert today.saving_per_day * 30 == approx(2 * (0.71 * A_FULL_HIT_RATE - PREFIX_A_MONTH / 4))


def test_switching_off_is_advised_though_it_gains_nothing():
    options = scenario("Off", 0, writes="nothing"), scenario("Dear", 1e6, hit_rate=1)
    appraisal = Appraisal.of(company(*options, workloads=[workload(h=0.04)]))
    assert list(map(appraisal.advises, appraisal.options)) == [True, False]
