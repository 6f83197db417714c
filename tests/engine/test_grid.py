import pytest
from pytest import approx

from cacheworth.engine.appraisal import Appraisal
from cacheworth.engine.edits.scenarios import add_mixed
from cacheworth.engine.grid import Unpriced, price_grid
from cacheworth.errors import InputError
from tests.plans import contract, lifetime, workload
from tests.proposal_plans import HALF, company, example, large_plan


def test_three_workloads_as_worked(three_workloads):
    grid = price_grid(three_workloads, "Cache all on X")
    months = [
        [round(amount * 30) for cell in row.cells.values() for amount in reversed(cell.total)]
        for row in grid.rows
    ]
    assert months == [
        [30_316, 26_247, 25_263, 23_138],
        [37_476, 11_826, 31_230, 18_855],
        [15_300, 15_300, 12_750, 12_750],
    ]
    assert [round(bill * 30) for bill in grid.bills.values()] == [53_373, 54_743]
    assert round(grid.totals["Contract X"].saving, 3) == 0.358


def test_the_runner_up_draws_level_at_the_overtaking_rate():
    plan = example("five-features")
    flip = price_grid(plan).overtaking
    workloads = [
        w.but(hit_rate=flip.hit_rate) if w.name == flip.workload else w for w in plan.workloads
    ]
    bills = price_grid(plan.but(workloads=workloads)).bills
    assert bills["Contract X"] == approx(bills[flip.runner_up])


@pytest.mark.parametrize("base", [None, "Scenario 1"])
def test_picked_cells_make_a_scenario_with_that_very_bill(base):
    plan = large_plan(9, 4, 2, from_traffic=True)
    grid = price_grid(plan, base)
    mixed = Appraisal.of(add_mixed(plan, grid.cheapest_picks, base)).options[-1]
    assert mixed.total == approx(grid.total_of(grid.cheapest_picks))
    assert mixed.work.summary.startswith("Move Workload") and not mixed.cost_known


def test_a_missing_batch_price_is_unknown_and_leaves_the_contract_unranked():
    plan = company(
        workloads=[workload(batch=True), workload(name="V")],
        contracts=[contract(batch=HALF), contract(name="Cheap", input_price=1)],
    )
    grid = price_grid(plan)
    assert grid.rows[0].cells["Cheap"] == Unpriced("the batch price is unknown")
    assert (list(grid.bills), grid.cheapest_picks) == (["C"], {"V": "Cheap"})


def test_a_workload_that_is_left_out_is_in_no_total():
    plan = company(workloads=[workload(), workload(name="V", included=False)])
    assert round(price_grid(plan).bills["C"] * 30) == 26_247


def test_a_cell_writes_only_what_its_contract_allows():
    automatic = contract(name="Auto", write_modes=["prompt"])
    grid = price_grid(company(contracts=[contract(), automatic]))
    assert round(grid.totals["Auto"].saving, 3) == -0.013


def test_too_many_cells_are_refused():
    with pytest.raises(InputError, match="at most 20,000 pairs"):
        price_grid(large_plan(201, 100, 0))


def test_a_day_s_totals_are_priced_unless_a_contract_charges_for_storage():
    stored = contract(name="Stored", lifetimes=[lifetime(storage=1)])
    totals = workload(requests_per_day=None, pooled=True)
    (row,) = price_grid(company(workloads=[totals], contracts=[contract(), stored])).rows
    assert list(row.bills) == ["C"]


def test_two_contracts_draw_level_at_one_hit_rate():
    grid = price_grid(company(contracts=[contract(), contract(0.5, 1, name="Y")]))
    assert grid.overtaking == ("Y", "W", approx(0.25 / 0.65), 0.71)
