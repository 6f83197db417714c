"""The Requests sheet: what each request, or each turn of a conversation, costs."""

from dataclasses import replace
from typing import NamedTuple

from cacheworth.engine.cost import WorkloadCost, day_bill
from cacheworth.engine.resolved import ResolvedWorkload
from cacheworth.model.prompt import Conversation, Turns
from cacheworth.model.requests import ROUNDING_TOKENS, group_requests
from cacheworth.report.proposal.workbook.inputs import TRAFFIC, YES, Names
from cacheworth.report.proposal.workbook.sheet import Content, Formula, Kind, Sheet, letter

COLUMNS: dict[str, tuple[str, Kind]] = {
    "pairing": ("Workload and contract", "text"),
    "turn": ("Turn", "count"),
    "input": ("Input tokens", "count"),
    "natural": ("Prefix before any edit", "count"),
    "prefix": ("Prefix", "count"),
    "cacheable": ("Prefix that meets the minimum", "count"),
    "always": ("Written even on a hit", "count"),
    "rate": ("Input, a million", "price"),
    "read_rate": ("Read, a million", "price"),
    "write_rate": ("Write, a million", "price"),
    "output_rate": ("Output, a million", "price"),
    "uncached": ("Tokens’ cost, no cache", "cost"),
    "miss": ("On a miss", "cost"),
    "hit": ("On a hit", "cost"),
}
_PLACES = {key: place for place, key in enumerate(COLUMNS)}


class Pairing(NamedTuple):
    """A workload on a contract, with the names of its input cells."""

    title: str
    cost: WorkloadCost
    names: Names

    def formula(self, template: str, value: float | str, **cells: str) -> Formula:
        return Formula(template.format(**self.names, **cells), value)

    def hit_rate(self, requests: str) -> str:
        """A template for the hit rate at a volume."""
        if "routing_loss" not in self.names:
            return "{hit_rate}"
        arrivals = f"({requests}/{{distinct_prefixes}}/{{active_hours}}/60*{{lifetime_minutes}})"
        alive = f'IF({{read_renews}}="{YES}",1-EXP(-{arrivals}),{arrivals}/(1+{arrivals}))'
        return f'IF({{hit_rate}}="{TRAFFIC}",{alive}*(1-{{routing_loss}}),{{hit_rate}})'


def _factors(resolved: ResolvedWorkload, bucket: str) -> str:
    """What long context and batch do to one bucket's price."""
    tiers = "1"
    for number in range(
        1, 1 + (0 if resolved.workload.pooled else len(resolved.contract.long_context))
    ):
        tiers = f"IF({{input}}>{{tier{number}_above}},{{tier{number}_{bucket}}},{tiers})"
    batch = resolved.workload.batch and resolved.contract.batch
    return ("" if tiers == "1" else f"*{tiers}") + (f"*{{batch_{bucket}}}" if batch else "")


def _templates(pairing: Pairing, turn: int) -> dict[str, str]:
    resolved = pairing.cost.resolved
    if isinstance(resolved.workload.prompt, Conversation):
        sizes = {
            "input": "{first_turn_tokens}+({turn}-1)*{growth_tokens}",
            "natural": "{previous}" if turn else "{common_share}*{first_turn_tokens}",
            "prefix": "{natural}",
        }
        if "prefix_tokens" in pairing.names:
            # An edited mean prefix moves every turn in step, towards nothing or its whole input.
            sizes["prefix"] = (
                "IF({prefix_tokens}={mean},{natural},IF({prefix_tokens}<{mean},"
                "{natural}*{prefix_tokens}/{mean},"
                "{natural}+MIN(({prefix_tokens}-{mean})/({whole}-{mean}),1)*({input}-{natural})))"
            )
    else:
        sizes = {"input": "{prefix_tokens}+{variable_tokens}", "prefix": "{prefix_tokens}"}
    applies = "minimum_prefix" in pairing.names and not resolved.workload.pooled
    minimum = f"{{minimum_prefix}}-{ROUNDING_TOKENS:f}" if applies else "0"
    writes_all = f'AND({{whole_prompt}}="{YES}",{{input}}>={minimum})'
    output = "{output_tokens}*{output_rate}"
    either_way = "({input}-{cacheable}-{always})*{rate}+{always}*{write_rate}+" + output
    return {
        **sizes,
        "cacheable": f"IF({{prefix}}>={minimum},{{prefix}},0)",
        "always": f"IF({writes_all},{{input}}-{{cacheable}},0)",
        "rate": "{input_price}" + _factors(resolved, "input"),
        "read_rate": "{input_price}*(1-{read_discount})" + _factors(resolved, "read"),
        "write_rate": "{rate}*{write_multiplier}",
        "output_rate": "{output_price}" + _factors(resolved, "output"),
        "uncached": f"({{input}}*{{rate}}+{output})/1000000",
        "miss": f"({either_way}+{{cacheable}}*{{write_rate}})/1000000",
        "hit": f"({either_way}+{{cacheable}}*{{read_rate}})/1000000",
    }


def _values(resolved: ResolvedWorkload, turn: int) -> dict[str, float]:
    """The model's own figures for one turn, priced alone."""
    alone = Turns((resolved.turns.prefix[turn],), (resolved.turns.input[turn],))
    (group,) = groups = group_requests(alone, resolved.writes, resolved.workload, resolved.contract)
    one = replace(resolved, turns=alone, groups=groups, requests_per_day=1)
    bills = {"uncached": day_bill(one, None), "miss": day_bill(one, 0), "hit": day_bill(one, 1)}
    return {
        "input": group.input,
        "prefix": alone.prefix[0],
        "cacheable": group.cacheable,
        "always": group.always_written,
        "rate": group.rates.ordinary,
        "read_rate": group.rates.read,
        "write_rate": group.rates.write[resolved.contract.lifetime_in_use.name],
        "output_rate": group.rates.output,
        **{key: bill.input + bill.output for key, bill in bills.items()},
    }


def write_requests(sheet: Sheet, pairings: list[Pairing]) -> list[dict[str, str]]:
    """Returns, for each pairing, a formula for the average of each column."""
    sheet.headings(0, [title for title, _ in COLUMNS.values()])
    sheet.cells.set_row(0, 46)
    sheet.cells.freeze_panes(1, 1)
    averages, top = [], 1
    for pairing in pairings:
        resolved = pairing.cost.resolved
        natural = resolved.workload.prompt.by_turn(resolved.writes).prefix
        last = top + len(natural) - 1
        means = {key: f"AVERAGE({sheet.span(top, last, at)})" for key, at in _PLACES.items()}
        for turn, row in enumerate(range(top, last + 1)):
            cells = {key: f"{letter(place)}{row + 1}" for key, place in _PLACES.items()}
            cells["previous"] = f"{letter(_PLACES['input'])}{row}"
            cells |= {"mean": means["natural"], "whole": means["input"]}
            values = _values(resolved, turn) | {"natural": natural[turn]}
            contents: dict[str, Content] = {"pairing": pairing.title, "turn": turn + 1}
            for key, template in _templates(pairing, turn).items():
                contents[key] = pairing.formula(template, values[key], **cells)
            for key, content in contents.items():
                sheet.put(row, _PLACES[key], content, COLUMNS[key][1])
        averages.append(means)
        top = last + 1
    return averages
