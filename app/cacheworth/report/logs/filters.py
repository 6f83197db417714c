"""Reads and writes a log's filters as people type them."""

import datetime
from collections.abc import Mapping

from cacheworth.errors import InputError
from cacheworth.logs.ledger.figures import DAY
from cacheworth.logs.ledger.selection import Selection
from cacheworth.report.logs import times
from cacheworth.report.text import shortened

_DATE_LENGTH = len("2026-12-07")


def read_dates(typed: Mapping[str, str | None]) -> tuple[float | None, float | None]:
    """Reads a start and an end, each under the name of its field. An end date is included."""
    (start_name, start), (end_name, end) = typed.items()
    since, until = _moment(start_name, start, 0), _moment(end_name, end, DAY)
    if since is not None and until is not None and since >= until:
        raise InputError(f"{start_name} must come before {end_name}")
    return since, until


def _moment(name: str, text: str | None, seconds_into_day: int) -> float | None:
    """A date alone stands for `seconds_into_day` after its midnight. The zone is UTC by default."""
    if not (text := (text or "").strip()):
        return None
    try:
        moment = datetime.datetime.fromisoformat(text)
    except ValueError:
        raise InputError(f"{name} takes a date such as 2026-12-07 or 2026-12-07T09:30") from None
    seconds = moment.replace(tzinfo=moment.tzinfo or datetime.UTC).timestamp()
    return seconds + seconds_into_day * (len(text) <= _DATE_LENGTH)


def typed_dates(selection: Selection) -> tuple[str, str]:
    """Writes the dates so that `read_dates` gives them back."""

    def typed(moment: float | None, seconds_into_day: int) -> str:
        if moment is None:
            return ""
        if moment % DAY:
            return times.iso(moment).removesuffix("+00:00")
        return times.iso(moment - seconds_into_day)[:_DATE_LENGTH]

    return typed(selection.since, 0), typed(selection.until, DAY)


def in_words(selection: Selection) -> str:
    """Gives an empty text where nothing is filtered."""
    said = [f"{label} {shortened(value)}" for label, value in selection.where]
    if selection.since is not None:
        said.append(f"from {times.when(selection.since)}")
    if (until := selection.until) is not None:
        said.append(f"until {times.when(until if until % DAY else until - DAY)}")
    return f"Only {', '.join(said)}" if said else ""
