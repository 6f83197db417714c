"""Edits that keep a plan's names and links whole. Each returns a new, validated plan."""

import math
from collections.abc import Iterable

from cacheworth.errors import InputError
from cacheworth.model.base import MAX_NAME_CHARACTERS
from cacheworth.model.case import Case
from cacheworth.model.contract import Contract, Lifetime
from cacheworth.model.plan import Named, Plan
from cacheworth.model.prompt import Counts, Layout, Order
from cacheworth.model.scenario import CONTRACT_EDITS, Edits, Scenario
from cacheworth.model.workload import Workload

UNTITLED = "Untitled plan"


def free_name(wanted: str, taken: Iterable[str]) -> str:
    used = {name.casefold() for name in taken}
    name, number = wanted[:MAX_NAME_CHARACTERS].strip(), 1
    while name.casefold() in used:
        number += 1
        name = f"{wanted[: MAX_NAME_CHARACTERS - 5].strip()} {number}"
    return name


def _replaced(items: tuple[Named, ...], name: str, new: Named) -> list[Named]:
    return [new if item.name == name else item for item in items]


def _renamed_to_fit(item: Named, items: tuple[Named, ...]) -> Named:
    return item.but(name=free_name(item.name, (one.name for one in items)))


def starter_workload(name: str = "Workload") -> Workload:
    prompt = Counts(prefix_tokens=2000, variable_tokens=2000)
    return Workload(
        name=name, requests_per_day=10_000, output_tokens=300, hit_rate=0.7, prompt=prompt
    )


def starter_plan() -> Plan:
    lifetime = Lifetime(name="5m", write_multiplier=1.25, minutes=5, read_renews=True)
    contract = Contract(
        name="Contract",
        input_price=3,
        output_price=12,
        read_discount=0.9,
        minimum_prefix_tokens=0,
        lifetimes=(lifetime,),
    )
    workload = starter_workload()
    scenario = Scenario(name="Scenario", workload=workload.name, contract=contract.name)
    return Plan(name=UNTITLED, workloads=(workload,), contracts=(contract,), scenarios=(scenario,))


def replace_scenario(plan: Plan, name: str, new: Scenario) -> Plan:
    return plan.but(
        scenarios=_replaced(plan.scenarios, name, new),
        reference=new.name if plan.reference == name else plan.reference,
        opens_first=new.name if plan.opens_first == name else plan.opens_first,
    )


def with_case(plan: Plan, case: Case) -> Plan:
    """Stores a case made by `Case.moved` or `Case.edited`."""
    return replace_scenario(plan, case.name, case.scenario)


def add_scenario(plan: Plan, scenario: Scenario) -> Plan:
    """It goes last, under a free name; so do added workloads and contracts."""
    return plan.but(scenarios=(*plan.scenarios, _renamed_to_fit(scenario, plan.scenarios)))


def add_workload(plan: Plan, workload: Workload) -> Plan:
    return plan.but(workloads=(*plan.workloads, _renamed_to_fit(workload, plan.workloads)))


def without_guesses(plan: Plan) -> Plan:
    """Real figures replace assumed workloads in the proposal, which must not count both."""
    workloads = [one if one.measured_from else one.but(proposed=False) for one in plan.workloads]
    return plan.but(workloads=workloads)


def add_contract(plan: Plan, contract: Contract) -> Plan:
    return plan.but(contracts=(*plan.contracts, _renamed_to_fit(contract, plan.contracts)))


def delete_scenario(plan: Plan, name: str) -> Plan:
    if len(plan.scenarios) == 1:
        raise InputError("A plan needs at least one scenario")
    return plan.but(
        scenarios=[one for one in plan.scenarios if one.name != name],
        reference=None if plan.reference == name else plan.reference,
        opens_first=None if plan.opens_first == name else plan.opens_first,
    )


def _require_unused(name: str, users: list[str]) -> None:
    if users:
        raise InputError(f"“{name}” is used by the scenario “{users[0]}”")


def delete_workload(plan: Plan, name: str) -> Plan:
    _require_unused(name, [one.name for one in plan.scenarios if one.workload == name])
    return plan.but(workloads=[one for one in plan.workloads if one.name != name])


