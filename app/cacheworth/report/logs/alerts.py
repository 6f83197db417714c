"""What a back-test of the four watches found, in words."""

from collections.abc import Sequence

from cacheworth.engine.evaluation import Evaluation
from cacheworth.logs.ledger.watches import Backtest, Limits, Silence, Watch
from cacheworth.report.formats import Formats
from cacheworth.report.logs import times
from cacheworth.report.logs.watch_rules import watch_rules
from cacheworth.report.text import Span, Tone, Words, plain

_SILENCES = {
    Silence.NO_TIMES: "the log has no times",
    Silence.COARSE_ROWS: "each row covers too long a time",
    Silence.NO_COUNTERS: "no record has the counters",
    Silence.TOO_QUIET: "too few requests",
    Silence.TOO_SHORT: "too few busy hours",
    Silence.LOW_MEDIAN: "the median is too low",
    Silence.NO_LIMIT: "it has no limit",
    Silence.NO_PREFIX: "the log hides the prefix",
}


def shown_limit(limits: Limits, field: str) -> float | None:
    """A price is shown to three digits, as in its rule."""
    value: float | None = getattr(limits, field)
    return float(f"{value:.3g}") if value and field == "effective_price" else value


def paged(tests: Sequence[Backtest]) -> list[Backtest]:
    return [one for one in tests if one.fired and one.watch.pages]


def silence(test: Backtest) -> str | None:
    return f"Cannot fire: {_SILENCES[test.silence]}" if test.silence else None


def status(test: Backtest, formats: Formats) -> Span:
    if test.silence:
        return Span(silence(test) or "", Tone.CAUTION)
    unit = "hour" if test.watch.pages else "week"
    if not test.fired:
        return Span(f"Quiet in {formats.plural(len(test.readings), unit)}", Tone.GOOD)
    if not test.watch.pages:
        return Span(f"Low from {times.day(test.fired[-1][0])}", Tone.CAUTION)
    if len(test.fired) == 1:
        return Span(f"Fired {times.between(*test.fired[0])}", Tone.BAD)
    return Span(f"Fired {len(test.fired)} times, last {times.when(test.fired[-1][0])}", Tone.BAD)


def headline(tests: Sequence[Backtest] | None, result: Evaluation, formats: Formats) -> Words:
    if tests is None:
        return f"Four alerts to set for “{result.case.name}”."
    able = [one for one in tests if one.watch.pages and not one.silence]
    if fired := paged(tests):
        last = max(run for one in fired for run in one.fired)
        return [
            Span(f"{len(fired)} of the alerts", Tone.BAD),
            Span(f" would have fired, last on {times.between(*last)}."),
        ]
    if not able:
        return "No alert can fire on this log."
    return [Span("No alert", Tone.GOOD), Span(" would have fired on this log.")]


def detail(tests: Sequence[Backtest] | None, result: Evaluation, formats: Formats) -> str:
    if tests is None:
        return "Their limits follow the scenario. Give a log to see when they would have fired."
    said = f"Limits and prices are those of “{result.case.name}”."
    if any(one.from_billed for one in tests):
        said = f"Limits are those of “{result.case.name}”; prices are as billed."
    if quiet := next(one.quiet_windows for one in tests if one.watch is Watch.CACHED_SHARE):
        least = formats.plural(result.plan.findings.thresholds.least_requests, "request")
        said += f" Not judged: {formats.plural(quiet, 'hour')} with under {least}."
    return said


def as_text(tests: Sequence[Backtest] | None, result: Evaluation, formats: Formats) -> str:
    paragraphs = [f"{plain(headline(tests, result, formats))}\n{detail(tests, result, formats)}"]
    for place, (title, rule) in enumerate(watch_rules(result, formats)):
        lines = [f"{title}: {rule}"]
        if tests:
            fired = tests[place].fired
            lines.append(f"  {status(tests[place], formats).text}")
            lines += [f"    {times.between(*run)}" for run in fired[-10:] if len(fired) > 1]
        paragraphs.append("\n".join(lines))
    return "\n\n".join(paragraphs) + ("\n\nTimes are UTC." if tests else "")
