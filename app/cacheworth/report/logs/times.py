"""Times from a log, always in UTC, since that is when prices and exports change day."""

import datetime

from cacheworth.logs.ledger.figures import DAY, HOUR
from cacheworth.report.formats import Formats

# Qt sets the process's locale, which would translate `%b` in an English sentence.
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


def _moment(seconds: float) -> datetime.datetime:
    return datetime.datetime.fromtimestamp(0, datetime.UTC) + datetime.timedelta(seconds=seconds)


def iso(seconds: float) -> str:
    return _moment(seconds).isoformat(timespec="seconds")


def day(seconds: float, *, year: bool = False) -> str:
    moment = _moment(seconds)
    return f"{moment.day} {_MONTHS[moment.month - 1]}" + (f" {moment.year}" if year else "")


def clock(seconds: float) -> str:
    return f"{_moment(seconds):%H:%M}"


def when(seconds: float) -> str:
    return f"{day(seconds)} {clock(seconds)}" if seconds % DAY else day(seconds)


def between(start: float, end: float) -> str:
    if start // DAY == end // DAY:
        return f"{day(start)} {clock(start)}–{clock(end)}"
    return f"{when(start)} to {when(end)}"


def dates(span: tuple[float, float] | None) -> str:
    if span is None:
        return "No times"
    first, last = span[0], max(span[1] - 1, span[0])
    if first // DAY == last // DAY:
        return day(first, year=True)
    other_year = _moment(first).year != _moment(last).year
    return f"{day(first, year=other_year)} to {day(last, year=True)}"


def length(seconds: float, formats: Formats) -> str:
    size, unit = next(
        ((size, unit) for size, unit in ((DAY, "day"), (HOUR, "hour")) if seconds >= 1.5 * size),
        (60, "minute"),
    )
    return formats.plural(max(round(seconds / size), 1), unit)
