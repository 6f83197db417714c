"""A block's calls in the compact form that workers send back."""

import re
from collections import Counter
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cacheworth.logs.read import limits
from cacheworth.logs.read.calls import Calls
from cacheworth.logs.read.labels import (
    Hashes,
    Index,
    Labels,
    Mask,
    hashed,
    is_no,
    is_yes,
    mixed,
)
from cacheworth.logs.read.log import COLUMNS
from cacheworth.logs.read.owners import Owners, key_owners, owners_of, shown
from cacheworth.logs.read.route import Route
from cacheworth.logs.read.terms import LABELS, Service

_STANDARD = {
    "standard",
    "default",
    "auto",
    "global",
    "not_available",
    "unspecified",
    "none",
    "null",
}
_ONCE_A_REQUEST = ("web_searches", "other_charges", "billed")


class Identity(IntEnum):
    """How to tell that another record is the same one."""

    CONTENT = 0  # There is no id.
    ID = 1
    TABLE_ROW = 2  # An aggregate: its groups and its period.
    PAGE_ROW = 3


# The columns that only merging needs, and those that it turns from hashes into codes.
WORKING_COLUMNS: dict[str, tuple[type[np.generic], float]] = {
    "identity": (np.uint8, Identity.CONTENT),
    "id": (np.uint64, 0),
    "task": (np.uint64, 0),
    "further": (np.bool_, False),  # Billed under the request in the next row that is not.
    "interim": (np.bool_, False),  # Stands for its stream unless a later event has the usage.
    "copy": (np.bool_, False),
    "note": (np.bool_, False),
    "more_pages": (np.bool_, False),
    "last_page": (np.bool_, False),
}
PART_COLUMNS = COLUMNS | WORKING_COLUMNS


@dataclass
class Part:
    """Some rows of a log. A column holding one value is a scalar, or is left out if the default."""

    rows: int = 0
    columns: dict[str, Any] = field(default_factory=dict)
    services: list[Service] = field(default_factory=list)
    owners: dict[str, Owners] = field(default_factory=dict)
    samples: list[dict[str, float]] = field(default_factory=list)
    route: tuple[str, str] | None = None
    skipped: int = 0
    rejected: int = 0
    problems: list[tuple[int, str]] = field(default_factory=list)
    strange_paths: tuple[str, ...] = ()
    """The fields of a record with token counts that no route knows."""

    @classmethod
    def of_problems(cls, causes: dict[int, str]) -> Part:
        return cls(rejected=len(causes), problems=list(islice(causes.items(), limits.PROBLEMS)))

    def place(self, lines: NDArray[np.integer]) -> Part:
        """Turn positions in a block into line numbers."""
        if self.rows:
            self.columns["line"] = lines[self.columns["line"]]
        self.problems = [(int(lines[position]), cause) for position, cause in self.problems]
        return self


def part_of(calls: Calls, route: Route, sampled: Counter[Service]) -> Part:
    """`sampled` counts the rows whose original counters have been kept so far."""
    part = Part(route=(route.name, route.rule))
    keep = _rows_to_keep(calls, part)
    if not keep.all():
        calls = calls.take(np.flatnonzero(keep))
    part.rows = len(calls)
    if not part.rows:
        return part
    _tidy(calls)
    columns: dict[str, Any] = {name: calls[name] for name in calls.numbers.keys() & COLUMNS}
    columns |= {name: calls.flags[name] for name in calls.flags.keys() & WORKING_COLUMNS}
    aggregate = calls.flag("aggregate") | calls.flag("many")
    requests = np.where(calls.known("requests") | aggregate, calls["requests"], 1)
    columns |= {"aggregate": aggregate, "requests": np.where(calls.flag("further"), 0, requests)}
    if tasks := calls.labels.get("task"):
        columns["task"] = tasks.hashes()
    for name in (calls.labels.keys() & LABELS) - {"key"}:
        columns[name], part.owners[name] = calls.labels[name].codes, owners_of(calls.labels[name])
    if calls.labels.keys() & {"key", "key_alias"}:
        keys, part.owners["key"] = key_owners(calls.label("key"), calls.label("key_alias"))
        columns["key"] = keys.codes
    if said := calls.labels.get("accepted"):
        columns["accepted"] = np.select([said.test(_accepted), said.test(_refused)], [1, 0], -1)
    columns["identity"], columns["id"] = _identify(calls)
    columns["service"], part.services = _services(calls, route)
    columns["sample"] = _sample(calls, columns["service"], part, sampled)
    part.columns = {name: _compact(name, values) for name, values in columns.items()}
    part.columns["line"] = calls.position
    return part


def _accepted(text: str) -> bool:
    return is_yes(text) or text.lower() in ("accepted", "pass", "passed")


def _refused(text: str) -> bool:
    return is_no(text) or text.lower() in ("rejected", "fail", "failed")


