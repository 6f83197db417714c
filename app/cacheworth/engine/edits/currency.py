"""Changes a plan's currency. Every amount is converted, or none is."""

from typing import Any

from cacheworth.engine.edits.workloads import with_each_change
from cacheworth.errors import InputError
from cacheworth.model.base import Frozen
from cacheworth.model.plan import Plan
from cacheworth.model.scenario import Work


def _scaled[Value: Frozen](value: Value, factor: float, *fields: str) -> Value:
    amounts: dict[str, Any] = {field: getattr(value, field) for field in fields}
    return value.but(**{field: amount * factor for field, amount in amounts.items() if amount})


def _scaled_work(work: Work, factor: float) -> Work:
    ranges = {
        field: _scaled(span, factor, "low", "high")
        for field in ("one_off_range", "upkeep_range")
        if (span := getattr(work, field))
    }
    return _scaled(work, factor, "one_off_cost", "monthly_upkeep").but(**ranges)


def with_currency(plan: Plan, currency: str, per_usd: float | None) -> Plan:
    """Converts every amount. A new rate for the same currency moves only the list prices."""
    changed = plan.but(currency=currency, currency_per_usd=per_usd)
    if changed.currency == "USD":
        changed = changed.but(currency_per_usd=None)
    old_rate, new_rate = (
        1 if each.currency == "USD" else each.currency_per_usd for each in (plan, changed)
    )
    if changed.currency == plan.currency:
        listed = [
            contract for contract in plan.contracts if contract.model and not contract.negotiated
        ]
        if not (listed and old_rate):
            return changed
        factor = changed.rate_from_usd() / old_rate
        return changed.but(
            contracts=[c.scaled(factor) if c in listed else c for c in plan.contracts]
        )
    if old_rate is None or new_rate is None:
        unknown = changed.currency if old_rate else plan.currency
        raise InputError(f"To convert the plan's amounts, give the {unknown} for one US dollar")

    factor, charges = new_rate / old_rate, "other_charges_per_request"
    scenarios = with_each_change(plan, lambda change: _scaled(change, factor, charges))
    return changed.but(
        contracts=[contract.scaled(factor) for contract in plan.contracts],
        workloads=[
            _scaled(workload, factor, charges).but(
                thresholds=workload.thresholds and workload.thresholds.scaled(factor)
            )
            for workload in plan.workloads
        ],
        scenarios=[s.but(work=s.work and _scaled_work(s.work, factor)) for s in scenarios],
        findings=plan.findings.scaled(factor),
    )
