"""A what-if tries some slider moves on a plan, and is then kept as a scenario or dropped."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from cacheworth.engine.drivers import agree
from cacheworth.engine.edits.inputs import move, set_fields
from cacheworth.engine.edits.scenarios import add_scenario
from cacheworth.engine.evaluation import Focus, resolve
from cacheworth.model.base import MAX_NAME_CHARACTERS
from cacheworth.model.inputs import Input
from cacheworth.model.plan import Plan
from cacheworth.model.scenario import Scenario


@dataclass(frozen=True)
class WhatIf:
    """The moves are made on one scenario, or on Today, and the plan itself is left alone."""

    plan: Plan
    scenario: str | None
    moves: Mapping[tuple[str, Input], float] = field(default_factory=dict)
    """Each workload's moved input has its last value here. The latest move comes last."""

    def with_move(self, workload: str, which: Input, value: float) -> WhatIf:
        earlier = {key: old for key, old in self.moves.items() if key != (workload, which)}
        return WhatIf(self.plan, self.scenario, earlier | {(workload, which): value})

    def _sharing(self, workload: str, which: Input) -> list[str | None]:
        """Names those that assume what the scenario does. Today, which is None, comes first."""
        plan = self.plan
        if self.scenario is None:
            return []
        basis = resolve(plan, workload, plan.change(self.scenario, workload))
        rivals = (each for each in plan.scenarios if each.work and each.name != self.scenario)
        changes = {each.name: change for each in rivals if (change := each.change_to(workload))}
        sharing: list[str | None] = [None] if agree(resolve(plan, workload), basis, which) else []
        return sharing + [
            name
            for name, change in changes.items()
            if agree(resolve(plan, workload, change), basis, which)
        ]

    @property
    def also_moved(self) -> list[str]:
        """Names Today and the other scenarios with work, where they share a moved assumption."""
        names = (name for key in self.moves for name in self._sharing(*key))
        return [name or self.plan.today for name in dict.fromkeys(names)]

    def tried(self) -> Plan:
        """Whatever shares an assumption moves too, or a rival would win by keeping the old one."""
        plan = self.plan
        for (workload, which), value in self.moves.items():
            sharing = self._sharing(workload, which)
            basis = resolve(plan, workload, plan.change(self.scenario, workload))
            # The same answers are a different share of the bill on another contract.
            stored = {which.field: basis.stored(which, value)}
            for name in sharing:
                # Most scenarios have already followed Today, and an edit costs far more than this.
                if not agree(resolve(plan, workload, plan.change(name, workload)), basis, which):
                    continue
                if which is Input.OUTPUT_SHARE:
                    plan = set_fields(plan, Focus(name, workload), override=True, **stored)
                else:
                    plan = move(plan, Focus(name, workload), which, value, override=True)
            plan = move(plan, Focus(self.scenario, workload), which, value, override=True)
        return plan

    def kept(self, name: str) -> Plan:
        """The new scenario is the plan's last. It has no work, so it is never recommended."""
        changes = self.plan.scenario(self.scenario).changes if self.scenario else ()
        copy = Scenario(name=name[:MAX_NAME_CHARACTERS], changes=changes)
        plan = add_scenario(self.plan, copy)
        for (workload, which), value in self.moves.items():
            focus = Focus(plan.scenarios[-1].name, workload)
            plan = move(plan, focus, which, value, override=True)
        return plan
