"""Puts a ranking of models into a table, and says what it does not compare."""

from cacheworth.catalogue.ranking import RankedModel, Ranking
from cacheworth.engine.hit_rates import Origin
from cacheworth.report.formats import Formats
from cacheworth.report.text import Span, Table, Tone, Words

_MODE_WORDS = {"prefix": "breakpoints", "prompt": "automatic", "nothing": "off"}
_ESTIMATED = (Origin.TRAFFIC, Origin.CONVERTED, Origin.UNKNOWN)


def _signed(change_per_day: float, formats: Formats) -> Span:
    amount = formats.for_period(abs(change_per_day))
    if amount == formats.for_period(0):
        return Span("none", Tone.MUTED, value=0)
    sign = "+" if change_per_day > 0 else "−"
    return Span(sign + amount, Tone.of_saving(-change_per_day), value=change_per_day)


def ranking_table(models: list[RankedModel], formats: Formats) -> Table:
    recounted = any(row.tokens_change for row in models)
    rows: list[list[Words]] = []
    for row in models:
        caching = row.writes != "nothing"
        # A lifetime of unknown length is assumed to hit as often as the present one.
        kept = row.contract.lifetime_named(row.lifetime).minutes is None
        estimated = (caching and (kept or row.hit_rate_origin in _ESTIMATED)) or row.tokens_change
        words = ", ".join(dict.fromkeys((row.lifetime, _MODE_WORDS[row.writes])))
        rows.append(
            [
                row.name,
                row.provider,
                words if caching else "off",
                Span("≈ " * bool(estimated) + formats.for_period(row.bill), value=row.bill),
                *[_signed(row.tokens_change, formats)] * recounted,
                _signed(row.price_change, formats),
                _signed(row.caching_change, formats),
            ]
        )
    changes = [*["From tokens"] * recounted, "From price", "From caching"]
    header = ["Model", "Provider", "Cache", f"Bill a {formats.period.word}", *changes]
    return Table(header, rows, text_columns=3)


def ranking_notes(ranking: Ranking) -> list[str]:
    notes = [
        "Quality is not compared. These are list prices, and ≈ marks an estimate.",
        "Token counts change only where a maker has published a figure for its tokenizer.",
    ]
    if ranking.set_apart:
        notes.append(f"Set apart because a figure is missing: {len(ranking.set_apart):,}.")
    return notes
