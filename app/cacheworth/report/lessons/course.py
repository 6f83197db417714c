"""Joins each step's words to its figures, on the user's workload wherever that can show them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from cacheworth.engine.evaluation import Evaluation, Focus
from cacheworth.errors import InputError
from cacheworth.report.formats import Formats
from cacheworth.report.lessons import judging, prices, requests
from cacheworth.report.lessons.experiment import Experiment
from cacheworth.report.lessons.subject import Subject, UnsuitedError
from cacheworth.report.text import Span, shortened
from cacheworth.storage.lessons import Choice, Script, load_scripts
from cacheworth.storage.plans import example_path, load_plan

_SET_UPS: dict[str, Callable[[Subject], Experiment]] = {
    "prefix": requests.prefix,
    "ceiling": prices.ceiling,
    "miss": prices.miss,
    "break_even": prices.break_even,
    "expiry": requests.expiry,
    "order": requests.order,
    "invoice": judging.invoice,
    "conversation": requests.conversation,
    "dashboard": judging.dashboard,
    "longer_answers": judging.longer_answers,
}
# Each example is taught on this scenario and workload, and is introduced by these words.
_EXAMPLES = {
    "document-qa": ("After the fix", None, "a service that answers questions about documents"),
    "three-workloads": ("Agent on X", None, "an assistant that works through a task"),
    "eighty-percent-reuse": ("With caching", None, "one day of a small service"),
}


@dataclass(frozen=True)
class Step:
    """Every figure is filled in. A bold span is a term, in the sentence that explains it."""

    title: str
    topic: str
    source: str
    """It says whose figures these are, and why, if they are not the user's."""
    own: bool
    estimated: bool
    introduction: list[Span]
    question: str
    choices: list[Choice]
    right: Choice
    dial_name: str
    task: str
    answer: list[Span]
    rule: str
    experiment: Experiment


def _filled(
    script: Script,
    experiment: Experiment,
    source: str,
    *,
    own: bool = False,
    estimated: bool = False,
) -> Step:
    def fill(template: str) -> str:
        return template.format_map(experiment.figures)

    def prose(template: str) -> list[Span]:
        for name, sentence in script.when.items():
            template = template.replace(f"{{{name}}}", sentence * experiment.applies[name])
        # The stars are read before the figures go in, so a star in a user's name stays a star.
        pieces = " ".join(template.split()).split("*")
        return [Span(fill(piece), bold=bool(place % 2)) for place, piece in enumerate(pieces)]

    def sentence_case(text: str) -> str:
        return text[:1].upper() + text[1:]

    choices = [Choice(text=sentence_case(fill(c.text)), why=fill(c.why)) for c in script.choices]
    right = choices[experiment.right]
    # On some plans, a common mistake happens to give the true figure or another mistake's.
    distinct = {choice.text: choice for choice in choices} | {right.text: right}
    if len(distinct) < 2:
        raise UnsuitedError("on your figures every guess would be right")
    return Step(
        title=fill(script.title),
        topic=fill(script.topic),
        source=source + " The figures are estimates." * estimated,
        own=own,
        estimated=estimated,
        introduction=prose(script.introduction),
        question=fill(script.question),
        choices=list(distinct.values()),
        right=right,
        dial_name=script.dial,
        task=fill(script.task),
        answer=prose(script.answer),
        rule=fill(script.rule),
        experiment=experiment,
    )


@cache
def _example(name: str, formats: Formats) -> Subject:
    plan, (scenario, workload, _) = load_plan(example_path(name)), _EXAMPLES[name]
    return Subject(Evaluation.of(plan, Focus.of(plan, scenario, workload)), formats.opening(plan))


def _on_example(script: Script, formats: Formats, reason: str = "") -> Step:
    experiment = _SET_UPS[script.name](_example(script.example, formats))
    source = f"An example: {_EXAMPLES[script.example][-1]}."
    return _filled(script, experiment, f"An example, as {reason}." if reason else source)


def _on_own_plan(script: Script, subject: Subject) -> Step:
    try:
        experiment = _SET_UPS[script.name](subject)
        evaluation, workload = subject.evaluation, subject.evaluation.resolved.workload
        source = f"Your plan: “{shortened(workload.name)}”"
        # The step on the invoice names its own scenarios.
        if script.name != "invoice":
            source += f" in “{shortened(evaluation.name)}”"
            source += "" if workload.caching else ", as if its cache were on"
        estimated = experiment.estimated or workload.provisional or workload.token_factor != 1
        return _filled(script, experiment, source + ".", own=True, estimated=estimated)
    except UnsuitedError as reason:
        return _on_example(script, subject.formats, str(reason))
    except InputError:
        return _on_example(script, subject.formats, "this what-if goes past your plan’s limits")


def course(formats: Formats, own: Evaluation | None = None) -> list[Step]:
    """Sets up every step, on the examples or on the workload that `own` looks at."""
    if own is None:
        return [_on_example(script, formats) for script in load_scripts()]
    subject = Subject(own, formats.for_plan(own.plan))
    return [_on_own_plan(script, subject) for script in load_scripts()]