def _rows_to_keep(calls: Calls, part: Part) -> Mask:
    if said := calls.labels.get("accepted"):
        unclear = said.test(lambda text: text and not _accepted(text) and not _refused(text))
        calls.reject(unclear, "accepted is neither true nor false.")
    skipped, interim = calls.flag("skipped"), calls.flag("interim")
    if interim.any():
        repeated = np.append(False, calls.ids[1:] == calls.ids[:-1])
        skipped = skipped | (interim & (repeated | (calls.ids == b"")))
    last = ~calls.flag("further")
    part.skipped = int((skipped & last).sum())
    if not calls.causes:
        return ~skipped
    # One bad iteration costs its whole record.
    record: Index = np.cumsum(last) - last
    bad = {int(record[row]): row for row in sorted(calls.causes, reverse=True) if not skipped[row]}
    part.rejected = len(bad)
    first = sorted(bad.values())[: limits.PROBLEMS]
    part.problems = [(int(calls.position[row]), calls.causes[row]) for row in first]
    return ~skipped & ~np.isin(record, list(bad))


def _tidy(calls: Calls) -> None:
    for name in "provider", "tier", "speed", "region":
        if labels := calls.labels.get(name):
            calls.labels[name] = labels.map(lambda x: "" if x.lower() in _STANDARD else x.lower())
    for name in "first_token", "request":
        if f"{name}_ms" in calls.numbers:
            calls.fill(f"{name}_seconds", calls[f"{name}_ms"] / 1000)
    further = calls.flag("further")
    if further.any():
        for name in _ONCE_A_REQUEST:
            calls.put(name, further & calls.known(name), 0)
        for name in "first_token_seconds", "request_seconds":
            calls.put(name, further, np.nan)


def _identify(calls: Calls) -> tuple[NDArray[np.integer], Hashes]:
    key = hashed(calls.ids)
    identity = np.where(key != 0, Identity.ID, Identity.CONTENT)
    if calls.flag("local_id").any():
        # A table's ids may be row numbers, which mean something else in the next file.
        key = mixed(mixed(key, calls["time"]), calls["input"]) * (key != 0)
    periodic = calls.flag("aggregate") & calls.known("time")
    if not periodic.any():
        return identity, key
    groups = np.zeros(len(calls), np.uint64)
    for name, labels in calls.labels.items():
        if name in Service._fields or name.endswith("_group_label"):
            # Another encoding may have lost a sign such as ≤.
            plain = labels.map(lambda text: re.sub(r"[^\w>]", "", text).lower())
            groups += mixed(plain.hashes(), Labels.same(name, len(calls)).hashes()) * ~plain.among(
                ""
            )
    kind = np.where(calls.flag("paged"), Identity.PAGE_ROW, Identity.TABLE_ROW)
    return np.where(periodic, kind, identity), np.where(periodic, groups, key)


def _services(calls: Calls, route: Route) -> tuple[Index, list[Service]]:
    labels = [calls.label(name) for name in ("model", "provider", "tier", "speed", "region")]
    uncounted = calls.flag("no_write_counter")
    combined = uncounted.astype(np.uint64)
    for each in labels:
        if len(each.names) > 1:
            combined = mixed(combined, each.codes)
    distinct = np.unique(combined)
    codes = distinct.searchsorted(combined)
    example = np.empty(len(distinct), np.intp)
    example[codes] = np.arange(len(codes))
    services = []
    for row in example.tolist():
        model, provider, tier, speed, region = (shown(x.names[x.codes[row]]) for x in labels)
        services.append(
            Service(route.name, model, provider, tier, speed, region, not uncounted[row])
        )
    return codes, services


def _sample(calls: Calls, codes: Index, part: Part, sampled: Counter[Service]) -> Index:
    chosen = np.full(len(calls), -1)
    if sampled.total() >= limits.SAMPLES:
        return chosen
    for code, service in enumerate(part.services):
        room = min(limits.SAMPLES_PER_SERVICE - sampled[service], limits.SAMPLES - sampled.total())
        if room <= 0:
            continue
        rows = np.flatnonzero(codes == code)[:room]
        sampled[service] += len(rows)
        chosen[rows] = len(part.samples) + np.arange(len(rows))
        counters = {path: values[rows].tolist() for path, values in calls.originals.items()}
        part.samples += [
            {path: int(values[at]) for path, values in counters.items() if values[at] >= 0}
            for at in range(len(rows))
        ]
    return chosen


def _compact(name: str, values: NDArray[Any]) -> Any:
    dtype, default = PART_COLUMNS[name]
    # A count of requests is 1 by default, but NaN where an aggregate has left it unknown.
    if values.dtype.kind == "f" and name != "requests":
        absent = np.isnan(values)
        if absent.all():
            return dtype(default)
        if absent.any():
            values = np.where(absent, default, values)
    if (values == values[0]).all() or (values != values).all():
        return values[:1].astype(dtype)[0]
    return values.astype(np.uint32 if dtype is np.int64 and values.max() < 2**32 else dtype)
