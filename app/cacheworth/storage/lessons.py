"""Reads the lesson's words from `resources/lessons.toml`, which explains its own templates."""

import tomllib
from collections.abc import Mapping
from functools import cache

from cacheworth.bundled import bundled
from cacheworth.model.base import Frozen


class Choice(Frozen):
    """A learner can guess this. `why` says what is wrong with it, where it is wrong."""

    text: str
    why: str = ""


class Script(Frozen):
    """A script holds the words of one step, with a place left for each figure."""

    name: str
    title: str
    topic: str
    """It stands for the question on the page to take away."""
    example: str
    introduction: str
    question: str
    choices: tuple[Choice, Choice, Choice]
    dial: str
    task: str
    answer: str
    when: Mapping[str, str] = {}
    rule: str = ""


@cache
def load_scripts() -> tuple[Script, ...]:
    text = (bundled("resources") / "lessons.toml").read_text(encoding="utf-8")
    return tuple(Script.model_validate(step) for step in tomllib.loads(text)["steps"])
