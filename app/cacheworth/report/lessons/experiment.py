"""Each step is an experiment: it asks about one value of a dial, and draws any value of it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from cacheworth.report.charts.marks import Chart
from cacheworth.report.prompt import PromptPicture
from cacheworth.report.text import Words

_SAME_STOP = 1e-9


class Exhibit(NamedTuple):
    """The learner sees a chart under one line of words, and sometimes a picture of the prompt."""

    reading: Words
    chart: Chart
    prompt: PromptPicture | None = None


class Dial(NamedTuple):
    """The one control of a step moves between these stops."""

    stops: Sequence[float]
    start: int
    asked: int
    """The question is about the stop at this place."""
    write: Callable[[float], str]

    @classmethod
    def over(
        cls, values: Sequence[float], start: float, asked: float, write: Callable[[float], str]
    ) -> Dial:
        """The two named values become stops too, so the learner can land on them exactly."""
        others = (v for v in values if min(abs(v - start), abs(v - asked)) > _SAME_STOP)
        stops = sorted({start, asked, *others})
        return cls(stops, stops.index(start), stops.index(asked), write)


def spread(low: float, high: float, steps: int = 50) -> list[float]:
    return [low + (high - low) * step / steps for step in range(steps + 1)]


@dataclass(frozen=True)
class Experiment:
    """It holds all that a step computes. The step's script holds its words."""

    figures: Mapping[str, str]
    right: int
    """The choice at this place in the script is the true one."""
    dial: Dial
    draw: Callable[[float], Exhibit]
    puzzle: Exhibit
    """It shows the case that the question asks about, with the answer left out."""
    applies: Mapping[str, bool] = field(default_factory=dict)
    """It says which of the script's optional sentences hold."""
    estimated: bool = False
