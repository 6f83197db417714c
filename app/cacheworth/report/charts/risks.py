"""Gives What matters as one chart and one sentence, which another process can hand back."""

from typing import NamedTuple

from cacheworth.engine.appraisal import Appraisal, Option
from cacheworth.engine.sensitivity import Sensitivity
from cacheworth.model.plan import Plan
from cacheworth.report.charts.marks import Axis, Chart
from cacheworth.report.charts.tornado import TITLE, tornado_chart
from cacheworth.report.formats import Formats
from cacheworth.report.proposal.uncertainty import flip_sentence


class Risks(NamedTuple):
    """The sentence names the input that matters most, and where it flips the decision."""

    chart: Chart
    sentence: str


def without_risks(message: str) -> Risks:
    return Risks(Chart(TITLE, "", Axis(0, 1), Axis(0, 1)), message)


def find_risks(appraisal: Appraisal, option: Option, formats: Formats) -> Risks:
    sensitivity = Sensitivity(appraisal, option)
    return Risks(tornado_chart(sensitivity, formats), flip_sentence(sensitivity, formats))


def risks_in_plan(plan: Plan, scenario: str, formats: Formats) -> Risks:
    appraisal = Appraisal.of(plan)
    return find_risks(appraisal, appraisal.option(scenario), formats)
