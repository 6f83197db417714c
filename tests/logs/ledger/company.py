"""Invents a company's traffic and runs it through a cache, so the cause of every miss is known."""

import math
import random
from collections import namedtuple
from functools import cache

import numpy as np

from cacheworth.logs.ledger.loaded import LoadedLog
from cacheworth.logs.read.log import Log, Service

MONDAY, DAY = 1_796_601_600, 86_400  # 7 December 2026
SONNET, OPUS = "claude-sonnet-4-5", "claude-opus-4-5"
PRICE = {SONNET: (3e-6, 15e-6), OPUS: (5e-6, 25e-6)}
SECONDS, WRITE, READ, MINIMUM = {"5m": 300, "1h": 3600}, {"5m": 1.25, "1h": 2.0}, 0.1, 1024
DEPLOY = 4 * DAY + 11 * 3600
# Causes are removed one after another, so a token that needs two fixes goes to the later cause.
UNCACHED = ("under_minimum", "not_enabled")
CAUSES = (*UNCACHED, "concurrent", "model_switch", "expired", "changed", "compaction")

# A prefix is a name and a length. `marks` are the breakpoints, shortest first. `behind` is the
# previous turn's breakpoint, `stamp` is text above them all, and `dropped` was compacted away.
Call = namedtuple(
    "Call",
    "time wait marks tail output session model behind stamp dropped enabled",
    defaults=(None, SONNET, None, None, None, True),
)


def simulate(calls, lifetime, without=()):
    """Yields the tokens read and written by each call, had the causes in `without` been absent."""
    seconds, entries = math.inf if "expired" in without else SECONDS[lifetime], {}
    for call in calls:
        scope = ("model_switch" in without or call.model, "changed" in without or call.stamp)
        marks = [
            mark
            for mark in call.marks
            if (mark[1] >= MINIMUM or "under_minimum" in without)
            and (call.enabled or "not_enabled" in without)
        ]
        cached = marks[-1][1] if marks else 0
        sought = [*marks, call.behind, call.dropped if "compaction" in without else None]
        live = {
            mark: entry
            for mark in sought
            if mark and (entry := entries.get((scope, mark[0]))) and call.time - entry[1] <= seconds
        }
        readable = [mark for mark in live if live[mark][0] <= call.time]
        hit = max(readable, key=lambda mark: mark[1], default=None)
        begun = call.time + (0 if "concurrent" in without else call.wait)
        for mark in [*marks, hit] if hit else marks:
            entries[scope, mark[0]] = (
                min(live[mark][0], begun) if mark in live else begun,
                call.time,
            )
        read = min(hit[1], cached) if hit else 0
        yield read, cached - read


def prompt_tokens(call):
    return call.marks[-1][1] + call.tail


def cost(call, read, written, lifetime):
    ordinary = prompt_tokens(call) - read - written
    price, output = PRICE[call.model]
    return price * (ordinary + written * WRITE[lifetime] + read * READ) + output * call.output


def bill(calls, lifetime, without=()):
    used = simulate(calls, lifetime, without)
    return sum(cost(call, *tokens, lifetime) for call, tokens in zip(calls, used, strict=True))


def lost(calls, lifetime):
    """Gives the money lost to each cause."""
    logged = list(simulate(calls, lifetime))
    reached, money = [read for read, _ in logged], dict.fromkeys(CAUSES, 0.0)
    for step, cause in enumerate(CAUSES, 1):
        for place, (read, _) in enumerate(simulate(calls, lifetime, CAUSES[:step])):
            caches = any(logged[place])
            if read > reached[place] and caches != (cause in UNCACHED):
                extra = PRICE[calls[place].model][0] * ((WRITE[lifetime] if caches else 1) - READ)
                money[cause] += (read - reached[place]) * extra
                reached[place] = read
    return money


