"""`cacheworth calc`: a plan's scenarios, or one with some inputs changed."""

import argparse

from cacheworth.cli.shared import add_json, add_optional_plan, open_plan, print_json, scenario_named
from cacheworth.engine.evaluation import Evaluation
from cacheworth.errors import InputError
from cacheworth.model import editing
from cacheworth.model.inputs import SLIDERS, Input
from cacheworth.model.plan import Plan
from cacheworth.report.formats import Formats
from cacheworth.report.notices import notices
from cacheworth.report.summary import summary
from cacheworth.report.typed import Unit, read_typed

_OTHER_INPUTS = ("writes", "model", "lifetime", "distinct_prefixes")


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_optional_plan(parser)
    parser.add_argument("--scenario", metavar="NAME", help="list this scenario alone")
    for which in Input:
        unit = Unit.of(which)
        example = "71%% or 0.71" if unit is Unit.PERCENT else unit.value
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


def _with_inputs(plan: Plan, name: str, arguments: argparse.Namespace) -> Plan:
    if arguments.model is not None:
        plan = _with_model(plan, name, arguments)
    elif arguments.figure:
        raise InputError("--figure goes with --model")
    if arguments.distinct_prefixes is not None:
        if arguments.hit_rate is not None:
            raise InputError("give --hit-rate or --distinct-prefixes, not both")
        workload = plan.resolved(name).workload
        count = _number("distinct_prefixes", arguments.distinct_prefixes, Unit.COUNT)
        spread = workload.but(traffic=workload.traffic.but(distinct_prefixes=count))
        plan = editing.replace_workload(plan, workload.name, spread)
    resolved = plan.resolved(name)
    if arguments.lifetime is not None:
        resolved = resolved.with_lifetime(arguments.lifetime.strip().lower())
    if arguments.writes is not None:
        resolved = resolved.with_writes(arguments.writes)
    if arguments.distinct_prefixes is not None:
        resolved = resolved.edited(hit_rate="traffic")
    for which in Input:
        if (text := getattr(arguments, which.value)) is not None:
            resolved = resolved.moved(which, _number(which.value, text, Unit.of(which)))
    return editing.with_case(plan, resolved)


def _with_model(plan: Plan, name: str, arguments: argparse.Namespace) -> Plan:
    from cacheworth.catalogue import find

    listing = find(arguments.model)
    if listing is None:
        raise InputError(f"no model is named “{arguments.model}”; `cacheworth rates` searches")
    figures = {}
    for pair in arguments.figure:
        key, _, text = pair.partition("=")
        figures[key] = _number("figure", text, Unit.NUMBER)
    if lacking := [one for one in listing.missing(arguments.lifetime) if one.key not in figures]:
        asks = "; ".join(f"--figure {one.key}=N ({one.label})" for one in lacking)
        raise InputError(f"{listing.name} is not fully priced. Give {asks}")
    contract = listing.contract(arguments.lifetime, figures, plan.rate_from_usd())
    return editing.adopt_contract(plan, name, contract)


def _as_json(result: Evaluation) -> dict[str, object]:
    cost, resolved = result.cost, result.resolved
    return {
        "name": resolved.name,
        **{which.value: resolved.value(which) for which in SLIDERS},
        "token_hit_rate": cost.token_hit_rate,
        "break_even_hit_rate": cost.break_even_hit_rate if resolved.ceiling_known else None,
        "ceiling": cost.ceiling if resolved.ceiling_known else None,
        "saving": cost.saving,
        "input_saving": cost.input_saving,
        "effective_input_price": cost.effective_input_price,
        "bill_per_day": cost.bill.total,
        "bill_per_day_without_cache": cost.uncached.total,
        "change_from_reference": result.change_from_reference,
        "workload": resolved.workload.name,
        "contract": resolved.contract.name,
        "lifetime": resolved.contract.lifetime_in_use.name,
        "writes": resolved.writes if resolved.caching else "nothing",
        "origins": {which.value: resolved.origin(which).value for which in SLIDERS},
        "notices": notices(cost, Formats().opening(result.plan)),
    }


def run(arguments: argparse.Namespace) -> int:
    plan = open_plan(arguments.plan)
    names = [one.name for one in plan.scenarios]
    asked = ("scenario", *_OTHER_INPUTS, *(which.value for which in Input))
    if any(getattr(arguments, option) is not None for option in asked):
        name = scenario_named(plan, arguments.scenario)
        plan, names = _with_inputs(plan, name, arguments), [name]
    results = [Evaluation.of(plan, name) for name in names]
    if arguments.json:
        print_json({"currency": plan.currency, "scenarios": [_as_json(one) for one in results]})
    else:
        print("\n\n\n".join(summary(one, Formats().opening(plan)) for one in results))
    return 0
