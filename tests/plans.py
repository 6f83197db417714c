"""Small plans for tests, written in the terms of the arithmetic."""

from cacheworth.engine.evaluation import Evaluation
from cacheworth.model.contract import Contract
from cacheworth.model.plan import Plan
from cacheworth.model.prompt import simple_parts
from cacheworth.model.workload import Workload


def lifetime(w=1.25, name="5m", minutes=5, renews=True, storage=0):
    return {
        "name": name,
        "write_multiplier": w,
        "minutes": minutes,
        "read_renews": renews,
        "storage_price_per_hour": storage,
    }


TWO_LIFETIMES = (lifetime(), lifetime(2, "1h", 60))


def contract(d=0.9, w=1.25, **terms):
    usual = {"name": "C", "input_price": 3, "output_price": 12, "minimum_prefix_tokens": 0}
    return Contract.checked(**usual | {"read_discount": d, "lifetimes": [lifetime(w)]} | terms)


def workload(prefix=1900, variable=4720, output=350, h=0.71, **figures):
    usual = {"name": "W", "contract": "C", "requests_per_day": 42_000, "breakpoints": ["Prefix"]}
    if "parts" not in figures:
        usual["parts"] = simple_parts(prefix, variable)
    return Workload.checked(**usual | {"output_tokens": output, "hit_rate": h} | figures)


def parts(*listed, breakpoints=()):
    """Gives a workload's fields. Each part is (name, tokens, shared by, growth if any)."""
    keys = ("name", "tokens", "shared_by", "growth_tokens")
    return {
        "parts": [dict(zip(keys, part, strict=False)) for part in listed],
        "breakpoints": breakpoints,
    }


def conversation(turns=12, first=7500, growth=1500, common=0):
    """Gives the fields of a workload that writes its whole prompt on every turn."""
    opening = ("Opening", first * common, "everyone")
    history = ("History", first * (1 - common), "conversation", growth)
    return {"turns": turns, "writes": "prompt", **parts(opening, history, breakpoints=["Opening"])}


def plan_of(work=None, terms=None, *more_terms, **change):
    """Gives a plan that opens on its one scenario, S, which makes this change to W."""
    return Plan.checked(
        name="P",
        opens_first="S",
        workloads=[work or workload()],
        contracts=[terms or contract(), *more_terms],
        scenarios=[{"name": "S", "changes": [{"workload": "W", **change}]}],
    )


def cost_in(work=None, terms=None, *more_terms, **change):
    return Evaluation.of(plan_of(work, terms, *more_terms, **change)).cost
