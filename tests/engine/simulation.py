"""Runs a workload's requests through a cache one at a time. It uses no formula of the product's.

A workload and a contract are the plain tables of a plan file.
"""

import heapq
import math
import random
from collections import Counter
from itertools import accumulate, count

DAY = 1440


def tenant_weights(tenants, busiest_tenth_share):
    low, high = 0.0, 10.0 if busiest_tenth_share else 0.0
    for _ in range(24):
        exponent = (low + high) / 2
        weights = [rank**-exponent for rank in range(1, tenants + 1)]
        share = sum(weights[: math.ceil(tenants / 10)]) / sum(weights)
        low, high = (exponent, high) if share < busiest_tenth_share else (low, exponent)
    return weights


def arrivals(workload, days, chance):
    """Yields (minute, tenant, conversation, turn)."""
    traffic, turns = workload["traffic"], workload["turns"]
    active = traffic["active_hours"] * 60
    weights = list(accumulate(tenant_weights(traffic["tenants"], traffic["busiest_tenth_share"])))
    median = traffic["pause_median_minutes"]
    spread = math.log(traffic["pause_p90_minutes"] / median) / 1.2816
    clock = 0.0
    for conversation in count():
        clock += chance.expovariate(workload["requests_per_day"] / turns / active)
        if clock >= days * active:
            return
        minute = clock // active * DAY + clock % active
        tenant = chance.choices(range(len(weights)), cum_weights=weights)[0]
        for turn in range(turns):
            yield minute, tenant, conversation, turn
            minute += median * math.exp(chance.gauss(0, spread))


def pieces(workload, tenant, conversation, turn):
    """Gives [identity so far, tokens so far, whether an entry ends here] for each piece of text."""
    owners = {"everyone": 0, "tenant": tenant, "conversation": conversation}
    identity, tokens, found = 0, 0, []
    for place, part in enumerate(workload["parts"]):
        growth = [part["growth_tokens"]] * turn if "growth_tokens" in part else []
        for size in (part["tokens"], *growth):
            owner = owners.get(part["shared_by"], (conversation, turn))
            identity, tokens = hash((identity, place, owner)), tokens + size
            found.append([identity, tokens, False])
        found[-1][2] = part["name"] in workload["breakpoints"]
    found[-1][2] |= workload["writes"] == "prompt"
    return found


def simulated_bill(workload, contract, requests):
    """Gives a day's bill over at least this many requests, after a first day that warms up."""
    (lifetime,) = contract["lifetimes"]
    minutes, days = lifetime["minutes"], math.ceil(requests / workload["requests_per_day"])
    pings = int(workload["keep_alive_minutes"] // minutes)
    expires, latest, total = {}, {}, Counter()
    sent = arrivals(workload, days + 1, random.Random(1))
    events = [(minute, number, request, 0) for number, (minute, *request) in enumerate(sent)]
    heapq.heapify(events)
    while events:
        minute, number, request, ping = heapq.heappop(events)
        prompt = pieces(workload, *request)
        marks = [p for p in prompt if p[2] and p[1] >= contract["minimum_prefix_tokens"]]
        cached = marks[-1][1] if marks else 0
        owner = request[1] if workload["turns"] > 1 else marks and marks[-1][0]
        if ping and latest[owner] != number:
            continue
        live = (t for key, t, _ in prompt if t <= cached and expires.get(key, -1) >= minute - 1e-6)
        read = max(live, default=0)
        for key, tokens, _ in marks:
            if tokens > read or lifetime["read_renews"]:
                expires[key] = minute + minutes
        if ping < pings and marks:
            latest[owner] = number
            heapq.heappush(events, (minute + minutes, number, request, ping + 1))
        if minute >= DAY and ping:
            total["read"] += read
        elif minute >= DAY:
            ordinary = prompt[-1][1] - cached
            total.update(requests=1, read=read, write=cached - read, ordinary=ordinary)
    as_ordinary = total["ordinary"] + total["write"] * lifetime["write_multiplier"]
    as_ordinary += total["read"] * (1 - contract["read_discount"])
    a_request = as_ordinary / total["requests"] * contract["input_price"]
    a_request += workload["output_tokens"] * contract["output_price"]
    return a_request * workload["requests_per_day"] / 1e6


def random_case(seed):
    """Draws a workload and its contract across every key that the simulation reads."""
    chance = random.Random(seed)

    def between(low, high):
        return low * (high / low) ** chance.random()

    minutes, multiplier = chance.choice([(5, 1.25), (5, 1.25), (30, 1.25), (60, 2), (720, 2)])
    renews = chance.random() < 0.7
    sharing = [
        s for s in ("everyone", "tenant", "conversation", "request") if chance.random() < 0.8
    ]
    sharing += chance.sample(["everyone", "tenant", "conversation"], 1)
    sharing.sort(key=["everyone", "tenant", "conversation", "request"].index)
    if chance.random() < 0.25:
        chance.shuffle(sharing)
    parts = [
        {"name": f"Part {place}", "tokens": round(between(100, 12_000)), "shared_by": shared_by}
        for place, shared_by in enumerate(sharing)
    ]
    for part in parts:
        if part["shared_by"] == "conversation" and chance.random() < 0.7:
            part["growth_tokens"] = round(between(50, 2000))
    median = between(0.2, 12)
    workload = {
        "name": "W",
        "contract": "C",
        "requests_per_day": between(30, 20_000),
        "output_tokens": chance.choice([20, 300]),
        "hit_rate": "traffic",
        "writes": chance.choice(["prefix", "prefix", "prompt"]),
        "turns": chance.choice([1, 1, 2, 4, 8, 20]),
        "keep_alive_minutes": minutes * chance.choice([0, 0, 0, 1, 2.5]) * renews,
        "parts": parts,
        "breakpoints": [part["name"] for part in parts if chance.random() < 0.6][:4],
        "traffic": {
            "active_hours": chance.choice([1, 4, 8, 10, 16, 23, 24, 24]),
            "tenants": round(between(1, 2000)),
            "busiest_tenth_share": chance.choice([0, 0.3, 0.6, 0.9]),
            "pause_median_minutes": median,
            "pause_p90_minutes": median * chance.choice([1, 2, 5, 15]),
        },
    }
    lifetime = {"name": "L", "write_multiplier": multiplier, "minutes": minutes}
    contract = {
        "name": "C",
        "input_price": 3,
        "output_price": 12,
        "read_discount": 0.9,
        "minimum_prefix_tokens": chance.choice([0, 1024, 4096]),
        "lifetimes": [lifetime | {"read_renews": renews}],
    }
    return workload, contract
