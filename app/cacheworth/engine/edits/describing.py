"""Builds a company from what someone with no log knows: rough sizes, and a volume or a bill."""

from collections.abc import Sequence

from cacheworth.engine.edits.names import free_name
from cacheworth.engine.edits.workloads import UNTITLED, set_monthly_bill, starter_plan
from cacheworth.engine.hit_rates import from_traffic, set_up_of
from cacheworth.errors import InputError
from cacheworth.model.contract import Contract
from cacheworth.model.plan import Plan
from cacheworth.model.traffic import Traffic
from cacheworth.model.workload import Workload


def described(
    workload: Workload,
    contract: Contract,
    *,
    caching: bool,
    hit_rate: float | None,
    monthly_bill: float | None = None,
) -> Workload:
    """Puts a workload on a contract. A hit rate that is not given is estimated from traffic."""
    mode = "prefix" if "prefix" in contract.write_modes else "prompt"
    workload = workload.but(
        contract=contract.name,
        writes=mode if caching else "nothing",
        writes_when_on=None if caching else mode,
        hit_rate=hit_rate or 0,
    )
    if hit_rate is None and from_traffic(workload, set_up_of(workload, contract)):
        workload = workload.but(hit_rate="traffic", traffic=workload.traffic or Traffic())
    elif hit_rate is None and caching:
        raise InputError(
            f"Give the hit rate. “{contract.name}” does not say how long its cache lasts, "
            "so none can be estimated"
        )
    if monthly_bill is None:
        return workload
    alone = Plan(name=UNTITLED, contracts=(contract,), workloads=(workload,))
    return set_monthly_bill(alone, workload.name, monthly_bill).workloads[0]


def add_workloads(
    plan: Plan, workloads: Sequence[Workload], contracts: Sequence[Contract] = ()
) -> Plan:
    """The workloads go last, under free names. They replace a new plan's untouched placeholder."""
    starter = starter_plan()
    untouched = plan.workloads == starter.workloads and not plan.scenarios
    kept = [] if untouched else list(plan.workloads)
    for workload in workloads:
        kept.append(workload.but(name=free_name(workload.name, (each.name for each in kept))))
    used = {workload.contract for workload in kept}
    unused = [each for each in starter.contracts if untouched and each.name not in used]
    known = {contract.name: contract for contract in (*plan.contracts, *contracts)}
    return plan.but(workloads=kept, contracts=[c for c in known.values() if c not in unused])
