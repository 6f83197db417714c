"""Puts a log's workloads and scenarios into a plan, without counting any traffic twice."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from cacheworth.engine.edits.names import free_name
from cacheworth.errors import InputError
from cacheworth.logs.ledger.figures import Pricing
from cacheworth.model.contract import Contract
from cacheworth.model.findings import Findings, RememberedLog
from cacheworth.model.logged import LoggedAs
from cacheworth.model.plan import Plan
from cacheworth.model.scenario import Change, Scenario
from cacheworth.model.workload import Workload


class FromLog(NamedTuple):
    """Holds what a log brings to a plan. Each workload comes with its contract."""

    name: str
    pricing: Pricing
    workloads: Sequence[tuple[Workload, Contract]]
    scenarios: Sequence[Scenario]
    remembered: RememberedLog | None


def overlapping(plan: Plan, found: FromLog) -> list[str]:
    """Names the plan's workloads whose traffic this log measures again."""
    fresh = [new.logged_as for new, _ in found.workloads if new.logged_as]
    known = [(old, old.logged_as) for old in plan.workloads if old.logged_as]
    records = {record for logged in fresh for record in logged.fingerprint.split()}
    same_logs = {new.measured_from for new, _ in found.workloads} | {
        old.measured_from for old, logged in known if records & {*logged.fingerprint.split()}
    }

    def measured_again(old: Workload) -> bool:
        same_log, logged = old.measured_from in same_logs, old.logged_as
        # A workload from a plan of format 1 knows only the name of its log.
        if logged is None:
            return same_log
        return any(_same_traffic(logged, new, same_log=same_log) for new in fresh)

    return [old.name for old in plan.workloads if measured_again(old)]


def _same_traffic(old: LoggedAs, new: LoggedAs, *, same_log: bool) -> bool:
    """Workloads overlap if they share a record or their labels, or divide one log in two ways."""
    labels = old.labels.keys() & new.labels.keys()
    if any(old.labels[label] != new.labels[label] for label in labels):
        return False
    if not {*old.models} & {*new.models} or old.tier != new.tier:
        return False
    records = {*old.fingerprint.split()} & {*new.fingerprint.split()}
    return bool(labels or records or (same_log and old.labels != new.labels))


def unrecognised(plan: Plan, found: FromLog) -> dict[str, bool]:
    """Lists the other workloads that are counted, and says whether the log may cover each.

    A typed workload has no labels or records, so nothing shows that its traffic is apart.
    """
    repeated = overlapping(plan, found)
    return {
        old.name: old.logged_as is None
        for old in plan.workloads
        if old.included and old.name not in repeated
    }


def adding(plan: Plan, found: FromLog, covered: Collection[str]) -> Plan:
    """Adds the log. The workloads in `covered` stay in the plan, but leave its totals."""
    workloads = [old.but(included=False) if old.name in covered else old for old in plan.workloads]
    return _joined(plan.but(workloads=workloads), found, overlapping(plan, found))


def new_plan(found: FromLog) -> Plan:
    """Makes a plan that holds nothing but the log."""
    contracts: list[Contract] = []
    workloads = [
        workload.but(contract=_kept(contract, contracts)) for workload, contract in found.workloads
    ]
    pricing = found.pricing
    return Plan.checked(
        name=found.name,
        currency=pricing.currency,
        currency_per_usd=None if pricing.currency == "USD" else pricing.currency_per_usd,
        contracts=contracts,
        workloads=workloads,
        scenarios=found.scenarios,
        findings=Findings(logs=(found.remembered,) if found.remembered else ()),
    )


def replacing(plan: Plan, found: FromLog) -> Plan:
    """Makes the log all of Today. Only a plan that was measured before has anything to keep."""
    if not any(workload.logged_as for workload in plan.workloads):
        return new_plan(found)
    forgetful = plan.but(findings=plan.findings.but(logs=()))
    return _joined(forgetful, found, [old.name for old in plan.workloads])


