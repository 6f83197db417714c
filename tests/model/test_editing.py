import pytest
from cacheworth.model.reshaping import Shape, day_totals, reshaped, with_part, without_part
from pytest import approx

from cacheworth.engine.evaluation import Evaluation
from cacheworth.engine.hit_rates import Origin
from cacheworth.errors import InputError
from cacheworth.model import editing
from cacheworth.model.inputs import Input
from tests.plans import contract, lifetime, plan_of


def test_a_slider_changes_one_scenario_and_can_be_linked_again(document_qa):
    moved = document_qa.resolved("After the fix").moved(Input.PREFIX_SHARE, 0.5)
    plan = editing.with_case(document_qa, moved)
    assert plan.resolved("After the fix").origin(Input.PREFIX_SHARE) is Origin.EDITED
    assert plan.resolved("Perfect cache").prefix_tokens == 1900
    assert editing.with_case(plan, moved.linked(Input.PREFIX_SHARE)) == document_qa


def test_a_named_workload_reaches_every_scenario_in_its_own_order(document_qa):
    old = document_qa.workloads[0]
    layout = with_part(old.prompt, "Timestamp", name="Clock", tokens=20)
    new = old.but(prompt=without_part(layout, "Question"))
    plan = editing.replace_workload(document_qa, old.name, new)
    assert plan.resolved("As shipped").layout.order.before == ("Clock", "Instructions and tools")
    assert {plan.resolved(one.name).input_tokens for one in plan.scenarios} == {6520}


def test_renaming_and_deleting_keep_the_links_whole(document_qa):
    renamed = document_qa.scenario("As shipped").but(name="Before")
    plan = editing.replace_scenario(document_qa, "As shipped", renamed)
    assert plan.reference == "Before"
    assert editing.delete_scenario(plan, "Before").reference is None
    with pytest.raises(InputError, match="already a scenario"):
        editing.replace_scenario(plan, "Before", renamed.but(name="after THE fix"))
    with pytest.raises(InputError, match="used by"):
        editing.delete_contract(plan, plan.contracts[0].name)


def test_reset_puts_back_one_scenario_and_keeps_the_others(document_qa):
    plan = document_qa
    for name in ("After the fix", "Perfect cache"):
        plan = editing.with_case(plan, plan.resolved(name).moved(Input.READ_DISCOUNT, 0.5))
    plan = editing.reset_scenario(plan, "After the fix", document_qa)
    assert plan.resolved("After the fix").read_discount == 0.9
    assert plan.resolved("Perfect cache").read_discount == 0.5


def test_a_contract_that_gives_no_estimate_keeps_the_last_one_as_an_edit():
    vague = contract(name="Vague", lifetimes=[lifetime(minutes=None)])
    plan = plan_of(hit_rate="traffic")
    resolved = editing.adopt_contract(plan, "S", vague).resolved("S")
    assert (resolved.hit_rate, resolved.origin(Input.HIT_RATE)) == (
        plan.resolved("S").hit_rate,
        Origin.EDITED,
    )


def test_counting_requests_leaves_every_scenario_s_bill_alone(eighty_percent):
    plan = eighty_percent
    for requests in (500, 2000, None):
        resolved = plan.resolved("Longer answers")
        counted = resolved.workload.with_totals(day_totals(resolved), requests)
        plan = editing.replace_workload(plan, counted.name, counted, resolved.name)
        assert Evaluation.of(plan, resolved.name).cost.bill.total == approx(4.61)


@pytest.mark.parametrize("shape", [Shape.COUNTS, Shape.TOTALS])
def test_describing_a_workload_another_way_keeps_its_bill(document_qa, shape):
    resolved = document_qa.resolved("After the fix")
    plan = editing.replace_workload(document_qa, resolved.workload.name, reshaped(resolved, shape))
    assert round(Evaluation.of(plan).cost.bill.total * 30) == 26_247
