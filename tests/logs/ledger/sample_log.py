"""Invents the sample log. `python -m tests.logs.ledger.sample_log` writes it again.

It is a fortnight of a small company in which each team has a fault to find. The `docs-qa` team
sends `document-qa` traffic. A timestamp breaks its prefix for four days, and on one afternoon.
"""

import datetime
import gzip
import random

from cacheworth.logs.ledger.source import SAMPLE
from tests.logs.ledger import company
from tests.logs.ledger.company import DAY

START = datetime.datetime(2026, 11, 2, tzinfo=datetime.UTC)
DAYS, FIXED_ON_DAY, INCIDENT_HOURS = 14, 4, range(9 * 24 + 12, 9 * 24 + 17)
DRAFTS_BREAK = 7 * DAY + 10 * 3600
MODELS = {company.SONNET: "claude-sonnet-4-6", company.OPUS: "claude-opus-4-8"}
HEADER = (
    "time,team,model,conversation,accepted,ordinary_tokens,cache_write_5m_tokens,"
    "cache_read_tokens,output_tokens,first_token_seconds"
)


def _document_qa(chance, days):
    for hour in range(days * 24):
        count = round(chance.gauss(64, 4)) if 7 <= hour % 24 < 19 else chance.randrange(3)
        broken = hour < FIXED_ON_DAY * 24 or hour in INCIDENT_HOURS
        for second in sorted(hour * 3600 + chance.randrange(3600) for _ in range(count)):
            # A few of the broken requests are retries, which still hit.
            stamp = second if broken and chance.random() > 0.05 else None
            output = round(chance.gauss(35, 6)) * 10
            yield company.Call(second, 1, [("system", 1900)], 4720, output, stamp=stamp)


TEAMS = {
    "docs-qa": _document_qa,
    "drafts": lambda chance, days: company.one_prefix(
        chance, days, 520, (38_000, 42_000), DRAFTS_BREAK, jitter=3
    ),
    "support": lambda chance, days: company.chat(chance, days, 40, (22_000, 26_000)),
    "review": lambda chance, days: company.fan_out(chance, days, 9, 60_000),
    "coder": lambda chance, days: company.agent(chance, days, 4),
    "extract": lambda chance, days: company.one_prefix(
        chance, days, 180, (14_000, 16_000), enabled=False
    ),
}


def _records():
    for team, traffic in TEAMS.items():
        chance = random.Random(f"sample {team}")
        calls = company.in_order(traffic(chance, DAYS), DAYS)
        # Tenths of a second keep the file small.
        calls = [
            call._replace(time=round(call.time, 1), wait=round(call.wait, 1)) for call in calls
        ]
        for call, (read, written) in zip(calls, company.simulate(calls, "5m"), strict=True):
            time = START + datetime.timedelta(seconds=call.time)
            yield (
                f"{time:%Y-%m-%dT%H:%M:%S}.{time.microsecond // 100_000}Z",
                team,
                MODELS[call.model],
                "" if call.session is None else f"{team}-{call.session + 1}",
                str(chance.random() < 0.92).lower(),
                company.prompt_tokens(call) - read - written,
                written,
                read,
                call.output,
                call.wait,
            )


def text():
    lines = (",".join(map(str, record)) for record in sorted(_records(), key=lambda row: row[0]))
    return "\n".join([HEADER, *lines]) + "\n"


if __name__ == "__main__":
    SAMPLE.write_bytes(gzip.compress(text().encode(), mtime=0))
