"""The starting shapes of a new workload are data, in `resources/shapes.toml`."""

import tomllib
from functools import cache
from typing import NamedTuple

from cacheworth.bundled import bundled
from cacheworth.model.workload import Workload

# A shape says what a prompt looks like. The user gives these, and they only make it valid.
_LEFT_TO_THE_USER = {"contract": "Contract", "requests_per_day": 1, "hit_rate": 0}


class Shape(NamedTuple):
    """A shape is a typical workload, with a sentence by which a newcomer can recognise it."""

    summary: str
    workload: Workload


@cache
def load_shapes() -> tuple[Shape, ...]:
    text = (bundled("resources") / "shapes.toml").read_text(encoding="utf-8")
    return tuple(
        Shape(shape["summary"], Workload.model_validate(_LEFT_TO_THE_USER | shape["workload"]))
        for shape in tomllib.loads(text)["shapes"]
    )
