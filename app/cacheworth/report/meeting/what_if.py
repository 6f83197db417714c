"""Says what a passing what-if does to the money, against where it was."""

from cacheworth.engine.appraisal import Option
from cacheworth.engine.cost import change_between
from cacheworth.engine.evaluation import Evaluation
from cacheworth.engine.what_if import WhatIf
from cacheworth.model.inputs import Input
from cacheworth.report.formats import Formats
from cacheworth.report.text import Span, Tone, Words, quoted, shortened


def question(what_if: WhatIf, formats: Formats) -> str:
    """Also names the scenario that keeps it: `Hit rate 50% for Support`."""
    (workload, which), value = list(what_if.moves.items())[-1]
    multiplies = which is Input.WRITE_MULTIPLIER
    figure = formats.input(which, value) if multiplies else formats.percent(value, short=True)
    text = f"{which.label} {figure}"
    text += f" for {shortened(workload)}" if len(what_if.plan.workloads) > 1 else ""
    return text + (f" and {len(what_if.moves) - 1} more" if len(what_if.moves) > 1 else "")


def effect(before: Evaluation, after: Evaluation, formats: Formats) -> Words:
    was, now = before.company.bill, after.company.bill
    if change_between(was, now) == 0:
        why = "" if after.resolved.caching else ", because this cache is off"
        return f"The bill stays {formats.a_period(was)}{why}."
    moves = Span(
        f"{'rises' if now > was else 'falls'} {formats.a_period(abs(now - was))}",
        Tone.of_saving(was - now),
        bold=True,
    )
    words = [Span("The bill "), moves, Span(f", to {formats.for_period(now)}.")]
    if before.scenario and after.scenario and after.scenario.work:
        old, new = Option.of(before.plan, before.scenario), Option.of(after.plan, after.scenario)
        if new.cost_known:
            net = Span(formats.money(new.known_net), Tone.of_saving(new.known_net), bold=True)
            words += [Span(" First year: "), net, Span(f", was {formats.money(old.known_net)}.")]
    return words


def also_moved(what_if: WhatIf) -> str:
    if not (names := what_if.also_moved):
        return ""
    verb = "assumes" if len(names) == 1 else "assume"
    return f"This also moves {quoted(names, 2)}, which {verb} the same."