def delete_contract(plan: Plan, name: str) -> Plan:
    _require_unused(name, [one.name for one in plan.scenarios if one.contract == name])
    proposal = plan.proposal.but(contract=None) if plan.proposal.contract == name else plan.proposal
    return plan.but(
        contracts=[one for one in plan.contracts if one.name != name], proposal=proposal
    )


def use_contract(plan: Plan, scenario_name: str, contract_name: str) -> Plan:
    """Pairs a scenario with another contract, whose own terms then hold."""
    case = plan.case(scenario_name)
    scenario = case.scenario.but(contract=contract_name).edited(**dict.fromkeys(CONTRACT_EDITS))
    lifetime = plan.contract(contract_name).lifetime_in_use
    if case.workload.traffic.hit_rate(case.requests_per_day, lifetime) is None:
        # This contract cannot give an estimate, so the last one stays, as an edit.
        linked = scenario.edits.hit_rate
        if (case.workload.hit_rate if linked is None else linked) == "traffic":
            scenario = scenario.edited(hit_rate=case.hit_rate)
    return replace_scenario(plan, scenario_name, scenario)


def adopt_contract(plan: Plan, scenario_name: str, contract: Contract) -> Plan:
    """Uses a contract from outside the plan, adding it unless the plan has that very one."""
    if contract in plan.contracts:
        return use_contract(plan, scenario_name, contract.name)
    plan = add_contract(plan, contract)
    return use_contract(plan, scenario_name, plan.contracts[-1].name)


def use_workload(plan: Plan, scenario_name: str, workload_name: str) -> Plan:
    """Pairs a scenario with another workload, whose own figures then hold."""
    scenario = plan.scenario(scenario_name)
    kept = Edits(**{field: getattr(scenario.edits, field) for field in CONTRACT_EDITS})
    return replace_scenario(plan, scenario_name, scenario.but(workload=workload_name, edits=kept))


def replace_contract(plan: Plan, name: str, new: Contract, shown_in: str | None = None) -> Plan:
    """Changes a named contract for every scenario that uses it.

    The scenario `shown_in` drops its edits of the terms that changed, so the change is seen.
    """
    old = plan.contract(name)
    offered = [one.name for one in new.lifetimes]

    def follow(scenario: Scenario) -> Scenario:
        if scenario.contract != name:
            return scenario
        dropped = [] if scenario.edits.lifetime in (None, *offered) else ["lifetime"]
        if scenario.name == shown_in:
            dropped += [one for one in CONTRACT_EDITS if getattr(old, one) != getattr(new, one)]
        return scenario.but(contract=new.name).edited(**dict.fromkeys(dropped))

    chosen = plan.proposal.contract == name
    return plan.but(
        contracts=_replaced(plan.contracts, name, new),
        scenarios=[follow(one) for one in plan.scenarios],
        proposal=plan.proposal.but(contract=new.name) if chosen else plan.proposal,
    )


def with_currency(plan: Plan, currency: str, per_usd: float | None) -> Plan:
    """List prices are converted at the new rate. Typed and negotiated prices keep their figures."""
    changed = plan.but(currency=currency, currency_per_usd=per_usd)
    if changed.currency == "USD":
        changed = changed.but(currency_per_usd=None)
    listed = {one.name for one in plan.contracts if one.model and not one.negotiated}
    if not listed or (plan.currency != "USD" and plan.currency_per_usd is None):
        return changed
    factor = changed.rate_from_usd() / plan.rate_from_usd()
    contracts = [one.scaled(factor) if one.name in listed else one for one in plan.contracts]
    return changed.but(contracts=contracts)


