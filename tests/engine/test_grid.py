import math

import pytest
from pytest import approx

from cacheworth.engine import grid as grids
from cacheworth.engine.evaluation import Evaluation
from cacheworth.engine.grid import Unpriced, nearest_overtaking, price_grid
from cacheworth.errors import InputError
from tests.proposal_plans import (
    FIVE_MINUTES,
    HALF,
    HOUR,
    case_of,
    contract,
    costing,
    counts,
    plan_of,
    workload,
)


def grid_of(plan, scenario=None):
    return price_grid(Evaluation.of(plan, scenario))


def test_three_workloads_reproduces_its_table(three_workloads):
    grid = grid_of(three_workloads)
    table = [
        [round(bill.total * 30) for one in row.cells.values() for bill in (one.uncached, one.bill)]
        for row in grid.rows
    ]
    assert table == [
        [30_316, 26_247, 25_263, 23_138],
        [37_476, 11_826, 31_230, 18_855],
        [15_300, 15_300, 12_750, 12_750],
    ]
    totals = [
        (one.name, round(one.total.uncached * 30), round(one.total.bill * 30))
        for one in grid.ranked
    ]
    assert totals == [("Contract X", 83_092, 53_373), ("Contract Y", 69_243, 54_743)]
    assert round(grid.ranked[0].total.saving, 3) == 0.358
    lost = [row.workload.name for row in grid.rows_lost(grid.ranked[0])]
    assert lost == ["Document QA", "Nightly batch"]
    assert round(grid.best_mix_per_day * 30) == 23_138 + 11_826 + 12_750


def test_a_workload_left_out_leaves_the_totals(three_workloads):
    workloads = [one.but(proposed=one.name != "Agent") for one in three_workloads.workloads]
    resolved = case_of(three_workloads.but(workloads=workloads))
    assert [one.name for one in resolved.grid.winners] == ["Contract Y"]
    assert (resolved.column.name, round(resolved.total.bill * 30)) == (
        "Contract X",
        26_247 + 15_300,
    )


def test_the_case_can_be_made_on_a_dearer_contract(three_workloads):
    resolved = case_of(costing(three_workloads, contract="Contract Y"))
    assert round(resolved.total.saving_per_day * 30) == 69_243 - 54_743


def test_a_row_follows_the_open_scenario_then_the_first_that_is_not_the_reference():
    plan = plan_of(
        [workload("A"), workload("B"), workload("C")],
        more_scenarios=[
            {"name": "Was", "workload": "B", "edits": {"hit_rate": 0.1}},
            {"name": "First", "workload": "B", "edits": {"hit_rate": 0.2}},
            {"name": "Second", "workload": "B", "edits": {"hit_rate": 0.3}},
        ],
        reference="Was",
    )

    def hit_rates(scenario):
        return [row.cells["Terms"].resolved.hit_rate for row in grid_of(plan, scenario).rows]

    assert hit_rates("Open") == [0.71, 0.2, 0.71]
    assert hit_rates("Second") == [0.71, 0.3, 0.71]
    assert hit_rates("Was") == [0.71, 0.1, 0.71]


def test_edited_terms_stay_with_their_contract_and_reach_every_row():
    plan = plan_of(
        [workload("A"), workload("B")],
        [contract("X"), contract("Y")],
        {"edits": {"read_discount": 0.5, "hit_rate": 0.9}},
    )
    cases = [cell.resolved for row in grid_of(plan).rows for cell in row.cells.values()]
    terms = [(one.hit_rate, one.read_discount) for one in cases]
    assert terms == [(0.9, 0.5), (0.9, 0.9), (0.71, 0.5), (0.71, 0.9)]


def test_a_hit_rate_from_traffic_is_estimated_for_each_lifetime():
    spread = workload(hit_rate="traffic", traffic={"distinct_prefixes": 200})
    (row,) = grid_of(plan_of([spread], [contract("X"), contract("Y", lifetimes=[HOUR])])).rows
    per_minute = 42_000 / 200 / 1440
    assert row.cells["X"].resolved.hit_rate == approx(1 - math.exp(-5 * per_minute))
    assert row.cells["Y"].resolved.hit_rate == approx(1 - math.exp(-60 * per_minute))


@pytest.mark.parametrize(
    ("needs", "lacks", "reason"),
    [
        ({"batch": True}, {"batch": None}, "batch price is unknown"),
        ({"hit_rate": "traffic"}, {"lifetimes": [FIVE_MINUTES | {"minutes": None}]}, "minutes"),
        (
            {"requests_per_day": None, "prompt": counts(9e5, 1e5, pooled=True)},
            {"lifetimes": [FIVE_MINUTES | {"storage_price_per_hour": 1}]},
            "needs a request count",
        ),
    ],
)
def test_a_contract_with_an_unknown_cell_cannot_win(needs, lacks, reason):
    cheap = contract("Cheap", input_price=0.01, output_price=0.01, **{"batch": HALF} | lacks)
    plan = plan_of([workload("A"), workload("B", **needs)], [contract("Dear", batch=HALF), cheap])
    grid = grid_of(plan)
    cell = grid.rows[1].cells["Cheap"]
    assert isinstance(cell, Unpriced) and reason in cell.reason
    assert [one.name for one in grid.winners] == ["Dear"]
    with pytest.raises(InputError, match=f"“B” cannot be priced on “Cheap”: .*{reason}"):
        case_of(costing(plan, contract="Cheap"))


def test_equal_bills_tie():
    grid = grid_of(plan_of(contracts=[contract("X"), contract("Y")]))
    assert len(grid.winners) == 2
    assert not grid.rows_lost(grid.columns[1])


def test_no_case_is_made_on_nothing():
    with pytest.raises(InputError, match="No workload is included"):
        case_of(plan_of([workload(proposed=False)]))


def test_too_large_a_grid_is_refused(three_workloads, monkeypatch):
    monkeypatch.setattr(grids, "MAX_CELLS", 5)
    with pytest.raises(InputError, match="at most 5 pairs"):
        grid_of(three_workloads)


def test_the_hit_rate_at_which_the_runner_up_wins(three_workloads):
    flip = nearest_overtaking(price_grid(Evaluation.of(three_workloads)))
    # A hit is worth 1.15 × $3 on X and 0.5 × $2.50 on Y, for each prefix token.
    per_unit = 165_000 * 60_000 / 1e6 * (1.15 * 3 - 0.5 * 2.5)
    assert (flip.runner_up.name, flip.resolved.workload.name) == ("Contract Y", "Agent")
    assert flip.hit_rate == approx(1 - (54_743.325 - 53_372.997) / per_unit)
