"""Puts a ranking of models into tables, and says what it does not compare."""

from cacheworth.catalogue.ranking import RankedModel, Ranking, UnpricedModel
from cacheworth.engine.hit_rates import Origin
from cacheworth.report.formats import Formats
from cacheworth.report.text import Span, Table, Tone, Words

_MODE_WORDS = {"prefix": "breakpoints", "prompt": "automatic", "nothing": "off"}
_ESTIMATED = (Origin.TRAFFIC, Origin.CONVERTED, Origin.UNKNOWN)
_PLAIN_LIFETIMES = ("default", "implicit", "automatic")


def _signed(change_per_day: float, formats: Formats) -> Span:
    amount = formats.for_period(abs(change_per_day))
    if amount == formats.for_period(0):
        return Span("none", Tone.MUTED, value=0)
    sign = "+" if change_per_day > 0 else "−"
    return Span(sign + amount, Tone.of_saving(-change_per_day), value=change_per_day)


def _rate_is_assumed(row: RankedModel) -> bool:
    return row.writes != "nothing" and not row.lifetime_known


def _cache_words(row: RankedModel) -> str:
    named = row.writes != "nothing" and row.lifetime not in _PLAIN_LIFETIMES
    return f"{row.lifetime}, " * named + _MODE_WORDS[row.writes]


def _hit_rate_words(row: RankedModel, formats: Formats) -> Words:
    if row.writes == "nothing":
        return ""
    if _rate_is_assumed(row):
        return Span("assumed", Tone.CAUTION, value=row.hit_rate)
    return formats.percent(row.hit_rate)


def ranking_table(models: list[RankedModel], formats: Formats) -> Table:
    """The bill is what the prices alone come to, plus what caching changes."""
    rows: list[list[Words]] = []
    for row in models:
        from_traffic = row.writes != "nothing" and row.hit_rate_origin in _ESTIMATED
        estimated = bool(from_traffic or _rate_is_assumed(row) or row.tokens_change)
        rows.append(
            [
                row.name,
                row.provider,
                _cache_words(row),
                _hit_rate_words(row, formats),
                Span(formats.for_period(row.uncached), value=row.uncached),
                _signed(row.bill - row.uncached, formats),
                Span("≈ " * estimated + formats.for_period(row.bill), value=row.bill),
            ]
        )
    figures = ["Hit rate", "Price alone", "Caching", f"Bill a {formats.period.word}"]
    return Table(["Model", "Provider", "Cache", *figures], rows, text_columns=3)


def set_apart_table(models: list[UnpricedModel]) -> Table:
    def lacking(row: UnpricedModel) -> str:
        """A figure's label ends in its unit, which this table has no use for."""
        return "; ".join(label.partition(",")[0] for label in row.lacking)

    rows: list[list[Words]] = [[row.name, row.provider, lacking(row)] for row in models]
    return Table(["Model", "Provider", "What it lacks"], rows, text_columns=3)


def now_words(ranking: Ranking, formats: Formats) -> str:
    """Gives the present bill, split as the table's are."""
    caching = _signed(ranking.bill_now - ranking.uncached_now, formats).text
    return (
        f"Now: {formats.a_period(ranking.bill_now)} "
        f"(price alone {formats.for_period(ranking.uncached_now)}, caching {caching})."
    )


def row_words(row: RankedModel, formats: Formats) -> str:
    """Says why a model's bill differs from the present one, and what its hit rate rests on."""
    changes = {"tokens": row.tokens_change, "price": row.price_change}
    changes |= {"caching": row.caching_change}
    causes = [
        f"{_signed(change, formats).text} from {cause}"
        for cause, change in changes.items()
        if _signed(change, formats).value
    ]
    sentences = [f"Against now: {', '.join(causes) or 'no change'}."]
    if row.writes != "nothing":
        rate = formats.percent(row.hit_rate)
        assumed = f"Its lifetime is not published, so the {rate} hit rate is assumed."
        sentences.append(assumed if _rate_is_assumed(row) else f"It hits {rate} of the prefix.")
    if row.tokens_change:
        sentences.append(f"It counts about {formats.multiplier(row.token_factor)} the tokens.")
    return " ".join(sentences)


RANKING_NOTES = (
    "Quality is not compared. These are list prices, and ≈ marks an estimate.",
    "Token counts change only where a maker has published a figure for its tokenizer.",
)
PRICED_MEANS = (
    "Each model has its best lifetime and mode. Check that the one you choose is on sale."
)
SET_APART_MEANS = "A missing figure is never taken as zero. You can type it in on the Models tab."
