"""Sends each record of a block to its route."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import reduce
from operator import and_

import msgspec
import numpy as np

from cacheworth.logs.formats import ROUTES
from cacheworth.logs.read import limits
from cacheworth.logs.read.buckets import settle
from cacheworth.logs.read.calls import Calls, aliases
from cacheworth.logs.read.envelopes import ENVELOPES, NOTE
from cacheworth.logs.read.labels import Mask, is_name
from cacheworth.logs.read.parts import Part, part_of
from cacheworth.logs.read.records import BLOCK_ROWS, NOT_JSON, JsonRecords, Records
from cacheworth.logs.read.route import ANNOTATIONS, Route
from cacheworth.logs.read.terms import Service

_TOKEN_COUNT = re.compile(rb'(?i:tokens|token_?count)\w*"\s*:\s*"?\d')
_ALL_MARKS = {mark for route in (*ROUTES.values(), NOTE) for mark in route.marks}
_ALL_MARKS |= {envelope.path for envelope in ENVELOPES}


@dataclass
class Recogniser:
    """Reads blocks into parts, whose `line` column counts from the start of the block."""

    chosen: Route | None = None
    """The user's route. It reads every record that has its input counter."""
    sampled: Counter[Service] = field(default_factory=Counter)

    def read_table(self, records: Records, route: Route) -> Part:
        return self._read(route, records, Calls(np.arange(len(records))))

    def read_json(self, records: JsonRecords) -> Iterator[Part]:
        return self._sort(records, Calls(np.arange(len(records))), 0)

    def _read(self, route: Route, records: Records, calls: Calls) -> Part:
        if route.annotated:
            own = route.fields.keys() & {"provider", "tier", "billed"} if route.tabular else set()
            calls.read(records, {key: at for key, at in ANNOTATIONS.items() if key not in own})
        calls.read(records, route.fields)
        calls.reject_unreadable()
        if route.refine:
            calls = route.refine(calls, records)
        settle(calls, route)
        return part_of(calls, route, self.sampled)

    def _sort(self, records: JsonRecords, calls: Calls, depth: int) -> Iterator[Part]:
        """`calls` holds what the envelopes around the records have said."""
        routes = [*filter(None, [self.chosen]), *ROUTES.values()]
        records.load(routes[0].marks)
        if records.faults:
            yield Part.of_problems(
                {int(calls.position[at]): why for at, why in records.faults.items()}
            )
            records, calls = _only(
                records, calls, ~np.isin(range(len(calls)), list(records.faults))
            )
        for tried, route in enumerate(routes):
            if not len(calls):
                return
            if tried == 1:
                # A log of the first route alone never pays for the others' marks.
                records.load(_ALL_MARKS)
            mine = _recognised(route, records, chosen=tried == 0 and route is self.chosen)
            if mine.any():
                yield self._read(route, *_only(records, calls, mine))
            if route.ignores and not mine.all():
                ignored = route.ignores(records) & ~mine
                yield Part(skipped=int(ignored.sum()))
                mine = mine | ignored
            records, calls = _only(records, calls, ~mine)
        if len(calls):
            yield from self._open_envelopes(records, calls, depth)

    def _open_envelopes(self, records: JsonRecords, calls: Calls, depth: int) -> Iterator[Part]:
        for envelope in ENVELOPES if depth < limits.ENVELOPES else ():
            inner, rows = records.items(envelope.path)
            if not len(rows):
                continue
            holds = np.bincount(rows, minlength=len(calls)) > 0
            outer, said = _only(records, calls, holds)
            said.read(outer, envelope.fields)
            if envelope.refine:
                envelope.refine(said, outer)
            said = said.take((np.cumsum(holds) - 1)[rows])
            # A wrapper's charges are for all that it holds.
            later = np.append(False, rows[1:] == rows[:-1])
            for meaning in "billed", "other_charges":
                said.put(meaning, later & said.known(meaning), 0)
            # Blocks end between envelopes where they can, because one may hold a stream.
            starts = np.flatnonzero(
                ~later | (np.arange(len(rows)) - rows.searchsorted(rows) > 50_000)
            )
            starts = starts[np.unique(starts // BLOCK_ROWS, return_index=True)[1]]
            for block in np.split(np.arange(len(rows)), starts[1:]):
                yield from self._sort(inner.take(block), said.take(block), depth + 1)
            records, calls = _only(records, calls, ~holds)
        if len(calls):
            yield from self._leftovers(records, calls)

    def _leftovers(self, records: JsonRecords, calls: Calls) -> Iterator[Part]:
        """Token counts that no route knows are a problem. Anything else is just not usage."""
        strange = np.array([bool(_TOKEN_COUNT.search(bytes(text))) for text in records.texts])
        # A request's own limit on tokens is not usage.
        for row in np.flatnonzero(strange).tolist():
            text = re.sub(rb'"(max|budget|thinking)\w*"', b"", bytes(records.texts[row]))
            strange[row] = bool(_TOKEN_COUNT.search(text))
        if strange.any():
            cause = "This has token counts, but in a layout that no route knows."
            part = Part.of_problems(dict.fromkeys(calls.position[strange].tolist(), cause))
            part.strange_paths = _paths_in(bytes(records.texts[int(strange.argmax())]))
            yield part
        told = ~calls.label("task").among("") | calls.known("other_charges")
        noted = ~strange & (records.has(*NOTE.marks) | told)
        if noted.any():
            yield self._read(NOTE, *_only(records, calls, noted))
        yield Part(skipped=int((~strange & ~noted).sum()))


def _recognised(route: Route, records: Records, chosen: bool) -> Mask:
    if chosen:
        counters = aliases(route.fields["input"])
        records.load(counters)
        mine = records.has(*counters)
        if route.recognises:
            mine |= route.recognises(records)
        return mine & ~route.ignores(records) if route.ignores else mine
    if route.recognises:
        return route.recognises(records)
    return reduce(and_, map(records.has, route.marks))


def _only(records: JsonRecords, calls: Calls, mask: Mask) -> tuple[JsonRecords, Calls]:
    if mask.all():
        return records, calls
    rows = np.flatnonzero(mask)
    return records.take(rows), calls.take(rows)


def _paths_in(text: bytes) -> tuple[str, ...]:
    """The fields of a record, for the user to map as if they were a table's columns."""
    paths: list[str] = []
    with suppress(*NOT_JSON):
        level = [("", msgspec.json.decode(text))]
        for _ in range(3):
            found = [(at + key, value) for at, each in level for key, value in each.items()]
            paths += [path for path, value in found if not isinstance(value, dict | list)]
            level = [(path + ".", value) for path, value in found if isinstance(value, dict)]
    return tuple(filter(is_name, paths[: limits.TABLE_COLUMNS]))
