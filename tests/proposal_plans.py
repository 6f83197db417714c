"""Builds plans with several workloads and scenarios, for the proposal's tests and benchmarks."""

import random

from cacheworth.engine.appraisal import Appraisal
from cacheworth.engine.sensitivity import Sensitivity
from cacheworth.model.plan import Plan
from cacheworth.storage.plans import example_path, load_plan
from tests.plans import TWO_LIFETIMES, contract, conversation, lifetime, workload

HALF = {"input": 0.5, "read": 0.5, "output": 0.5}
# The usual workload's prefix costs this much a month with no cache: 1,900 tokens, 42,000 a day, $3.
PREFIX_A_MONTH = 1900 * 42_000 * 30 / 1e6 * 3
# Each point of hit rate turns a write at 1.25 into a read at 0.1.
A_FULL_HIT_RATE = PREFIX_A_MONTH * 1.15


def example(name):
    return load_plan(example_path(name))


def scenario(name="S", cost=12_000, work=None, workload="W", **change):
    """Gives a scenario that makes one change. A cost of "what-if" gives it no work."""
    work = None if cost == "what-if" else {"one_off_cost": cost} | (work or {})
    return {"name": name, "work": work, "changes": [{"workload": workload, **change}]}


def company(*scenarios, workloads=None, contracts=None, **fields):
    return Plan.checked(
        **{"name": "Plan"} | fields,
        workloads=workloads or [workload()],
        contracts=contracts or [contract(lifetimes=TWO_LIFETIMES)],
        scenarios=scenarios,
    )


def ranges(**ends):
    return [{"input": name, "low": low, "high": high} for name, (low, high) in ends.items()]


def sensitivity_of(plan, name=None):
    appraisal = Appraisal.of(plan)
    return Sensitivity(appraisal, appraisal.option(name) if name else appraisal.leading)


def driver_of(sensitivity, which, workload_name=None):
    return next(
        driver
        for driver in sensitivity.drivers
        if driver.which == which and workload_name in (None, *driver.workloads)
    )


def hostile_plan():
    """Every name is something that a spreadsheet, a browser or Markdown would act on."""
    names = ("<b>x</b>", "a|b *c* [d](e)", "<r>&</r>")
    return company(
        scenario("<img src=y>", 10, {"owner": "@me", "summary": "=2+2"}, names[0], hit_rate=0.9),
        scenario("-1 {0}", workload=names[1], contract="+A1 {hit_rate}"),
        workloads=[workload(name=name, contract="=1+1") for name in names],
        contracts=[contract(name="=1+1"), contract(name="+A1 {hit_rate}", input_price=4)],
        name="=SUM(A1) # `z`",
    )


def large_plan(workloads, contracts, scenarios, *, from_traffic=False, growth=0.03, seed=1):
    """Each scenario changes about a third of the workloads."""
    chance = random.Random(seed)

    def some_workload(number):
        talks = conversation(chance.randint(2, 20), chance.randint(500, 9000), 900)
        traffic = {"hit_rate": "traffic", "traffic": {"tenants": chance.randint(1, 300)}}
        return workload(
            chance.randint(500, 9000),
            chance.randint(100, 6000),
            h=chance.choice([0.1, 0.4, 0.7, 0.9]),
            name=f"Workload {number + 1}",
            contract="Contract 1",
            requests_per_day=chance.randint(1, 90) * 1000,
            **({} if number % 3 else talks),
            **(traffic if from_traffic and number % 4 == 0 else {}),
        )

    def some_contract(number):
        return contract(
            chance.choice([0.5, 0.75, 0.9]),
            name=f"Contract {number + 1}",
            input_price=chance.randint(20, 40) / 10,
            minimum_prefix_tokens=chance.choice([1024, 2048]),
            lifetimes=[lifetime(chance.choice([1, 1.25]))],
        )

    def some_scenario(number):
        changes = [
            {"workload": f"Workload {place + 1}"}
            | chance.choice(
                [{"hit_rate": 0.95}, {"contract": f"Contract {chance.randint(1, contracts)}"}]
            )
            for place in chance.sample(range(workloads), workloads // 3 + 1)
        ]
        work = {"one_off_cost": chance.randint(1, 9) * 10_000, "weeks_to_ship": number}
        return {"name": f"Scenario {number + 1}", "work": work, "changes": changes}

    return company(
        *map(some_scenario, range(scenarios)),
        workloads=list(map(some_workload, range(workloads))),
        contracts=list(map(some_contract, range(contracts))),
        monthly_growth=growth,
    )
