"""Totals and the requests behind them are never added."""

import pytest

from cacheworth.logs.read.reading import read_logs
from tests.logs.read.logs import write_csv, write_lines


def total(date, ordinary, model="claude-sonnet-4-6"):
    counts = {"usage_input_tokens_no_cache": ordinary, "usage_output_tokens": 0}
    return {"usage_date_utc": date, "model_version": model, **counts}


def request(time, ordinary, model="claude-sonnet-4-6-20260217", host="msg_"):
    usage = {"input_tokens": ordinary, "output_tokens": 0}
    message = {"id": f"{host}{time}{ordinary}", "type": "message", "model": model, "usage": usage}
    return message | {"time": time}


@pytest.fixture
def read(tmp_path):
    def read(totals, requests):
        write_csv(tmp_path / "export.csv", totals)
        write_lines(tmp_path / "requests.jsonl", requests)
        return read_logs([tmp_path])

    return read


def test_each_day_counts_its_requests_unless_they_fall_short_of_its_total(read):
    totals = [total("2026-12-01", 1000), total("2026-12-02", 2000), total("2026-12-03", 4000)]
    requests = [request("2026-12-01T00:00:00Z", 990), request("2026-12-02T23:59:59Z", 1979)]
    log = read(totals, [*requests, request("2026-12-04T00:00:00Z", 7)])
    assert (log.ordinary.tolist(), log.uncounted.ordinary.tolist()) == (
        [2000, 4000, 990, 7],
        [1000, 1979],
    )
    assert [overlap[3:] for overlap in log.overlaps] == [
        (1000, 990, "requests"),
        (2000, 1979, "totals"),
    ]


def test_other_models_hosts_and_hours_are_not_in_the_totals(read):
    requests = [
        request("2026-12-01T05:30:00Z", 1, model="claude-opus-4-8"),
        request("2026-12-01T05:30:00Z", 2, host="msg_bdrk_"),
        request("2026-12-01T06:00:00Z", 4),
    ]
    log = read([total("2026-12-01 05:00", 1000)], requests)
    assert (log.ordinary.sum(), log.overlaps, log.uncounted) == (1007, (), None)


def test_requests_with_no_time_are_set_against_the_whole_export(read):
    totals = [total("2026-12-01", 100), total("2026-12-02", 200)]
    log = read(totals, [request(None, 100), request(None, 200)])
    assert (log.ordinary.sum(), log.aggregate.any(), len(log.overlaps)) == (300, False, 1)


def test_users_own_daily_totals_overlap_too_but_not_within_one_table(read, tmp_path):
    row = {"date": "2026-12-01", "model": "claude-sonnet-4-6", "ordinary_tokens": 100}
    log = read([row | {"requests": 5}, row | {"requests": 1}], [request("2026-12-01T09:00Z", 20)])
    assert (log.ordinary.sum(), log.overlaps[0].counted) == (200, "totals")
