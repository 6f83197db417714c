"""Puts what a back-test of the watches found into words."""

from collections.abc import Sequence

from cacheworth.logs.ledger.alerts import Backtest, Backtests, Limits, Silence, Watch, Watched
from cacheworth.report.formats import Formats
from cacheworth.report.logs import times
from cacheworth.report.logs.watch_rules import watch_rules
from cacheworth.report.text import Span, Table, Tone, Words, plain, quoted

_SILENCES = {
    Silence.NO_RECORDS: "it is not in this log",
    Silence.NO_TIMES: "the log has no times",
    Silence.COARSE_ROWS: "each row covers too long a time",
    Silence.NO_COUNTERS: "no record has the counters",
    Silence.TOO_QUIET: "too few requests",
    Silence.TOO_SHORT: "too few busy hours",
    Silence.LOW_MEDIAN: "the median is too low",
    Silence.NO_LIMIT: "it has no limit",
    Silence.NO_PREFIX: "the log hides the prefix",
}
_MOST_RUNS_LISTED = 10


def shown_limit(limits: Limits, field: str) -> float | None:
    """Gives the value for a field of `Thresholds`. A price has three digits, as in its rule."""
    value: float | None = getattr(limits if field in Watch else limits.typed, field)
    return float(f"{value:.3g}") if value and field == Watch.EFFECTIVE_PRICE else value


def silence(test: Backtest) -> str | None:
    return f"Cannot fire: {_SILENCES[test.silence]}" if test.silence else None


def status(test: Backtest, formats: Formats) -> Span:
    if test.silence:
        return Span(silence(test) or "", Tone.MUTED)
    unit = "hour" if test.watch.pages else "week"
    if not test.fired:
        return Span(f"Quiet in {formats.plural(len(test.readings), unit)}", Tone.GOOD)
    if not test.watch.pages:
        return Span(f"Low from {times.day(test.fired[-1][0])}", Tone.CAUTION)
    if len(test.fired) == 1:
        return Span(f"Fired {times.between(*test.fired[0])}", Tone.BAD)
    return Span(f"Fired {len(test.fired)} times from {times.when(test.fired[0][0])}", Tone.BAD)


def workload_table(watched: Sequence[Limits], found: Backtests | None) -> Table:
    def verdict(tests: list[Backtest]) -> Span:
        paging = [test for test in tests if test.watch.pages]
        if starts := [test.fired[0][0] for test in paging if test.fired]:
            return Span(times.when(min(starts)), Tone.BAD, value=min(starts))
        if any(not test.silence for test in paging):
            return Span("never", Tone.GOOD)
        return Span("not judged" if tests else "", Tone.MUTED)

    names = [limits.workload.name for limits in watched]
    rows: list[list[Words]] = [[name, verdict(found.of(name) if found else [])] for name in names]
    return Table(["Workload", "First fired" if found else ""], rows)


def headline(found: Backtests | None, watched: Watched) -> Words:
    if found is None:
        return f"Four alerts to set for each workload of “{watched.name}”."
    if fired := found.paged:
        names = list(dict.fromkeys(test.workload for test in fired))
        if len(found.tests) > len(Watch):
            return [Span("Alerts would have fired for "), Span(quoted(names), Tone.BAD), Span(".")]
        last = max(run for test in fired for run in test.fired)
        return [
            Span(f"{len(fired)} of the alerts", Tone.BAD),
            Span(f" would have fired, last on {times.between(*last)}."),
        ]
    if found.mixed:
        return "This log has several workloads, and the plan has limits for one."
    if all(test.silence for test in found.tests if test.watch.pages):
        return "No alert can fire on this log."
    if found.unmatched_records:
        return "No alert would have fired, but the plan does not watch all of this log."
    return [Span("No alert", Tone.GOOD), Span(" would have fired on this log.")]


def detail(found: Backtests | None, watched: Watched, formats: Formats) -> str:
    if found is None:
        return "Their limits follow the plan. Give a log to see when they would have fired."
    if found.mixed:
        return (
            f"Every record is judged as “{watched.focus.workload}”. Filter the log, or make a "
            "plan from it to give each workload its own limits."
        )
    said = f"The limits are those of “{watched.name}”, widened by what chance allows in each hour."
    if found.unmatched_records:
        records = formats.plural(found.unmatched_records, "record")
        return f"{said} The plan has no workload for {records}."
    if any(test.from_billed for test in found.tests):
        said += " Prices are as billed."
    return said


def as_text(found: Backtests | None, watched: Watched, formats: Formats) -> str:
    paragraphs = [f"{plain(headline(found, watched))}\n{detail(found, watched, formats)}"]
    for limits in watched.limits():
        tests, lines = found.of(limits.workload.name) if found else [], [limits.workload.name]
        for place, (title, rule) in enumerate(watch_rules(limits, formats)):
            lines.append(f"  {title}: {rule}")
            if tests:
                runs = tests[place].fired[-_MOST_RUNS_LISTED:]
                lines.append(f"    {status(tests[place], formats).text}")
                lines += [f"      {times.between(*run)}" for run in runs if len(runs) > 1]
        if tests and tests[0].quiet_windows:
            hours = formats.plural(tests[0].quiet_windows, "hour")
            least = formats.plural(limits.typed.least_requests, "request")
            lines.append(f"  Not judged: {hours} with under {least}.")
        paragraphs.append("\n".join(lines))
    return "\n\n".join(paragraphs) + ("\n\nTimes are UTC." if found else "")
