"""A what-if tries some slider moves on a plan, and is then kept as a scenario or dropped."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from cacheworth.engine.edits.inputs import move
from cacheworth.engine.edits.scenarios import add_scenario
from cacheworth.engine.evaluation import Focus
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

    def _moved(self, plan: Plan, scenario: str | None) -> Plan:
        for (workload, which), value in self.moves.items():
            plan = move(plan, Focus(scenario, workload), which, value, override=True)
        return plan

    def tried(self) -> Plan:
        return self._moved(self.plan, self.scenario)

    def kept(self, name: str) -> Plan:
        """The new scenario is the plan's last. It has no work, so it is never recommended."""
        changes = self.plan.scenario(self.scenario).changes if self.scenario else ()
        copy = Scenario(name=name[:MAX_NAME_CHARACTERS], changes=changes)
        plan = add_scenario(self.plan, copy)
        return self._moved(plan, plan.scenarios[-1].name)
