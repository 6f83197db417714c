"""Plans for the proposal's tests and benchmarks."""

import random

from cacheworth.engine.business_case import BusinessCase

from cacheworth.engine.evaluation import Evaluation
from cacheworth.model import editing
from cacheworth.model.plan import Plan
from tests import plans

FIVE_MINUTES, HOUR = plans.lifetime(), plans.lifetime(2, "1h", 60)
HALF = {"input": 0.5, "read": 0.5, "output": 0.5}


def counts(prefix, variable, **more):
    return {"kind": "counts", "prefix_tokens": prefix, "variable_tokens": variable, **more}


def workload(name="Work", **figures):
    return plans.workload(name=name, **figures)


def contract(name="Terms", **terms):
    return plans.contract(name=name, **terms)


def plan_of(workloads=None, contracts=None, scenario=None, more_scenarios=(), **fields):
    """Its first scenario pairs the first workload with the first contract."""
    workloads, contracts = workloads or [workload()], contracts or [contract()]
    pairing = {"workload": workloads[0].name, "contract": contracts[0].name}
    scenarios = [{"name": "Open", **pairing, **(scenario or {})}]
    scenarios += [pairing | one for one in more_scenarios]
    return Plan.checked(
        **{"name": "Plan", **fields}, workloads=workloads, contracts=contracts, scenarios=scenarios
    )


def ranges(**ends):
    return [{"input": name, "low": low, "high": high} for name, (low, high) in ends.items()]


def costing(plan, **proposal):
    return plan.but(proposal=plan.proposal.but(**proposal))


def ranged(plan, **ends):
    scenario = plan.scenario(plan.first_scenario)
    return editing.replace_scenario(plan, scenario.name, scenario.but(ranges=ranges(**ends)))


def case_of(plan, scenario=None):
    return BusinessCase.of(Evaluation.of(plan, scenario))


def hostile_plan():
    """Every name is something that a spreadsheet, a browser or Markdown would act on."""
    return plan_of(
        [workload("<b>x</b>"), workload("a|b *c* [d](e)"), workload("<r>&</r>")],
        [contract("=1+1"), contract("+A1 {hit_rate}", input_price=4)],
        more_scenarios=[{"name": "<img src=y>", "edits": {"hit_rate": 0.1}}],
        name="=SUM(A1) # `z`",
        reference="<img src=y>",
    )


def large_plan(workloads, contracts, seed=1):
    chance = random.Random(seed)

    def some_workload(number):
        talks = plans.conversation(chance.randint(2, 20), chance.randint(500, 9000), 900)
        single = counts(chance.randint(500, 9000), chance.randint(100, 6000))
        return workload(
            f"Workload {number + 1}",
            requests_per_day=chance.randint(1, 90) * 1000,
            hit_rate=chance.choice([0.4, 0.7, 0.9, "traffic"]),
            prompt=single if number % 3 else talks,
            writes="prefix" if number % 3 else "prompt",
            traffic={"distinct_prefixes": chance.randint(1, 300)},
        )

    def some_contract(number):
        return contract(
            f"Contract {number + 1}",
            input_price=chance.randint(20, 40) / 10,
            read_discount=chance.choice([0.5, 0.75, 0.9]),
            minimum_prefix_tokens=chance.choice([1024, 2048]),
            lifetimes=[chance.choice([FIVE_MINUTES, HOUR])],
        )

    return plan_of(
        [some_workload(number) for number in range(workloads)],
        [some_contract(number) for number in range(contracts)],
        proposal={"one_off_cost": 20_000 * workloads, "monthly_growth": 0.03},
    )
