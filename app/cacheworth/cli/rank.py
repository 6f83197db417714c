"""`cacheworth rank` prices one workload on every listed model."""

import argparse

from cacheworth.catalogue.ranking import RankedModel, rank_models
from cacheworth.cli.shared import (
    add_focus,
    add_json,
    add_optional_plan,
    focus_named,
    open_plan,
    print_json,
)
from cacheworth.errors import InputError
from cacheworth.model.period import Period
from cacheworth.report.formats import Formats
from cacheworth.report.ranking import RANKING_NOTES, now_words, ranking_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_optional_plan(parser)
    add_focus(parser)
    parser.add_argument("--provider", metavar="NAME", help="list only this provider's models")
    parser.add_argument("--search", default="", metavar="WORDS", help="words of a model's name")
    parser.add_argument("--most", type=int, metavar="N", help="models to list (20, or all as JSON)")
    add_json(parser)


def _as_json(row: RankedModel) -> dict[str, object]:
    days = Period.MONTH.days
    return {
        "model": row.model,
        "provider": row.provider,
        "lifetime": row.lifetime,
        "writes": row.writes,
        "bill_per_month": row.bill * days,
        "bill_per_month_without_cache": row.uncached * days,
        "hit_rate": row.hit_rate,
        "hit_rate_origin": row.hit_rate_origin.value,
        "token_factor": row.token_factor,
        "tokens_change_per_month": row.tokens_change * days,
        "price_change_per_month": row.price_change * days,
        "caching_change_per_month": row.caching_change * days,
    }


def run(arguments: argparse.Namespace) -> int:
    if arguments.most is not None and arguments.most < 1:
        raise InputError("--most must be at least 1")
    plan = open_plan(arguments.plan)
    focus = focus_named(plan, arguments.scenario, arguments.workload)
    ranking = rank_models(plan, focus).matching(arguments.search, arguments.provider)
    if not ranking.models and not ranking.set_apart:
        raise InputError("no listed model matches")
    if arguments.json:
        print_json(
            {
                "currency": plan.currency,
                "workload": focus.workload,
                "bill_per_month": ranking.bill_now * Period.MONTH.days,
                "models": list(map(_as_json, ranking.models[: arguments.most])),
                "set_apart": [{"model": m.model, "lacking": m.lacking} for m in ranking.set_apart],
            }
        )
        return 0
    formats, shown = Formats().opening(plan), ranking.models[: arguments.most or 20]
    more = len(ranking.models) - len(shown)
    print(f"{focus.scenario or plan.today}, {focus.workload}. {now_words(ranking, formats)}\n")
    print(ranking_table(shown, formats).as_text(), end="\n\n")
    print(*[f"{more:,} more are priced; use --most, --provider or --search."] * bool(more))
    print(*RANKING_NOTES, sep="\n")
    if ranking.set_apart:
        print(f"Set apart because a figure is missing: {len(ranking.set_apart):,}.")
    return 0
