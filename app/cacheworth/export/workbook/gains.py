"""The Gains sheet sets each changed workload against the best bill that Today offers for free."""

from cacheworth.engine.gain import WorkloadGain
from cacheworth.export.workbook.formula import Formula, all_of, call, least, when
from cacheworth.export.workbook.requests import Line
from cacheworth.export.workbook.sheet import Columns, Row, Table
from cacheworth.model.scenario import Change

COLUMNS: Columns = {
    "scenario": ("Scenario", "text"),
    "workload": ("Workload", "text"),
    "gain": ("Gain a month", "money"),
    "invoice": ("Invoice change", "money"),
    "usage": ("Usage", "money"),
    "price": ("Price", "money"),
    "caching": ("Caching", "money"),
    "before": ("Today, at the scenario’s volume", "money"),
    "before_off": ("The same, with caching off", "money"),
    "after": ("The scenario’s bill", "money"),
    "after_off": ("The same, with caching off", "money"),
    "alone": ("1 if it leaves the cache alone", "count"),
    "before_storage": ("Today’s storage", "money"),
    "after_storage": ("The scenario’s storage", "money"),
}

_SET_UP_FIELDS = {"order", "breakpoints", "keep_alive_minutes", "prefix_tokens", "lifetime"}
# Rounding to this many places removes floating-point noise, so that no change gains nothing.
_PLACES = 8


def _storage(line: Line) -> Formula:
    return when(line.row["writes"].equals("nothing"), 0, line.row["storage"])


def _leaves_alone(gain: WorkloadGain, change: Change, today: Row, changed: Row) -> Formula | int:
    if not gain.leaves_cache_alone and _SET_UP_FIELDS & set(change.fields):
        return 0
    same = [changed["writes"].equals(today["writes"])]
    # A rate that was only converted to another contract's lifetime is still left alone.
    if not gain.leaves_cache_alone or changed["hit_rate"].value == today["hit_rate"].value:
        same.append(changed["hit_rate"].equals(today["hit_rate"]))
    return when(all_of(*same), 1, 0)


def write_gain(
    table: Table, gain: WorkloadGain, change: Change, today: Line, baseline: Line, changed: Line
) -> Row:
    """`baseline` is Today's line, unless the scenario's volume gives Today another hit rate."""
    row, was, now = table.next_row(), today.row, changed.row
    row["scenario"], row["workload"] = now["scenario"].value, gain.name
    row["invoice"] = now["bill"] - was["bill"]
    row["usage"] = now["old_prices"] - was["no_cache"]
    row["price"] = now["no_cache"] - now["old_prices"]
    row["caching"] = was["monthly_saving"] - now["monthly_saving"]

    volume = now["requests_per_day"] / baseline.row["requests_per_day"]
    row["before_storage"], row["after_storage"] = _storage(baseline), _storage(changed)
    row["before"] = (baseline.row["bill"] - row["before_storage"]) * volume + row["before_storage"]
    row["before_off"] = baseline.row["no_cache"] * volume
    row["after"], row["after_off"] = now["bill"], now["no_cache"]
    row["alone"] = _leaves_alone(gain, change, was, now)
    still_off = all_of(row["alone"].equals(1), row["before"] > row["before_off"])
    after = when(still_off, least(row["after"], row["after_off"]), row["after"])
    row["gain"] = call("ROUND", round, least(row["before"], row["before_off"]) - after, _PLACES)
    return row


def grown_gain(row: Row, traffic: Formula) -> Formula:
    """Gives a month's gain at a multiple of the traffic. Storage does not grow with it."""

    def grown(side: str) -> Formula:
        storage = row[f"{side}_storage"]
        return (row[side] - storage) * traffic + storage

    before, before_off = grown("before"), row["before_off"] * traffic
    still_off = all_of(row["alone"].equals(1), before > before_off)
    after = when(still_off, least(grown("after"), row["after_off"] * traffic), grown("after"))
    return call("ROUND", round, least(before, before_off) - after, _PLACES)
