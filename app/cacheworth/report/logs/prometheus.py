"""Writes each workload's watches as Prometheus rules."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import product
from typing import NamedTuple

from cacheworth.logs.ledger.alerts import HOURS_RUNNING, LEAST_HISTORY_HOURS, MEDIAN_DAYS, Limits
from cacheworth.model.logged import (
    SIGMAS_FOR_AN_HOUR,
    SIGMAS_FOR_HOURS_RUNNING,
    USUAL_REQUEST_TOKENS,
)

OPENING = "# Cacheworth wrote these rules"
_INTERVAL_MINUTES = 5
Counters = tuple[tuple[str, str], ...]
"""Each is a metric's name and a matcher, which may be empty. Their series are added up."""


class Metrics(NamedTuple):
    """Names the token counters that one kind of software exports."""

    title: str
    input: Counters
    """These add up to all input, with reads and writes."""
    read: Counters
    written: Counters
    labels: Mapping[str, tuple[str, ...]]
    """A log's label may have any of these names. A label that is not here keeps its own."""


def _claude_code(matcher: str) -> Counters:
    # A collector adds the unit to the name, and Claude Code's own exporter does not.
    return tuple((f"claude_code_token_usage{unit}_total", matcher) for unit in ("_tokens", ""))


_OTEL = "gen_ai_client_inference_usage"
METRICS = {
    "litellm": Metrics(
        "LiteLLM",
        (("litellm_input_tokens_metric_total", ""),),
        (("litellm_input_cached_tokens_metric_total", ""),),
        (("litellm_input_cache_creation_tokens_metric_total", ""),),
        {
            "team": ("team", "team_alias"),
            "key": ("api_key_alias",),
            "user": ("user", "end_user"),
            "model": ("model",),
        },
    ),
    "claude-code": Metrics(
        "Claude Code",
        _claude_code('type=~"input|cacheRead|cacheCreation"'),
        _claude_code('type="cacheRead"'),
        _claude_code('type="cacheCreation"'),
        {"model": ("model",), "conversation": ("session_id",)},
    ),
    "opentelemetry": Metrics(
        "OpenTelemetry",
        ((f"{_OTEL}_input_tokens_total", ""),),
        ((f"{_OTEL}_cache_read_input_tokens_total", ""),),
        ((f"{_OTEL}_cache_write_input_tokens_total", ""),),
        {"model": ("gen_ai_request_model", "gen_ai_response_model")},
    ),
}


def _quoted(text: str) -> str:
    """A JSON string is also a string in YAML and in PromQL."""
    return json.dumps(text, ensure_ascii=False)


def _labels(limits: Limits, watched: Sequence[Limits]) -> dict[str, tuple[str, ...]]:
    """Gives the values that mark a workload's series. It names models only to tell two apart."""
    logged = limits.workload.logged_as
    if logged is None:
        return {"team": (limits.workload.name,)} if len(watched) > 1 else {}
    labels: dict[str, tuple[str, ...]] = {label: (value,) for label, value in logged.labels.items()}
    others = (other.workload.logged_as for other in watched if other is not limits)
    if logged.models and any(other and other.labels == logged.labels for other in others):
        return labels | {"model": logged.models}
    return labels


def _selectors(labels: Mapping[str, tuple[str, ...]], metrics: Metrics) -> list[tuple[str, ...]]:
    def matchers(label: str, values: tuple[str, ...]) -> list[str]:
        names = metrics.labels.get(label, (label,))
        if label == "model":
            # A gateway may put the provider before the model's name.
            bare = "|".join(re.escape(value.rpartition("/")[2]) for value in values)
            return [f"{name}=~{_quoted(f'(.*/)?({bare})')}" for name in names]
        return [f"{name}={_quoted(values[0])}" for name in names]

    return list(product(*(matchers(label, values) for label, values in labels.items())))


def _tokens_an_hour(counters: Counters, selectors: list[tuple[str, ...]]) -> str:
    series = (
        f"increase({name}{{{', '.join(filter(None, (matcher, *selector)))}}}[1h])"
        for (name, matcher), selector in product(counters, selectors)
    )
    # A cache counter does not exist until it has counted something.
    return f"sum({' or '.join(series)}) or vector(0)"


