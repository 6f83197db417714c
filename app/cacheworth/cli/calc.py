"""`cacheworth calc` lists a plan's workloads Today and in each scenario, or one with changes."""

__lazy_modules__ = ["cacheworth.catalogue", "cacheworth.catalogue.switching"]

import argparse

from cacheworth.catalogue import find
from cacheworth.catalogue.switching import on_model
from cacheworth.cli.shared import (
    add_focus,
    add_json,
    add_optional_plan,
    focus_named,
    open_plan,
    print_json,
)
from cacheworth.engine.edits.inputs import move, set_fields
from cacheworth.engine.edits.parts import copy_for_each_tenant
from cacheworth.engine.evaluation import Evaluation, Focus
from cacheworth.errors import InputError
from cacheworth.model.inputs import SLIDERS, Input
from cacheworth.model.plan import Plan
from cacheworth.model.traffic import Traffic
from cacheworth.report.formats import Formats
from cacheworth.report.notices import notices
from cacheworth.report.summary import summary
from cacheworth.report.typed import Unit, read_typed

_OTHER_INPUTS = ("writes", "model", "lifetime", "distinct_prefixes")


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_optional_plan(parser)
    add_focus(parser)
    for which in Input:
        unit = Unit.of(which)
        example = "0.71 or 71%%" if unit is Unit.PERCENT else unit.value
        parser.add_argument(_flag(which.value), metavar=unit.name, help=f"such as {example}")
    parser.add_argument("--writes", choices=("prefix", "prompt", "nothing"))
    parser.add_argument("--model", metavar="ID", help="use its list prices and caching terms")
    parser.add_argument("--lifetime", metavar="NAME", help="such as 5m or 1h")
    parser.add_argument(
        "--distinct-prefixes", metavar="N", help="estimate the hit rate from traffic"
    )
    parser.add_argument(
        "--figure",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="a figure that the model's listing lacks",
    )
    add_json(parser)


def _number(flag: str, text: str, unit: Unit) -> float:
    try:
        return read_typed(text, unit, Formats(), bare_is_fraction=True)
    except InputError as error:
        raise InputError(f"{_flag(flag)} {text[:40]}: {error}") from None


def _with_model(plan: Plan, focus: Focus, arguments: argparse.Namespace, **choices: str) -> Plan:
    listing = find(arguments.model)
    if listing is None:
        raise InputError(f"no model is named “{arguments.model}”; `cacheworth rates` searches")
    figures = {}
    for pair in arguments.figure:
        key, _, text = pair.partition("=")
        figures[key] = _number("figure", text, Unit.NUMBER)
    if lacking := [each for each in listing.missing(arguments.lifetime) if each.key not in figures]:
        asks = "; ".join(f"--figure {figure.key}=N ({figure.label})" for figure in lacking)
        raise InputError(f"{listing.name} is not fully priced. Give {asks}")
    contract = listing.contract(arguments.lifetime, figures, plan.rate_from_usd())
    return on_model(plan, focus, contract, **choices)


def _with_distinct_prefixes(plan: Plan, focus: Focus, tenants: float) -> Plan:
    """Each prefix is a tenant's. A prompt with no tenant's part has all its shared parts so."""
    workload = Evaluation.of(plan, focus).resolved.workload
    if all(part.shared_by != "tenant" for part in workload.parts):
        plan = copy_for_each_tenant(plan, focus, override=True)
    traffic = (workload.traffic or Traffic()).but(tenants=tenants)
    return set_fields(plan, focus, override=True, traffic=traffic, hit_rate="traffic")


def _with_inputs(plan: Plan, focus: Focus, arguments: argparse.Namespace) -> Plan:
    """Every input changes the named scenario alone, so its change from Today shows the effect."""
    if arguments.lifetime is not None:
        arguments.lifetime = arguments.lifetime.strip().lower()
    # These make one edit, so that the hit rate is converted once.
    choices = {key: value for key in ("lifetime", "writes") if (value := getattr(arguments, key))}
    if arguments.model is None:
        plan = set_fields(plan, focus, override=False, **choices)
    else:
        plan = _with_model(plan, focus, arguments, **choices)
    if arguments.distinct_prefixes is not None:
        tenants = _number("distinct_prefixes", arguments.distinct_prefixes, Unit.COUNT)
        plan = _with_distinct_prefixes(plan, focus, tenants)
    for which in Input:
        if (text := getattr(arguments, which.value)) is not None:
            value = _number(which.value, text, Unit.of(which))
            plan = move(plan, focus, which, value, override=True)
    return plan


def _as_json(evaluation: Evaluation) -> dict[str, object]:
    cost, resolved = evaluation.cost, evaluation.resolved
    return {
        "name": evaluation.name,
        **{which.value: resolved.value(which) for which in SLIDERS},
        "hit_rate_bounds": resolved.rate.bounds,
        "token_hit_rate": cost.token_hit_rate,
        "break_even_hit_rate": cost.break_even_hit_rate if resolved.ceiling_known else None,
        "ceiling": cost.ceiling if resolved.ceiling_known else None,
        "saving": cost.saving,
        "input_saving": cost.input_saving,
        "effective_input_price": cost.effective_input_price,
        "bill_per_day": cost.bill.total,
        "bill_per_day_without_cache": cost.uncached.total,
        "change_from_reference": evaluation.change_from_today,
        "workload": resolved.workload.name,
        "contract": resolved.contract.name,
        "lifetime": resolved.lifetime.name,
        "writes": resolved.workload.writes,
        "origins": {which.value: resolved.origin(which).value for which in SLIDERS},
        "notices": notices(cost, Formats().opening(evaluation.plan)),
    }


def _rows(plan: Plan, arguments: argparse.Namespace) -> list[Focus]:
    """There is a row for each workload Today, and then one for each change of each scenario."""
    named = focus_named(plan, arguments.scenario, arguments.workload)
    rows = [Focus(None, workload.name) for workload in plan.workloads]
    rows += [
        Focus(each.name, change.workload) for each in plan.scenarios for change in each.changes
    ]
    if arguments.scenario is not None:
        rows = [row for row in rows if row.scenario == named.scenario]
    if arguments.workload is not None:
        rows = [row for row in rows if row.workload == named.workload]
    return rows or [named]


def run(arguments: argparse.Namespace) -> int:
    if arguments.figure and arguments.model is None:
        raise InputError("--figure goes with --model")
    if None not in (arguments.hit_rate, arguments.distinct_prefixes):
        raise InputError("give --hit-rate or --distinct-prefixes, not both")
    plan = open_plan(arguments.plan)
    inputs = (*_OTHER_INPUTS, *(which.value for which in Input))
    if any(getattr(arguments, option) is not None for option in inputs):
        focus = focus_named(plan, arguments.scenario, arguments.workload)
        evaluations = [Evaluation.of(_with_inputs(plan, focus, arguments), focus)]
    else:
        evaluations = [Evaluation.of(plan, row) for row in _rows(plan, arguments)]
    if arguments.json:
        print_json({"currency": plan.currency, "scenarios": list(map(_as_json, evaluations))})
    else:
        print("\n\n\n".join(summary(each, Formats().opening(plan)) for each in evaluations))
    return 0
