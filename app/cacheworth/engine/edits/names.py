"""Workloads, contracts and scenarios are known by name, so names must stay distinct."""

from collections.abc import Iterable
from typing import cast

from cacheworth.model.base import MAX_NAME_CHARACTERS
from cacheworth.model.contract import Contract
from cacheworth.model.scenario import Scenario
from cacheworth.model.workload import Workload


def free_name(wanted: str, taken: Iterable[str]) -> str:
    used = {name.casefold() for name in taken}
    name, number = wanted[:MAX_NAME_CHARACTERS].strip(), 1
    while name.casefold() in used:
        number += 1
        name = f"{wanted[: MAX_NAME_CHARACTERS - 5].strip()} {number}"
    return name


def replaced[Named: Workload | Contract | Scenario](
    items: tuple[Named, ...], name: str, new: Named
) -> list[Named]:
    return [new if item.name == name else item for item in items]


def appended[Named: Workload | Contract | Scenario](
    items: tuple[Named, ...], new: Named, *also_taken: str
) -> list[Named]:
    """The new item goes last, under a free name."""
    name = free_name(new.name, [*also_taken, *(item.name for item in items)])
    return [*items, cast(Named, new.but(name=name))]