def _rules(limits: Limits, metrics: Metrics, selectors: list[tuple[str, ...]]) -> Iterator[str]:
    name, resolved, healthy = _quoted(limits.workload.name), limits.cost.resolved, limits.healthy

    def own(figure: str) -> str:
        return f"cacheworth:{figure}:1h{{workload={name}}}"

    def record(figure: str, expression: str) -> str:
        # These labels are not templates, so the workload's name stays text.
        return _item(f"record: cacheworth:{figure}:1h", expression, f"labels: {{workload: {name}}}")

    alert = partial(_alert, limits.workload.name)

    def shortfall(sigmas: float) -> str:
        requests = own("requests")
        quiet = f"clamp_min(ln({healthy.usual_requests:.6g} / {requests}), 0)"
        return (
            f"({healthy.quiet_slope:.6g} * {quiet} + {sigmas * healthy.spread:.6g}"
            f" / sqrt({requests}))"
        )

    tokens, read, written = map(own, ("input_tokens", "read_tokens", "written_tokens"))
    rate, usual_rate = own("token_hit_rate"), own("healthy_token_hit_rate")
    yield record("input_tokens", _tokens_an_hour(metrics.input, selectors))
    yield record("read_tokens", _tokens_an_hour(metrics.read, selectors))
    yield record("written_tokens", _tokens_an_hour(metrics.written, selectors))
    request_tokens = limits.request_tokens or USUAL_REQUEST_TOKENS
    yield record("requests", f"{tokens} / {request_tokens:.6g} >= {limits.typed.least_requests:g}")
    yield record("token_hit_rate", f"{read} / {tokens} and {own('requests')}")

    least_samples = LEAST_HISTORY_HOURS * 60 // _INTERVAL_MINUTES
    week, drop = f"{usual_rate}[{MEDIAN_DAYS}d]", limits.typed.cached_share_drop
    yield alert(
        "CachedShare",
        f"{rate} < quantile_over_time(0.5, {week}) - clamp_min({shortfall(SIGMAS_FOR_AN_HOUR)},"
        f" {drop:g}) and count_over_time({week}) >= {least_samples}",
        "the token hit rate has fallen to {{ $value | humanizePercentage }}",
    )
    fired = f'ALERTS{{alertname="CacheworthCachedShare", workload={name}}}'
    yield record("healthy_token_hit_rate", f"{rate} unless on (workload) {fired}")
    if limits.break_even:
        share = limits.cost.cacheable_share
        yield alert(
            "BreakEven",
            f"{rate} / {share:.6g} < clamp_max({limits.usual_hit_rate:.6g}"
            f" - {shortfall(SIGMAS_FOR_AN_HOUR)} / {share:.6g}, {limits.break_even:.6g})",
            "the cache loses money, at a hit rate of {{ $value | humanizePercentage }}",
        )
    yield alert(
        "EffectivePrice",
        f"{limits.cost.uncached_input_price:.6g} * ({tokens} - {resolved.read_discount:.6g}"
        f" * {read} + {resolved.write_multiplier - 1:.6g} * {written}) / {tokens}"
        f" > clamp_min({limits.usual_price:.6g} + {limits.price_of_a_miss:.6g}"
        f" * {shortfall(SIGMAS_FOR_HOURS_RUNNING)}, {limits.effective_price:.6g})",
        'input costs {{ printf "%.3g" $value }} a million tokens',
        lasting=f"{HOURS_RUNNING - 1}h",
    )
    # Counters show the prefix only where a miss writes just that.
    if limits.prefix_share and resolved.writes == "prefix" and resolved.write_multiplier > 1:
        weekly = [f"sum_over_time({figure}[7d])" for figure in (read, written, tokens)]
        yield alert(
            "PrefixShare",
            f"({weekly[0]} + {weekly[1]}) / {weekly[2]} < {limits.prefix_share:.6g}",
            "the week's prefix share is down to {{ $value | humanizePercentage }}",
            lasting="1d",
            severity="info",
        )


def _item(heading: str, expression: str, *lines: str) -> str:
    return "\n        ".join((f"      - {heading}", f"expr: |-\n          {expression}", *lines))


def _alert(
    workload: str,
    title: str,
    expression: str,
    summary: str,
    lasting: str = "15m",
    severity: str = "warning",
) -> str:
    # An alert's labels are templates, in which only a quoted string is safe from being run.
    text = f"{{{{ {_quoted(workload)} }}}}" if "{{" in workload else workload
    return _item(
        f"alert: Cacheworth{title}",
        expression,
        f"for: {lasting}",
        f"labels: {{severity: {severity}, workload: {_quoted(text)}}}",
        f"annotations: {{summary: {_quoted('{{ $labels.workload }}: ' + summary)}}}",
    )


def rules_text(watched: Sequence[Limits], metrics: Metrics) -> str:
    """Gives a rules file with one group for each workload that the metrics can tell apart."""
    lines = [f"{OPENING} for the token metrics of {metrics.title}.", "groups:"]
    seen: dict[str, str] = {}
    for limits in sorted(watched, key=lambda limits: -limits.cost.bill.total):
        name, labels = limits.workload.name, _labels(limits, watched)
        selectors = _selectors(labels, metrics)
        if (twin := seen.setdefault(repr(selectors), name)) != name:
            lines.append(f"  # The metrics count {_quoted(name)} within {_quoted(twin)}.")
            continue
        lines += [
            f"  # Add the label {label} to the metrics, or rename it in this group."
            for label in labels
            if label not in metrics.labels
        ]
        lines += [
            f"  - name: {_quoted(f'Cacheworth: {name}')}",
            f"    interval: {_INTERVAL_MINUTES}m",
            "    rules:",
            *_rules(limits, metrics, selectors),
        ]
    return "\n".join(lines) + "\n"