def replace_workload(plan: Plan, name: str, new: Workload, shown_in: str | None = None) -> Plan:
    """Changes a named workload for every scenario that uses it; `shown_in` is as for contracts."""
    old = plan.workload(name)
    fields = ("hit_rate", "output_tokens", "requests_per_day", "writes")
    changed = [field for field in fields if getattr(old, field) != getattr(new, field)]
    if old.prompt.by_turn(old.writes) != new.prompt.by_turn(old.writes):
        changed.append("prefix_tokens")
    if new.pooled and new.prompt != old.prompt and shown_in:
        # Typed totals already hold what was written; writing their ordinary input too is wrong.
        changed += ["writes"] * (plan.scenario(shown_in).edits.writes == "prompt")
    # Edited counts are for one request, so they follow when the same totals are shared out anew.
    rescale = (old.requests_per_day or 1) / (new.requests_per_day or 1)
    sizes = [one.prompt.by_turn(one.writes).mean_input for one in (old, new)]
    recounted = "requests_per_day" in changed and math.isclose(sizes[0] * rescale, sizes[1])
    if recounted:
        changed = []

    def follow(scenario: Scenario) -> Scenario:
        if scenario.workload != name:
            return scenario
        edits: dict[str, object] = {"order": _order_after(scenario.edits.order, old, new)}
        if recounted:
            edits["requests_per_day"] = None
            for field in ("prefix_tokens", "output_tokens"):
                if (tokens := getattr(scenario.edits, field)) is not None:
                    edits[field] = tokens * rescale
        if scenario.name == shown_in:
            edits |= dict.fromkeys(changed)
        return scenario.but(workload=new.name).edited(**edits)

    return plan.but(
        workloads=_replaced(plan.workloads, name, new),
        scenarios=[follow(one) for one in plan.scenarios],
    )


def _order_after(order: Order | None, old: Workload, new: Workload) -> Order | None:
    """A scenario's own order, once parts have been added, removed or renamed."""
    if order is None or not isinstance(old.prompt, Layout) or not isinstance(new.prompt, Layout):
        return None
    was, now = ([part.name for part in layout.parts] for layout in (old.prompt, new.prompt))
    added = [name for name in now if name not in was]
    renamed = dict(zip([name for name in was if name not in now], added, strict=False))
    before, after = (
        [renamed.get(name, name) for name in side if renamed.get(name, name) in now]
        for side in (order.before, order.after)
    )
    return Order(before=tuple(before), after=(*after, *added[len(renamed) :]))


def reset_scenario(plan: Plan, name: str, saved: Plan) -> Plan:
    """Puts back one scenario, its workload and its contract. Other work stays."""
    if name not in (one.name for one in saved.scenarios):
        return replace_scenario(plan, name, plan.scenario(name).but(edits=Edits()))
    was = saved.case(name)
    if was.workload.name in (one.name for one in plan.workloads):
        plan = replace_workload(plan, was.workload.name, was.workload, name)
    else:
        plan = add_workload(plan, was.workload)
    if was.named_contract.name in (one.name for one in plan.contracts):
        plan = replace_contract(plan, was.named_contract.name, was.named_contract, name)
    else:
        plan = add_contract(plan, was.named_contract)
    tried = plan.case(name).named_contract
    plan = with_case(plan, was)
    # A model that was only tried goes too; picking it again brings it back.
    listed = tried.model and not tried.negotiated and tried not in saved.contracts
    if listed and all(one.contract != tried.name for one in plan.scenarios):
        return delete_contract(plan, tried.name)
    return plan


def departs_from(case: Case, saved: Plan) -> bool:
    """Whether `reset_scenario` has anything to put back."""
    if case.name not in (one.name for one in saved.scenarios):
        return case.scenario.edits != Edits()
    was = saved.scenario(case.name)
    return (
        was != case.scenario
        or case.workload not in saved.workloads
        or case.named_contract not in saved.contracts
    )


def reordered(case: Case, order: Order) -> Case:
    """The case with its parts moved. Edits that the new order decides are linked again."""
    moved = case.edited(order=order, prefix_tokens=None)
    assert case.layout and moved.layout
    if case.layout.only_retries_hit(case.writes) != moved.layout.only_retries_hit(case.writes):
        typed = isinstance(case.scenario.edits.hit_rate, float)
        return moved.edited(hit_rate=None) if typed else moved
    return moved


def reorder_parts(plan: Plan, scenario_name: str, order: Order) -> Plan:
    """An order is the scenario's own, unless no other scenario shares the workload."""
    case = reordered(plan.case(scenario_name), order)
    workload = case.workload
    if sum(one.workload == workload.name for one in plan.scenarios) == 1:
        workload = workload.but(prompt=case.layout)
    if workload.prompt == case.layout:
        case = Case.of(case.scenario.edited(order=None), workload, case.named_contract)
    return plan.but(
        workloads=_replaced(plan.workloads, workload.name, workload),
        scenarios=_replaced(plan.scenarios, scenario_name, case.scenario),
    )
