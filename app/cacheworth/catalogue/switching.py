"""Moves a workload to a listed model, whose tokenizer may count the same text differently."""

from typing import Any

from cacheworth.catalogue.requests import request_fields
from cacheworth.catalogue.tokenizers import tokenizer_factor
from cacheworth.engine.edits.contracts import with_contract
from cacheworth.engine.edits.inputs import set_fields
from cacheworth.engine.evaluation import Focus
from cacheworth.engine.set_ups import ContractRules, Rules
from cacheworth.model.contract import Contract
from cacheworth.model.plan import Plan


def token_factor(plan: Plan, workload_name: str, contract: Contract) -> float:
    """It is 1 unless the maker has published a figure for the two models."""
    today = plan.workload(workload_name)
    published = tokenizer_factor(plan.contract(today.contract).model, contract.model)
    return today.token_factor * published.factor if published else 1


def on_model(plan: Plan, focus: Focus, contract: Contract, **choices: Any) -> Plan:
    """Asks what the same text would cost on this contract, which need not be in the plan yet."""
    factor = token_factor(plan, focus.workload, contract)
    plan, name = with_contract(plan, contract)
    recount = {} if factor == 1 else {"token_factor": factor}
    return set_fields(plan, focus, override=False, contract=name, **recount, **choices)


def rules_for(contract: Contract) -> Rules:
    """A listed model's provider says what it allows. A typed contract says so itself."""
    return request_fields(contract) or ContractRules(contract)
