"""`cacheworth rates`: list prices and caching terms, or what refreshing a plan's would change."""

import argparse

from cacheworth.catalogue import Listing, search
from cacheworth.cli.shared import PLAN_HELP, add_json, open_plan, print_json
from cacheworth.errors import InputError
from cacheworth.report.formats import Formats
from cacheworth.report.inputs import source_lines
from cacheworth.report.rates import refresh_rates, terms
from cacheworth.report.text import Table
from cacheworth.storage.plans import locate, save_plan
from cacheworth.storage.toml_file import read_bytes


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("query", nargs="*", metavar="QUERY", help="words of a model's name")
    parser.add_argument("--most", type=int, default=10, metavar="N", help="models to list (10)")
    parser.add_argument("--refresh", metavar="PLAN", help=f"show what has changed for {PLAN_HELP}")
    parser.add_argument("--apply", action="store_true", help="with --refresh, save the plan")
    add_json(parser)


def _as_json(listing: Listing) -> dict[str, object]:
    return {
        "id": listing.key,
        "model": listing.model,
        "provider": listing.provider,
        "currency": "USD",
        "input_price": listing.input_price,
        "read_price": listing.read_price,
        "output_price": listing.output_price,
        "lifetimes": [lifetime._asdict() for lifetime in listing.lifetimes],
        "minimum_prefix_tokens": listing.minimum_prefix_tokens,
        "default_writes": listing.default_writes,
        "write_modes": listing.behaviour.write_modes,
        "finds_longest_prefix": listing.behaviour.finds_longest_prefix,
        "web_search_price_per_thousand": listing.web_search_price_per_thousand,
        "batch": listing.batch.model_dump() if listing.batch else None,
        "long_context": [tier.model_dump() for tier in listing.long_context],
        "missing": [figure.key for figure in listing.missing()],
        "caveats": listing.caveats,
        "sources": [
            {"covers": source.covers, "source": source.origin, "date": source.as_of}
            for source in listing.sources
        ],
    }


def _as_text(listing: Listing) -> str:
    table = Table([], [list(pair) for pair in terms(listing, Formats()).items()], text_columns=2)
    lines = [*table.as_text().splitlines(), *listing.caveats, *source_lines(listing.sources)]
    return "\n  ".join([f"{listing.key} ({listing.provider})", *lines])


def _refresh(arguments: argparse.Namespace) -> int:
    plan = open_plan(arguments.refresh)
    fresh, changes = refresh_rates(plan, Formats().for_plan(plan))
    if arguments.apply and fresh != plan:
        path = locate(arguments.refresh)
        save_plan(fresh, path, read_bytes(path))
    if arguments.json:
        keys = ("contract", "term", "before", "after")
        print_json({"changes": [dict(zip(keys, row, strict=True)) for row in changes.rows]})
    else:
        print(changes.as_text() if changes.rows else "No listed rate in the plan has changed.")
    return 0


def run(arguments: argparse.Namespace) -> int:
    if arguments.refresh:
        return _refresh(arguments)
    if arguments.most < 1:
        raise InputError("--most must be at least 1")
    query = " ".join(arguments.query)
    found = search(query, None)
    if not found:
        raise InputError(f"no model matches “{query}”")
    shown = found[: arguments.most]
    if arguments.json:
        print_json({"matches": len(found), "models": list(map(_as_json, shown))})
    else:
        more = [f"{len(found) - len(shown)} more match; add a word or --most."] * (found != shown)
        print("\n\n".join([*map(_as_text, shown), *more]))
    return 0
