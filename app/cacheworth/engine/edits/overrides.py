"""An edit goes to Today or to the open scenario. These functions offer the user the other place."""

from cacheworth.engine.edits.contracts import add_contract
from cacheworth.engine.edits.inputs import set_fields, with_change
from cacheworth.engine.edits.names import free_name
from cacheworth.engine.evaluation import Evaluation, resolve
from cacheworth.model.plan import Plan
from cacheworth.model.scenario import CHOICES, FACTS, Change

PRICES = "prices"
"""This stands for a contract's prices and terms, which are facts but no field of a workload."""


def _is_one_scenario_s_edit(before: Evaluation, after: Evaluation) -> bool:
    same_place = before.focus == after.focus and after.focus.scenario is not None
    return same_place and before.plan.currency == after.plan.currency


def edited_facts(before: Evaluation, after: Evaluation) -> tuple[str, ...]:
    """Names the facts that an edit changed for Today while a scenario was open."""
    if not _is_one_scenario_s_edit(before, after):
        return ()
    old, new = before.resolved.named_contract, after.resolved.named_contract
    if old.name == new.name and old != new:
        shared = any(workload.contract == new.name for workload in after.plan.workloads) or any(
            change.contract == new.name
            for scenario in after.plan.scenarios
            if scenario.name != after.focus.scenario
            for change in scenario.changes
        )
        return (PRICES,) if shared else ()
    was, now = before.today.resolved.workload, after.today.resolved.workload
    overridden = before.change.fields if before.change else {}
    return tuple(
        fact
        for fact in FACTS
        if fact not in overridden and getattr(was, fact) != getattr(now, fact)
    )


def edited_choices(before: Evaluation, after: Evaluation) -> tuple[str, ...]:
    """Names the choices that an edit changed in the open scenario alone."""
    if not _is_one_scenario_s_edit(before, after) or after.change is None:
        return ()
    if before.today.resolved.workload != after.today.resolved.workload:
        return ()
    was, now = before.change.fields if before.change else {}, after.change.fields
    edited = [choice for choice in CHOICES if choice in now and now[choice] != was.get(choice)]
    # A scenario's own hit rate is carried along by other edits, and it is no claim about Today.
    return tuple(edited if edited == ["hit_rate"] else (c for c in edited if c != "hit_rate"))


def only_in_scenario(before: Evaluation, after: Evaluation) -> Plan:
    """Makes an edit of facts again, as an override that leaves Today as it was."""
    facts = edited_facts(before, after)
    if PRICES in facts:
        return _on_a_copy_of_the_contract(before, after)
    shown = after.resolved.workload
    fields = {fact: getattr(shown, fact) for fact in facts}
    if "parts" in fields and set(shown.part_names) != set(before.resolved.workload.part_names):
        fields |= {"order": shown.part_names, "breakpoints": shown.breakpoints}
    return set_fields(before.plan, before.focus, override=True, **fields)


def _on_a_copy_of_the_contract(before: Evaluation, after: Evaluation) -> Plan:
    """Every workload that the scenario runs on the contract moves to the copy."""
    edited, scenario = after.resolved.named_contract, before.name
    copy = edited.but(name=free_name(f"{edited.name}, {scenario}", ()))
    plan = add_contract(before.plan, copy)
    for workload in plan.workloads:
        change = plan.change(scenario, workload.name) or Change(workload=workload.name)
        if (change.contract or workload.contract) == edited.name:
            # A new contract lets go of these values, but the copy stands in for the old one.
            used = resolve(plan, workload.name, change).workload
            moved = change.but(
                contract=plan.contracts[-1].name,
                lifetime=change.lifetime if copy.offers(change.lifetime) else None,
                token_factor=None if used.token_factor == 1 else used.token_factor,
                read_discount=used.read_discount,
                write_multiplier=used.write_multiplier,
            )
            plan = with_change(plan, scenario, moved)
    return plan
