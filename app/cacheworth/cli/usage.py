"""`cacheworth usage`: what logs cost, with and without the cache."""

import argparse
import math
from pathlib import Path

from cacheworth.cli.log_arguments import (
    add_pricing,
    add_reading,
    open_log,
    pricing_of,
    typed_number,
)
from cacheworth.cli.shared import add_json, print_json
from cacheworth.errors import InputError
from cacheworth.logs.ledger.figures import Replay, Summary, Totals
from cacheworth.logs.ledger.measured import Measurement, new_plan
from cacheworth.report.formats import Formats
from cacheworth.report.logs import bill, replay, scenario, times
from cacheworth.report.typed import Unit
from cacheworth.storage.plans import save_plan


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="log files or folders")
    add_pricing(parser)
    parser.add_argument("--invoice", metavar="AMOUNT", help="set the bill against this")
    parser.add_argument("--replay", action="store_true", help="price it under each lifetime")
    parser.add_argument("--save", type=Path, metavar="FILE", help="write a plan from the log")
    parser.add_argument("--overwrite", action="store_true", help="let --save replace a file")
    add_json(parser)
    add_reading(parser)


def _totals_json(totals: Totals) -> dict[str, object]:
    between = totals.saved_between
    # Beside unsplit input, the counts still add up to all input, so they stay numbers.
    unknown = (
        totals.unknown_buckets & {"output"} if totals.tokens.unsplit else totals.unknown_buckets
    )
    return {
        "requests": totals.requests,
        "tokens": totals.tokens._asdict() | dict.fromkeys(unknown),
        "token_hit_rate": totals.token_hit_rate,
        "request_hit_rate": totals.request_hit_rate,
        "cost": totals.cost,
        "cost_without_cache": totals.cost_without_cache,
        "saving": None if between else totals.saving,
        "saved_between": between and [one if math.isfinite(one) else None for one in between],
        "records": totals.records,
        "priced_records": totals.priced,
    }


def _summary_json(summary: Summary, formats: Formats, invoice: float | None) -> dict[str, object]:
    cost, span = summary.totals.cost, summary.span
    return {
        **_totals_json(summary.totals),
        "currency": summary.pricing.currency,
        "duplicates": summary.duplicates,
        "incomplete": summary.incomplete,
        "rejected": summary.rejected,
        "problems": [one._asdict() for one in summary.problems],
        "unpriced_models": list(summary.unpriced_models),
        "billed": summary.billed and summary.billed._asdict(),
        "billed_in_all": summary.billed_in_all,
        "invoice_difference": None if invoice is None or cost is None else invoice - cost,
        "start": span and times.iso(span[0]),
        "end": span and times.iso(span[1]),
        "routes": [{"title": title, "rule": rule} for title, rule in summary.routes],
        "models": {name: _totals_json(one) for name, one in summary.models.items()},
        "notices": bill.cautions(summary, formats),
    }


def _scenario_json(measurement: Measurement, formats: Formats) -> dict[str, object]:
    return {
        "prefix_share": measurement.prefix_share,
        "hit_rate": measurement.hit_rate,
        "writes": measurement.writes,
        "prefix_known": measurement.prefix_known,
        "gap_to_log": measurement.gap(),
        "assumptions": scenario.assumptions(measurement, formats),
        "workloads": [
            {
                "name": one.workload.name,
                "lifetime": one.lifetime,
                "requests_per_day": one.workload.requests_per_day,
                "prefix_share": one.prefix_tokens / one.input_tokens,
                "hit_rate": one.workload.hit_rate,
                "writes": one.workload.writes,
                "bill_per_day": one.bill_per_day(),
            }
            for one in measurement.parts
        ],
    }


def _replay_json(replayed: Replay, formats: Formats) -> dict[str, object]:
    return {
        "lifetimes": {name: one._asdict() for name, one in replayed.lifetimes.items()},
        "cheapest": replayed.cheapest or "no cache",
        "replay_notices": replay.notes(replayed, formats),
    }


def run(arguments: argparse.Namespace) -> int:
    pricing, target = pricing_of(arguments), arguments.save
    formats = Formats(currency=pricing.currency)
    if target and target.exists() and not arguments.overwrite:
        raise InputError(f"{target} already exists. Choose another name, or add --overwrite")
    invoice = typed_number("--invoice", arguments.invoice, Unit.MONEY, formats)
    desk = open_log(arguments.paths, arguments)
    summary = desk.summary(pricing)
    found = _summary_json(summary, formats, invoice)
    said = [bill.as_text(summary, formats, invoice)]
    try:
        measurement = desk.measurement(pricing)
    except InputError as refusal:
        if target:
            raise
        found["scenario"] = dict.fromkeys(("prefix_share", "hit_rate", "writes"))
        said.append(f"{refusal}, so it gives no scenario.")
    else:
        found["scenario"] = _scenario_json(measurement, formats)
        said.append(scenario.as_text(measurement, formats))
        if target:
            save_plan(new_plan(measurement, desk.name), target)
            said.append(f"Saved the plan as {target}.")
    if arguments.replay:
        try:
            replayed = desk.replay(pricing)
        except InputError as refusal:
            found |= {"lifetimes": None, "cheapest": None, "replay_notices": [f"{refusal}."]}
            said.append(f"{refusal}.")
        else:
            found |= _replay_json(replayed, formats)
            said.append(replay.as_text(replayed, formats))
    if arguments.json:
        print_json(found)
    else:
        print("\n\n".join(said))
    return 0
