"""`cacheworth calc`: a plan's scenarios, or one with some inputs changed."""

import argparse

from cacheworth.cli.shared import add_json, add_optional_plan, open_plan, print_json, scenario_named
from cacheworth.errors import InputError
from cacheworth.model import editing
from cacheworth.model.plan import Plan
from cacheworth.model.result import Result
from cacheworth.model.scenario import SLIDERS, Input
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
        workload = plan.case(name).workload
        count = _number("distinct_prefixes", arguments.distinct_prefixes, Unit.COUNT)
        spread = workload.but(traffic=workload.traffic.but(distinct_prefixes=count))
        plan = editing.replace_workload(plan, workload.name, spread)
    case = plan.case(name)
    if arguments.lifetime is not None:
        case = case.with_lifetime(arguments.lifetime.strip().lower())
    if arguments.writes is not None:
        case = case.with_writes(arguments.writes)
    if arguments.distinct_prefixes is not None:
        case = case.edited(hit_rate="traffic")
    for which in Input:
        if (text := getattr(arguments, which.value)) is not None:
            case = case.moved(which, _number(which.value, text, Unit.of(which)))
    return editing.with_case(plan, case)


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


def _as_json(result: Result) -> dict[str, object]:
    outcome, case = result.outcome, result.case
    return {
        "name": case.name,
        **{which.value: case.value(which) for which in SLIDERS},
        "token_hit_rate": outcome.token_hit_rate,
        "break_even_hit_rate": outcome.break_even_hit_rate if case.ceiling_known else None,
        "ceiling": outcome.ceiling if case.ceiling_known else None,
        "saving": outcome.saving,
        "input_saving": outcome.input_saving,
        "effective_input_price": outcome.effective_input_price,
        "bill_per_day": outcome.bill.total,
        "bill_per_day_without_cache": outcome.uncached.total,
        "change_from_reference": result.change_from_reference,
        "workload": case.workload.name,
        "contract": case.contract.name,
        "lifetime": case.contract.lifetime_in_use.name,
        "writes": case.writes if case.caching else "nothing",
        "origins": {which.value: case.origin(which).value for which in SLIDERS},
        "notices": notices(outcome, Formats().opening(result.plan)),
    }


def run(arguments: argparse.Namespace) -> int:
    plan = open_plan(arguments.plan)
    names = [one.name for one in plan.scenarios]
    asked = ("scenario", *_OTHER_INPUTS, *(which.value for which in Input))
    if any(getattr(arguments, option) is not None for option in asked):
        name = scenario_named(plan, arguments.scenario)
        plan, names = _with_inputs(plan, name, arguments), [name]
    results = [Result.of(plan, name) for name in names]
    if arguments.json:
        print_json({"currency": plan.currency, "scenarios": [_as_json(one) for one in results]})
    else:
        print("\n\n\n".join(summary(one, Formats().opening(plan)) for one in results))
    return 0
