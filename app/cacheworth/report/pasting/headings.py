"""Works out what a column holds from its heading, however its author worded it."""

import re
from enum import StrEnum
from typing import NamedTuple

from cacheworth.model.period import Period


class Meaning(StrEnum):
    """Each value is the name that messages use for such a column."""

    NAME = "name"
    MODEL = "model"
    REQUESTS = "requests"
    BILL = "bill"
    INPUT = "input tokens"
    PREFIX = "prefix tokens"
    PREFIX_SHARE = "prefix share"
    REST = "other input tokens"
    READ = "cached tokens"
    OUTPUT = "output tokens"
    HIT_RATE = "hit rate"
    CACHING = "caching"
    INPUT_PRICE = "input price"
    OUTPUT_PRICE = "output price"


_PRICE = r"(?=.*(\bprice|\brate\b|[$€£]|\b(usd|eur|gbp)\b|\bmtok|\bper (1 ?m|million)\b))"
_SHARE = r"(?=.*(%|\bshare|\bpercent))"
_PREFIX = r"\b(prefix|system|shared|static|stable|fixed|cacheable|instructions?)\b"
_MONEY = r"\b(bill|cost|spend|invoice)"
# The first pattern that matches wins. None marks a column that could be mistaken for another.
_PATTERNS: tuple[tuple[Meaning | None, str], ...] = (
    (None, r"\btoken hit|\bsaving|\bgrowth|\b(cache )?writes?\b|\b(notes?|comments?|owner)\b"),
    (Meaning.HIT_RATE, r"\bhits?\b|\bhitrate"),
    (None, rf"{_MONEY}.*\b(per|a|each) (1 ?k |1000 )?(request|call|query|token)"),
    (None, rf"(?=.*{_MONEY}).*\b(input|prompt|output|completion)\b(?!.*(\b1 ?m\b|million|mtok))"),
    (None, _PRICE + r".*\b(cached?|read)\b"),
    (Meaning.INPUT_PRICE, _PRICE + r".*\b(input|prompt)\b"),
    (Meaning.OUTPUT_PRICE, _PRICE + r".*\b(output|completion)\b"),
    (Meaning.BILL, _MONEY + r"(?!.*\bcent(re|er))"),
    (Meaning.PREFIX_SHARE, _SHARE + ".*" + _PREFIX),
    (None, _SHARE),
    (Meaning.PREFIX, _PREFIX),
    (
        Meaning.REST,
        r"\b(variable|dynamic|rest|other|uncached|non cached|unique|user) ?(input|tok|prompt|$)",
    ),
    (Meaning.READ, r"\bcached?( \w+)? tok|\bcached input|\bcache reads?\b"),
    (Meaning.OUTPUT, r"\b(output|completion|response|answer)s?\b|\btokens out\b|\bout tok"),
    (Meaning.INPUT, r"\b(input|prompt|context)s?\b|\btokens in\b|\bin tok"),
    (None, r"\btokens?\b"),
    (Meaning.REQUESTS, r"\b(requests?|reqs?|calls?|quer(y|ies)|volume|messages|rpd)\b"),
    (Meaning.CACHING, r"\bcach(e|ed|ing)\b"),
    (Meaning.MODEL, r"\b(model|contract|llm)\b"),
    (Meaning.NAME, r"\b(name|workload|feature|product|use case|service|app|application)s?\b"),
)
_PERIOD_DAYS = {
    r"\b(minute|min)\b": 1 / 1440,
    r"\b(hour|hourly|hr)\b": 1 / 24,
    r"\b(day|daily|rpd)\b": Period.DAY.days,
    r"\b(week|weekly|wk)\b": 7,
    r"\b(month|monthly|mo|mth)\b": Period.MONTH.days,
    r"\b(quarter|quarterly)\b": 3 * Period.MONTH.days,
    r"\b(year|yearly|annual|annually|yr)\b": Period.YEAR.days,
}
_SCALES = {
    r"\b(1?k|thousands?|000s?)\b": 1e3,
    r"\b(1?m|mm|millions?|mtok)\b": 1e6,
    r"\b(bn?|billions?)\b": 1e9,
}


class Heading(NamedTuple):
    """A heading can also give its figures a period, as in "a month", and a scale, as in "(k)"."""

    text: str
    meaning: Meaning | None
    days: float | None
    scale: float | None


def read_heading(text: str) -> Heading:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text[:200]).casefold().replace("/", " per ")
    words = " ".join(re.findall(r"[^\W_]+|[%$€£]", spaced))

    def first[Found](table: list[tuple[str, Found]]) -> Found | None:
        return next((found for pattern, found in table if re.search(pattern, words)), None)

    return Heading(
        " ".join(text.split())[:60],
        first([(pattern, meaning) for meaning, pattern in _PATTERNS]),
        first(list(_PERIOD_DAYS.items())),
        first(list(_SCALES.items())),
    )
