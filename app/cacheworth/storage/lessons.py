"""The Learn page's steps, which are data in `resources/lessons.toml`."""

import tomllib
from collections.abc import Mapping
from functools import cache
from typing import Literal

from cacheworth.bundled import bundled
from cacheworth.model.base import Frozen
from cacheworth.model.inputs import Input


class State(Frozen):
    scenario: str
    inputs: Mapping[Input, float] = {}


class Step(Frozen):
    """Its texts are templates: `{end.saving}` is a figure of the state named `end`."""

    title: str
    plan: str
    chart: str
    control: Input | Literal["order", "scenario"]
    states: dict[str, State]
    uncached_bill: float | None = None
    """Scales the volume, so that a month with no cache costs this round sum."""
    compared: bool = False
    """Whether the plan's reference is shown."""
    introduction: str
    question: str
    choices: tuple[str, str, str]
    right: Literal[1, 2, 3]
    task: str
    answer: str


@cache
def load_steps() -> tuple[Step, ...]:
    text = (bundled("resources") / "lessons.toml").read_text(encoding="utf-8")
    return tuple(Step.model_validate(step) for step in tomllib.loads(text)["steps"])