def _joined(plan: Plan, found: FromLog, gone: Sequence[str]) -> Plan:
    """Adds the log's workloads in place of those named in `gone`.

    A workload that is measured again keeps its name and its alert limits, and so the user's
    scenarios for it stay. A fix that is found again keeps the work that was typed for it.
    """
    if found.pricing.currency != plan.currency:
        raise InputError(
            f"List prices are in dollars. First give the plan its {plan.currency} to a dollar, "
            "or price the log by one of its contracts"
        )
    workloads = [old for old in plan.workloads if old.name not in gone]
    staying, contracts = {old.name for old in workloads}, list(plan.contracts)
    heirs = _heirs([old for old in plan.workloads if old.name in gone], found)
    taken, names = [*staying, *(old.name for old in heirs.values())], {}
    for workload, contract in found.workloads:
        old = heirs.get(workload.name)
        names[workload.name] = name = old.name if old else free_name(workload.name, taken)
        taken.append(name)
        own = {"thresholds": old.thresholds, "notes": old.notes} if old else {}
        workloads.append(workload.but(name=name, contract=_kept(contract, contracts), **own))

    lasting = staying | {old.name for old in heirs.values()}
    scenarios = _scenarios(plan, found, names, lasting, staying)
    used = {workload.contract for workload in workloads}
    used |= {change.contract or "" for scenario in scenarios for change in scenario.changes}
    outdated = {old.contract for old in plan.workloads if old.name in gone} - used
    return plan.but(
        workloads=workloads,
        contracts=[contract for contract in contracts if contract.name not in outdated],
        scenarios=scenarios,
        opens_first=None,
        findings=plan.findings.remembering(found.remembered),
    )


def _heirs(leaving: list[Workload], found: FromLog) -> dict[str, Workload]:
    """Pairs each new workload, by name, with the old one that had its labels and model."""
    heirs: dict[str, Workload] = {}
    for new, _ in found.workloads:
        for old in leaving:
            before, now = old.logged_as, new.logged_as
            if before and now and before.labels == now.labels and {*before.models} & {*now.models}:
                heirs[new.name] = old
                leaving = [other for other in leaving if other is not old]
                break
    return heirs


def _scenarios(
    plan: Plan, found: FromLog, names: dict[str, str], lasting: set[str], staying: set[str]
) -> list[Scenario]:
    def renamed(change: Change) -> Change:
        return change.but(workload=names[change.workload])

    def targets(scenario: Scenario) -> set[str]:
        return {change.workload for change in scenario.changes}

    fresh = [fix.but(changes=list(map(renamed, fix.changes))) for fix in found.scenarios]
    scenarios: list[Scenario] = []
    for old in plan.scenarios:
        again = (
            fix for fix in fresh if fix.fix == old.fix and targets(fix) & targets(old) & lasting
        )
        if fix := next(again, None):
            fresh.remove(fix)
            work = old.work and fix.work and old.work.but(up_to=fix.work.up_to)
            scenarios.append(old.but(changes=fix.changes, work=work))
            continue
        # A fix that the new log no longer finds has been made, so it goes.
        kept = [each for each in old.changes if each.workload in (staying if old.fix else lasting)]
        if kept or not old.changes:
            scenarios.append(old.but(changes=kept))
    for fix in fresh:
        taken = [plan.today, *(scenario.name for scenario in scenarios)]
        scenarios.append(fix.but(name=free_name(fix.name, taken)))
    return scenarios


def _kept(contract: Contract, contracts: list[Contract]) -> str:
    """Adds the contract to the list unless its twin is there, and gives its name in the list."""
    for known in contracts:
        if known.name.startswith(contract.name[:60]) and known.but(name=contract.name) == contract:
            return known.name
    contracts.append(contract.but(name=free_name(contract.name, (each.name for each in contracts))))
    return contracts[-1].name
