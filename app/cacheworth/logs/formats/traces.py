"""Tracers record a tree of spans, in which a parent often repeats the usage of its children."""

import numpy as np

from cacheworth.logs.formats.common import has_no_tokens
from cacheworth.logs.records.calls import Calls
from cacheworth.logs.records.ids import find
from cacheworth.logs.records.labels import Index, Mask
from cacheworth.logs.records.meanings import LABELS

_DEEPEST_TRACE = 200


def link_spans(calls: Calls) -> None:
    """Keep only the innermost record of each call, with the labels of the spans around it.

    Rows have a `span_id` and a `parent_id`. Those flagged `call` are calls to a model, and those
    flagged `tool` run a tool, whose own calls are not the caller's.
    """
    spans = calls.reference("span_id")
    parent = find(calls.reference("parent_id"), spans)
    for meaning in calls.labels.keys() & {*LABELS, "task"}:
        labels = calls.labels[meaning]
        calls.labels[meaning] = labels.take(_nearest(parent, labels.said))
    is_call, counted = calls.flag("call"), ~has_no_tokens(calls)
    inside_tools = np.where(calls.flag("tool"), -1, parent)
    wraps_a_call = np.isin(spans, spans[_above(inside_tools, is_call & counted)])
    # An agent's total stands in for its calls only if nothing else in its trace has them.
    traces = calls.reference("trace_id")
    only_total = counted & ~is_call & ~np.isin(traces, traces[is_call & counted])
    only_total &= ~np.isin(spans, spans[_above(parent, counted)])
    calls.mark("many", only_total)
    calls.mark("skipped", ~only_total & (~is_call | wraps_a_call))


def _nearest(parent: Index, said: Mask) -> Index:
    """Give each row itself if it says something, or else its nearest ancestor that does."""
    rows = np.arange(len(parent))
    source = np.where(said | (parent < 0), rows, parent)
    for _ in range(_DEEPEST_TRACE.bit_length()):
        source = source[source]
    return source


def _above(parent: Index, rows: Mask) -> Mask:
    """Find the ancestors of some rows."""
    found = np.zeros(len(parent), np.bool_)
    level = np.flatnonzero(rows)
    for _ in range(_DEEPEST_TRACE):
        level = parent[level][parent[level] != level]
        level = np.unique(level[(level >= 0) & ~found[level]])
        found[level] = True
    return found
