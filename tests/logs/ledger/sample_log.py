"""Invents the sample log. `python -m tests.logs.ledger.sample_log` writes it again.

It is `document-qa` traffic from six customers, each with a prefix of its own and a five-minute
cache. A timestamp breaks the prefix for the first four days, and again on one afternoon.
"""

import datetime
import gzip
import random

from cacheworth.logs.ledger.source import SAMPLE

START = datetime.datetime(2026, 11, 2, tzinfo=datetime.UTC)
DAYS, FIXED_ON_DAY, INCIDENT_HOURS = 14, 4, range(9 * 24 + 12, 9 * 24 + 17)
CUSTOMERS, PREFIX_TOKENS, VARIABLE_TOKENS, LIFETIME_SECONDS = 6, 1900, 4720, 300
HEADER = (
    "time,model,conversation,task,accepted,ordinary_tokens,cache_write_5m_tokens,"
    "cache_read_tokens,output_tokens,first_token_seconds,request_seconds"
)


def _arrivals(chance):
    for hour in range(DAYS * 24):
        busy = 7 <= hour % 24 < 19
        count = round(chance.gauss(104, 6)) if busy else chance.randrange(4)
        yield from sorted(hour * 3600 + chance.randrange(3570) for _ in range(count))


def _attempts(chance):
    """Time, customer, task, model and whether it was accepted. A retry goes to a larger model."""
    for task, second in enumerate(_arrivals(chance)):
        customer, fixed = chance.randrange(CUSTOMERS), second >= FIXED_ON_DAY * 86400
        accepted = chance.random() < (0.92 if fixed else 0.91)
        yield second, customer, task, "claude-sonnet-4-6", accepted
        if not accepted and chance.random() < 0.5:
            yield second + 20, customer, task, "claude-opus-4-8", chance.random() < 0.8


def lines():
    chance, last_seen = random.Random(4), {}
    yield HEADER
    for second, customer, task, model, accepted in sorted(_attempts(chance)):
        broken = second < FIXED_ON_DAY * 86400 or second // 3600 in INCIDENT_HOURS
        warm = second - last_seen.get((customer, model), -1e9) <= LIFETIME_SECONDS
        hit = warm and (not broken or chance.random() < 0.05)
        last_seen[customer, model] = second
        output = round(chance.gauss(35, 6)) * 10
        first_token = round(chance.gauss(0.9 if hit else 1.2, 0.1), 1)
        time = START + datetime.timedelta(seconds=second)
        yield (
            f"{time:%Y-%m-%dT%H:%M:%SZ},{model},c{customer},{task},{str(accepted).lower()},"
            f"{VARIABLE_TOKENS},"
            f"{0 if hit else PREFIX_TOKENS},{PREFIX_TOKENS if hit else 0},{output},"
            f"{first_token},{first_token + output / 100:.1f}"
        )


def text():
    return "\n".join(lines()) + "\n"


if __name__ == "__main__":
    SAMPLE.write_bytes(gzip.compress(text().encode(), mtime=0))
