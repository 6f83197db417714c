"""Chooses and groups a log's rows by their labels and dates."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cacheworth.errors import InputError
from cacheworth.logs.ledger.columns import Column, Groups, Index, Mask
from cacheworth.logs.ledger.figures import printable
from cacheworth.logs.ledger.priced import Priced
from cacheworth.logs.ledger.selection import GROUP_LABELS, NO_VALUE, Selection

# A label divides a log as well as any once it makes this many groups of similar size.
_ENOUGH_GROUPS, _TOO_MANY_GROUPS, _NEARLY_AS_GOOD = 4, 60, 0.6
_MOST_VALUES_OFFERED, _MOST_VALUES_NAMED = 200, 8


class Grouping(NamedTuple):
    """Groups a log's rows by one label. The last group has the rows with no value."""

    label: str
    groups: Groups
    values: Sequence[str]

    def name(self, code: int) -> str:
        return NO_VALUE if code == len(self.values) else printable(self.values[code])


def grouping_by(priced: Priced, label: str) -> Grouping:
    if label == "model":
        names = priced.model_names
        return Grouping(label, Groups(priced.by_model.codes, len(names) + 1), names)
    codes, values = priced.log.label(label)
    return Grouping(label, Groups(np.where(codes < 0, len(values), codes), len(values) + 1), values)


def within_dates(priced: Priced, selection: Selection) -> Mask:
    """Marks the rows that began between the dates. A row with no time is in no period."""
    times, rows = priced.log.time, np.ones(len(priced.log), np.bool_)
    if selection.since is not None:
        rows &= times >= selection.since
    if selection.until is not None:
        rows &= times < selection.until
    return rows


def rows_of(priced: Priced, selection: Selection) -> Mask:
    """Marks the chosen rows, or says why there are none."""
    rows = within_dates(priced, selection)
    if not rows.any():
        lack = (
            "times, so it cannot be cut by date" if priced.span is None else "record in those dates"
        )
        raise InputError(f"This log has no {lack}")
    for label in dict(selection.where):
        wanted = [value for name, value in selection.where if name == label]
        rows &= np.any([_rows_with(priced, label, value) for value in wanted], axis=0)
    if not rows.any():
        raise InputError("No record passes all of these filters")
    return rows


def rows_of_group(priced: Priced, label: str, name: str) -> Mask:
    """Marks the rows of exactly one group, where a filter would also take its near namesakes."""
    grouping = grouping_by(priced, label)
    codes = [code for code in _codes_named(priced, grouping, name) if grouping.name(code) == name]
    return np.isin(grouping.groups.codes, codes)


def _rows_with(priced: Priced, label: str, value: str) -> Mask:
    grouping = grouping_by(priced, label)
    rows = np.isin(grouping.groups.codes, _codes_named(priced, grouping, value))
    if label == "model":
        # A model answers to its own name on every tier, and to the log's spelling too.
        codes, spellings = priced.log.label(label)
        rows |= np.isin(codes, spellings.codes_of(value))
        rows |= priced.by_tariff.spread(np.array([each.model == value for each in priced.tariffs]))
    if not rows.any():
        known = values_of(priced, label)[:_MOST_VALUES_NAMED]
        if known == [NO_VALUE]:
            raise InputError(f"This log does not name a {label}")
        raise InputError(f"No {label} is called “{printable(value)}”. It has {', '.join(known)}")
    return rows


def _codes_named(priced: Priced, grouping: Grouping, value: str) -> Index:
    if value == NO_VALUE:
        return np.array([len(grouping.values)])
    if grouping.label == "conversation":
        return priced.log.label("conversation")[1].codes_of(value)
    names = [printable(name) for name in grouping.values]
    # A request's tags are kept as one name, and any one of them finds it.
    parts = [[name, *name.split(", ")] if grouping.label == "tag" else [name] for name in names]
    exact = np.flatnonzero([value in own for own in parts])
    folded = [value.casefold() in map(str.casefold, own) for own in parts]
    return exact if len(exact) else np.flatnonzero(folded)


def weights_of(priced: Priced) -> Column:
    """Gives each row's cost, or its input tokens in a log that has no prices."""
    return np.where(priced.covered, priced.bill.total, 0) if priced.covered.any() else priced.input


def values_of(priced: Priced, label: str) -> list[str]:
    """Lists the values that a label takes, the dearest first."""
    grouping = grouping_by(priced, label)
    used = np.flatnonzero(np.bincount(grouping.groups.codes))
    order = np.argsort(-grouping.groups.sum(weights_of(priced))[used], kind="stable")
    return [grouping.name(code) for code in used[order[:_MOST_VALUES_OFFERED]].tolist()]


def labels_of(priced: Priced) -> dict[str, list[str]]:
    """Lists the values of each label that the log names."""
    return {
        label: values_of(priced, label)
        for label in GROUP_LABELS
        if label == "model" or priced.log.label(label)[0].max() >= 0
    }


def best_label(priced: Priced, rows: Mask) -> str:
    """Picks the label that splits the cost into a handful of named groups."""
    weights, scores = weights_of(priced), {}
    for label in GROUP_LABELS:
        if label == "conversation" or not len(priced.log.label(label)[1]):
            continue
        sums = grouping_by(priced, label).groups.sum(weights, rows)
        shares = sums[sums > 0] / sums.sum()
        # This counts groups of equal size as whole, and tiny ones as next to nothing.
        groups = math.exp(-float(shares @ np.log(shares)))
        named = 1 - sums[-1] / sums.sum() if len(shares) else 0
        crowding = min(_TOO_MANY_GROUPS / groups, 1)
        scores[label] = (min(groups, _ENOUGH_GROUPS) - 1) * named * crowding
    # Every log has models, but an owner is who can act, so any real division by owner comes first.
    scores["model"] = scores.get("model", 0) * (1 - _NEARLY_AS_GOOD)
    least = _NEARLY_AS_GOOD * max(scores.values())
    return next((label for label, score in scores.items() if score > least), "model")
