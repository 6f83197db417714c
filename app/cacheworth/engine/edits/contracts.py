"""Adds, changes and removes contracts, which every scenario shares."""

from cacheworth.engine.edits.inputs import set_fields
from cacheworth.engine.edits.names import appended, replaced
from cacheworth.engine.edits.workloads import with_each_change
from cacheworth.engine.evaluation import Focus, resolve
from cacheworth.errors import InputError
from cacheworth.model.contract import Contract
from cacheworth.model.plan import Plan
from cacheworth.model.scenario import Change
from cacheworth.model.workload import Workload


def add_contract(plan: Plan, contract: Contract) -> Plan:
    return plan.but(contracts=appended(plan.contracts, contract))


def with_contract(plan: Plan, contract: Contract) -> tuple[Plan, str]:
    """Adds a contract unless the plan has those very terms, and gives its name there."""
    for known in plan.contracts:
        if known == contract:
            return plan, known.name
    plan = add_contract(plan, contract)
    return plan, plan.contracts[-1].name


def adopt_contract(plan: Plan, focus: Focus, contract: Contract) -> Plan:
    """Puts the workload on a contract from outside the plan."""
    plan, name = with_contract(plan, contract)
    return set_fields(plan, focus, contract=name)


def delete_contract(plan: Plan, name: str) -> Plan:
    for workload in plan.workloads:
        if workload.contract == name:
            raise InputError(f"“{name}” is used by the workload “{workload.name}”")
    for scenario in plan.scenarios:
        if any(change.contract == name for change in scenario.changes):
            raise InputError(f"“{name}” is used by the scenario “{scenario.name}”")
    return plan.but(contracts=[contract for contract in plan.contracts if contract.name != name])


def replace_contract(plan: Plan, name: str, new: Contract) -> Plan:
    """A contract's prices and terms are facts, so they change for Today and every scenario."""

    def follow_today(workload: Workload) -> Workload:
        if workload.contract != name:
            return workload
        lifetime = workload.lifetime if new.offers(workload.lifetime) else None
        terms, rate = new.lifetime_named(lifetime), workload.hit_rate
        if rate == "traffic" and None in (terms.minutes, terms.read_renews):
            rate = resolve(plan, workload.name).hit_rate
        return workload.but(contract=new.name, lifetime=lifetime, hit_rate=rate)

    def follow(change: Change) -> Change:
        if (change.contract or plan.workload(change.workload).contract) != name:
            return change
        lifetime = change.lifetime if new.offers(change.lifetime) else None
        return change.but(contract=change.contract and new.name, lifetime=lifetime)

    return plan.but(
        contracts=replaced(plan.contracts, name, new),
        workloads=list(map(follow_today, plan.workloads)),
        scenarios=with_each_change(plan, follow),
    )
