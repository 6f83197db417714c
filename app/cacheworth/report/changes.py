"""Says in words what a scenario changes, and where the user's edits are going."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cacheworth.engine.edits.overrides import PRICES
from cacheworth.engine.evaluation import Evaluation, resolve
from cacheworth.engine.resolved import ResolvedWorkload
from cacheworth.model.inputs import Input
from cacheworth.report.formats import Formats
from cacheworth.report.inputs import WRITES_WORDS
from cacheworth.report.text import Span, Tone, Words, shortened
from cacheworth.report.verdict import today_name

_INPUTS = {which.field: which for which in Input}
_LABELS = {field: which.label for field, which in _INPUTS.items()} | {
    "output_tokens": "Output tokens",
    "writes": "What is written",
    "order": "Order of parts",
    "keep_alive_minutes": "Keep-alive",
    "token_factor": "Tokens, by the tokenizer (estimate)",
    "batch": "Batch prices",
    "other_charges_per_request": "Other charges",
    "parts": "Prompt",
    PRICES: "Contract prices and terms",
}
# These values are too long for one line, so only the list of changes shows them.
_LONG_VALUES = ("order", "breakpoints", "parts", "traffic")
_MOST_NAMED = 3


class ChangedInput(NamedTuple):
    """A scenario gives one input of one workload another value than it has Today."""

    workload: str
    field: str
    today: str
    in_scenario: str

    @property
    def label(self) -> str:
        return label_of(self.field)


def label_of(field: str) -> str:
    return _LABELS.get(field) or field.replace("_", " ").capitalize()


def _traffic_words(resolved: ResolvedWorkload, formats: Formats) -> str:
    traffic = resolved.workload.traffic
    if traffic is None:
        return "not described"
    return (
        f"{formats.plural(traffic.tenants, 'tenant')}, "
        f"{formats.plural(traffic.active_hours, 'hour')} a day, "
        f"{formats.count(traffic.pause_median_minutes)}-minute pauses"
    )


def value_words(resolved: ResolvedWorkload, field: str, formats: Formats) -> str:
    workload = resolved.workload
    match field:
        case "contract":
            return workload.contract
        case "lifetime":
            return resolved.lifetime.name
        case "writes":
            return WRITES_WORDS[workload.writes].lower()
        case "order":
            return ", ".join(workload.part_names)
        case "breakpoints":
            return "after " + ", ".join(workload.breakpoints) if workload.breakpoints else "none"
        case "keep_alive_minutes":
            minutes = workload.keep_alive_minutes
            return formats.plural(minutes, "minute") if minutes else "off"
        case "batch":
            return "on" if workload.batch else "off"
        case "other_charges_per_request":
            return formats.exact_money(workload.other_charges_per_request)
        case "parts":
            parts = formats.plural(len(workload.parts), "part")
            return f"{formats.count(resolved.input_tokens)} tokens in {parts}"
        case "traffic":
            return _traffic_words(resolved, formats)
        case "retry_rate":
            return formats.percent(workload.retry_rate, short=True)
        case "output_tokens" | "turns" | "requests_per_day":
            return formats.count(getattr(workload, field) or 0)
        case "token_factor":
            return formats.multiplier(workload.token_factor)
        case "write_multiplier":
            return formats.multiplier(resolved.write_multiplier)
    return formats.percent(resolved.value(_INPUTS[field]), short=True)


def changed_inputs(evaluation: Evaluation, formats: Formats) -> Iterator[ChangedInput]:
    """Lists the open scenario's changes, starting with those to the workload on show."""
    plan, scenario = evaluation.plan, evaluation.scenario
    changes = scenario.changes if scenario else ()
    for change in sorted(changes, key=lambda each: each.workload != evaluation.focus.workload):
        sides = resolve(plan, change.workload), resolve(plan, change.workload, change)
        for field in change.fields:
            today, changed = (value_words(side, field, formats) for side in sides)
            yield ChangedInput(change.workload, field, today, changed)


def _listed(phrases: Sequence[str]) -> str:
    *first, last = phrases
    return f"{', '.join(first)} and {last}" if first else last


def _what_changes(evaluation: Evaluation, formats: Formats) -> str:
    scenario, change = evaluation.scenario, evaluation.change
    fields = list(change.fields) if change else []
    others = sum(bool(each.fields) for each in scenario.changes) - bool(fields) if scenario else 0
    elsewhere = formats.plural(others, "other workload")
    if not fields:
        return f"It changes {elsewhere}, but not this one." if others else "It changes nothing yet."
    phrases = []
    for field in fields[:_MOST_NAMED]:
        phrases.append(label_of(field).lower())
        if field not in _LONG_VALUES and len(fields) < _MOST_NAMED:
            today, changed = (
                shortened(value_words(cost.resolved, field, formats), 20)
                for cost in (evaluation.today, evaluation.cost)
            )
            is_figure = today[:1].isdigit()
            phrases[-1] += f" ({today} to {changed})" if is_figure else f" (to {changed})"
    if len(fields) > _MOST_NAMED:
        phrases.append(f"{len(fields) - _MOST_NAMED} more")
    return f"It changes {_listed(phrases + [elsewhere] * bool(others))}."


def editing_words(evaluation: Evaluation, facts: Sequence[str], formats: Formats) -> Words:
    """`facts` are those that the last edit changed for Today, although a scenario is open."""
    plan = evaluation.plan
    if evaluation.scenario is None:
        name = today_name(plan)
        rest = "This is how things run now."
        if plan.scenarios:
            rest = "An edit here reaches every scenario that has not changed that input."
    else:
        name = f"scenario {shortened(evaluation.name, 32)}"
        rest = _what_changes(evaluation, formats)
    if facts:
        edited = _listed([label_of(fact).lower() for fact in facts])
        rest = f"Facts are shared, so you changed {edited} for Today too."
    return [Span(f"Editing {name}.", Tone.INK, bold=True), Span(f"  {rest}")]
