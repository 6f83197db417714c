"""Small plans for tests, written in the terms of the arithmetic."""

from cacheworth.engine.cost import WorkloadCost
from cacheworth.model.contract import Contract
from cacheworth.model.plan import Plan
from cacheworth.model.workload import Workload


def lifetime(w=1.25, name="5m", minutes=5, renews=True, storage=0):
    return {
        "name": name,
        "write_multiplier": w,
        "minutes": minutes,
        "read_renews": renews,
        "storage_price_per_hour": storage,
    }


def contract(d=0.9, w=1.25, **terms):
    usual = {"name": "C", "input_price": 3, "output_price": 12, "minimum_prefix_tokens": 0}
    return Contract.checked(**usual | {"read_discount": d, "lifetimes": [lifetime(w)]} | terms)


def workload(prefix=1900, variable=4720, output=350, h=0.71, **figures):
    prompt = {"kind": "counts", "prefix_tokens": prefix, "variable_tokens": variable}
    usual = {"name": "W", "requests_per_day": 42_000, "prompt": prompt}
    return Workload.checked(**usual | {"output_tokens": output, "hit_rate": h} | figures)


def conversation(turns=12, first=7500, growth=1500, common=0):
    sizes = {"first_turn_tokens": first, "growth_tokens": growth, "common_share": common}
    return {"kind": "conversation", "turns": turns, **sizes}


def parts(breakpoint, *listed, retry_rate=0):
    listed = [{"name": name, "tokens": tokens, "stable": stable} for name, tokens, stable in listed]
    return {"kind": "parts", "breakpoint": breakpoint, "retry_rate": retry_rate, "parts": listed}


def plan_of(work=None, terms=None, **edits):
    scenario = {"name": "S", "workload": "W", "contract": "C", "edits": edits}
    return Plan.checked(
        name="P",
        workloads=[work or workload()],
        contracts=[terms or contract()],
        scenarios=[scenario],
    )


def outcome_of(work=None, terms=None, **edits):
    return WorkloadCost.of(plan_of(work, terms, **edits).resolved("S"))