def arrivals(chance, days, a_day):
    """Yields times in office hours, with a trickle at night and at weekends."""
    time, peak = 0.0, a_day * chance.uniform(0.8, 1.2) / (8 * 3600)
    while (time := time + chance.expovariate(peak)) < days * DAY:
        busy = max(0.01, math.sin(math.pi * (time % DAY / 3600 - 7) / 12))
        if chance.random() < busy * (0.1 if time // DAY % 7 > 4 else 1):
            yield time


def size(chance, median, spread=0.6):
    return 1 + int(median * chance.lognormvariate(0, spread))


def make(chance, time, marks, tail, output=200, **rest):
    wait = round(chance.uniform(0.6, 2.5), 3)
    return Call(round(time, 3), wait, marks, tail, size(chance, output), **rest)


def one_prefix(chance, days, a_day, lengths, stamped_from=math.inf, jitter=0, enabled=True):
    prefix = chance.randint(*lengths)
    for time in arrivals(chance, days, a_day):
        stamp = time if time >= stamped_from else None
        marks = [("system", prefix + (18 + chance.randint(0, jitter) if stamp else 0))]
        yield make(chance, time, marks, size(chance, 300), stamp=stamp, enabled=enabled)


def tenants(chance, days, a_day=1200):
    prefixes = [(tenant, chance.randint(2000, 12000)) for tenant in range(40)]
    weights = [1 / rank for rank in range(1, 41)]
    for time in arrivals(chance, days, a_day):
        yield make(chance, time, chance.choices(prefixes, weights), size(chance, 250))


def fan_out(chance, days, a_day=45, document=9000):
    system, width = ("system", chance.randint(1500, 3000)), chance.randint(6, 10)
    for job, start in enumerate(arrivals(chance, days, a_day)):
        marks = [system, (job, system[1] + size(chance, document, 0.4))]
        for place in range(chance.randint(2 * width, 3 * width)):
            time = start + place // width * 8 + chance.uniform(0, 0.3)
            yield make(chance, time, marks, size(chance, 80), session=job)


def chat(chance, days, a_day=260, lengths=(2000, 5000)):
    system = ("system", chance.randint(*lengths))
    for session, time in enumerate(arrivals(chance, days, a_day)):
        length, behind = system[1], None
        for turn in range(size(chance, 5)):
            mark = ((session, turn), length + size(chance, 120, 0.9))
            yield (
                call := make(chance, time, [system, mark], 3, 400, session=session, behind=behind)
            )
            length, behind = mark[1] + call.output, mark
            time += call.wait + call.output / 60 + size(chance, 170, 1.4)


def agent(chance, days, a_day=14):
    system, limit = ("system", chance.randint(9000, 16000)), chance.randint(80_000, 120_000)
    for session, time in enumerate(arrivals(chance, days, a_day)):
        length, behind, model = system[1], None, SONNET
        for turn in range(size(chance, 70)):
            dropped = None
            if length > limit:
                length, behind, dropped = system[1] + size(chance, 9000, 0.3), None, behind
            if chance.random() < (0.01 if model == SONNET else 0.1):
                model = OPUS if model == SONNET else SONNET
            mark = ((session, turn), length + min(size(chance, 800, 1.0), 25_000))
            links = {"session": session, "model": model, "behind": behind, "dropped": dropped}
            yield (call := make(chance, time, [system, mark], 3, 250, **links))
            length, behind = mark[1] + call.output, mark
            pause = size(chance, 200 if chance.random() < 0.03 else 4, 1.0)
            time += call.wait + call.output / 60 + pause


TEAMS = {
    "search": lambda chance, days: one_prefix(chance, days, 1200, (3000, 6000)),
    "triage": lambda chance, days: one_prefix(chance, days, 700, (3000, 6000), 0, jitter=1),
    "support": chat,
    "portal": tenants,
    "review": fan_out,
    "tagger": lambda chance, days: one_prefix(chance, days, 1000, (900, 1020)),
    "extract": lambda chance, days: one_prefix(chance, days, 700, (4000, 8000), enabled=False),
    "coder": agent,
    "drafts": lambda chance, days: one_prefix(chance, days, 900, (3000, 6000), DEPLOY, jitter=8),
}


def in_order(calls, days=7):
    return sorted((call for call in calls if call.time < days * DAY), key=lambda call: call.time)


@cache
def company(seed, days=7):
    """Gives each team's calls."""
    return {
        team: in_order(traffic(random.Random(f"{seed} {team}"), days), days)
        for team, traffic in TEAMS.items()
    }


def columns_of(teams, lifetime="5m", ids=True):
    """Gives the columns of the teams' log, in order of time. A lone call has an id of its own."""
    rows, sessions = [], {}
    for code, calls in enumerate(teams.values()):
        for call, (read, written) in zip(calls, simulate(calls, lifetime), strict=True):
            session = sessions.setdefault(
                (code, call.session, call.session is None and len(rows)), len(sessions)
            )
            ordinary = prompt_tokens(call) - read - written
            tokens = ordinary, written, read, call.output
            rows.append((MONDAY + call.time, call.wait, code, session, call.model == OPUS, *tokens))
    names = "time", "first_token_seconds", "team", "conversation", "service", "ordinary"
    names += f"write_{lifetime}", "read", "output"
    columns = dict(zip(names, np.array(sorted(rows)).T, strict=True))
    return columns | ({} if ids else {"conversation": -1})


def log_of(columns, teams=TEAMS, services=None):
    services = services or tuple(Service("invented", model, "anthropic") for model in PRICE)
    rows = max(np.size(column) for column in columns.values())
    names = {
        "team": list(teams),
        "conversation": map(str, range(np.max(columns["conversation"]).astype(int) + 1)),
    }
    return LoadedLog(Log.of(rows, services=services, files=("log",), names=names, **columns), "log")


def company_log(teams, lifetime="5m", ids=True):
    return log_of(columns_of(teams, lifetime, ids), teams)
